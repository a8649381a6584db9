import { isDeepStrictEqual } from "node:util";
import type { Phrase } from "../../analysis/model/facts.ts";
import type * as Codex from "../../codex/generated/protocol.d.ts";
import { formatMessage, toPrintableJson } from "../../report/index.ts";
import type { Display } from "../session/display.ts";
import type { ThreadState } from "../session/threads.ts";
import type { ApprovalContext } from "./approval-context.ts";
import { type ReviewerDeferral, showRationale } from "./ask-reviewer.ts";
import { confirmPermanentRule, type RuleChoice } from "./confirm-rule.ts";
import type { ApprovalOutcome } from "./outcome.ts";
import type { PendingApproval } from "./pending-approvals.ts";
import type { PipelineDependencies } from "./pipeline-dependencies.ts";
import { addHeadline } from "./reason-line.ts";

function createAmendmentDecision(tokens: string[]): Codex.CommandExecutionApprovalDecision {
  return { acceptWithExecpolicyAmendment: { execpolicy_amendment: tokens } };
}

function getAmendmentTokens(decision: unknown): string[] | undefined {
  type Amendment = Extract<Codex.CommandExecutionApprovalDecision, { acceptWithExecpolicyAmendment: object }>;
  return (decision as Partial<Amendment> | undefined)?.acceptWithExecpolicyAmendment?.execpolicy_amendment;
}

/** Shows the report and opens the native prompt. Resolves with `undefined` if the request is withdrawn first. */
export async function askPerson(
  pending: PendingApproval,
  context: ApprovalContext,
  { relay, display, predicates, settings }: PipelineDependencies,
  deferral: ReviewerDeferral | undefined,
): Promise<ApprovalOutcome | undefined> {
  if (await predicates.useMatchingGrant(context, "person")) return { decider: "predicate", decision: "approved" };
  const { params } = pending.request;
  const suggestions = params.availableDecisions ? await predicates.getSuggestions(context, settings.model_wait_ms) : [];
  if (pending.signal.aborted) {
    predicates.cancelQuestion(context);
    return undefined;
  }

  predicates.showSuggestions(context, suggestions);
  if (deferral?.rationale) showRationale(display, context, "ask", deferral.rationale);
  display.showReport(context, context.report);
  if (display.surface === "exec") {
    display.showNotice(context, { key: "gate:nobody_to_ask" });
    return { decider: "nobody", decision: "denied", rationale: deferral?.rationale };
  }

  await display.waitUntilRendered(context);
  const options = predicates.getOptionTokens(context, suggestions).map(createAmendmentDecision);
  const answer = await pending.openPrompt({
    ...addHeadline(params, context, display.surface === "tui"),
    // Last, so that Codex's own options keep their numbers: "3" must still deny.
    ...(options.length > 0 && { availableDecisions: [...(params.availableDecisions ?? []), ...options] }),
  });
  const decision = answer?.result?.decision;
  // After a refusal, no later prompt is expected for this kind of command.
  if (!decision || decision === "decline" || decision === "cancel") predicates.cancelQuestion(context);
  if (!answer) return undefined;
  let choice: RuleChoice | undefined = suggestions[options.findIndex((option) => isDeepStrictEqual(option, decision))];
  const ruleTokens = getAmendmentTokens(decision);
  if (!choice && ruleTokens && options.length > 0 && display.surface === "tui") {
    choice = await confirmPermanentRule(relay, context, ruleTokens, suggestions, pending.signal);
    if (pending.signal.aborted) return undefined;
    // The TUI has already printed that it will "always run" these commands.
    if (choice === "once" || choice === "cancel") display.showNotice(context, { key: "gate:rule_not_saved" });
  }
  if (choice === "permanent" || choice === "cancel") predicates.cancelQuestion(context);
  if (!choice || choice === "permanent") return { decider: "person", answer };
  if (choice === "cancel") return { decider: "person", decision: "abort" };
  if (choice !== "once") predicates.grantSuggestion(context, choice, "person");
  return { decider: "person", decision: "approved", rationale: choice === "once" ? undefined : choice.label };
}

/** Shows `explanation` and the raw request, then opens the native prompt. With no report, only a person can approve. */
export async function askPersonWithoutReport(
  pending: PendingApproval,
  thread: ThreadState,
  display: Display,
  explanation: Phrase,
): Promise<void> {
  if (pending.isSettled || pending.promptFrame) return;
  const { params } = pending.request;
  const target = { thread, turnId: params.turnId ?? null };
  display.showText(target, `${formatMessage(explanation, display.getLocale(thread))}\n  ${toPrintableJson(params)}`);
  await display.waitUntilRendered(target);
  const answer = await pending.openPrompt();
  if (answer) pending.sendResponseFrame(answer.frame);
}
