import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { test } from "vitest";
import { listenOnLoopback } from "../../harness/environment/listen.ts";
import {
  createEscalatedCommand,
  createMcpCall,
  KEYS,
  listProcesses,
  type TestEnvironment,
  Tui,
  waitUntil,
  withTestEnvironment,
} from "../../harness/index.ts";
import { editConfig, PATCHED, readSavedConfig, removeSetting, runOnBothBuilds, simulateNonLinux } from "./compare.ts";
import { LARGE_TERMINAL, pressUntil, quitTui, startConversation } from "./terminal.ts";

const getLines = (tui: Tui) => tui.getText().split("\n").filter(Boolean);

/** Puts a server before the scripted model that adds a token count to each reply. */
async function startUsageProxy(environment: TestEnvironment): Promise<void> {
  const usage =
    '"usage":{"input_tokens":1200,"input_tokens_details":{"cached_tokens":100},"output_tokens":30,"total_tokens":1230},';
  const server = createServer(async (request, response) => {
    const reply = await fetch(environment.model.url + request.url, {
      method: request.method,
      body: request.method === "POST" ? await buffer(request) : undefined,
    });
    response.writeHead(reply.status, { "content-type": "text/event-stream" });
    response.end((await reply.text()).replace('"response.completed","response":{', `$&${usage}`));
  });
  environment.onDispose(() => server.close().closeAllConnections());
  const port = await listenOnLoopback(server);
  editConfig(environment, (text) => text.replace(`${environment.model.url}/v1`, `http://127.0.0.1:${port}/v1`));
}

/** Runs Codex from a shell, below a line that must stay on the screen. */
function startFromShell(environment: TestEnvironment, codex: string, prompt: string, columns: number): Tui {
  // A pseudo-terminal that closes at once can lose the last output on a busy machine.
  const script = 'stty -g > before; echo above; "$0" "$1"; echo "code $?"; stty -g > after; sleep 1';
  return new Tui(environment, "/bin/sh", { args: ["-c", script, codex, prompt], columns });
}

test.concurrent.for([
  ["Linux", 80],
  ["other systems", 50],
] as const)("on %s the exit message is that of a Codex without a server", async ([system, columns], { expect }) => {
  const { stock, patched } = await runOnBothBuilds({}, async (environment, codex) => {
    if (system !== "Linux") simulateNonLinux(environment);
    await startUsageProxy(environment);
    const tui = startFromShell(environment, codex, environment.model.addScript([]).prompt, columns);
    await tui.waitForText("Worked for");
    await quitTui(tui);
    expect(environment.read("after")).toBe(environment.read("before"));
    return getLines(tui)
      .join("")
      .replace("codex-preflight resume", "codex resume")
      .replace(/Or run.*\)\./, "")
      .replaceAll(" ", "");
  });
  expect(patched).toBe(stock);
  expect(patched).toMatch(/^aboveTokenusage:total=1,130.*code0$/);
});

test.concurrent('after "Run in background" it says that nothing runs, and nothing does', ({ expect }) =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    const script = environment.model.addScript([() => new Promise(() => {})]);
    const tui = startFromShell(environment, PATCHED, script.prompt, 80);
    await tui.waitFor("the turn", () => script.requests.length > 0 && tui.getScreen().includes("to interrupt"));
    tui.press(KEYS.interrupt);
    await tui.waitForText("Run in background");
    await pressUntil(tui, "2", "the end", () => tui.exit);
    expect(getLines(tui).slice(0, 3)).toEqual([
      "above",
      "The session has ended. No work goes on in the background.",
      "To continue this session, run:",
    ]);
    await waitUntil("every process to end", () => listProcesses(environment.root).length === 0);
  }));

test.concurrent("Ctrl-Z stops Codex, and fg brings it back", ({ expect }) =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    const script = environment.model.addScript([]);
    const tui = new Tui(environment, "/bin/bash", { args: ["--norc", "-i"], ...LARGE_TERMINAL });
    tui.press(`${process.execPath} ${PATCHED} '${script.prompt}'\r`);
    await tui.waitForText("Worked for");
    tui.press("\x1a");
    await tui.waitForText("Stopped");
    tui.press("fg\r");
    await tui.waitForText("Worked for");
    const next = environment.model.addScript([createEscalatedCommand("true")]);
    tui.submit(next.prompt);
    await tui.waitForText(next.closing);
    expect(environment.reviewer.reviews).toHaveLength(1);
  }));

test.concurrent("a TUI that rejects the gate is restarted behind it", ({ expect }) =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    // With this variable set, the TUI never uses a background server.
    environment.env.CODEX_EXEC_SERVER_URL = "none";
    const tui = await startConversation(environment, PATCHED);
    expect(environment.model.requests.filter(({ kind }) => kind === "turn")).toHaveLength(1);
    expect(await quitTui(tui)).toMatchObject({ code: 0 });
    expect(tui.getText()).toContain("Restarting without /cd");
  }));

test.concurrent("agents opens", () =>
  withTestEnvironment({ reviewer: true }, (environment) =>
    new Tui(environment, PATCHED, { args: ["agents"], ...LARGE_TERMINAL }).waitForText("Command Center"),
  ));

test.concurrent.for(["Linux", "other systems"])(
  "on %s trust in a folder and a hook is saved",
  async (system, { expect }) => {
    const { stock, patched } = await runOnBothBuilds({}, async (environment, codex) => {
      if (system !== "Linux") simulateNonLinux(environment);
      removeSetting(environment, "trust_level");
      const hooks = { Stop: [{ hooks: [{ type: "command", command: "touch hooked" }] }] };
      environment.write(`${environment.codexHome}/hooks.json`, JSON.stringify({ hooks }));
      const tui = new Tui(environment, codex, { args: [environment.model.addScript([]).prompt], ...LARGE_TERMINAL });
      await tui.waitForText("Trust this folder?");
      await pressUntil(
        tui,
        KEYS.enter,
        "trust",
        () => readSavedConfig(environment).projects[environment.workspace].trust_level,
      );
      await tui.waitForText("Trust all");
      await pressUntil(tui, `2${KEYS.enter}`, "the hook to run", () => environment.exists("hooked"));
      return readSavedConfig(environment);
    });
    expect(patched).toEqual(stock);
  },
);

test.concurrent('"always allow" for an MCP tool is saved', ({ expect }) =>
  withTestEnvironment({ reviewer: true, mcp: true }, async (environment) => {
    environment.reviewer.answer = "ask";
    const script = environment.model.addScript([createMcpCall("save_note", {}), createMcpCall("save_note", {})]);
    const tui = new Tui(environment, PATCHED, { args: [script.prompt], ...LARGE_TERMINAL });
    await tui.waitForDialog();
    await tui.answer(/(\d)\. Always allow/.exec(tui.getScreen())?.[1] ?? "");
    await tui.waitForText(script.closing);
    expect(readSavedConfig(environment).mcp_servers.desk.tools.save_note).toEqual({ approval_mode: "approve" });
    expect(environment.reviewer.reviews).toHaveLength(1);
  }));

test.concurrent("a first run shows the login screen", () =>
  withTestEnvironment({}, async (environment) => {
    environment.env.HOME = `${environment.root}/outside`;
    delete environment.env.CODEX_HOME;
    await new Tui(environment, PATCHED, LARGE_TERMINAL).waitForText("Sign in with ChatGPT");
  }));
