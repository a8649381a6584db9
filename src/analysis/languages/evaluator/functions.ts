import { createUnknown, deriveValue } from "../library/abstract-value.ts";
import type { FunctionNode } from "../syntax-tree.ts";
import { createListObject, createObject, UNKNOWN_KEY } from "./objects.ts";
import type { ScriptRuntime, ScriptScope } from "./runtime.ts";
import { bindNames, createChildScope } from "./scopes.ts";
import {
  type Call,
  isCertain,
  isSameValue,
  mergeAlternatives,
  NULL,
  type ScriptValue,
  UNDEFINED,
  weakenValue,
} from "./values.ts";

export interface Closure {
  definition: FunctionNode;
  scope: ScriptScope;
  defaults: readonly (ScriptValue | undefined)[];
}

interface FunctionHistory {
  /** The parameter values of the calls in progress. */
  activeCalls: ScriptValue[][];
  callCount: number;
}

/** Past this many calls of one function, and once the budget is low, it is evaluated only once more. */
const MAX_REPEATED_CALLS = 30;

const histories = new WeakMap<ScriptRuntime, Map<FunctionNode, FunctionHistory>>();
export const closures = new WeakMap<ScriptValue, Closure>();

export function createFunction(runtime: ScriptRuntime, definition: FunctionNode, scope: ScriptScope): ScriptValue {
  const defaults = definition.defaults?.map((node) => node && runtime.evaluate(node, scope)) ?? [];
  const closure = { definition, scope: scope.closureScope ?? scope, defaults };
  const value: ScriptValue = { ...createUnknown(), definition, invoke: (call) => callClosure(runtime, closure, call) };
  closures.set(value, closure);
  const { uncalledFunctions } = runtime;
  if (!runtime.isScript && (!uncalledFunctions.has(definition) || uncalledFunctions.get(definition)))
    uncalledFunctions.set(definition, value);
  return value;
}

/** The value of each parameter, followed by the receiver. */
function matchArguments(runtime: ScriptRuntime, { definition, defaults }: Closure, call: Call): ScriptValue[] {
  const { keywords = new Map<string, ScriptValue>(), isOpen = false, receiver } = call;
  const { parameters, restIndex = -1, keywordRestIndex } = definition;
  const args = receiver && definition.receiver === "first" ? [receiver, ...call.args] : call.args;
  const names = parameters.map((bindings) => bindings[0]?.name ?? "");
  const values = names.map((name, index) => {
    if (index === restIndex) {
      const rest = args.slice(index);
      return createListObject(
        runtime,
        isOpen && rest.length === 0 ? [createUnknown()] : rest,
        !isOpen,
        runtime.isPython ? "tuple" : "list",
      );
    }
    if (index === keywordRestIndex) {
      const entries = [...keywords].filter(([key]) => !names.includes(key));
      return createObject(runtime, "dict", isOpen ? [...entries, [UNKNOWN_KEY, createUnknown()]] : entries);
    }
    const argument = keywords.get(name) ?? (restIndex < 0 || index < restIndex ? args[index] : undefined);
    if (argument) return argument;
    const fallback = defaults[index];
    if (isOpen && !fallback) return deriveValue(args);
    if (isOpen && fallback)
      return runtime.isScript ? weakenValue(fallback) : mergeAlternatives([fallback, deriveValue(args)]);
    return fallback ?? (runtime.isPython ? createUnknown() : UNDEFINED);
  });
  return [...values, receiver ?? createUnknown()];
}

function evaluateBody(
  runtime: ScriptRuntime,
  { definition, scope: outerScope }: Closure,
  values: readonly ScriptValue[],
): ScriptValue {
  const { flow, store, isPython } = runtime;
  const { parameters, locals = [], receiver } = definition;
  const parameterNames = parameters.flat().map(({ name }) => name);
  const scope = createChildScope(runtime, outerScope, [...locals, ...parameterNames, ...(receiver ? ["this"] : [])]);
  const results: ScriptValue[] = [];
  const yields: ScriptValue[] = [];
  scope.jumpTargets = undefined;
  if (!isPython) for (const name of locals) store.write(scope.table, name, UNDEFINED);
  if (receiver) store.write(scope.table, "this", values.at(-1) ?? createUnknown());
  for (const [index, bindings] of parameters.entries())
    bindNames(runtime, scope, bindings, values[index] ?? createUnknown());
  flow.runWithTarget((target) => {
    scope.activation = { target, results, yields };
    runtime.evaluate(definition.body, scope);
    if (flow.isReachable) results.push(isPython ? NULL : UNDEFINED);
  });
  if (!definition.isGenerator) return mergeAlternatives(results);
  flow.isReachable = true;
  return createListObject(runtime, yields, false);
}

function callClosure(runtime: ScriptRuntime, closure: Closure, call: Call): ScriptValue {
  const { definition } = closure;
  const { flow } = runtime;
  if (!runtime.isScript) runtime.uncalledFunctions.set(definition, undefined);
  const history = histories
    .getOrInsertComputed(runtime, () => new Map())
    .getOrInsertComputed(definition, () => ({ activeCalls: [], callCount: 0 }));
  let values = matchArguments(runtime, closure, call);
  const skipCall = (): ScriptValue => {
    for (const value of values) if (!outerValues?.includes(value) && value.kind !== "tuple") runtime.escape(value);
    return deriveValue(values);
  };
  const outerValues = history.activeCalls.at(-1);
  const isRepetitive = !runtime.isDetailed && ++history.callCount >= MAX_REPEATED_CALLS;
  if (isRepetitive && history.callCount > MAX_REPEATED_CALLS) {
    runtime.context.recordUnknown("code:unknown.syntax", { language: runtime.language.name });
    return skipCall();
  }
  // In inline code, the last evaluation stands for the later calls too.
  if (isRepetitive && !runtime.isScript)
    values = values.map((value) => mergeAlternatives([value, deriveValue([value])]));
  if (outerValues) {
    // Recursion ends once every parameter that changes between calls is uncertain.
    const isChanged = values.map((value, index) => !isSameValue(value, outerValues[index] ?? value));
    if (
      (history.activeCalls.length > 1 &&
        !outerValues.some((value, index) => isChanged[index] && isCertain(value) && value.kind !== "tuple")) ||
      history.activeCalls.length > values.length + 1
    )
      return skipCall();
    values = values.map((value, index) => (isChanged[index] ? weakenValue(value) : value));
  }
  const run = (): ScriptValue => {
    history.activeCalls.push(values);
    const result = evaluateBody(runtime, closure, values);
    history.activeCalls.pop();
    return result;
  };
  if (outerValues || isRepetitive) return flow.runDeferred(run);
  return definition.isGenerator || (definition.isAsync && !call.isAwaited) ? flow.runDeferred(run, true) : run();
}
