import type { ScriptRuntime } from "./runtime.ts";
import { mergeAlternatives, type ScriptValue, toConstant, weakenValue } from "./values.ts";

/** It is exact only if the command sets it and the script does not. */
export function readEnvironmentVariable({ context, store, environment }: ScriptRuntime, name: string): ScriptValue {
  const value = context.getVariable(name);
  // A shell variable that is not exported is known, but the script does not see it.
  const isAssigned = context.frame.assignments.some((assignment) => assignment.name === name);
  return isAssigned && store.isStable(environment) ? toConstant(value) : value;
}

/** Whether `value` is an inherited environment variable that may be unset. */
export function isInheritedVariable({ text, ifEmpty }: ScriptValue): boolean {
  return ifEmpty === "" && /^\$\w+$/.test(text);
}

/** For a variable with a default in a script, the report names the default, and lists the variable as not known. */
export function assumeDefault(
  { context, isScript }: ScriptRuntime,
  variable: ScriptValue,
  fallback: ScriptValue,
): ScriptValue {
  if (!isScript) return mergeAlternatives([variable, fallback]);
  if (!fallback.known || variable.taint || fallback.text === "")
    return { ...variable, ifEmpty: fallback.known && fallback.text === "" ? "" : undefined };
  context.recordUnknown("shell:unknown.value", { value: variable.text });
  return weakenValue(fallback);
}
