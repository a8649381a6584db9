import { existsSync, mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { requestReview } from "./review.ts";

const REQUEST = { version: 1, review_id: "r", request: { tool: "shell", command: ["ls"] } };
const WAIT_OPTIONS = { timeout: 20_000 };

test("the request's deadline is the start of the review plus timeoutMs", async () => {
  const script = `cat >&2; echo '{"decision":"ask"}'`;
  const program = { argv: ["/bin/sh", "-c", script], cwd: tmpdir(), timeoutMs: 60_000 };
  const startTime = Date.now();
  const { stderr } = await requestReview(program, REQUEST, new AbortController().signal);
  const reviewStartTime = Date.parse(JSON.parse(stderr).deadline) - program.timeoutMs;
  expect(reviewStartTime).toBeGreaterThanOrEqual(startTime);
  expect(reviewStartTime).toBeLessThanOrEqual(Date.now());
});

test("an interrupted program gets SIGTERM, then SIGKILL, and its late approval is ignored", async () => {
  using directory = mkdtempDisposableSync(join(tmpdir(), "reviewer-"));
  const script = `trap 'echo "{\\"decision\\":\\"approved\\"}"; : > terminated' TERM
    echo $$ >&2; cat > /dev/null; sleep 0.1; : > started
    for index in 1 2; do sleep 30 & wait; done`;
  const program = { argv: ["/bin/sh", "-c", script], cwd: directory.path, timeoutMs: 60_000 };
  const controller = new AbortController();
  const review = requestReview(program, REQUEST, controller.signal);
  await vi.waitUntil(() => existsSync(join(directory.path, "started")), WAIT_OPTIONS);
  controller.abort();
  const result = await review;
  expect(result).toEqual({ failure: { cause: "interrupted" }, stderr: expect.stringMatching(/^\d+\n$/) });
  await vi.waitFor(() => expect(() => process.kill(Number(result.stderr), 0)).toThrow("ESRCH"), WAIT_OPTIONS);
  expect(existsSync(join(directory.path, "terminated"))).toBe(true);
}, 45_000);
