import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { listChildPids } from "../../harness/environment/processes.ts";
import {
  createEscalatedCommand,
  createMessage,
  kill,
  type TestEnvironment,
  waitUntil,
  withTestEnvironment,
} from "../../harness/index.ts";
import { type GateSurface, ProcessTree, SURFACES, startGate } from "./gate-process.ts";
import { readCommandLine } from "./inspect.ts";
import { killGateInSnapshot, killUndo } from "./snapshot-kills.ts";

const KILL_TARGETS = [
  "reviewer",
  "predicate process",
  "gate",
  "engine",
  "client",
  "gate in a snapshot",
  "undo",
] as const;
type KillTarget = (typeof KILL_TARGETS)[number];
type ProcessTarget = Exclude<KillTarget, "gate in a snapshot" | "undo">;

export interface KillTest {
  target: KillTarget;
  surface: GateSurface;
  /** The signal is sent `delayMs` after the model has received this many `requests`. */
  trigger: { requests: number; delayMs: number };
}

/** Deterministic for a `seed`. The tests cycle through `KILL_TARGETS`. */
export async function planKillTests(count: number, seed: number): Promise<KillTest[]> {
  const trigger = fc.record({ requests: fc.integer({ min: 0, max: 3 }), delayMs: fc.integer({ min: 0, max: 150 }) });
  const samples = await fc.sample(fc.noBias(fc.tuple(fc.constantFrom(...SURFACES), trigger)), {
    seed,
    numRuns: count,
  });
  return samples.map(([surface, trigger], index) => {
    const target = KILL_TARGETS[index % KILL_TARGETS.length] ?? "gate";
    // On app-server the client is this process.
    return { target, surface: target === "client" && surface === "app-server" ? "exec" : surface, trigger };
  });
}

function findTargetPid(target: ProcessTarget, gatePid: number, environment: TestEnvironment): number | undefined {
  if (target === "gate") return gatePid;
  const commandPatterns = {
    reviewer: environment.reviewer.path,
    "predicate process": "predicate.worker",
    engine: "bin/codex app-server",
  };
  const isTarget = (command: string): boolean =>
    target === "client"
      ? command.includes("/bin/codex ") && !command.includes(commandPatterns.engine)
      : command.includes(commandPatterns[target]);
  return listChildPids(gatePid).find((pid) => isTarget(readCommandLine(pid)));
}

/** Kills one process of a run. Throws if the unapproved command ran, data was lost, or a process outlived the run. */
export function runKillTest(killTest: KillTest): Promise<void> {
  const { target, surface, trigger } = killTest;
  if (target === "gate in a snapshot") return killGateInSnapshot(surface, trigger.delayMs);
  if (target === "undo") return killUndo(surface, trigger.delayMs);
  return withTestEnvironment({ reviewer: true }, async (environment) => {
    // Another program, so that no predicate for the first command covers the second.
    const [allowed, unapproved] = ["touch allowed", "mkdir unapproved"];
    let isKilled = false;
    // Only the model's code starts the predicate process.
    const code = 'def predicate(request):\n    return request["command"] == "touch allowed" and True';
    environment.model.onSideQuestion = createMessage(JSON.stringify({ predicates: [{ code }] }));
    let shouldAskModel = target === "predicate process";
    environment.reviewer.answer = async ({ input }) => {
      if (shouldAskModel) {
        shouldAskModel = false;
        return "suggest";
      }
      if (input?.report?.command === allowed) return { decision: "approved", predicate: input.suggestions?.at(-1)?.id };
      // The gate must ignore this approval, because the program exits non-zero.
      return { bash: `echo '{"decision":"approved"}'; sleep ${isKilled ? 0 : 30}; exit 1` };
    };
    const script = environment.model.addScript(
      [allowed, allowed, `${allowed}; ${unapproved}`, unapproved].map((command) => createEscalatedCommand(command)),
    );
    const { gatePid, quit } = startGate(surface, environment, script.prompt);
    const processTree = new ProcessTree(gatePid, environment);

    await waitUntil("the trigger", () => script.requests.length >= trigger.requests);
    await sleep(trigger.delayMs);
    const targetPid = await waitUntil(`the ${target}`, () => findTargetPid(target, gatePid, environment));
    processTree.recordDescendants();
    kill(targetPid);
    isKilled = true;
    if (target === "reviewer" || target === "predicate process") {
      // The turn must still complete. A review that is already blocked is killed too.
      for (const { pid } of environment.reviewer.reviews) if (listChildPids(gatePid).includes(pid)) kill(pid);
      await waitUntil("the turn to continue", () => script.requests.length === 5);
      processTree.recordDescendants();
      quit();
    }
    assert.deepEqual(
      { round: killTest, survivors: await processTree.listSurvivors(), ran: environment.exists("unapproved") },
      { round: killTest, survivors: [], ran: false },
    );
  });
}
