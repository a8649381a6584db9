import { randomUUID } from "node:crypto";
import type { Suggestion } from "../../protocol/predicate.ts";
import { escapeText, formatMessage } from "../../report/index.ts";
import { describeFailure, type ReviewResult, requestReview } from "../../reviewer/review.ts";
import type { ReviewerFailure, ReviewerProgram } from "../../reviewer/reviewer-process.ts";
import type { Display } from "../session/display.ts";
import type { ApprovalContext } from "./approval-context.ts";
import type { ApprovalOutcome } from "./outcome.ts";
import type { PipelineDependencies } from "./pipeline-dependencies.ts";

/** The reviewer leaves the decision to a person. */
export interface ReviewerDeferral {
  rationale?: string;
}

const RATIONALE_LIMIT = 2000;
const STDERR_LINE_LIMIT = 10;
/** A review that takes less time shows only its outcome. */
const PENDING_NOTICE_DELAY_MS = 3000;

const reportedContexts = new WeakSet<ApprovalContext>();

/** A slow review has already shown the report with its pending notice. */
function showReportOnce(display: Display, context: ApprovalContext): void {
  if (!reportedContexts.has(context)) display.showReport(context, context.report, false);
  reportedContexts.add(context);
}

export function showRationale(display: Display, context: ApprovalContext, verdict: string, rationale?: string): void {
  const parts = [formatMessage({ key: `gate:reviewer.${verdict}` }, context.locale)];
  if (rationale) parts.push(formatMessage({ key: "gate:rationale" }, context.locale), `"${escapeText(rationale)}"`);
  display.showText(context, parts.join(" "));
}

function handleFailure(
  display: Display,
  context: ApprovalContext,
  failure: ReviewerFailure,
  stderr: string,
): ApprovalOutcome {
  const phrase = describeFailure(failure);
  const lines = [formatMessage({ key: "gate:review_failed" }, context.locale), formatMessage(phrase, context.locale)];
  const stderrTail = stderr.trim() ? stderr.trimEnd().split(/\r?\n/).slice(-STDERR_LINE_LIMIT) : [];
  if (stderrTail.length > 0) lines.push(formatMessage({ key: "gate:stderr" }, context.locale));
  lines.push(...stderrTail.map((line) => `  > ${escapeText(line)}`));
  showReportOnce(display, context);
  display.showText(context, lines.join("\n"));
  return { decider: "failure", decision: "denied", rationale: formatMessage(phrase, "en") };
}

/** Runs the program, and a second time if it requests the model's suggestions. */
async function runReviewer(
  program: ReviewerProgram,
  context: ApprovalContext,
  { predicates, settings: { model_wait_ms: modelWaitMs } }: PipelineDependencies,
  signal: AbortSignal,
): Promise<ReviewResult & { suggestions: Suggestion[] }> {
  const { id, title, root } = context.thread;
  const writableRoots = root.isOpenedByClient ? [...root.writableRoots.union(context.thread.writableRoots)] : undefined;
  const threadFields = { thread_id: id, thread_title: title, writable_roots: writableRoots };
  const immediateSuggestions = await predicates.getSuggestions(context, 0);
  const firstReview = await requestReview(
    program,
    { ...context.reviewRequest, ...threadFields, suggestions: immediateSuggestions },
    signal,
  );
  if (!("response" in firstReview) || firstReview.response.decision !== "suggest")
    return { ...firstReview, suggestions: immediateSuggestions };
  // No dialog is being delayed, so the model gets the reviewer's timeout.
  const suggestions = await predicates.getSuggestions(
    context,
    modelWaitMs === 0 ? 0 : Math.max((modelWaitMs ?? 0) + 1, program.timeoutMs),
  );
  const secondReview = await requestReview(
    program,
    { ...context.reviewRequest, ...threadFields, review_id: randomUUID(), suggestions },
    signal,
  );
  return { ...secondReview, suggestions };
}

/** Resolves with `undefined` if the request is withdrawn first. */
export async function askReviewer(
  program: ReviewerProgram,
  context: ApprovalContext,
  dependencies: PipelineDependencies,
  signal: AbortSignal,
): Promise<ApprovalOutcome | ReviewerDeferral | undefined> {
  const { display, predicates } = dependencies;
  if (context.thread.sessionApprovals.has(context.actionDigest)) {
    display.showNotice(context, { key: "gate:remembered" });
    return { decider: "session", decision: "approved" };
  }
  if (await predicates.useMatchingGrant(context, "reviewer")) return { decider: "predicate", decision: "approved" };

  const noticeTimer = setTimeout(() => {
    if (signal.aborted) return;
    showReportOnce(display, context);
    display.showNotice(context, { key: "reviewer:pending" });
  }, PENDING_NOTICE_DELAY_MS);
  const review = runReviewer(program, context, dependencies, signal).finally(() => clearTimeout(noticeTimer));
  const { suggestions, stderr, ...result } = await review;
  if (signal.aborted) return undefined;
  if ("failure" in result) return handleFailure(display, context, result.failure, stderr);
  const { decision, predicate: selectedId } = result.response;
  const rationale = result.response.rationale?.slice(0, RATIONALE_LIMIT);
  if (decision === "ask") return { rationale };
  if (decision === "suggest") return handleFailure(display, context, { cause: "suggest_twice" }, stderr);
  const isApproved = decision === "approved" || decision === "approved_for_session";
  const selectedSuggestion = suggestions.find(({ id }) => id === selectedId);
  if (isApproved && typeof selectedId === "string" && !selectedSuggestion) {
    return handleFailure(display, context, { cause: "predicate", detail: selectedId }, stderr);
  }

  showReportOnce(display, context);
  showRationale(display, context, decision, rationale);
  if (isApproved && selectedSuggestion) predicates.grantSuggestion(context, selectedSuggestion, "reviewer");
  // Two actions of an unknown sandbox level may not be identical.
  const isSessionApproval = decision === "approved_for_session" && context.approval.sandbox !== "unknown";
  if (isSessionApproval) context.thread.sessionApprovals.add(context.actionDigest);
  if (decision === "denied" && display.surface === "exec") predicates.showSuggestions(context, suggestions);
  return { decider: "reviewer", decision, rationale };
}
