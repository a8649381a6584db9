import assert from "node:assert/strict";
import { hash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  createEscalatedCommand,
  kill,
  type ModelScript,
  runProcess,
  type TestEnvironment,
  TestProcess,
  waitUntil,
  withTestEnvironment,
} from "../../harness/index.ts";
import { getStoreDirectory, isUnfinished, listSnapshots, PARTIAL_PREFIX } from "../../src/snapshots/store.ts";
import { PREFLIGHT } from "../executables.ts";
import { type GateSurface, ProcessTree, startGate } from "./gate-process.ts";

const FILE_COUNT = 100;
/** A snapshot takes a fraction of the time of an undo, which flushes each file. */
const SNAPSHOT_DELAY_FACTOR = 0.2;

interface DeletionRun extends ReturnType<typeof startGate> {
  storeDirectory: string;
  script: ModelScript;
  original: Record<string, string>;
}

/** How many kills left each state, which shows whether they hit the work in progress. */
export const killStateCounts: Record<string, number> = {};

function countState(state: string): void {
  killStateCounts[state] = (killStateCounts[state] ?? 0) + 1;
}

/** The digest of each file in `data`, by name. */
function readData({ workspace }: TestEnvironment): Record<string, string> {
  const directory = join(workspace, "data");
  const names = fs.existsSync(directory) ? fs.readdirSync(directory) : [];
  return Object.fromEntries(names.map((name) => [name, hash("sha1", fs.readFileSync(join(directory, name)))]));
}

/** Starts a run in which the reviewer approves the deletion of `data`. */
function startDeletion(surface: GateSurface, environment: TestEnvironment): DeletionRun {
  // One file in ten is large enough to be stored by itself.
  for (let index = 0; index < FILE_COUNT; index++)
    environment.write(`data/${index}`, `${index}\n`.repeat(index % 10 === 0 ? 150_000 : 5000));
  const storeDirectory = getStoreDirectory(environment.codexHome);
  fs.mkdirSync(storeDirectory);
  environment.reviewer.answer = "approved";
  const script = environment.model.addScript([createEscalatedCommand("rm -r data")]);
  const original = readData(environment);
  return { storeDirectory, script, original, ...startGate(surface, environment, script.prompt) };
}

/** Polling would miss the directory, which exists for a few milliseconds. */
async function waitForPartialSnapshot(storeDirectory: string): Promise<void> {
  for await (const { filename } of fs.promises.watch(storeDirectory, { signal: AbortSignal.timeout(60_000) }))
    if (filename?.startsWith(PARTIAL_PREFIX)) return;
}

async function runUndo(environment: TestEnvironment): Promise<void> {
  const { code, output } = await runProcess(environment, PREFLIGHT, ["undo", "--yes"]);
  assert.equal(code, 0, output);
}

/** Throws unless the files are intact, or a whole snapshot restores them. */
export function killGateInSnapshot(surface: GateSurface, delayMs: number): Promise<void> {
  return withTestEnvironment({ reviewer: true }, async (environment) => {
    const { storeDirectory, original, gatePid } = startDeletion(surface, environment);
    await waitForPartialSnapshot(storeDirectory);
    const processTree = new ProcessTree(gatePid, environment);
    processTree.recordDescendants();
    await sleep(delayMs * SNAPSHOT_DELAY_FACTOR);
    kill(gatePid);
    assert.deepEqual(await processTree.listSurvivors(), []);
    const hasSnapshot = listSnapshots(storeDirectory).length > 0;
    countState(hasSnapshot ? "snapshot complete" : "snapshot partial");
    if (hasSnapshot) await runUndo(environment);
    assert.deepEqual(readData(environment), original);
  });
}

/** Throws unless a second undo completes the killed one, and a third brings back what they replaced. */
export function killUndo(surface: GateSurface, delayMs: number): Promise<void> {
  return withTestEnvironment({ reviewer: true }, async (environment) => {
    const { storeDirectory, script, original, quit } = startDeletion(surface, environment);
    await waitUntil("the deletion", () => script.requests.length === 2);
    quit();
    assert.deepEqual(readData(environment), {});
    environment.write("data/50", "written after the deletion");
    const changed = readData(environment);

    const undo = new TestProcess(environment, PREFLIGHT, ["undo", "--yes"]);
    await waitForPartialSnapshot(storeDirectory);
    await sleep(delayMs);
    undo.kill();
    await waitUntil("the undo to end", () => undo.exit);
    const [newest] = listSnapshots(storeDirectory);
    const state = !newest?.undoes ? "undo not started" : isUnfinished(newest) ? "undo partial" : "undo complete";
    countState(state);
    if (state !== "undo complete") await runUndo(environment);
    assert.deepEqual(readData(environment), original);
    await runUndo(environment);
    assert.deepEqual(readData(environment), changed);
  });
}
