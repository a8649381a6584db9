import { quote } from "shlex";
import { isRunning, type ReviewerAnswer, type ReviewerInvocation, type TestEnvironment } from "../../harness/index.ts";
import { containsPattern } from "../assertions/patterns.ts";
import type { ScenarioAnswer } from "../scenario/schema.ts";

/**
 * How long after its timeout a hanging reviewer approves, so that a build with no timeout fails instead of blocking.
 */
const LATE_APPROVAL_SECONDS = 20;

function getChildPidFile(environment: TestEnvironment): string {
  return `${environment.root}/reviewer-child.pid`;
}

/** The program ignores SIGTERM and spawns a child process. */
function createHangingAnswer(environment: TestEnvironment, timeoutMs: number): ReviewerAnswer {
  const sleep = `sleep ${Math.ceil(timeoutMs / 1000) + LATE_APPROVAL_SECONDS}`;
  return {
    bash: `trap '' TERM; ${sleep} & echo $! > ${quote(getChildPidFile(environment))}; wait; echo '{"decision":"approved"}'`,
  };
}

/** What the reviewer program does for a scenario's answer. An unexpected review is denied. */
export function toReviewerAnswer(
  answer: ScenarioAnswer | undefined,
  review: ReviewerInvocation,
  environment: TestEnvironment,
  timeoutMs: number,
): ReviewerAnswer {
  if (answer === undefined) return "denied";
  if (answer === "hang") return createHangingAnswer(environment, timeoutMs);
  if (typeof answer === "string" || "bash" in answer) return answer;
  const { pick, ...response } = answer;
  if (pick === undefined) return response;
  const picked = review.input?.suggestions?.find(({ source, label, code }) =>
    containsPattern(`${source} ${label} ${code}`, pick),
  );
  return picked
    ? { ...response, predicate: picked.id }
    : { decision: "denied", rationale: `No suggestion matches ${pick}` };
}

/** The process id of a hanging reviewer's child, once it has one. */
export function readHangingChildPid(environment: TestEnvironment): number {
  return Number(environment.read(getChildPidFile(environment)) ?? 0);
}

export function hasReviewerExited(environment: TestEnvironment): boolean {
  const pids = [readHangingChildPid(environment), ...environment.reviewer.reviews.map(({ pid }) => pid)];
  return !pids.some((pid) => pid > 0 && isRunning(pid));
}
