import { posix } from "node:path";
import { collectTaint, createUnknownValue, joinValues, type Taint, type Value } from "../../model/value.ts";
import type { FunctionNode } from "../syntax-tree.ts";

/** A value in the analysed program. Lists and records are mutated in place, as they are at run time. */
export interface AbstractValue extends Value {
  /** The library symbol that it refers to, such as `os.remove`; `Path#` is an instance and `Path#unlink` its method. */
  qualifiedName?: string;
  /** The object of which this value is a member. */
  owner?: AbstractValue;
  /** The member's name in `owner`. */
  property?: string;
  items?: AbstractValue[];
  fields?: Map<string, AbstractValue>;
  definition?: FunctionNode;
  /** For a child process: analyses it again with `input` as its stdin, and returns its output. */
  writeInput?: (input: Value) => Value;
  /** For a file that opening it emptied: the value of `files.readCount` at that time. */
  readCountAtOpen?: number;
  /** For an archive: the path or buffer that it is written to. */
  backingFile?: AbstractValue;
  /** For a library's object: it was constructed with a credential or a URL, so it is a client of a service. */
  isConnected?: boolean;
}

/** Stands for a path that the program creates in the temp directory. */
export const TEMP_PATH = "/tmp/tmpXXXXXX";
const UNKNOWN_TEXT = "…";

export function createUnknown(taint?: Taint): AbstractValue {
  return createUnknownValue(UNKNOWN_TEXT, taint);
}

/** An unknown value that carries the combined taint of `parts`. */
export function deriveValue(parts: readonly (AbstractValue | undefined)[]): AbstractValue {
  return createUnknown(collectTaint(parts));
}

/** A copy with the `Value` fields only: no library symbol, members or function definition. */
export function toPlainValue({
  text,
  known,
  isPlainToken,
  glob,
  ifEmpty,
  taint,
  selection,
}: AbstractValue): AbstractValue {
  return { text, known, isPlainToken, glob, ifEmpty, taint, selection };
}

export function createInstance(type: string, value: AbstractValue): AbstractValue {
  return { ...toPlainValue(value), qualifiedName: `${type}#` };
}

export function createList(items: AbstractValue[]): AbstractValue {
  return { ...deriveValue(items), items };
}

/** The values that iterating over `value` yields. A file selection represents each of its members. */
export function getIterationValues(value: AbstractValue): AbstractValue[] {
  if (value.items) return value.items;
  return [value.selection ? { ...toPlainValue(value), qualifiedName: value.qualifiedName } : deriveValue([value])];
}

/** The join of two alternative values. A library symbol is kept, so that a call to it is still reported. */
export function mergeValues(first: AbstractValue, second: AbstractValue): AbstractValue {
  const isScalar = (value: AbstractValue): boolean => value.known && !value.items;
  if (first === second || (isScalar(first) && isScalar(second) && first.text === second.text)) return second;
  // A temp path is commonly assigned in `try`, to a variable that was declared empty.
  if (!first.known && /^(?:none|null|)$/.test(first.text) && second.text === TEMP_PATH) return second;
  if (first.items && second.items && first.items.length + second.items.length < 100) {
    return createList([...new Set([...first.items, ...second.items])]);
  }
  return { ...deriveValue([first, second]), qualifiedName: first.qualifiedName ?? second.qualifiedName };
}

export function joinText(parts: readonly AbstractValue[], separator = ""): AbstractValue {
  const fileSelection = parts.at(-1)?.selection;
  // A directory joined with a name from its listing is still a member of the file selection.
  return fileSelection && parts.length > 1 && parts.at(-2)?.text.endsWith("/")
    ? toPlainValue(parts.at(-1) as AbstractValue)
    : toPlainValue(joinValues(parts, separator));
}

/** The file in `directory` with the name of the selected `file`. An unknown directory is taken to be the listed one. */
function moveSelection(file: AbstractValue, directory: Value): AbstractValue {
  const normalise = (path: string): string => posix.normalize(`${path}/`);
  const { selection } = file;
  if (!selection || directory.text === "" || !(directory.known || directory.isPlainToken)) return file;
  const isListed = selection.roots.some(({ text }) => normalise(text) === normalise(directory.text));
  return isListed ? file : { ...file, selection: { ...selection, roots: [toPlainValue(directory)], filtered: true } };
}

/** An empty path is the working directory. With `restartsAtAbsolute`, an absolute segment discards those before it. */
export function joinPath(segments: readonly AbstractValue[], restartsAtAbsolute: boolean): AbstractValue {
  const parts = segments.filter(({ known, text }) => !known || text !== "");
  const last = parts.at(-1);
  if (last?.selection) return moveSelection(toPlainValue(last), joinValues(parts.slice(0, -1), "/"));
  const start = restartsAtAbsolute ? parts.findLastIndex(({ text }) => /^(?:\/|[a-z]:[\\/])/i.test(text)) : 0;
  return last ? toPlainValue(joinValues(parts.slice(Math.max(start, 0)), "/")) : { text: ".", known: true };
}
