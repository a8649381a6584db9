import { createUnknown } from "../../library/abstract-value.ts";
import { setMember, sliceValue } from "../members.ts";
import { isList, listEntries } from "../objects.ts";
import { decideHasKey } from "../operators.ts";
import type { ScriptRuntime } from "../runtime.ts";
import {
  type Call,
  createBoolean,
  createConstant,
  mergeAlternatives,
  NULL,
  type ScriptValue,
  weakenValue,
} from "../values.ts";
import { callIterationMethod, callListMethod } from "./list-methods.ts";
import { copyDictionary, getArgument, listDictionary } from "./shared.ts";
import { callStringMethod } from "./string-methods.ts";

function callDictionaryMethod(
  runtime: ScriptRuntime,
  dictionary: ScriptValue,
  name: string,
  call: Call,
): ScriptValue | undefined {
  const key = getArgument(call, 0);
  if (name === "hasOwnProperty") return createBoolean(decideHasKey(runtime, dictionary, key));
  if (name === "copy") return copyDictionary(runtime, dictionary);
  if (name === "keys" || name === "values" || name === "items") return listDictionary(runtime, dictionary, name);
  if (name === "get") {
    const hasKey = decideHasKey(runtime, dictionary, key);
    const fallback = call.args[1] ?? NULL;
    if (hasKey === false) return fallback;
    const member = runtime.getMember(dictionary, key, true);
    return hasKey ? member : weakenValue(mergeAlternatives([member, fallback]));
  }
  const source =
    name === "update" && key.kind === "dict" && key.table && !call.keywords?.size
      ? listEntries(runtime, key.table)
      : undefined;
  if (!source?.isExact) return undefined;
  for (const [member, value] of source.entries) setMember(runtime, dictionary, createConstant(member), value);
  return NULL;
}

function callFunctionMethod(
  runtime: ScriptRuntime,
  target: ScriptValue,
  name: string,
  call: Call,
): ScriptValue | undefined {
  const [receiver, ...args] = call.args;
  if (name === "call") return runtime.call(target, { ...call, args, receiver });
  if (name !== "bind") return undefined;
  return {
    ...createUnknown(),
    invoke: (later) => runtime.call(target, { ...later, args: [...args, ...later.args], receiver }),
  };
}

/** Evaluates a method of a string, list, dictionary or function. Returns `undefined` for one that is not modelled. */
export function callBuiltInMethod(
  runtime: ScriptRuntime,
  receiver: ScriptValue,
  name: string,
  call: Call,
): ScriptValue | undefined {
  const [callback] = call.args;
  if (
    callback &&
    !runtime.isPython &&
    /^(?:forEach|map|flatMap|filter|find|findIndex|some|every)$/.test(name) &&
    (callback.invoke || (runtime.language.name === "JavaScript" && (isList(receiver) || receiver.selection)))
  )
    return callIterationMethod(runtime, receiver, name, callback);
  if (isList(receiver)) return callListMethod(runtime, receiver, name, call);
  if (receiver.kind === "dict") return callDictionaryMethod(runtime, receiver, name, call);
  if (receiver.invoke) return callFunctionMethod(runtime, receiver, name, call);
  if (receiver.selection && name === "slice") return sliceValue(runtime, receiver, call.args);
  return callStringMethod(runtime, receiver, name, call);
}
