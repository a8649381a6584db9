import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test, vi } from "vitest";
import {
  AppServer,
  createEscalatedCommand,
  createMessage,
  createSandboxedCommand,
  isRunning,
  KEYS,
  MANAGED_NETWORK,
  runExec,
  runProcess,
  TestEnvironment,
  Tui,
  withTestEnvironment,
} from "./index.ts";

const stock = resolve("node_modules/.bin/codex");

test("app-server: a side question doesn't use up the turn's script", () =>
  withTestEnvironment({}, async (environment) => {
    const server = await AppServer.start(environment, stock);
    const threadId = await server.startThread();
    environment.model.onSideQuestion = createMessage("aside");
    const answers = [];
    server.onPrompt = async ({ params }) => {
      const question = { threadId, expectedTurnId: params.turnId, allowInProgressTurn: true, prompt: "?" };
      answers.push((await server.request("thread/sample", question)).text);
      return answers.length === 1 ? "accept" : "decline";
    };
    await server.runTurn(
      threadId,
      environment.model.addScript([createEscalatedCommand("touch one"), createEscalatedCommand("touch two")]).prompt,
    );
    expect([answers, environment.exists("one"), environment.exists("two")]).toEqual([["aside", "aside"], true, false]);
  }));

test("exec: streamed deltas arrive as one message", () =>
  withTestEnvironment({}, async (environment) => {
    const { code, stdout } = await runExec(environment, stock, [
      environment.model.addScript([createMessage(["a", "b", "c"])]).prompt,
    ]);
    expect([code, stdout]).toEqual([0, "abc\n"]);
  }));

test("TUI: dialogs are answered by shortcut", () =>
  withTestEnvironment({}, async (environment) => {
    const script = environment.model.addScript([
      [createMessage("line\n\n".repeat(30)), createEscalatedCommand("touch one")],
      createEscalatedCommand("touch two"),
    ]);
    const tui = new Tui(environment, stock, { args: [script.prompt] });
    await tui.answer("y");
    await tui.waitForText("$ touch two");
    await tui.answer(KEYS.escape);
    await tui.waitForText("interrupted");
    expect([environment.exists("one"), environment.exists("two")]).toEqual([true, false]);
  }));

test("the reviewer program forwards its argv and input, and prints the configured answer", () =>
  withTestEnvironment({}, async (environment) => {
    environment.reviewer.answer = "approved";
    const { stdout } = await runProcess(environment, environment.reviewer.path, ["a b", ""], {
      stdin: '{"version":1}',
    });
    expect(stdout).toBe('{"decision":"approved"}\n');
    expect(environment.reviewer.reviews).toMatchObject([
      { args: ["a b", ""], cwd: environment.workspace, input: { version: 1 } },
    ]);
  }));

test("a test environment refuses paths outside it, and leaves no file or process", async () => {
  const [root, pid] = await withTestEnvironment({}, async (environment) => {
    expect(() => environment.write("../../../escape", "")).toThrow("outside the test environment");
    const { stdout } = await runProcess(environment, "sh", ["-c", "setsid sleep 600 >/dev/null 2>&1 & echo $!"]);
    expect((await runProcess(environment, "bash", ["-lc", "realpath $(command -v sudo)"])).stdout).toBe(
      `${environment.bin}/sudo\n`,
    );
    return [environment.root, Number(stdout)];
  });
  expect([existsSync(root), isRunning(pid)]).toEqual([false, false]);
});

test("under managed requirements, network access asks, and ends at the test environment's proxy", () =>
  withTestEnvironment({ system: { "requirements.toml": MANAGED_NETWORK } }, async (environment) => {
    const server = await AppServer.start(environment, stock);
    server.onPrompt = () => "accept";
    await server.runTurn(
      await server.startThread(),
      environment.model.addScript([createSandboxedCommand("curl http://a.invalid/")]).prompt,
    );
    expect(server.prompts).toMatchObject([{ params: { networkApprovalContext: { host: "a.invalid" } } }]);
    expect(environment.model.proxied).toEqual(["http://a.invalid/"]);
  }));

test("no test environment is made at a path that a shell would split", () =>
  withTestEnvironment({}, async (environment) => {
    environment.write("two words/file", "");
    vi.stubEnv("PREFLIGHT_WORLDS", environment.resolvePath("two words"));
    await expect(TestEnvironment.create()).rejects.toThrow("PREFLIGHT_WORLDS must be");
    vi.stubEnv("PREFLIGHT_WORLDS", undefined);
    vi.stubEnv("HOME", environment.resolvePath("two words"));
    expect(await withTestEnvironment({}, async ({ root }) => root)).toMatch(/\/var\/tmp\/preflight-\w+$/);
  }).finally(() => vi.unstubAllEnvs()));
