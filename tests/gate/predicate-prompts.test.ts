import { join } from "node:path";
import { expect, test } from "vitest";
import { PATCHED } from "../../bench/executables.ts";
import {
  AppServer,
  createEscalatedCommand,
  createToolCall,
  Tui,
  waitUntil,
  withTestEnvironment,
} from "../../harness/index.ts";

const WAIT_OPTIONS = { timeoutMs: 20_000 };

test.concurrent("a sub-thread's permanent rule is saved only if the second dialog confirms it", () =>
  withTestEnvironment({}, async (environment) => {
    const { model, codexHome } = environment;
    const readRules = () => environment.read(join(codexHome, "rules/default.rules")) ?? "";
    const subThread = model.addScript(["once", "always"].map((name) => createEscalatedCommand(`touch ${name}`)));
    const { prompt } = model.addScript([
      createToolCall("spawn_agent", { message: subThread.prompt, task_name: "task" }, "collaboration"),
      createToolCall("wait_agent", { timeout_ms: 120_000 }, "collaboration"),
    ]);
    const tui = new Tui(environment, PATCHED, { args: [prompt] });
    const waitForScreen = (pattern) =>
      tui.waitFor(`${pattern}`, () => tui.isDialogOpen() && pattern.test(tui.getScreen()), WAIT_OPTIONS);
    for (const [name, shortcut] of [
      ["once", "1"],
      ["always", "2"],
    ]) {
      await waitForScreen(new RegExp(`\\$ touch ${name}`));
      await tui.answer("p");
      await waitForScreen(/Which did you mean/);
      expect([environment.exists(name), readRules()]).toEqual([false, ""]);
      await tui.answer(shortcut);
      await tui.waitFor(`touch ${name} to run`, () => environment.exists(name), WAIT_OPTIONS);
    }
    expect(readRules()).toContain('["touch", "always"]');
  }));

test.concurrent("a refusal cancels the question to the model while the turn continues", () =>
  withTestEnvironment({}, async (environment) => {
    const { model } = environment;
    const pendingReply = () => new Promise(() => {});
    model.onSideQuestion = pendingReply;
    const script = model.addScript([createEscalatedCommand("touch refused"), pendingReply]);
    const server = await AppServer.start(environment, PATCHED);
    server.onPrompt = () => undefined;
    await server.startTurn(await server.startThread(), script.prompt);
    const isAsked = () => model.requests.some(({ kind }) => kind === "side");
    const prompt = await server.waitFor(
      "the prompt and the question",
      () => isAsked() && server.prompts[0],
      WAIT_OPTIONS,
    );
    expect(model.abortedReplyCount).toBe(0);

    server.respond(prompt, "decline");
    await waitUntil(
      "the cancellation",
      () => model.abortedReplyCount > 0 && script.requests.length === 2,
      WAIT_OPTIONS,
    );
    // The responses to the gate's own requests never reach the client.
    await server.request("thread/loaded/list");
    const responseIds = server.messages.filter(({ method }) => !method).map(({ id }) => id);
    expect([model.abortedReplyCount, server.completedTurns.size, responseIds]).toEqual([1, 0, [1, 2, 3, 4]]);
  }));
