import { mergeTaint } from "../../model/value.ts";
import { type AbstractValue, createUnknown, deriveValue, toPlainValue } from "../library/abstract-value.ts";
import type { ScriptRuntime } from "./runtime.ts";
import type { Table } from "./store.ts";
import {
  createConstant,
  decideAll,
  listAlternatives,
  listItemVariants,
  mapAlternatives,
  mergeAlternatives,
  type ObjectKind,
  type ScriptValue,
  uniteItems,
  weakenValue,
} from "./values.ts";

/** If not `isExact`, a list has any of `items`, in any order and number. */
export interface Elements {
  items: readonly ScriptValue[];
  isExact: boolean;
}

/** The key of a list's content. */
const CONTENT = "<content>";
/** The key of the values that were stored under unknown keys. */
export const UNKNOWN_KEY = "";
const MAX_EXACT_LENGTH = 500;
const MAX_SNAPSHOT_DEPTH = 3;

export function isList({ kind }: ScriptValue): boolean {
  return kind === "list" || kind === "tuple" || kind === "set";
}

function createContent({ items, isExact }: Elements): ScriptValue {
  const fits = items.length <= MAX_EXACT_LENGTH;
  return { ...deriveValue(items), items: fits ? [...items] : [...new Set(items)], isExact: isExact && fits };
}

export function createObject(
  runtime: ScriptRuntime,
  kind: ObjectKind,
  entries: readonly (readonly [string, ScriptValue])[] = [],
): ScriptValue {
  runtime.consumeSteps(entries.length / 8);
  const table = runtime.store.createTable(entries);
  if (table.values.has(UNKNOWN_KEY)) table.isOpen = true;
  return { ...deriveValue(entries.map(([, value]) => value)), kind, table };
}

export function createListObject(
  runtime: ScriptRuntime,
  items: readonly ScriptValue[],
  isExact = true,
  kind: ObjectKind = "list",
): ScriptValue {
  runtime.consumeSteps(items.length / 8);
  return createObject(runtime, kind, [[CONTENT, createContent({ items, isExact })]]);
}

/** Applies `update` to each content that `list` can have. */
export function updateElements(
  runtime: ScriptRuntime,
  list: ScriptValue,
  update: (elements: Elements) => Elements,
): void {
  if (!list.table) return;
  const content = mapAlternatives(readContent(runtime, list.table), ({ items = [], isExact = false }) => {
    runtime.consumeSteps(items.length / 8);
    return createContent(update({ items, isExact }));
  });
  list.taint = mergeTaint(list.taint, content.taint);
  runtime.store.write(list.table, CONTENT, content);
}

function readContent({ store }: ScriptRuntime, table: Table): ScriptValue {
  return store.read(table, CONTENT) ?? createUnknown();
}

/** The members of an object, and whether it has exactly these. */
export function listEntries(
  { store }: ScriptRuntime,
  table: Table,
): { entries: [string, ScriptValue][]; isExact: boolean } {
  const entries = [...table.values.keys()]
    .filter((key) => !key.startsWith("<"))
    .map((key): [string, ScriptValue] => [key, store.read(table, key) ?? createUnknown()]);
  return { entries, isExact: store.isStable(table) && entries.every(([, value]) => !value.mayBeAbsent) };
}

/** In inline code, which can be low risk: after a change that is not modelled, any member may derive from `inputs`. */
export function recordMutation(runtime: ScriptRuntime, target: ScriptValue, inputs: readonly ScriptValue[]): void {
  if (runtime.isScript) return;
  const unknown = deriveValue(inputs.map((input) => takeSnapshot(runtime, input)));
  for (const object of listAlternatives(target)) {
    const { table } = object;
    if (isList(object))
      updateElements(runtime, object, ({ items }) => ({ items: [...items, unknown], isExact: false }));
    else if (table)
      for (const key of new Set([...table.values.keys(), UNKNOWN_KEY]))
        runtime.store.write(table, key, mergeAlternatives([table.values.get(key) ?? unknown, unknown]));
  }
}

/** The elements that iterating over `value` yields. */
export function getElements(runtime: ScriptRuntime, value: ScriptValue): Elements {
  const source = value.table && isList(value) ? readContent(runtime, value.table) : value;
  if (source.alternatives) {
    return { items: uniteItems(source.alternatives.map((one) => getElements(runtime, one).items)), isExact: false };
  }
  if (source.items) {
    const isUnknown = source.items.length === 0 && (value.table?.isOpen || !value.table);
    return {
      items: isUnknown && !source.isExact ? [deriveValue([value])] : source.items,
      isExact: source.isExact === true,
    };
  }
  if (value.table && value.kind === "dict" && runtime.isPython) {
    const { entries, isExact } = listEntries(runtime, value.table);
    return { items: entries.map(([key]) => decodeKey(key)), isExact };
  }
  if (value.selection)
    return { items: [{ ...toPlainValue(value), qualifiedName: value.qualifiedName }], isExact: false };
  runtime.escape(value);
  // An element of a library's collection is that library's object.
  const qualifiedName = value.qualifiedName?.endsWith(")") ? `${value.qualifiedName}[]` : undefined;
  return { items: [{ ...deriveValue([value]), isPlainToken: value.isPlainToken, qualifiedName }], isExact: false };
}

/** The table key for `key`. In Python, `1` and `"1"` are different keys, so only a string is exact. */
export function encodeKey({ isPython }: ScriptRuntime, key: ScriptValue): string {
  const value = key.constant?.value;
  const text = typeof value === "string" || (!isPython && key.constant) ? String(value) : UNKNOWN_KEY;
  return text.startsWith("<") ? UNKNOWN_KEY : text;
}

export function decodeKey(key: string): ScriptValue {
  return key === UNKNOWN_KEY ? createUnknown() : createConstant(key);
}

export function getTruthiness(runtime: ScriptRuntime, value: ScriptValue): boolean | undefined {
  return decideAll(value, (one) => {
    if (one.isFalsy) return false;
    if (one.constant) return Boolean(one.constant.value);
    if (!one.table) return one.invoke || (one.qualifiedName === "Path#" && one.known) ? true : undefined;
    if (!runtime.isPython || one.kind === "class" || one.kind === "module") return true;
    if (isList(one))
      return decideAll(readContent(runtime, one.table), ({ items, isExact }) =>
        isExact ? items?.length !== 0 : undefined,
      );
    const { entries, isExact } = listEntries(runtime, one.table);
    if (!isExact) return undefined;
    if (one.kind === "dict") return entries.length > 0;
    return entries.some(([key]) => key === "__bool__" || key === "__len__") ? undefined : true;
  });
}

/** The current state of `value`, with `items` and `fields`, as the library tables read it. */
export function takeSnapshot(runtime: ScriptRuntime, value: ScriptValue, depth = 0): ScriptValue {
  runtime.consumeSteps(1 / 8);
  if (value.alternatives) return mapAlternatives(value, (one) => takeSnapshot(runtime, one, depth));
  if (!value.table) return value;
  if (depth >= MAX_SNAPSHOT_DEPTH || value.kind === "class" || value.kind === "module") return deriveValue([value]);
  const copy = (member: ScriptValue): ScriptValue => takeSnapshot(runtime, member, depth + 1);
  if (isList(value))
    return mapAlternatives(readContent(runtime, value.table), ({ items = [] }) => {
      const variants = listItemVariants(items.map(copy));
      return mergeAlternatives(variants.map((copies) => ({ ...deriveValue(copies), items: [...copies] })));
    });
  const fields = new Map(listEntries(runtime, value.table).entries.map(([key, member]) => [key, copy(member)]));
  return { ...deriveValue([...fields.values()]), fields };
}

/** Converts a list that a library table returned. Its length and order are approximate. */
export function adoptValue(runtime: ScriptRuntime, value: AbstractValue): ScriptValue {
  if (!value.items) return weakenValue(value);
  return {
    ...createListObject(
      runtime,
      value.items.map((item) => adoptValue(runtime, item)),
      false,
    ),
    isPositional: true,
  };
}

/** The values that are directly inside `value`. */
export function listMembers({ table }: ScriptValue): ScriptValue[] {
  return [...(table?.values.values() ?? [])].flatMap(listAlternatives).flatMap((member) => member.items ?? [member]);
}
