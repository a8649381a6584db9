import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { AppServer, createEscalatedCommand, type ModelItem, TestEnvironment } from "../harness/index.ts";
import { PATCHED, STOCK } from "./executables.ts";
import { type BenchmarkRow, getMedian } from "./statistics.ts";

const COMMAND_BYTES = 600_000;
const POLL_INTERVAL_MS = 2;
const GOAL_MS = 50;

/** Distinct commands, so that no result can be reused. Each only prints. */
function createLongCommand(): string {
  const lines = Array.from(
    { length: COMMAND_BYTES / 30 },
    (_, index) => `echo line ${String(index).padStart(8, "0")} | tr a-z AZ`,
  );
  // Codex itself matches each command of a plain list against its rules, which takes far longer than the analysis.
  return `if true; then\n${lines.join("\n")}\nfi`;
}

interface SlowestTimes {
  /** From the command's announcement on. A request that is answered behind the report counts up to its first byte. */
  analysisMs: number;
  /** From the model's call on, with the transfer of the command, the report and the prompt: about 5 MB. */
  overallMs: number;
}

/** The slowest request of an idle thread while another thread's command is prepared, as medians over `rounds`. */
async function measureSlowestRoundTrip(codex: string, rounds: number): Promise<SlowestTimes> {
  const environment = await TestEnvironment.create({});
  try {
    const server = await AppServer.start(environment, codex);
    const idleThread = await server.startThread();
    const slowestTimes: SlowestTimes[] = [];
    for (let round = 0; round < rounds; round++) {
      const state = { isCalled: false, isPrompted: false, isFinished: false };
      server.onPrompt = () => {
        state.isPrompted = true;
        return "decline";
      };
      const item = createEscalatedCommand(createLongCommand());
      const callTool = (): ModelItem => {
        state.isCalled = true;
        return item;
      };
      const script = environment.model.addScript([callTool]);
      const turn = server.runTurn(await server.startThread(), script.prompt).finally(() => {
        state.isFinished = true;
      });
      const firstIndex = server.messages.length;
      const slowest = { analysisMs: 0, overallMs: 0 };
      let isAnnounced = false;
      while (!state.isPrompted && !state.isFinished) {
        isAnnounced ||= server.messages
          .slice(firstIndex)
          .some(({ params }) => params?.item?.type === "commandExecution");
        if (state.isCalled) {
          const startMs = performance.now();
          const firstByte = once(server.child.stdout, "data").then(() => performance.now() - startMs);
          await server.request("thread/read", { threadId: idleThread });
          slowest.overallMs = Math.max(slowest.overallMs, performance.now() - startMs);
          if (isAnnounced) slowest.analysisMs = Math.max(slowest.analysisMs, await firstByte);
        }
        await sleep(POLL_INTERVAL_MS);
      }
      await turn;
      if (!state.isPrompted) throw new Error(`No prompt opened:\n${environment.trace}`);
      slowestTimes.push(slowest);
    }
    return {
      analysisMs: getMedian(slowestTimes.map(({ analysisMs }) => analysisMs)),
      overallMs: getMedian(slowestTimes.map(({ overallMs }) => overallMs)),
    };
  } finally {
    await environment.dispose();
  }
}

export async function measureIsolation(rounds: number): Promise<BenchmarkRow[]> {
  const patched = await measureSlowestRoundTrip(PATCHED, rounds);
  return [
    {
      label: "Another thread's slowest round trip during the analysis of a 600 kB command",
      durationMs: patched.analysisMs,
      goal: { text: `under ${GOAL_MS} ms`, met: patched.analysisMs < GOAL_MS },
    },
    {
      label: "The same, with the transfer of the command, the report and the prompt",
      durationMs: patched.overallMs,
      baseline: ["stock", (await measureSlowestRoundTrip(STOCK, rounds)).overallMs],
    },
  ];
}
