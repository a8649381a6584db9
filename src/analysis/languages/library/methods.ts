import { createLiteral, mergeTaint } from "../../model/value.ts";
import { createWordSet } from "../../paths/names.ts";
import {
  type AbstractValue,
  createList,
  deriveValue,
  getIterationValues,
  joinText,
  toPlainValue,
} from "./abstract-value.ts";
import type { LibraryCall } from "./language.ts";

/** Methods of strings, lists and records that have no external effects, in any of the languages. */
const PURE_METHODS = createWordSet(`
  at capitalize casefold center charAt charCodeAt chars chomp codePointAt compact concat copy count decode difference
  digest downcase dig each each_line each_with_index encode endsWith endswith end_with? entries every expandtabs fetch fill find
  findIndex findLast findall finditer first flat flatMap flatten forEach fullmatch get group groupdict groups gsub has
  hasOwnProperty hex hexdigest include? includes index indexOf inspect intersection isDirectory isFile isSymbolicLink isalnum
  isalpha isdigit islower isoformat isspace issubset isupper items json keys last lastIndexOf length lines ljust localeCompare lower
  lstrip map match matchAll max min most_common padEnd padStart partition pop popleft read readline readlines reduce reject remove
  removeprefix removesuffix repeat replace replaceAll reverse rfind rindex rjust round rpartition rsplit rstrip search select shift size
  slice some sort sort_by span split splitlines start start_with? end startsWith startswith strftime strip sub subn substr substring sum
  tally test text title to_a to_f to_h to_i to_json to_s toFixed toISOString toLocaleString toLowerCase toSorted toUpperCase translate trim
  trimEnd trimStart union uniq upcase upper values zfill exec catch finally close flush seek tell clear discard delete total_seconds
  setEncoding empty? nil? times buffer arrayBuffer raise_for_status communicate wait`);
const VALUE_PRESERVING_METHODS = createWordSet("toString filter sort sorted copy reverse toSorted");
const INSERTION_METHODS = createWordSet("append push add unshift insert extend update set setdefault splice");

/** Substitutes `values` for the matches of `placeholder`; unknown if `template` is unknown or the counts differ. */
export function formatTemplate(
  template: AbstractValue,
  values: readonly AbstractValue[],
  placeholder: RegExp,
): AbstractValue {
  const pieces = template.text.split(placeholder);
  if (!template.known || pieces.length !== values.length + 1) return deriveValue([template, ...values]);
  return joinText(pieces.flatMap((piece, index) => [createLiteral(piece), ...values.slice(index, index + 1)]));
}

function insertElements(receiver: AbstractValue, args: readonly AbstractValue[], method: string): void {
  receiver.taint = mergeTaint(receiver.taint, deriveValue(args).taint);
  receiver.fields = undefined;
  if (receiver.items && receiver.items.length < 1000 && /^(?:append|push|add|extend)$/.test(method)) {
    receiver.items = [...receiver.items, ...(method === "extend" ? args.flatMap(getIterationValues) : args)];
  } else receiver.items = undefined;
}

/** Evaluates a method of a string, list or record. Returns `undefined` for any other `method`. */
export function callMethod(
  { receiver, args, getArgument }: LibraryCall,
  method: string | undefined,
  derivedValue: AbstractValue,
): AbstractValue | undefined {
  if (method === "then") return receiver;
  // On an object from an unlisted library, `get` or `delete` can have any effect.
  if (method === undefined || receiver.qualifiedName?.includes("()")) return undefined;
  if (
    receiver.qualifiedName &&
    !/#|^pure|^[$@%](?![\w-]+\/)|^(?:sys|process|os\.environ)\b/.test(receiver.qualifiedName)
  )
    return undefined;
  if (INSERTION_METHODS.has(method) && !receiver.known) insertElements(receiver, args, method);
  else if (method === "format") return formatTemplate(receiver, args, /\{\}/);
  else if (method === "join") {
    const [separator, list] = receiver.items ? [getArgument(0), receiver] : [receiver, getArgument(0)];
    return separator.known && list.items?.every((item) => item.known)
      ? joinText(list.items, separator.text)
      : derivedValue;
  } else if (
    method === "split" &&
    receiver.known &&
    (args.length === 0 || getArgument(0).known) &&
    receiver.text.length < 10_000
  ) {
    return createList(
      (args.length > 0 ? receiver.text.split(getArgument(0).text) : receiver.text.trim().split(/\s+/)).map(
        createLiteral,
      ),
    );
  } else if (method === "slice" && receiver.items && args.length === 1 && /^\d+$/.test(getArgument(0).text)) {
    return createList(receiver.items.slice(Number(getArgument(0).text)));
  } else if (VALUE_PRESERVING_METHODS.has(method)) return method === "toString" ? toPlainValue(receiver) : receiver;
  else if (!PURE_METHODS.has(method)) return undefined;
  return derivedValue;
}
