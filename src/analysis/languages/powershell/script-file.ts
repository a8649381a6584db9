import type { CallLocator } from "../../runtime/call-locator.ts";

/** A script file that is being evaluated. Only in one are branches left out. */
export interface ScriptFile {
  path: string;
  source: string;
  locator: CallLocator;
  /** How often each variable is assigned, by lower-case name; undefined if a variable can be set in another way. */
  assignmentCounts?: ReadonlyMap<string, number>;
}

const ASSIGNMENT =
  /\$\{?(?:\w+:)?(\w+)\}?(?=\s*(?:(?:[-+*/%]|\?\?)?=|\+\+|--\s*[;)\r\n]|in\b)|(?:,\s*\$\w+){1,9}\s*=)/gi;
const INDIRECT_ASSIGNMENT = /-Variable\b|\[ref\]|Invoke-Expression|\b(?:iex|sv|trap)\b|variable:/i;

export function countAssignments(source: string): Map<string, number> | undefined {
  if (INDIRECT_ASSIGNMENT.test(source)) return undefined;
  const counts = new Map<string, number>();
  for (const [, name = ""] of source.toLowerCase().matchAll(ASSIGNMENT)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}
