import { type CaseResult, isFailure } from "./result.ts";
import { sanitizeText } from "./sanitize.ts";

const MAX_CAUSE_LENGTH = 200;

/** The first line of a failure's message, without what varies between cases: the step, the wait and temporary paths. */
export function getFailureCause({ failure }: CaseResult): string {
  const message = sanitizeText(failure?.message ?? "")
    .replace(/^(?:Step \d+: )?(?:While waiting for [^\n]*?: (?=Codex ended))?/, "")
    .replace(/\/[\w./-]*\/home\//g, "~/");
  return message.split("\n", 1)[0]?.slice(0, MAX_CAUSE_LENGTH) ?? "";
}

/** The failed cases by cause, the most frequent first. */
export function groupFailures(cases: CaseResult[]): [cause: string, cases: CaseResult[]][] {
  return [...Map.groupBy(cases.filter(isFailure), getFailureCause)].sort(
    ([, first], [, second]) => second.length - first.length,
  );
}
