import { recordEscapedModules } from "../../library/calls.ts";
import { findLibraryFunction, isPure } from "../../library/language.ts";
import { argparseIntrinsics } from "../command-line/argparse.ts";
import { clickIntrinsics } from "../command-line/click.ts";
import { commanderIntrinsics } from "../command-line/commander.ts";
import { nodeOptionIntrinsics } from "../command-line/node-options.ts";
import { isListed, listCallbacks, listInputs, runCallbacks } from "../library-calls.ts";
import type { IntrinsicTable, ScriptRuntime } from "../runtime.ts";
import { type Call, listAlternatives, type ScriptValue } from "../values.ts";
import { javaScriptIntrinsics } from "./javascript.ts";
import { callBuiltInMethod } from "./methods.ts";
import { pythonIntrinsics } from "./python.ts";

const PYTHON_INTRINSICS: IntrinsicTable = { ...pythonIntrinsics, ...argparseIntrinsics, ...clickIntrinsics };
const JAVASCRIPT_FILE_INTRINSICS: IntrinsicTable = {
  ...javaScriptIntrinsics,
  ...commanderIntrinsics,
  ...nodeOptionIntrinsics,
};
function getIntrinsics({ isPython, isScript, language }: ScriptRuntime): IntrinsicTable | undefined {
  if (isPython) return PYTHON_INTRINSICS;
  // Under `node -e` the arguments start at another index than the one that the argument parsers assume.
  if (language.name === "JavaScript") return isScript ? JAVASCRIPT_FILE_INTRINSICS : javaScriptIntrinsics;
  return undefined;
}

/** Evaluates `callee` if it is an intrinsic or a built-in method. */
export function callIntrinsic(runtime: ScriptRuntime, callee: ScriptValue, call: Call): ScriptValue | undefined {
  const { qualifiedName: name = "", property, owner: receiver } = callee;
  const intrinsics = getIntrinsics(runtime);
  const methodCall = { ...call, receiver };
  const isMethod = property !== undefined || name.includes("#");
  for (const candidate of isMethod ? [name, name.replace(/#.*/, "#*"), `#${property}`] : [name]) {
    const result = intrinsics && findLibraryFunction(intrinsics, candidate)?.(runtime, methodCall, name);
    if (result) return result;
  }
  return receiver && property ? callBuiltInMethod(runtime, receiver, property, call) : undefined;
}

/** An intrinsic models only the usual use of a function. For inline code, this accounts for the rest. */
export function callIntrinsicInline(runtime: ScriptRuntime, callee: ScriptValue, call: Call): ScriptValue | undefined {
  const { uncalledArguments, language, context } = runtime;
  const { qualifiedName: name } = callee;
  const callbacks = listCallbacks(runtime, call);
  for (const callback of callbacks) uncalledArguments.add(callback);
  const result = callIntrinsic(runtime, callee, call);
  const uncalled = callbacks.filter((callback) => uncalledArguments.delete(callback));
  if (!result || name === "getattr") return result;
  if (name && !/#|\.(?:then|catch|finally)$/.test(name) && !isPure(language, name) && !isListed(runtime, callee))
    context.recordUnknown("code:unknown.call", { name });
  recordEscapedModules(runtime, listInputs(call).flatMap(listAlternatives));
  return runCallbacks(runtime, uncalled, result);
}
