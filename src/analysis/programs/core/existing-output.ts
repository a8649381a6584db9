import type { PathOptions } from "../../paths/rate.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";

/**
 * For a program that asks or refuses before it replaces a file: whether it may replace one all the same,
 * because of one of `forceOptions`, an unlisted option or a "y" on stdin.
 */
export function mayReplaceExisting(invocation: ProgramInvocation, forceOptions?: string): boolean {
  const { stdin, parsed } = invocation;
  if (parsed.unknownOptions.length > 0 || (forceOptions && invocation.hasOption(forceOptions))) return true;
  // The words that are computed as the command runs could be options.
  if (parsed.operands.some(({ known, selection, text }) => !known && !selection && /^[$`]/.test(text))) return true;
  return stdin !== undefined && (!stdin.known || /[ya]/i.test(stdin.text));
}

/** The wording for the output file of such a program. */
export function getOutputWording(invocation: ProgramInvocation, forceOptions?: string): PathOptions {
  return { wording: mayReplaceExisting(invocation, forceOptions) ? undefined : "writesUnlessExists" };
}
