import { createToken } from "../../../model/value.ts";
import { createUnknown, deriveValue } from "../../library/abstract-value.ts";
import {
  createListObject,
  createObject,
  decodeKey,
  getElements,
  isList,
  listEntries,
  UNKNOWN_KEY,
} from "../objects.ts";
import { convertToString } from "../operators.ts";
import type { Intrinsic, ScriptRuntime } from "../runtime.ts";
import { visitElements } from "../statements.ts";
import { type Call, createConstant, getNumber, getString, mapAlternatives, type ScriptValue } from "../values.ts";

export function getArgument({ args, keywords }: Call, index: number, keyword = "?"): ScriptValue {
  return keywords?.get(keyword) ?? args[index] ?? createUnknown();
}

export const exitProcess: Intrinsic = (runtime, { args }) => {
  runtime.context.print(deriveValue(args));
  runtime.flow.jump(undefined);
  return createUnknown();
};
export const returnArgument: Intrinsic = (_runtime, call) => getArgument(call, 0);
export const toText: Intrinsic = (runtime, call) => convertToString(runtime, getArgument(call, 0));
/** A number, a date or an id. In inline code, a format that may hold other text makes it unknown. */
export const returnToken: Intrinsic = ({ isScript }, { args, keywords }, name) =>
  isScript ||
  !/(?:strftime|isoformat)$|^$/.test(name) ||
  (!keywords?.size && args.every(({ known, text }) => known && /^(?:%[YymdHMSfj]|[-_T])*$/.test(text)))
    ? createToken("…")
    : undefined;

export function toInteger(value: ScriptValue): ScriptValue {
  return mapAlternatives(value, (one) =>
    one.constant && /^(?:0|-?[1-9]\d{0,14})$/.test(one.text)
      ? createConstant(Number(one.text))
      : { ...createToken("…"), taint: one.taint },
  );
}

export function getLength(runtime: ScriptRuntime, value: ScriptValue): ScriptValue {
  const text = getString(value);
  if (text !== undefined) return createConstant([...text].length);
  const elements = isList(value) || value.kind === "dict" ? getElements(runtime, value) : undefined;
  return elements?.isExact && value.kind !== "set" ? createConstant(elements.items.length) : createToken("…");
}

/** A list of the elements of `source`. A file selection stays one. */
export function copyElements(
  runtime: ScriptRuntime,
  source: ScriptValue | undefined,
  keepsOrder: boolean,
  kind: "list" | "set" = "list",
): ScriptValue {
  if (source?.selection) return source;
  const { items, isExact } = source ? getElements(runtime, source) : { items: [], isExact: true };
  return createListObject(
    runtime,
    items,
    isExact && (items.length < 2 || (keepsOrder && (kind === "set" || source?.kind !== "set"))),
    kind,
  );
}

/** The keys, values or pairs of a dictionary. */
export function listDictionary(
  runtime: ScriptRuntime,
  { table, kind }: ScriptValue,
  part: string,
): ScriptValue | undefined {
  if (!table || kind !== "dict") return undefined;
  const { entries, isExact } = listEntries(runtime, table);
  const items = entries.map(([key, value]) =>
    part === "values"
      ? value
      : part === "keys"
        ? decodeKey(key)
        : createListObject(runtime, [decodeKey(key), value], true, "tuple"),
  );
  // JavaScript lists integer keys first.
  return createListObject(
    runtime,
    items.length === 0 && !isExact ? [createUnknown()] : items,
    isExact && !entries.some(([key]) => /^\d+$/.test(key)),
  );
}

export function copyDictionary(runtime: ScriptRuntime, { table, kind }: ScriptValue): ScriptValue | undefined {
  if (!table || kind !== "dict") return undefined;
  const { entries, isExact } = listEntries(runtime, table);
  return createObject(
    runtime,
    "dict",
    isExact || table.values.has(UNKNOWN_KEY) ? entries : [...entries, [UNKNOWN_KEY, createUnknown()]],
  );
}

/** Calls `callback` for each element of `collection`. */
export function mapElements(
  runtime: ScriptRuntime,
  collection: ScriptValue,
  callback: ScriptValue,
): { elements: ScriptValue[]; results: ScriptValue[]; isExact: boolean } {
  const elements: ScriptValue[] = [];
  const results: ScriptValue[] = [];
  const isExact = visitElements(runtime, collection, (element, index) => {
    const args =
      runtime.isPython || !callback.invoke
        ? [element]
        : [element, index === undefined ? createToken("…") : createConstant(index), collection];
    const result = runtime.call(callback, { args });
    elements.push(element);
    results.push(result);
  });
  return { elements, results, isExact };
}

/** For a sort key, a comparator or a filter, which is called with elements in an unknown order. */
export function runElementCallback(runtime: ScriptRuntime, collection: ScriptValue, callback: ScriptValue): void {
  const visit = (element: ScriptValue): unknown =>
    runtime.call(callback, { args: [element], isOpen: !runtime.isPython });
  if (callback.invoke || callback.qualifiedName)
    runtime.flow.runDeferred(() => void visitElements(runtime, collection, visit));
  else runtime.escape(callback);
}

/** For a function that calls its argument at `index` later, with the arguments after `firstArgumentIndex`. */
export function createScheduler(index: number, firstArgumentIndex: number, runsOnce: boolean): Intrinsic {
  return (runtime, call) => {
    const target = getArgument(call, index);
    return runtime.flow.runDeferred(
      () =>
        runtime.call(target, {
          ...call,
          receiver: undefined,
          args: call.args.slice(firstArgumentIndex),
          isAwaited: true,
        }),
      runsOnce,
    );
  };
}

export function getIndex(value: ScriptValue | undefined, fallback: number): number | undefined {
  return value ? getNumber(value) : fallback;
}
