import { basename, relative } from "node:path";
import { resolveAffectedPaths, toAbsolutePath } from "./paths.ts";

const TEST_NAME = /(?:^|[/._-])(?:tests?|specs?|e2e|conftest)(?:[/._-]|$)|[a-z]Tests?\b/;
/** These take an operand as a filter on the tests that they discover. Other runners execute the file that it names. */
const FILTERING_RUNNER = /^(?:go|cargo|vitest|jest|playwright)$/;

/** Whether `operand` makes each of `runners` run only tests. With no `runners`, the runner is unknown. */
export function selectsTests(operand: string, runners: readonly string[], cwd: string): boolean {
  const path = operand.replace(/:.*/s, "");
  const isFilterTo = (runner: string): boolean =>
    FILTERING_RUNNER.test(runner) || (runner === "pytest" && !/\w\.\w/.test(basename(path)) && !/[*?]/.test(path));
  if (runners.length > 0 && runners.every(isFilterTo)) return true;
  return resolveAffectedPaths(toAbsolutePath(path, cwd)).every((match) => TEST_NAME.test(relative(cwd, match)));
}
