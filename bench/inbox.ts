import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { PREFLIGHT } from "../conformance/package-files.ts";
import { type TestEnvironment, Tui, withTestEnvironment } from "../harness/index.ts";
import { ARMING_DELAY_MS } from "../src/inbox/ui/list-state.ts";
import { explain } from "../src/index.ts";
import { type BenchmarkRow, getMedian } from "./statistics.ts";

const GOAL_MS = 100;

/** Resolves with the time at which the reviewer has exited. */
async function runReviewer(environment: TestEnvironment, command: string, expectedDecision: string): Promise<number> {
  const { workspace: cwd, env } = environment;
  const request = { tool: "shell", command: ["bash", "-lc", command] };
  const input = JSON.stringify({ version: 1, review_id: command, cwd, request, report: explain(command, { cwd }) });
  const child = spawn(process.execPath, [PREFLIGHT, "review", "--inbox"], { env });
  child.stdin.end(input);
  const [[output]] = await Promise.all([once(child.stdout, "data"), once(child, "exit")]);
  if (JSON.parse(output).decision !== expectedDecision) throw new Error(`The reviewer printed ${output}`);
  return performance.now();
}

function waitForOutput(list: Tui, text: string): Promise<number> {
  const { promise, resolve } = Promise.withResolvers<number>();
  const subscription = list.pty.onData((output) => output.includes(text) && resolve(performance.now()));
  return promise.finally(() => subscription.dispose());
}

/** The real reviewer and the real list, in a pseudo-terminal. The reviewer's start-up is its run with no inbox open. */
export function measureInbox(rounds: number): Promise<BenchmarkRow[]> {
  return withTestEnvironment({}, async (environment) => {
    const samples = { startUp: [] as number[], shown: [] as number[], answered: [] as number[] };
    for (let round = 0; round < 2 * rounds; round++) {
      const startMs = performance.now();
      samples.startUp.push((await runReviewer(environment, "git fetch", "ask")) - startMs);
    }
    const list = new Tui(environment, process.execPath, { args: [PREFLIGHT, "inbox"] });
    await list.waitForText("[q]");
    for (let round = 0; round < rounds; round++) {
      const command = `git fetch remote${round}.`;
      const [startMs, shownAt] = [performance.now(), waitForOutput(list, command)];
      const exitedAt = runReviewer(environment, command, "approved");
      samples.shown.push((await shownAt) - startMs);
      await sleep(ARMING_DELAY_MS + 100);
      const pressedAt = performance.now();
      list.press("y");
      samples.answered.push((await exitedAt) - pressedAt);
    }
    const [startUpMs, shownMs] = [getMedian(samples.startUp), getMedian(samples.shown)];
    const answeredMs = getMedian(samples.answered);
    return [
      {
        label: "From starting `review --inbox` to its request in the list",
        durationMs: shownMs,
        baseline: ["a run with no inbox", startUpMs],
        goal: { text: `at most ${GOAL_MS} ms more`, met: shownMs - startUpMs <= GOAL_MS },
      },
      {
        label: "From a key in the list to the reviewer's exit",
        durationMs: answeredMs,
        goal: { text: `at most ${GOAL_MS} ms`, met: answeredMs <= GOAL_MS },
      },
    ];
  });
}
