import { spawn } from "node:child_process";
import { once } from "node:events";
import { runExec, type TestEnvironment } from "../../harness/index.ts";
import { InboxWatch } from "../checks/inbox/fixture.ts";
import type { Scenario } from "../scenario/schema.ts";
import type { TestContext } from "../scenario/test-case.ts";
import { createReplies } from "./script.ts";

export const INBOX_DEMO_TIMEOUT_MS = 600_000;
const MAX_RUN_COUNT = 4;

export async function runInForeground(environment: TestEnvironment, program: string, args: string[]): Promise<number> {
  const child = spawn(...environment.buildCommandLine(program, args), {
    cwd: environment.workspace,
    env: environment.env,
    stdio: "inherit",
  });
  const [code] = await once(child, "exit");
  return code ?? 1;
}

/** Starts one `exec` run for each of the scenario's first actions, and opens the inbox in this terminal. */
export async function openInboxDemo(testContext: TestContext, scenario: Scenario): Promise<number> {
  const { environment, target } = testContext;
  // It keeps the inbox open while the list starts.
  await InboxWatch.start(testContext);
  for (const [index, reply] of createReplies(scenario, environment).slice(0, MAX_RUN_COUNT).entries()) {
    const { prompt } = environment.model.addScript([reply], `Demo task ${index + 1}`);
    // A run that is still waiting ends with the environment.
    runExec(environment, target.codex, [prompt], { timeoutMs: INBOX_DEMO_TIMEOUT_MS }).catch(() => {});
  }
  return runInForeground(environment, process.execPath, [target.preflight, "inbox"]);
}
