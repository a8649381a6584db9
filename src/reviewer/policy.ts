import { type EffectKind, type Risk, riskExceeds } from "../protocol/levels.ts";
import type { Report } from "../protocol/report.ts";
import type { ReviewResponse } from "../protocol/response.ts";

export interface Policy {
  approveUpTo?: Risk | undefined;
  denyFrom?: Risk | undefined;
  denyEffects?: readonly EffectKind[] | undefined;
  /** The decision when no rule applies. Default: `ask`. */
  otherwise?: "ask" | "denied" | undefined;
}

/** Deny rules take precedence, and a report with unknowns is never approved. */
export function decide(report: Report, { approveUpTo, denyFrom, denyEffects = [], otherwise }: Policy): ReviewResponse {
  const { risk, summary } = report;
  const forbidden = report.effects.find(({ kind }) => denyEffects.some((denied) => denied === kind));
  if (forbidden) return { decision: "denied", rationale: `The policy denies ${forbidden.kind}. ${forbidden.text}` };
  if (denyFrom && !riskExceeds(denyFrom, risk)) {
    return { decision: "denied", rationale: `The policy denies ${risk} risk. ${summary}` };
  }
  const decision = otherwise ?? "ask";
  if (!approveUpTo) return decision === "ask" ? { decision } : { decision, rationale: "The policy approves nothing." };
  if (riskExceeds(risk, approveUpTo)) {
    return { decision, rationale: `The risk is ${risk}, and the policy approves only up to ${approveUpTo}.` };
  }
  const [firstUnknown] = report.scope.uncertain;
  if (!report.analysed || firstUnknown !== undefined) {
    return { decision, rationale: `The policy approves only what is understood. ${firstUnknown ?? summary}` };
  }
  return { decision: "approved", rationale: `The policy approves ${risk} risk.` };
}
