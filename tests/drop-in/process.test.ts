import { Codex } from "@openai/codex-sdk";
import { test } from "vitest";
import {
  createEscalatedCommand,
  createMessage,
  createSandboxedCommand,
  listProcesses,
  runExec,
  TestProcess,
  waitUntil,
  withTestEnvironment,
} from "../../harness/index.ts";
import { editConfig, PATCHED, runOnBothBuilds } from "./compare.ts";

const waitForever = () => new Promise<never>(() => {});

test.concurrent.for(["SIGINT", "SIGTERM", "SIGHUP"] as const)("%s during a turn", async (signal, { expect }) => {
  const { stock, patched } = await runOnBothBuilds({}, async (environment, codex) => {
    const script = environment.model.addScript([waitForever]);
    const exec = new TestProcess(environment, codex, ["exec", script.prompt]);
    exec.child.stdin.end();
    exec.child.stdout.resume();
    await exec.waitFor("the turn", () => script.requests.length > 0);
    exec.child.kill(signal);
    const exit = await waitUntil("the end", () => exec.exit);
    await waitUntil("every process to end", () => listProcesses(environment.root).length === 0);
    return exit;
  });
  expect(patched).toEqual(stock);
});

test.concurrent("a closed stdout", async ({ expect }) => {
  const { stock, patched } = await runOnBothBuilds({}, async (environment, codex) => {
    const exec = new TestProcess(environment, codex, ["exec", "--json", "hi"]);
    exec.child.stdin.end();
    exec.child.stdout.destroy();
    return waitUntil("the end", () => exec.exit);
  });
  expect(patched).toEqual(stock);
});

test.concurrent("commands see the same environment, but for two markers and the updater's", async ({ expect }) => {
  const { stock, patched } = await runOnBothBuilds({}, async (environment, codex) => {
    const script = environment.model.addScript([
      createSandboxedCommand("env | cut -d= -f1 | sort > names; echo $CODEX_HOME >> names"),
    ]);
    await runExec(environment, codex, [script.prompt]);
    return environment.read("names")?.split("\n");
  });
  const markers = ["CODEX_PREFLIGHT_GATE", "CODEX_INTERNAL_APP_SERVER_REMOTE_CONTROL_DISABLED"];
  expect(patched.filter((name: string) => !markers.includes(name))).toEqual(
    stock.filter((name: string) => !name.startsWith("CODEX_MANAGED_")),
  );
});

test.concurrent("the official SDK works, and a report is never its final response", ({ expect }) =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    editConfig(environment, (text) => text.replace('name = "scripted"', "$&\nrequires_openai_auth = true"));
    environment.reviewer.answer = "approved";
    const codex = new Codex({ codexPathOverride: PATCHED, env: environment.env, apiKey: "sk-made-up" });
    const thread = codex.startThread({
      workingDirectory: environment.workspace,
      sandboxMode: "workspace-write",
      approvalPolicy: "on-request",
      additionalDirectories: [`${environment.home}/.aws`],
      modelReasoningEffort: "low",
      networkAccessEnabled: false,
      webSearchMode: "disabled",
    });
    const first = environment.model.addScript([
      [createMessage("Starting."), createEscalatedCommand(`touch ${environment.outside}/x`)],
      [],
    ]);
    expect((await thread.run(first.prompt)).finalResponse).toBe("Starting.");
    expect(environment.exists(`${environment.outside}/x`)).toBe(true);

    const second = environment.model.addScript([createSandboxedCommand(`touch ${environment.home}/.aws/y`)]);
    const outputSchema = { type: "object" };
    expect((await thread.run(second.prompt, { outputSchema })).finalResponse).toBe(second.closing);
    expect(second.requests[0]).toMatchObject({
      threadId: thread.id,
      body: { text: { format: { schema: outputSchema } } },
    });
    expect(environment.exists(`${environment.home}/.aws/y`)).toBe(true);
    expect(environment.exists(`${environment.codexHome}/auth.json`)).toBe(false);
  }));
