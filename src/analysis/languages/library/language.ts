import type { Context } from "../../runtime/context.ts";
import type { CodeNode } from "../syntax-tree.ts";
import type { AbstractValue } from "./abstract-value.ts";

/** One call to a library function. */
export interface LibraryCall {
  context: Context;
  /** The function's library name. */
  name: string;
  receiver: AbstractValue;
  args: readonly AbstractValue[];
  /** The command-line arguments, the script's name first. */
  argv: readonly AbstractValue[];
  /** Whether the call is in a loop with an unknown iteration count. */
  isRepeated: boolean;
  /** Whether the call is in a project file, and not in inline code. */
  isScript?: boolean;
  /** The argument at `index` or named `keyword`; an unknown value if it is absent. */
  getArgument(index: number, keyword?: string): AbstractValue;
  /** The first keyword argument or options-object field in `names`, a space-separated list. */
  getOption(names: string): AbstractValue | undefined;
  /** Evaluates `code` as source text of the same language. */
  evaluateCode(code: AbstractValue): void;
}

/** If it returns `undefined`, the result is an unknown value with the taint of the arguments. */
export type LibraryFunction = ((call: LibraryCall) => AbstractValue | undefined) | ((call: LibraryCall) => void);

/** Keyed by space-separated qualified names; `a.{b,c}` expands to `a.b a.c`. */
export type Library = Readonly<Record<string, LibraryFunction>>;

export interface Language {
  name: string;
  parse(source: string): CodeNode;
  functions: Library;
  /** Getters. The entry `NAME.*` receives the name of any member of NAME as its argument. */
  properties: Library;
  /** Functions, modules and classes that have no side effects. */
  pureNames: ReadonlySet<string>;
  /** The other standard modules, whose import has no side effects. */
  modules?: ReadonlySet<string>;
  /** Maps an alias of a qualified name to the spelling in the tables. */
  normaliseName?(name: string): string;
}

const indexes = new WeakMap<object, ReadonlyMap<string, unknown>>();

function expandNamePattern(pattern: string): string[] {
  const [, start = "", choices] = /^(.*)\{(.*)\}$/.exec(pattern) ?? [];
  return choices === undefined ? [pattern] : choices.split(",").map((choice) => start + choice);
}

export function findLibraryFunction<Entry>(library: Readonly<Record<string, Entry>>, name: string): Entry | undefined {
  let index = indexes.get(library);
  if (!index) {
    index = new Map(
      Object.entries(library).flatMap(([names, entry]) =>
        names
          .split(" ")
          .flatMap(expandNamePattern)
          .map((spelling) => [spelling, entry] as const),
      ),
    );
    indexes.set(library, index);
  }
  return index.get(name) as Entry | undefined;
}

/** Whether `name`, or the module or class that contains it, has no side effects. */
export function isPure({ pureNames }: Language, name: string): boolean {
  if (/__(?!name__|version__|file__)|\._[a-z]|constructor|^(?!pure).*\?/.test(name)) return false;
  return pureNames.has(name) || [...name.matchAll(/[.#]/g)].some(({ index }) => pureNames.has(name.slice(0, index)));
}
