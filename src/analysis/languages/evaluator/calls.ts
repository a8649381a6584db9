import { deriveValue } from "../library/abstract-value.ts";
import { bindReceiver, findLibraryBase, findMember, runMethods } from "./classes.ts";
import { callIntrinsic, callIntrinsicInline } from "./intrinsics/index.ts";
import { callLibraryFunction, isLibraryFunction, listInputs } from "./library-calls.ts";
import { createObject, isList, listMembers, recordMutation } from "./objects.ts";
import type { ScriptRuntime } from "./runtime.ts";
import { type Call, hasIdentity, type ScriptValue, UNDEFINED } from "./values.ts";

/** Functions without external effects that store values in their first argument. */
const MUTATING_FUNCTION =
  /^(?:Object\.(?:assign|define\w+|setPrototypeOf)|heapq\.heap\w+|bisect\.insort\w*|dict\.(?:update|setdefault))$/;
const MUTATING_METHOD = /^(?:update|setdefault|splice|fill|set)$/;
/** Ruby's syntax does not distinguish a variable from a call without arguments. */
function isRubyVariable(
  { language }: ScriptRuntime,
  { owner, qualifiedName = "#" }: ScriptValue,
  { args }: Call,
): boolean {
  return language.name === "Ruby" && !owner && qualifiedName.endsWith("#") && args.every(isList);
}

function callSingleValue(runtime: ScriptRuntime, callee: ScriptValue, call: Call): ScriptValue {
  if (callee.invoke) return callee.invoke(call);
  if (isRubyVariable(runtime, callee, call)) return call.args.length > 0 ? deriveValue([callee, ...call.args]) : callee;
  // An optional call on a missing member.
  if (callee === UNDEFINED && runtime.isScript && call.args.every((argument) => argument.constant)) return UNDEFINED;
  const callOperator = callee.kind === "instance" ? findMember(runtime, callee, "__call__") : undefined;
  if (callOperator) return runtime.call(bindReceiver(callOperator, callee), call);
  const result = (runtime.isScript ? callIntrinsic : callIntrinsicInline)(runtime, callee, call);
  if (result) return result;
  const { qualifiedName: name = "", property, owner: receiver } = callee;
  const changed = MUTATING_FUNCTION.test(name) ? call.args[0] : MUTATING_METHOD.test(property ?? "") && receiver;
  if (changed) recordMutation(runtime, changed, listInputs(call));
  if (receiver && hasIdentity(receiver)) runtime.escape(receiver);
  // The receiver may be any object that was passed through code that is not analysed.
  for (const object of property ? runtime.escapedObjects : []) {
    const method = object.kind === "dict" ? undefined : findMember(runtime, object, property ?? "");
    if (method && !name.includes("#") && (!name || name.includes("()")))
      runtime.flow.runDeferred(() => runtime.call(bindReceiver(method, object), call));
  }
  return callLibraryFunction(runtime, callee, call);
}

export function callValue(runtime: ScriptRuntime, callee: ScriptValue, call: Call): ScriptValue {
  return runtime.flow.runAlternatives(callee, (one) => callSingleValue(runtime, one, call));
}

export function escapeValue(runtime: ScriptRuntime, value: ScriptValue): void {
  const { escapedObjects, flow } = runtime;
  if (value.alternatives) for (const one of value.alternatives) runtime.escape(one);
  else if (value.table) {
    if (escapedObjects.has(value)) return;
    escapedObjects.add(value);
    runtime.store.open(value.table);
    // The functions of a class or module count only if they are called by name.
    if (value.kind !== "class" && value.kind !== "module")
      for (const member of listMembers(value)) runtime.escape(member);
    else if (findLibraryBase(value))
      runMethods(runtime, { ...createObject(runtime, "instance"), parents: [value] }, /./);
  } else if (value.invoke) {
    if (runtime.activeCallbacks.has(value.definition ?? value)) return;
    runtime.activeCallbacks.add(value.definition ?? value);
    flow.runDeferred(() => runtime.call(value, { args: [], isOpen: true, isAwaited: true }));
    runtime.activeCallbacks.delete(value.definition ?? value);
  } else if (isLibraryFunction(runtime, value) && (!runtime.isScript || value.qualifiedName?.includes(".")))
    callLibraryFunction(runtime, value, { args: [] });
}
