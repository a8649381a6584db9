import { processesText } from "../../model/effects.ts";
import type { LineSearch } from "../../model/read-scope.ts";
import { createUnknownValue, type Value } from "../../model/value.ts";
import { findReachedSecrets } from "../../paths/reach.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";

const ENVIRONMENT_FILE = /(?:^|\/)\.env[\w.-]{0,40}$/;
/** Every line but `NAME=...`, such as the rest of a value with line breaks. Base64 text may end in `=` too. */
const UNMASKED_LINES: LineSearch = {
  patterns: [String.raw`^[\s#]*(?:export\s+)?(?:[A-Z\d_.-]+|[a-z\d_.-]+|[\w.-]{1,19})\s*=`],
  syntax: "perl",
  invert: true,
};

/**
 * For a filter that drops everything after `=`, and so prints only variable names.
 * Returns false, with no side effect, unless all `paths` are `.env` files in which the probes find no value that is left.
 */
export function printVariableNames(invocation: ProgramInvocation, paths: readonly Value[]): boolean {
  if (!paths.every(({ text }) => ENVIRONMENT_FILE.test(text))) return false;
  if (paths.some((path) => findReachedSecrets(invocation.frame, path, false, { lines: UNMASKED_LINES }).length > 0))
    return false;
  invocation.report(processesText);
  for (const path of paths) invocation.use(path);
  invocation.print(
    createUnknownValue(`$(${invocation.name})`, invocation.taint && { ...invocation.taint, credentials: undefined }),
  );
  return true;
}
