import { createLiteral, createToken, createUnknownValue, type Selection } from "../../model/value.ts";
import { type AbstractValue, createUnknown, deriveValue } from "../library/abstract-value.ts";
import type { Table } from "./store.ts";

export type Constant = string | number | boolean | null | undefined;
export type ObjectKind = "list" | "tuple" | "set" | "dict" | "instance" | "class" | "module";

export interface Call {
  args: readonly ScriptValue[];
  keywords?: ReadonlyMap<string, ScriptValue>;
  /** The call may pass further arguments, whose values are unknown. */
  isOpen?: boolean;
  isAwaited?: boolean;
  receiver?: ScriptValue;
}

/** A test of a file's name. Where its result is `when`, the name matches one of `names`. */
export interface NameTest {
  selection: Selection;
  names: readonly string[];
  when: boolean;
}

/**
 * A value in a script. Only `constant`, `table` and `invoke` decide a condition. `text` is what the report shows, and
 * may be approximate even if `known`.
 */
export interface ScriptValue extends AbstractValue {
  /** The exact value at run time. */
  constant?: { value: Constant };
  /** It is one of these, none of which has alternatives itself. */
  alternatives?: readonly ScriptValue[];
  /** It may also be a value that `alternatives` does not list. */
  isUncertain?: boolean;
  /** It is unknown, but false as a condition. */
  isFalsy?: boolean;
  /** For an option in an inexact list: the list may not have it. */
  isOptional?: boolean;
  /** For a member: the object may not have it. */
  mayBeAbsent?: boolean;
  /** The members of a mutable object. */
  table?: Table;
  kind?: ObjectKind;
  /** The class of an instance, or the bases of a class. */
  parents?: readonly ScriptValue[];
  /** For the content of a list: `items` has exactly its elements, in order. */
  isExact?: boolean;
  /** For a list that a library returned: `items` are at their real indexes. */
  isPositional?: boolean;
  /** For a package: loads the submodule `name`. */
  loadMember?: (name: string) => ScriptValue | undefined;
  isCommonJsExport?: boolean;
  invoke?: (call: Call) => ScriptValue;
  nameTest?: NameTest;
  /** It is this part of the name of a selected file. */
  namePart?: { selection: Selection; part: "name" | "suffix" };
}

const MAX_SCALAR_ALTERNATIVES = 12;

export function createConstant(value: Constant): ScriptValue {
  const isNullish = value === null || value === undefined;
  return { text: value === null ? "none" : String(value), known: !isNullish, constant: { value } };
}

export const UNDEFINED = createConstant(undefined);
export const NULL = createConstant(null);

/** Converts the source text of a number, a boolean or a null value. */
export function parseConstant(source: string): ScriptValue {
  if (source === "true" || source === "false") return createConstant(source === "true");
  if (source === "none" || source === "null") return NULL;
  if (source === "undefined") return UNDEFINED;
  if (/^-?(?:0|[1-9]\d{0,14})$/.test(source)) return createConstant(Number(source));
  return /^\d+$/.test(source) ? createLiteral(source) : createUnknownValue(source);
}

/** A value from the shell, which is exact unless the shell still has to expand it. */
export function toConstant(value: AbstractValue): ScriptValue {
  return value.known && !value.glob ? { ...value, constant: { value: value.text } } : value;
}

export function getString(value: ScriptValue | undefined): string | undefined {
  const constant = value?.constant?.value;
  return typeof constant === "string" ? constant : undefined;
}

export function getNumber(value: ScriptValue | undefined): number | undefined {
  const constant = value?.constant?.value;
  return typeof constant === "number" ? constant : undefined;
}

export function createBoolean(value: boolean | undefined): ScriptValue {
  return value === undefined ? createUnknownValue("?") : createConstant(value);
}

/** Also true after `weakenValue`. */
export function isNullish({ known, text, qualifiedName }: ScriptValue): boolean {
  return !known && !qualifiedName && (text === "none" || text === "undefined");
}

export function listAlternatives(value: ScriptValue): readonly ScriptValue[] {
  return value.alternatives ?? [value];
}

export function hasIdentity(value: ScriptValue): boolean {
  return value.table !== undefined || value.invoke !== undefined;
}

/** Whether `value` can decide a condition. */
export function isCertain(value: ScriptValue): boolean {
  if (value.isUncertain) return false;
  return listAlternatives(value).some(
    (one) => one.constant !== undefined || one.isExact || one.isFalsy || hasIdentity(one),
  );
}

/** `value`, with the same effects when it is used, but unable to decide a condition. */
export function weakenValue(value: ScriptValue): ScriptValue {
  if (value.alternatives) return value.isUncertain ? value : { ...value, isUncertain: true };
  if (hasIdentity(value)) return { ...deriveValue([value]), alternatives: [value], isUncertain: true };
  if (!value.constant && !value.isExact && !value.nameTest && !value.isFalsy) return value;
  return { ...value, constant: undefined, isExact: undefined, nameTest: undefined, isFalsy: undefined };
}

function getIdentity(value: ScriptValue): unknown {
  if (
    hasIdentity(value) ||
    value.items ||
    value.fields ||
    value.selection ||
    value.taint ||
    value.owner ||
    value.nameTest
  )
    return value;
  return `${value.constant && typeof value.constant.value} ${value.known} ${value.isFalsy} ${value.isOptional} ${value.qualifiedName} ${value.text}`;
}

export function isSameValue(first: ScriptValue, second: ScriptValue): boolean {
  return (
    first === second || (!first.alternatives && !second.alternatives && getIdentity(first) === getIdentity(second))
  );
}

/** Leaving out an option, such as `--dry-run`, can make a command do more, so that case is evaluated too. */
export function markOptional(item: ScriptValue): ScriptValue {
  return item.text.startsWith("-") && !item.isOptional ? { ...item, isOptional: true } : item;
}

/** The items of a list that is one of `lists`. */
export function uniteItems(lists: readonly (readonly ScriptValue[])[]): ScriptValue[] {
  const textSets = lists.map((items) => new Set(items.map(({ text }) => text)));
  return [...new Set(lists.flat())].map((item) =>
    textSets.every((texts) => texts.has(item.text)) ? item : markOptional(item),
  );
}

/** `items` with and without the optional ones. */
export function listItemVariants(items: readonly ScriptValue[]): (readonly ScriptValue[])[] {
  const required = items.filter(({ isOptional }) => !isOptional);
  return required.length < items.length ? [items, required] : [items];
}

/** One value for many scalars or list contents. */
function summariseValues(values: readonly ScriptValue[]): ScriptValue {
  const summary = deriveValue(values);
  if (values.every(({ items }) => items))
    return { ...summary, items: uniteItems(values.map(({ items = [] }) => items)) };
  return values.every(({ text, isPlainToken }) => isPlainToken || /^-?\d+$/.test(text)) ? createToken("…") : summary;
}

/** The value that is any of `values`. Objects, functions and library symbols are all kept, so that no call is lost. */
export function mergeAlternatives(values: readonly ScriptValue[]): ScriptValue {
  const [first = createUnknown()] = values;
  if (values.every((value) => value === first)) return first;
  let alternatives = [...new Map(values.flatMap(listAlternatives).map((one) => [getIdentity(one), one])).values()];
  const isScalar = (one: ScriptValue): boolean => !hasIdentity(one) && !/[^#]$/.test(one.qualifiedName ?? "");
  const scalars = alternatives.filter(isScalar);
  if (scalars.length > MAX_SCALAR_ALTERNATIVES)
    alternatives = [...alternatives.filter((one) => !isScalar(one)), summariseValues(scalars)];
  const merged =
    alternatives.length === 1 ? (alternatives[0] as ScriptValue) : { ...deriveValue(alternatives), alternatives };
  return values.some(({ isUncertain }) => isUncertain) ? weakenValue(merged) : merged;
}

/** Applies `transform`, which has no side effects, to each alternative of `value`. */
export function mapAlternatives(value: ScriptValue, transform: (one: ScriptValue) => ScriptValue): ScriptValue {
  if (!value.alternatives) return transform(value);
  const result = mergeAlternatives(value.alternatives.map(transform));
  return value.isUncertain ? weakenValue(result) : result;
}

/** The answer that `decide` gives for every alternative of `value`. */
export function decideAll(value: ScriptValue, decide: (one: ScriptValue) => boolean | undefined): boolean | undefined {
  if (value.isUncertain) return undefined;
  const answers = new Set(listAlternatives(value).map(decide));
  return answers.size === 1 ? [...answers][0] : undefined;
}
