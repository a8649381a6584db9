import type { ProgramInvocation } from "./program-invocation.ts";

/** The values with which an option still means a dry run. */
const DRY_RUN_VALUE = /^(?:true|client|server|input|output|yaml-input)$/;

/** Whether the spec's `dryRun` option is present, always with a value that means a dry run, and nothing undoes it. */
export function isDryRun(call: ProgramInvocation): boolean {
  const { specs, parsedOptions, unknownOptions } = call.parsed;
  const options = specs.findLast((spec) => spec.dryRun !== undefined)?.dryRun;
  // An unknown option could undo the dry run, or take it as its value.
  if (!options || unknownOptions.length > 0 || !call.hasOption(options)) return false;
  if (!call.getOptionValues(options).every(({ known, text }) => known && DRY_RUN_VALUE.test(text))) return false;
  const negations = options.split(" ").map((spelling) => spelling.replace(/^-+/, "--no-"));
  // Many parsers accept a prefix of the negation.
  const isNegation = (name: string): boolean =>
    name.length > 5 && negations.some((negation) => negation.startsWith(name));
  return !parsedOptions.some(({ option }) => option.spellings.some(isNegation));
}
