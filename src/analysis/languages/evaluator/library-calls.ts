import { collectTaint, mergeTaint } from "../../model/value.ts";
import { createUnknown, deriveValue } from "../library/abstract-value.ts";
import { callLibrary } from "../library/calls.ts";
import { findLibraryFunction } from "../library/language.ts";
import { isDestructiveMethod } from "../library/method-verbs.ts";
import { adoptValue, takeSnapshot } from "./objects.ts";
import type { ScriptRuntime } from "./runtime.ts";
import { type Call, isNullish, listAlternatives, mergeAlternatives, type ScriptValue } from "./values.ts";

/** Library functions that neither change, keep nor call their arguments. */
const READ_ONLY_FUNCTION =
  /^(?:print|repr|type|id|isinstance|callable|hasattr|Array\.isArray|JSON\.stringify|json\.dumps|util\.(?:inspect|format)|(?:console|logging|pprint|rich|loguru|chalk|assert)\b.*|(?:click|typer)\.s?echo|\w*(?:Error|Exception))$/;
const UNKNOWN_CALL_KEYS = ["code:unknown.call", "shell:unknown.program", "shell:unknown.script"];
const MAX_COMBINATIONS = 24;

/** Each combination of the alternatives of `values`, or only `values` if there are too many. */
function listCombinations(runtime: ScriptRuntime, values: readonly ScriptValue[]): ScriptValue[][] {
  let combinations: ScriptValue[][] = [[]];
  for (const value of values) {
    const variants = listVariants(runtime, value);
    const choices = combinations.length * variants.length > MAX_COMBINATIONS ? [value] : variants;
    if (choices.length > 1)
      combinations = combinations.flatMap((prefix) => choices.map((choice) => [...prefix, choice]));
    else for (const prefix of combinations) prefix.push(choices[0] ?? value);
  }
  return combinations;
}

/** A null alternative is left out: a script tests for it before the call, or else the call fails. */
function listVariants(runtime: ScriptRuntime, value: ScriptValue): ScriptValue[] {
  if (!value.alternatives)
    return value.items ? listCombinations(runtime, value.items).map((items) => ({ ...value, items })) : [value];
  const present = value.alternatives.filter((one) => !isNullish(one) && one.text !== "false");
  const variants = (present.length > 0 ? present : value.alternatives).flatMap((one) => listVariants(runtime, one));
  // Inline code can be low risk, so a text that a loop builds is not taken to be one of its first values.
  const mayDiffer = value.isUncertain && !runtime.isScript && variants.every(({ known, items }) => known || items);
  return mayDiffer ? [...variants, deriveValue([value])] : variants;
}

export function isListed({ language }: ScriptRuntime, { qualifiedName = "", property }: ScriptValue): boolean {
  return [qualifiedName, `#${property}`].some((name) => findLibraryFunction(language.functions, name) !== undefined);
}

/** Whether `value` is a listed library function, and not an instance or a module. */
export function isLibraryFunction({ language }: ScriptRuntime, { qualifiedName = "" }: ScriptValue): boolean {
  return !qualifiedName.endsWith("#") && findLibraryFunction(language.functions, qualifiedName) !== undefined;
}

export function listInputs({ args, keywords }: Call): ScriptValue[] {
  return keywords?.size ? [...args, ...keywords.values()] : [...args];
}

export function listCallbacks(runtime: ScriptRuntime, call: Call): ScriptValue[] {
  return listInputs(call)
    .flatMap(listAlternatives)
    .filter((input) => input.definition || isLibraryFunction(runtime, input));
}

/** In inline code, a library may call any function that it is passed. Returns `result` with the taint of theirs. */
export function runCallbacks(
  runtime: ScriptRuntime,
  callbacks: readonly ScriptValue[],
  result: ScriptValue,
): ScriptValue {
  const outputs = callbacks.map((callback) =>
    runtime.flow.runDeferred(() => runtime.call(callback, { args: [deriveValue([result])], isOpen: true })),
  );
  const taint = collectTaint(outputs);
  return taint ? { ...result, taint: mergeTaint(result.taint, taint) } : result;
}

/** Reports a call with the library tables. */
export function callLibraryFunction(runtime: ScriptRuntime, callee: ScriptValue, call: Call): ScriptValue {
  const { findings } = runtime.context.frame;
  const { qualifiedName = "" } = callee;
  const names = [...(call.keywords?.keys() ?? [])];
  const inputs = listInputs(call);
  const snapshots = inputs.map((input) => takeSnapshot(runtime, input));
  const isReadOnly = READ_ONLY_FUNCTION.test(qualifiedName);
  const countUnknownCalls = (): number =>
    UNKNOWN_CALL_KEYS.reduce((sum, key) => sum + (findings.unknownCounts.get(key) ?? 0), 0);
  const unknownCallCount = countUnknownCalls();
  const results = (isReadOnly ? [snapshots] : listCombinations(runtime, snapshots)).map((values) => {
    const keywords = new Map(names.map((name, index) => [name, values[call.args.length + index] ?? createUnknown()]));
    return adoptValue(runtime, callLibrary(runtime, callee, values.slice(0, call.args.length), keywords));
  });
  const merged = mergeAlternatives(results);
  const result =
    runtime.isScript || (isListed(runtime, callee) && inputs.some(({ invoke }) => invoke))
      ? merged
      : runCallbacks(runtime, listCallbacks(runtime, call), merged);
  if (isReadOnly) return result;
  runtime.mayHideEffects ||=
    countUnknownCalls() > unknownCallCount || (isDestructiveMethod(qualifiedName) && !isListed(runtime, callee));
  for (const input of inputs) {
    // A callback of a listed function receives its result, as in `readFile(path, (error, data) => {})`.
    if (!isListed(runtime, callee)) runtime.escape(input);
    else if (input.invoke || input.alternatives?.some(({ invoke }) => invoke))
      runtime.flow.runDeferred(() =>
        runtime.call(input, {
          args: /^(?:fs|child_process)\./.test(qualifiedName) ? [createUnknown(), result] : [result],
          isOpen: true,
        }),
      );
  }
  return result;
}
