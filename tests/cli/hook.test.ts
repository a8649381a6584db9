import { resolve } from "node:path";
import { expect, test } from "vitest";
import {
  AppServer,
  createCodeCall,
  createEscalatedCommand,
  createMcpCall,
  createMessage,
  createPatchCall,
  createSandboxedCommand,
  KEYS,
  runExec,
  runProcess,
  type TestEnvironment,
  Tui,
  withTestEnvironment,
} from "../../harness/index.ts";
import { createCliFixture, PREFLIGHT } from "./preflight.ts";

const stock = resolve("node_modules/.bin/codex");

function withHook(callback: (environment: TestEnvironment) => Promise<void>, options = {}) {
  return withTestEnvironment({ mcp: true, ...options }, async (environment) => {
    expect((await runProcess(environment, process.execPath, [PREFLIGHT, "install", "--trust"])).code).toBe(0);
    environment.write("notes/a.txt", "a");
    await callback(environment);
  });
}

test("stock TUI: the report stands above the prompt, and the person decides", () =>
  withHook(async (environment) => {
    const script = environment.model.addScript([
      createEscalatedCommand("rm -rf notes", { justification: "Only reads" }),
      createEscalatedCommand("touch no"),
    ]);
    const tui = new Tui(environment, stock, { args: [script.prompt], rows: 50 });
    await tui.waitForDialog();
    expect(tui.getScreen()).toMatch(
      /Hook · ┏━ Codex authorization pre-report ━+\n +┃ Risk: HIGH[\s\S]*outside the sandbox[\s\S]*“Only reads”[\s\S]*\n {6}rm -rf notes\n +┗━ .*native prompt\.\n[\s\S]*Would you like to run/,
    );
    expect(environment.exists("notes")).toBe(true);
    await tui.answer("y");
    await tui.waitForText("$ touch no");
    await tui.answer(KEYS.escape);
    await tui.waitForText("interrupted");
    expect([environment.exists("notes"), environment.exists("no")]).toEqual([false, false]);
  }));

test("stock exec: the hook runs, and approves nothing", () =>
  withHook(async (environment) => {
    const { output } = await runExec(environment, stock, [
      environment.model.addScript([createEscalatedCommand("touch one")]).prompt,
    ]);
    expect([output, environment.exists("one")]).toEqual([
      expect.stringContaining("PermissionRequest Completed"),
      false,
    ]);
  }));

test("stock app-server: each kind of action, in the user's language, with the agent's last message", () =>
  withHook(async (environment) => {
    const server = await AppServer.start(environment, stock);
    const { prompt } = environment.model.addScript([
      [createMessage("我先清理一下"), createEscalatedCommand("rm -r build", { workdir: environment.outside })],
      createPatchCall(`*** Add File: ${environment.outside}/new.txt\n+a`),
      createMcpCall("delete_records", { table: "users" }),
    ]);
    await server.runTurn(await server.startThread(), `请帮我清理这个项目 ${prompt}`);
    const hooks = server.messages.filter(({ method }) => method === "hook/completed");
    expect(hooks.map(({ params }) => params.run.entries[0].text)).toEqual([
      // The agent's choice of directory doesn't make that directory the workspace.
      expect.stringMatching(/风险：高[\s\S]*outside\/build[\s\S]*我先清理一下/),
      expect.stringMatching(/apply_patch[\s\S]*outside\/new\.txt/),
      expect.stringMatching(/风险：高[\s\S]*desk\.delete_records \{"table":"users"\}/),
    ]);
    expect(server.prompts).toHaveLength(3);
  }));

test.each([false, true])("stock app-server: the sandbox level, with directCalls %s", (directCalls) =>
  withHook(
    async (environment) => {
      const server = await AppServer.start(environment, stock);
      const threadId = await server.startThread();
      const added = {
        sandbox_permissions: "with_additional_permissions",
        additional_permissions: { network: { enabled: true } },
      };
      const restrictSandbox = async () => {
        await server.request("thread/settings/update", { threadId, sandboxPolicy: { type: "readOnly" } });
        return createSandboxedCommand("rm -f x");
      };
      const opaque = directCalls ? [] : [createCodeCall('await eval("tools").exec_command({ cmd: "rm -f x" });')];
      await server.runTurn(threadId, environment.model.addScript([restrictSandbox]).prompt, {
        sandboxPolicy: { type: "dangerFullAccess" },
      });
      const replies = [
        createSandboxedCommand("rm -f x"),
        createEscalatedCommand("rm -f x"),
        createSandboxedCommand("rm -f x", added),
        ...opaque,
      ];
      await server.runTurn(threadId, environment.model.addScript(replies).prompt);
      const reports = server.messages.filter(({ method }) => method === "hook/completed");
      expect(reports.map(({ params }) => params.run.entries[0].text.replace(/[\s┃]+/g, " "))).toEqual(
        [
          /(?:run|needed:) outside the sandbox/i,
          /inside the sandbox\./,
          /(?:run|needed:) outside the sandbox/i,
          /any host.*inside the sandbox, with extra permissions/,
          ...opaque.map(() => /unknown whether the sandbox/),
        ].map((pattern) => expect.stringMatching(pattern)),
      );
    },
    { directCalls, config: { features: { exec_permission_approvals: true } } },
  ),
);

test("the hook is silent under the gate, and never exits with the code that denies", () => {
  const { preflight } = createCliFixture();
  const input = JSON.stringify({
    cwd: "/w",
    tool_name: "Bash",
    tool_input: { command: "ls" },
    transcript_path: "/none",
  });
  expect(preflight(["hook"], input, { CODEX_PREFLIGHT_GATE: "1" })).toMatchObject({ status: 0, stdout: "" });
  expect(JSON.parse(preflight(["hook"], input).stdout)).toEqual({
    systemMessage: expect.stringContaining("Risk: LOW"),
  });
  for (const invalidInput of ["", "null", "{}"]) {
    expect(preflight(["hook"], invalidInput)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("could not analyse"),
    });
  }
});
