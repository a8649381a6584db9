import { createLiteral } from "../../../model/value.ts";
import { deriveValue } from "../../library/abstract-value.ts";
import { sliceValue } from "../members.ts";
import { createNameTest } from "../name-tests.ts";
import { createListObject, getElements, isList } from "../objects.ts";
import { concatenate } from "../operators.ts";
import type { ScriptRuntime } from "../runtime.ts";
import {
  type Call,
  createBoolean,
  createConstant,
  getString,
  listItemVariants,
  mergeAlternatives,
  type ScriptValue,
  weakenValue,
} from "../values.ts";
import { getArgument } from "./shared.ts";

type StringMethod = (
  text: string,
  args: readonly string[],
  isPython: boolean,
) => string | boolean | string[] | undefined;

const trimText: StringMethod = (text, args) => (args.length === 0 ? text.trim() : undefined);
const replaceAll: StringMethod = (text, [search, replacement, count]) =>
  search && replacement !== undefined && !count && !replacement.includes("$") && replacement.length < 200
    ? text.replaceAll(search, replacement)
    : undefined;
const STRING_METHODS: ReadonlyMap<string, StringMethod> = new Map(
  Object.entries<StringMethod>({
    lower: (text) => text.toLowerCase(),
    toLowerCase: (text) => text.toLowerCase(),
    upper: (text) => text.toUpperCase(),
    toUpperCase: (text) => text.toUpperCase(),
    toString: (text: string) => text,
    strip: trimText,
    trim: trimText,
    includes: (text, [part, start]) => (part === undefined || start ? undefined : text.includes(part)),
    replaceAll,
    replace: (text, args, isPython) =>
      isPython || text.split(args[0] ?? "").length <= 2 ? replaceAll(text, args, isPython) : undefined,
    removeprefix: (text, [prefix = ""]) => (text.startsWith(prefix) ? text.slice(prefix.length) : text),
    split: (text, [separator, limit], isPython) =>
      limit ? undefined : separator ? text.split(separator) : isPython ? text.split(/\s+/).filter(Boolean) : undefined,
  }),
);

function formatText(runtime: ScriptRuntime, template: ScriptValue, call: Call): ScriptValue {
  let nextIndex = 0;
  const parts = template.text.split(/\{(\w*(?:[:!][^{}]*)?)\}/).map((piece, index) => {
    if (index % 2 === 0) return createLiteral(piece);
    const value = getArgument(call, piece === "" ? nextIndex++ : Number(piece), piece);
    return /[:!]/.test(piece) ? deriveValue([...call.args, ...(call.keywords?.values() ?? [])]) : value;
  });
  return concatenate(runtime, parts);
}

export function joinElements(runtime: ScriptRuntime, list: ScriptValue, separator: ScriptValue): ScriptValue {
  const { items, isExact } = getElements(runtime, list);
  if (!separator.known) return deriveValue([...items, separator]);
  // Joined statements are analysed the same in any order and number.
  const joinsStatements = /^;\s*$/.test(separator.text);
  if (!isExact && !joinsStatements && items.some(({ known }) => !known)) return deriveValue(items);
  const joined = mergeAlternatives(
    listItemVariants(items).map((variant) => concatenate(runtime, variant, separator.text)),
  );
  // The order and number of the items are not known, so the text may be any other.
  if (!isExact && !runtime.isScript) return mergeAlternatives([weakenValue(joined), deriveValue(items)]);
  return isExact && separator.constant && list.kind !== "set" ? joined : weakenValue(joined);
}

export function callStringMethod(
  runtime: ScriptRuntime,
  receiver: ScriptValue,
  name: string,
  call: Call,
): ScriptValue | undefined {
  const { args } = call;
  const [, side] = /^(starts|ends)[wW]ith$/.exec(name) ?? [];
  if (side && args[0] && args.length === 1) {
    const { items, isExact } = isList(args[0]) ? getElements(runtime, args[0]) : { items: args, isExact: true };
    if (!isExact) return createBoolean(undefined);
    const text = getString(receiver);
    const matches = ({ text: part }: ScriptValue): boolean | undefined =>
      side === "ends" ? text?.endsWith(part) : text?.startsWith(part);
    if (text !== undefined && items.every((item) => getString(item) !== undefined))
      return createBoolean(items.some(matches));
    return {
      ...createBoolean(undefined),
      nameTest: createNameTest(receiver, items, (part) => (side === "ends" ? `*${part}` : `${part}*`)),
    };
  }
  const extensions = name === "test" ? /^\/\\\.(?:\((?:\?:)?([\w|]+)\)|(\w+))\$\/$/.exec(receiver.text) : undefined;
  if (extensions && args[0])
    return {
      ...createBoolean(undefined),
      nameTest: createNameTest(
        args[0],
        (extensions[1] ?? extensions[2] ?? "").split("|").map(createConstant),
        (part) => `*.${part}`,
      ),
    };
  if ((name === "read" || name === "toString") && receiver.known && !receiver.qualifiedName && !receiver.constant)
    return receiver;
  if (name === "slice" && receiver.constant) return sliceValue(runtime, receiver, args);
  if (!receiver.known || receiver.qualifiedName) return undefined;
  if (name === "format") return formatText(runtime, receiver, call);
  if (name === "join") return joinElements(runtime, getArgument(call, 0), receiver);
  const isApplicable = args.every(({ known }) => known) && !call.keywords?.size && receiver.text.length < 10_000;
  const result = isApplicable
    ? STRING_METHODS.get(name)?.(
        receiver.text,
        args.map(({ text }) => text),
        runtime.isPython,
      )
    : undefined;
  if (result === undefined) return undefined;
  const isExact =
    [receiver, ...args].every((value) => getString(value) !== undefined) && /^[\s -~]*$/.test(receiver.text);
  if (Array.isArray(result))
    return createListObject(runtime, result.map(isExact ? createConstant : createLiteral), isExact);
  return isExact
    ? createConstant(result)
    : typeof result === "string"
      ? createLiteral(result)
      : createBoolean(undefined);
}
