import { analyse } from "../analysis/analyse.ts";
import type { Facts } from "../analysis/model/facts.ts";
import type { ProbeBudget } from "../analysis/probes/budget.ts";
import { analyseWithProbes, markUnreachable } from "../analysis/probes/index.ts";
import type { Report } from "../protocol/report.ts";
import { buildReport } from "./build.ts";
import type { ReportContext } from "./context.ts";

/** Whether probes are on; `unreachable` if they are, but the action's files are on another machine. */
export type ProbeMode = boolean | "unreachable";

export async function gatherFacts(
  { action, surroundings }: ReportContext,
  probes: ProbeMode,
  startBudget?: () => ProbeBudget,
  runAnalysis: typeof analyse = analyse,
): Promise<Facts> {
  if (probes === true) return analyseWithProbes(action, surroundings, startBudget, runAnalysis);
  const facts = runAnalysis(action, surroundings);
  return probes ? markUnreachable(facts) : facts;
}

/** Analyses an action and reports on it. With `probes` it also looks at this machine's files. */
export async function assessAction(context: ReportContext, probes: boolean): Promise<Report> {
  return buildReport(await gatherFacts(context, probes), context);
}
