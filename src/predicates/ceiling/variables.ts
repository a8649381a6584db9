import { isDeepStrictEqual } from "node:util";
import { isSafeVariable } from "../../analysis/runtime/safe-variables.ts";
import type { Ceiling } from "../../protocol/predicate.ts";

/** These run no other code, but select a database, a port, an author or git's settings. */
const SELECTING_VARIABLE = /^(?:(?:RAILS|RACK|MIX|APP)_ENV=(?!test$)|GIT_(?!PAGER=|TERMINAL_PROMPT=))/;

/** The `NAME=value` pairs of `assignments` that are not inert. */
export function listSignificantVariables(assignments: readonly string[]): string[] {
  return assignments.filter((assignment) => {
    const [name = "", value = ""] = assignment.split(/=(.*)/s);
    return SELECTING_VARIABLE.test(assignment) || !isSafeVariable(name, value);
  });
}

/** Leaving a variable out, such as DRY_RUN=1, can be as much of a change as adding one. */
export function admitsVariables({ variables = [] }: Ceiling, assignments: readonly string[]): boolean {
  const names = assignments.map((assignment) => assignment.split("=")[0]);
  return (
    new Set(names).size === names.length &&
    variables.every((variable) => assignments.includes(variable)) &&
    isDeepStrictEqual(listSignificantVariables(assignments).toSorted(), listSignificantVariables(variables).toSorted())
  );
}
