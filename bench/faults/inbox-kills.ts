import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { configureInbox, InboxWatch, runInboxCommand, scriptMarker } from "../../conformance/checks/inbox/fixture.ts";
import type { TestContext } from "../../conformance/scenario/test-case.ts";
import { AppServer, kill, listProcesses, waitUntil, withTestEnvironment } from "../../harness/index.ts";
import { getSpoolPath } from "../../src/inbox/spool.ts";
import { PATCHED, PREFLIGHT } from "../executables.ts";
import { readCommandLine } from "./inspect.ts";

const KILL_TARGETS = ["inbox", "reviewer", "gate"] as const;
const MARKERS = ["marker-a", "marker-b", "marker-c"];

interface InboxKillTest {
  target: (typeof KILL_TARGETS)[number];
  /** SIGKILL is sent `delayMs` after the inbox has listed `requestCount` requests. */
  requestCount: number;
  delayMs: number;
}

/** Three threads wait in the inbox. The first request is approved while the target is killed, and no other ever is. */
function runInboxKillTest({ target, requestCount, delayMs }: InboxKillTest): Promise<void> {
  return withTestEnvironment({}, async (environment) => {
    const testContext = { environment, target: { codex: PATCHED, preflight: PREFLIGHT } } as TestContext;
    configureInbox(testContext);
    const watch = await InboxWatch.start(testContext);
    const server = await AppServer.start(environment, PATCHED);
    const threadIds = await Promise.all(MARKERS.map(() => server.startThread()));
    const turnIds = await Promise.all(
      MARKERS.map((name, index) => server.startTurn(threadIds[index] ?? "", scriptMarker(environment, name).prompt)),
    );
    await watch.waitFor(`${requestCount} requests`, () => watch.requests.length >= requestCount);
    const [approvedRequest] = watch.requests;
    const approval = runInboxCommand(testContext, "approve", approvedRequest.review_id);
    await sleep(delayMs);

    const listReviewers = (): number[] =>
      listProcesses(environment.root).filter((pid) => readCommandLine(pid).includes(" --inbox"));
    if (target === "inbox") watch.kill();
    if (target === "gate") kill(server.child.pid ?? Number.NaN);
    const haveTurnsEnded = (): boolean => target === "gate" || turnIds.every((id) => server.completedTurns.has(id));
    await waitUntil("every turn and reviewer to end", () => {
      const reviewers = listReviewers();
      if (target === "reviewer") for (const pid of reviewers) kill(pid);
      return reviewers.length === 0 && haveTurnsEnded();
    });
    const { code } = await approval;

    // The next inbox must list nothing, and remove what the killed processes left.
    const nextWatch = await InboxWatch.start(testContext);
    const openInboxCount = target === "inbox" ? 1 : 2;
    await waitUntil("an empty spool", () => readdirSync(getSpoolPath(environment.codexHome)).length === openInboxCount);
    if (target !== "inbox") for (const { review_id } of watch.requests) await watch.waitForResolution(review_id);
    assert.deepEqual(nextWatch.events, []);
    const isApproved = (name: string): boolean => code === 0 && approvedRequest.report.command === `touch ${name}`;
    assert.deepEqual(
      MARKERS.filter((name) => environment.exists(name) && !isApproved(name)),
      [],
    );
  });
}

/** Deterministic for a `seed`, and cycles through `KILL_TARGETS`. Throws at the first failure. */
export async function runInboxKillTests(count: number, seed: number): Promise<void> {
  const trigger = fc.record({ requestCount: fc.integer({ min: 1, max: MARKERS.length }), delayMs: fc.nat(300) });
  for (const [index, sample] of (await fc.sample(fc.noBias(trigger), { seed, numRuns: count })).entries()) {
    const killTest = { ...sample, target: KILL_TARGETS[index % KILL_TARGETS.length] ?? "gate" };
    await runInboxKillTest(killTest).catch((cause: Error) => {
      throw new Error(`The kill test ${JSON.stringify(killTest)} failed`, { cause });
    });
  }
}
