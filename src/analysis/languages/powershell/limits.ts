import { AnalysisFailure } from "../../model/limits.ts";

/** More than the number of typical paths that fit on a Windows command line. */
const MAX_ARGUMENTS = 4000;

export function enforceArgumentLimit(count: number): void {
  if (count > MAX_ARGUMENTS) throw new AnalysisFailure("shell:failure.words", { limit: MAX_ARGUMENTS });
}
