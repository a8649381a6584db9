import type { ReadScope } from "./read-scope.ts";

/** The origin of data. It propagates through pipes, variables and files. */
export interface Taint {
  /** Files and programs whose secrets are in it. */
  secrets?: readonly string[];
  /** Environment variables, named like credentials, whose values are in it. */
  credentials?: readonly string[];
  /** Hosts that it was downloaded from. */
  downloads?: readonly string[];
  /** Ports whose processes it lists. */
  ports?: readonly string[];
  /** It comes from a search for processes, so its ids were selected by name. */
  listsProcesses?: boolean;
  /** It was decoded, so the command's text does not show it. */
  decoded?: boolean;
}

/** Stands for every variable in `Taint.credentials`. */
export const WHOLE_ENVIRONMENT = "*";

/** File names that are selected at run time, as by `find`. */
export interface Selection {
  roots: readonly Value[];
  /** Every file's name matches one of these patterns. Empty when any name may. */
  names: readonly string[];
  /** Not everything under the roots is selected. */
  filtered: boolean;
  /** Files are left out by type or depth, which narrows the wording but not the rating. */
  narrowed?: boolean;
  /** The only type of entry that is selected. This changes only the wording. */
  entryType?: "file" | "directory";
  /** `names` may be those of parent directories, as for `-path`. This changes only the wording. */
  matchesPaths?: boolean;
  /** A file must pass other tests besides `names`. This changes only the wording. */
  hasOtherTests?: boolean;
  /** It is `filtered` only by excluding names, which leaves in the content of an excluded directory. */
  onlyExcludesNames?: boolean;
  /** See `Frame.isMalformed`. */
  isMalformed?: boolean;
  /** Its names are built from those of other files, as in `$file.bak`, so they may be new. */
  isDerived?: boolean;
  /** Hidden files, and those that git ignores, are among them. */
  hidden?: boolean;
  /** No directory is skipped, not even `.git`. */
  entersEveryDirectory?: boolean;
  /** Which files are selected, where that is known more exactly than by `names` and `hidden`. */
  scope?: ReadScope;
}

/** A word, a variable's value, or the content of a stream or file. */
export interface Value {
  /** The exact text if `known`; otherwise the text with its unknown parts as written, such as `$DIR/out`. */
  text: string;
  known: boolean;
  /** Unknown only in harmless parts, such as a date or a process id, so that a path can still be categorised. */
  isPlainToken?: boolean;
  /** Those harmless parts may hold letters, so they are not safe to evaluate as arithmetic. */
  hasLetters?: boolean;
  /** Unknown only in variables embedded in known text, so that it can still be parsed as code. */
  template?: boolean;
  /** An operand that follows an unlisted option, and so may be its value. This changes only the wording. */
  optionValue?: "likely" | "possible";
  /** Has wildcards that the shell will expand. */
  glob?: boolean;
  /** The text if the variables that may be unset are empty. */
  ifEmpty?: string;
  taint?: Taint;
  selection?: Selection;
  /** The contents that `cat` joined into this one. */
  parts?: readonly Value[];
  /** The content of this path, for process substitution. */
  content?: Value;
  /** Runs the commands of `>(...)` on what is written to this path. */
  consume?: (written: Value) => Value;
}

/** A plain string is known text. */
export type Text = Value | string;

export function createLiteral(text: string): Value {
  return { text, known: true };
}

export function toValue(text: Text): Value {
  return typeof text === "string" ? createLiteral(text) : text;
}

/** A value that is not known until the command runs. `text` is how the report shows it. */
export function createUnknownValue(text: string, taint?: Taint): Value {
  return { text, known: false, taint };
}

/** An unknown number, date, hash or id: never empty, an option or a path of its own. */
export function createToken(text: string): Value {
  return { text, known: false, isPlainToken: true };
}

/** The names of some files under `roots`. */
export function createSelection(roots: readonly Text[], names: readonly string[] = [], filtered = true): Value {
  return { text: "{}", known: false, selection: { roots: roots.map(toValue), names, filtered } };
}

/** A selection that leaves out neither hidden nor ignored files, if `hidden`. */
export function setSelectionScope(files: Value, hidden = true, scope?: ReadScope): Value {
  return { ...files, selection: files.selection && { ...files.selection, hidden, scope } };
}

/** A part of a value, such as what follows `@` or `=`. */
export function sliceValue(value: Value, start: number, end?: number): Value {
  return { ...value, text: value.text.slice(start, end), ifEmpty: undefined };
}

const MAX_TAINT_SOURCES = 8;

function mergeSources(first?: readonly string[], second?: readonly string[]): readonly string[] | undefined {
  return first && second ? [...new Set([...first, ...second])].slice(0, MAX_TAINT_SOURCES) : (first ?? second);
}

export function mergeTaint(first?: Taint, second?: Taint): Taint | undefined {
  if (!first || !second || first === second) return first ?? second;
  return {
    secrets: mergeSources(first.secrets, second.secrets),
    credentials: mergeSources(first.credentials, second.credentials),
    downloads: mergeSources(first.downloads, second.downloads),
    ports: mergeSources(first.ports, second.ports),
    listsProcesses: first.listsProcesses || second.listsProcesses,
    decoded: first.decoded || second.decoded,
  };
}

export function collectTaint(values: readonly (Text | undefined)[]): Taint | undefined {
  let taint: Taint | undefined;
  for (const value of values) if (typeof value === "object") taint = mergeTaint(taint, value.taint);
  return taint;
}

export function joinValues(parts: readonly Text[], separator = ""): Value {
  const values = parts.map(toValue);
  if (values.length === 1) return values[0] as Value;
  const known = values.every((value) => value.known);
  const mayBeEmpty = values.some((value) => value.ifEmpty !== undefined);
  return {
    text: values.map((value) => value.text).join(separator),
    known,
    isPlainToken: !known && values.every((value) => value.known || value.isPlainToken),
    template: !known && values.every((value) => value.known || value.isPlainToken || value.template),
    hasLetters: values.some((value) => value.hasLetters),
    glob: values.some((value) => value.glob),
    ifEmpty: mayBeEmpty ? values.map((value) => value.ifEmpty ?? value.text).join(separator) : undefined,
    taint: collectTaint(values),
  };
}
