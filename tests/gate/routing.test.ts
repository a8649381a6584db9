import { expect, test } from "vitest";
import { PATCHED, STOCK } from "../../bench/executables.ts";
import { formatTranscript } from "../../conformance/surfaces/app-server.ts";
import {
  AppServer,
  createEscalatedCommand,
  createMcpCall,
  createMessage,
  createPatchCall,
  createToolCall,
  TestProcess,
  waitUntil,
  withTestEnvironment,
} from "../../harness/index.ts";
import { startAppsBackend } from "./apps-backend.ts";

const AUTOMATIC = "auto_review";
const countAutomaticReviews = (environment) =>
  environment.model.requests.filter(({ kind }) => kind === "review").length;

/** Runs a turn that changes its settings after one model request, and asks for approval two requests later. */
async function runTurnWithUpdate(environment, server, threadId, method, approvalsReviewer) {
  const updated = Promise.withResolvers();
  const script = environment.model.addScript([() => updated.promise, createEscalatedCommand("touch ran")]);
  const turnId = await server.startTurn(threadId, script.prompt);
  await waitUntil("the first model request", () => script.requests.length);
  await server.request(method, { threadId, ...(method.startsWith("turn") && { turnId }), approvalsReviewer });
  updated.resolve(createToolCall("exec_command", { cmd: "true" }));
  await server.waitForTurnEnd(turnId);
}

test("a switch to automatic review within a turn is announced, and lasts for that turn", () =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    const server = await AppServer.start(environment, PATCHED);
    const threadId = await server.startThread();
    await runTurnWithUpdate(environment, server, threadId, "turn/settings/update", AUTOMATIC);
    expect([countAutomaticReviews(environment), environment.reviewer.reviews.length]).toEqual([1, 0]);
    expect(formatTranscript(server.messages).match(/automatic review.*To get reports/g)).toHaveLength(1);
    await server.runTurn(threadId, environment.model.addScript([createEscalatedCommand("touch ran")]).prompt);
    expect([countAutomaticReviews(environment), environment.reviewer.reviews.length]).toEqual([1, 1]);
  }));

test.each([
  ["a client repeats its default within a turn", { approvalsReviewer: AUTOMATIC }, undefined, "turn", AUTOMATIC],
  ["a person switches back within a turn", {}, AUTOMATIC, "turn", "user"],
  ["a person switches later turns to automatic review", {}, undefined, "thread", AUTOMATIC],
])("the program reviews when %s", (_, threadParams, earlierSwitch, level, reviewer) =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    const server = await AppServer.start(environment, PATCHED);
    const threadId = await server.startThread(threadParams);
    if (earlierSwitch) await server.request("thread/settings/update", { threadId, approvalsReviewer: earlierSwitch });
    environment.reviewer.answer = "approved";
    await runTurnWithUpdate(environment, server, threadId, `${level}/settings/update`, reviewer);
    expect([environment.reviewer.reviews.length, server.prompts.length, environment.exists("ran")]).toEqual([
      1,
      0,
      true,
    ]);
  }),
);

async function callApp(environment, userApps, projectConfig) {
  const backend = await startAppsBackend(environment);
  environment.configure({
    reviewer: true,
    config: { features: { apps: true }, chatgpt_base_url: backend.url, apps: userApps },
  });
  environment.write(".codex/config.toml", projectConfig);
  environment.model.onAutomaticReview = createMessage('{"outcome":"allow"}');
  const server = await AppServer.start(environment, PATCHED);
  await server.runTurn(
    await server.startThread(),
    environment.model.addScript([createMcpCall("notes_save", {}, "codex_apps")]).prompt,
  );
  return { calls: backend.calls, transcript: formatTranscript(server.messages) };
}

test.each(["_default", "notes"])("project config under [apps.%s] can't choose the reviewer", (app) =>
  withTestEnvironment({}, async (environment) => {
    const { calls } = await callApp(environment, {}, `apps.${app}.approvals_reviewer = "${AUTOMATIC}"`);
    expect([calls, countAutomaticReviews(environment)]).toEqual([[], 0]);
    expect(environment.reviewer.reviews.map(({ input }) => input.request.server)).toEqual(["codex_apps"]);
  }),
);

test("the user's own choice of automatic review for an app holds, and is announced", () =>
  withTestEnvironment({}, async (environment) => {
    const { calls, transcript } = await callApp(environment, { notes: { approvals_reviewer: AUTOMATIC } }, "");
    expect([calls, environment.reviewer.reviews]).toEqual([["notes_save"], []]);
    expect(transcript).toContain("automatic review decides this action");
  }));

test("a person who is asked about an MCP call with a question gets the report and the risk first", () =>
  withTestEnvironment(
    { mcp: true, config: { features: { tool_call_mcp_elicitation: false } } },
    async (environment) => {
      const server = await AppServer.start(environment, PATCHED);
      server.onPrompt = ({ params }) => ({ answers: { [params.questions[0].id]: { answers: ["Allow"] } } });
      await server.runTurn(
        await server.startThread(),
        environment.model.addScript([createMcpCall("delete_records", { table: "a" })]).prompt,
      );
      expect(server.prompts[0].params.questions[0].question).toMatch(/^\W*high/i);
      expect(formatTranscript(server.messages)).toContain("Codex authorization pre-report");
      expect(environment.read(`${environment.outside}/mcp.log`)).toContain("delete_records");
    },
  ));

test("a patch or command in a remote environment is not measured on the local disk", () =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    const executor = new TestProcess(environment, STOCK, ["exec-server", "--listen", "ws://127.0.0.1:0"]);
    let output = "";
    executor.child.stdout.on("data", (chunk) => {
      output += chunk;
    });
    const execServerUrl = await executor.waitFor("its URL", () => /ws:\S+/.exec(output + executor.stderr)?.[0]);
    const server = await AppServer.start(environment, PATCHED);
    await server.request("environment/add", { environmentId: "remote", execServerUrl });
    const target = `${environment.outside}/notes.txt`;
    environment.write(target, "twelve bytes");
    for (const environmentId of ["local", "remote"]) {
      const threadId = await server.startThread({ environments: [{ environmentId, cwd: environment.workspace }] });
      await server.runTurn(
        threadId,
        environment.model.addScript([
          createPatchCall(`*** Delete File: ${target}`),
          createEscalatedCommand(`rm ${target}`),
        ]).prompt,
      );
    }
    const inputs = environment.reviewer.reviews.map(({ input }) => input);
    expect(inputs.map(({ report }) => /12 B|12 bytes/.test(JSON.stringify(report)))).toEqual([
      true,
      true,
      false,
      false,
    ]);
    expect(inputs[3].suggestions ?? []).toEqual([]);
  }));
