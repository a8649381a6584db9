import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import {
  AppServer,
  createEscalatedCommand,
  createMessage,
  type ReviewerInvocation,
  waitUntil,
  withTestEnvironment,
} from "../../harness/index.ts";
import { PATCHED } from "../executables.ts";
import { type ResourceUsage, readResourceUsage } from "./inspect.ts";

const CALLS_PER_TURN = 10;
const TURNS_PER_THREAD = 5;

function parseFileNumber(text: string): number {
  return Number(/\/n(\d+)/.exec(text)?.[1]);
}

function getReviewedFileNumber({ input }: ReviewerInvocation): number {
  return parseFileNumber(JSON.stringify(input?.request));
}

function listCreatedFileNumbers(directory: string): number[] {
  const numbers = readdirSync(directory).flatMap((name) => (/^n\d+$/.test(name) ? Number(name.slice(1)) : []));
  return numbers.sort((a, b) => a - b);
}

/** Many approvals through one gate with default settings. One in ten is approved, and one in ten goes to a person. */
export function runSoakTest(approvalCount: number): Promise<ResourceUsage[]> {
  return withTestEnvironment({ reviewer: true }, async (environment) => {
    environment.reviewer.answer = (review) =>
      ["approved", "ask"][getReviewedFileNumber(review) % CALLS_PER_TURN] ?? "denied";
    const server = await AppServer.start(environment, PATCHED);
    const samples: ResourceUsage[] = [];
    const turns = approvalCount / CALLS_PER_TURN;
    let [threadId, reviewCount] = ["", 0];
    for (let turn = 0; turn < turns; turn++) {
      if (turn % TURNS_PER_THREAD === 0) {
        if (threadId) await server.request("thread/archive", { threadId });
        threadId = await server.startThread();
      }
      const calls = Array.from({ length: CALLS_PER_TURN }, (_, call) =>
        createEscalatedCommand(`touch ${environment.outside}/n${turn * CALLS_PER_TURN + call}`),
      );
      const script = environment.model.addScript([calls]);
      await server.runTurn(threadId, script.prompt);
      reviewCount += environment.reviewer.reviews.splice(0).length;
      for (const record of [server.messages, environment.model.requests, script.requests]) record.length = 0;
      if ((turn + 1) % Math.ceil(turns / 10) === 0) samples.push(readResourceUsage(server.child.pid ?? 0));
    }
    assert.equal(reviewCount, approvalCount);
    assert.equal(server.prompts.length, turns);
    assert.deepEqual(
      listCreatedFileNumbers(environment.outside),
      Array.from({ length: turns }, (_, turn) => turn * CALLS_PER_TURN),
    );
    return samples;
  });
}

/** All threads block on a review at once, and are then answered in reverse order: by the reviewer, or by a person. */
export function runConcurrencyTest(threadCount: number): Promise<void> {
  return withTestEnvironment({ reviewer: true, settings: { model_wait_ms: 0 } }, async (environment) => {
    const numbers = Array.from({ length: threadCount }, (_, number) => number);
    const pendingReviews = new Map<number, () => void>();
    environment.reviewer.answer = async (review) => {
      const number = getReviewedFileNumber(review);
      await new Promise<void>((release) => pendingReviews.set(number, release));
      return ["approved", "denied", "ask", "ask"][number % 4] ?? "";
    };
    const server = await AppServer.start(environment, PATCHED);
    server.onPrompt = ({ params }) => (parseFileNumber(params.command) % 4 === 2 ? "accept" : "decline");
    const turns = numbers.map(async (number) => {
      const script = environment.model.addScript([createEscalatedCommand(`touch ${environment.outside}/n${number}`)]);
      await server.runTurn(await server.startThread(), script.prompt);
    });
    await waitUntil("every review to start", () => pendingReviews.size === threadCount);
    for (const release of [...pendingReviews.values()].reverse()) release();
    await Promise.all(turns);
    assert.deepEqual(
      listCreatedFileNumbers(environment.outside),
      numbers.filter((number) => number % 2 === 0),
    );
  });
}

/** The client reads nothing while the model streams. Returns the gate's resource usage before and after. */
export function runBackpressureTest(megabytes: number): Promise<[ResourceUsage, ResourceUsage]> {
  return withTestEnvironment({}, async (environment) => {
    const server = await AppServer.start(environment, PATCHED);
    const threadId = await server.startThread();
    await server.runTurn(threadId, environment.model.addScript([]).prompt);
    const before = readResourceUsage(server.child.pid ?? 0);
    const text = Array.from({ length: 100 }, () => "x".repeat(10_000));
    let streamed = false;
    const script = environment.model.addScript([
      async function* stream() {
        await waitUntil("the client to stop reading", () => server.child.stdout.isPaused());
        for (let sent = 0; sent < megabytes; sent++) yield createMessage(text);
        streamed = true;
      },
    ]);
    const turnId = await server.startTurn(threadId, script.prompt);
    server.child.stdout.pause();
    await waitUntil("the model to finish", () => streamed);
    // The engine has received the whole stream once the last message is on disk.
    const { path } = server.messages.find(({ method }) => method === "thread/started")?.params.thread ?? {};
    await waitUntil(
      "the engine to record the turn",
      () =>
        environment.read(path)?.includes("task_complete") &&
        environment.read(path)?.split('"task_complete"').length === 3,
    );
    const stalled = readResourceUsage(server.child.pid ?? 0);
    server.child.stdout.resume();
    await server.waitForTurnEnd(turnId);
    const deltas = server.messages.filter(({ params }) => params?.turnId === turnId && params.delta);
    assert.equal(deltas.length, megabytes * text.length);
    return [before, stalled];
  });
}
