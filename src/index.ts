import { analyse } from "./analysis/analyse.ts";
import type { Report } from "./protocol/report.ts";
import { type CommandQuery, createCommandContext } from "./report/command-context.ts";
import { buildReport } from "./report/index.ts";

export type { Action, FileChange, Shell, Surroundings } from "./analysis/model/action.ts";
export type { Facts, Finding, Phrase, Step, Target } from "./analysis/model/facts.ts";
export { analyseWithProbes } from "./analysis/probes/index.ts";
export { EFFECT_KINDS, type EffectKind, RISKS, type Risk, riskExceeds, type SandboxLevel } from "./protocol/levels.ts";
export type { Ceiling, Predicate, Suggestion } from "./protocol/predicate.ts";
export { type Report, reportSchema } from "./protocol/report.ts";
export { type ActionRequest, type ReviewRequest, reviewRequestSchema } from "./protocol/request.ts";
export { type Decision, type ReviewResponse, reviewResponseSchema } from "./protocol/response.ts";
export type { RenderOptions, ReportContext, SavedOption } from "./report/index.ts";
export { actionOf, renderReport, sandboxOf } from "./report/index.ts";
export { decide, type Policy } from "./reviewer/policy.ts";
export { reportOnRequest } from "./reviewer/request-report.ts";
export { analyse, buildReport, type CommandQuery };

/** The report for a command, from its text alone. The command is never run. */
export function explain(command: string, options: Omit<CommandQuery, "command"> = {}): Report {
  const context = createCommandContext({ ...options, command });
  return buildReport(analyse(context.action, context.surroundings), context);
}
