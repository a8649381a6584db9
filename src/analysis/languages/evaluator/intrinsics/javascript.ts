import { posix } from "node:path";
import { createLiteral } from "../../../model/value.ts";
import { createUnknown, deriveValue } from "../../library/abstract-value.ts";
import { createListObject, getElements, getTruthiness, isList } from "../objects.ts";
import { decideHasKey } from "../operators.ts";
import type { Intrinsic, IntrinsicTable } from "../runtime.ts";
import { createBoolean, mergeAlternatives, type ScriptValue, weakenValue } from "../values.ts";
import { parseJson } from "./json.ts";
import {
  copyElements,
  createScheduler,
  exitProcess,
  getArgument,
  listDictionary,
  mapElements,
  returnArgument,
  returnToken,
  toInteger,
  toText,
} from "./shared.ts";

/** A promise is represented by its value. */
const createPromise: Intrinsic = (runtime, { args: [executor] }) => {
  if (!executor) return undefined;
  const results: ScriptValue[] = [];
  const resolve: ScriptValue = {
    ...createUnknown(),
    invoke: ({ args }) => {
      results.push(...args.slice(0, 1));
      return createUnknown();
    },
  };
  runtime.flow.runDeferred(() => runtime.call(executor, { args: [resolve, createUnknown()] }), true);
  return weakenValue(mergeAlternatives(results));
};

export const javaScriptIntrinsics: IntrinsicTable = {
  "process.exit process.abort": exitProcess,
  require: (runtime, { args: [name] }) =>
    name?.known && runtime.callerScope ? runtime.loadModule(name.text, runtime.callerScope.file) : undefined,
  String: toText,
  "JSON.parse": parseJson,
  // A URL relative to a module is represented by its path.
  "URL url.URL": (_runtime, { args: [path, base] }) =>
    path?.known && base?.known && base.text.startsWith("/") && !path.text.includes(":")
      ? createLiteral(posix.resolve(posix.dirname(base.text), path.text))
      : undefined,
  "path.extname": (_runtime, { args: [path] }) =>
    path?.selection && { ...createUnknown(), namePart: { selection: path.selection, part: "suffix" } },
  Boolean: (runtime, call) => createBoolean(getTruthiness(runtime, getArgument(call, 0))),
  "Number parseInt Number.parseInt": (_runtime, call) =>
    (call.args[1]?.text ?? "10") === "10" ? toInteger(getArgument(call, 0)) : undefined,
  "Date.now crypto.randomUUID Math.{random,floor,round} #{toISOString,getTime}": returnToken,
  "Object.{keys,values,entries}": (runtime, call, name) =>
    listDictionary(runtime, getArgument(call, 0), name.slice("Object.".length)),
  "Object.hasOwn": (runtime, call) =>
    createBoolean(
      getArgument(call, 0).kind === "dict"
        ? decideHasKey(runtime, getArgument(call, 0), getArgument(call, 1))
        : undefined,
    ),
  "Object.freeze util.promisify Promise.resolve": returnArgument,
  "Promise.{all,allSettled}": (_runtime, call, name) =>
    name === "Promise.all" ? weakenValue(getArgument(call, 0)) : deriveValue(call.args),
  Promise: createPromise,
  Set: (runtime, { args: [source] }) => copyElements(runtime, source, true, "set"),
  "Array.from": (runtime, { args: [source, callback] }) => {
    if (!source || !isList(source)) return undefined;
    if (!callback) return copyElements(runtime, source, true);
    const { results, isExact } = mapElements(runtime, source, callback);
    return createListObject(runtime, results, isExact);
  },
  setTimeout: createScheduler(0, 2, true),
  "#then": (runtime, { receiver = createUnknown(), args: [onResolved = createUnknown(), onRejected] }) => {
    if (onRejected) runtime.escape(onRejected);
    return runtime.flow.runDeferred(() => runtime.call(onResolved, { args: [receiver], isAwaited: true }), true);
  },
  "#reduce": (runtime, { receiver, args: [callback, initialValue] }) => {
    if (!receiver || !isList(receiver) || !callback?.invoke) return undefined;
    const accumulator = deriveValue([receiver, initialValue]);
    if (initialValue) runtime.escape(initialValue);
    const element = weakenValue(mergeAlternatives(getElements(runtime, receiver).items));
    const result = runtime.flow.runDeferred(() =>
      runtime.call(callback, { args: [accumulator, element], isOpen: true }),
    );
    runtime.escape(result);
    return deriveValue([accumulator, result]);
  },
  "#{catch,finally}": (runtime, { receiver = createUnknown(), args }) => {
    for (const handler of args) runtime.escape(handler);
    return weakenValue(receiver);
  },
};
