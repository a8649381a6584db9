import { riskExceeds } from "../../protocol/levels.ts";
import { AnalysisFailure } from "../model/limits.ts";
import { Context } from "../runtime/context.ts";
import { createAnalysisState } from "../runtime/frame.ts";

/** For text that may or may not be a command: it is reported as one only if it would then be dangerous. */
export function reportIfDangerous(context: Context, text: string): void {
  const { budget, findings } = context.frame;
  const isolatedState = createAnalysisState({}, budget);
  budget.consume("characters", text.length);
  try {
    new Context({ ...context.frame, ...isolatedState }, context.name).runShell(text);
  } catch (error) {
    if (!(error instanceof AnalysisFailure)) throw error;
  }
  // An exhausted budget ends the whole analysis, as the isolated run has not read all of `text`.
  budget.consume("words", 0);
  // Any sentence may hold the word "delete" or fail to parse, so neither counts.
  const dangerousFindings = isolatedState.findings
    .getFacts()
    .findings.filter(
      ({ risk, key, kinds }) =>
        riskExceeds(risk, "medium") && key !== "shell:probablyDestroys" && kinds.join() !== "execution",
    );
  for (const finding of dangerousFindings) findings.add(finding);
  if (dangerousFindings.length > 0) context.recordUnknown("actions:unknown.isCommand");
}
