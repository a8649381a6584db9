import { createLiteral, type Value } from "../../model/value.ts";
import { createWordSet } from "../../paths/names.ts";
import { isShellSource } from "./run-for-item.ts";

export const EXEC_ACTION = /^-(?:exec|ok)(?:dir)?$/;
export const NEGATION = /^(?:-?!|-not)$/;
export const NAME_TEST = /^-i?(?:name|path|wholename)$/;
export const NON_FILTERING = createWordSet(
  "-depth -d -xdev -mount -follow -noleaf -daystart -nowarn -warn -ignore_readdir_race -true -prune -quit -a -and",
);
export const NON_FILTERING_WITH_VALUE = createWordSet("-maxdepth -mindepth -xtype -regextype");
export const TESTS = createWordSet("-empty -false -readable -writable -executable -nouser -nogroup");
export const TESTS_WITH_VALUE =
  /^-(?:[acmB](?:time|min|newer)|newer\w{0,2}|size|perm|user|group|[ug]id|links|inum|samefile|fstype|used|i?regex|i?lname|context|flags)$/;

/** Primaries have one hyphen, and the only single letters are operators and the options of BSD find. */
const INVALID_PRIMARY = /^(?:--(?!help$|version$)\w.*|-(?![adfosx])[a-z])$/;

/** The index of the `;` or `{} +` that ends the command at `start`, or -1. */
function findTerminator(args: readonly Value[], start: number): number {
  for (let index = start; index < args.length; index++) {
    const text = args[index]?.text;
    if (text === ";" || (text === "+" && args[index - 1]?.text === "{}")) return index;
  }
  return -1;
}

/** The command of the `-exec` before `start`, and the index after it. Without a terminator, what was probably meant. */
export function parseExecCommand(args: readonly Value[], start: number): [argv: Value[], nextIndex: number] {
  const end = findTerminator(args, start);
  if (end >= 0) {
    const argv = args.slice(start, end);
    // In `sh -c SOURCE {} +`, the first file is `$0` and the others are `$@`.
    const fillsParameters = args[end]?.text === "+" && isShellSource(argv, argv.length - 2);
    return [fillsParameters ? [...argv, createLiteral("{}")] : argv, end + 1];
  }
  const argv = args.slice(start);
  const last = argv.at(-1);
  // A mistyped terminator (`{}\;`, `\ ;`, a lone backslash, a misplaced `+` or a curly quote) is not part of a path.
  if (last?.known && /^(?:\{\};|[\\ +‘“]|[+ ];)$/.test(last.text))
    argv.splice(-1, 1, ...(last.text === "{};" ? [createLiteral("{}")] : []));
  return [argv, args.length];
}

/** Whether `args[index]` is the `-depth` of BSD find, which is a test that takes a number. */
export function isDepthTest(args: readonly Value[], index: number): boolean {
  return /^-d(?:epth)?$/.test(args[index]?.text ?? "") && /^[-+]?\d+$/.test(args[index + 1]?.text ?? "");
}

/** How many words at `start` are a `-name`, a `-regex` without repetition or a group of them; 0 for another test. */
export function countNameTestWords(args: readonly Value[], start: number): number {
  const isNameTest = (index: number): boolean => {
    const [test, pattern] = args.slice(index, index + 2);
    if (!test || !pattern?.known) return false;
    return /^-i?name$/.test(test.text) || (/^-i?regex$/.test(test.text) && !/[*+{]/.test(pattern.text));
  };
  if (args[start]?.text !== "(") return isNameTest(start) ? 2 : 0;
  for (let index = start + 1; isNameTest(index); index += 3) {
    const operator = args[index + 2]?.text ?? "";
    if (!/^-or?$/.test(operator)) return operator === ")" ? index + 3 - start : 0;
  }
  return 0;
}

/** Separates an action from an escaped space or a pattern before it, as in `\ -exec` and `"*.swp"-exec`. */
export function separateActions(args: readonly Value[]): Value[] {
  return args.flatMap((word, index) => {
    const action = /-(?:exec(?:dir)?|delete)$/.exec(word.text);
    if (!word.known || !action?.index) return [word];
    const prefix = word.text.slice(0, action.index).trim();
    if (!prefix) return [createLiteral(action[0])];
    const isPattern = NAME_TEST.test(args[index - 1]?.text ?? "") && EXEC_ACTION.test(action[0]);
    return isPattern ? [{ ...word, text: prefix }, createLiteral(action[0])] : [word];
  });
}

/** How many words follow the primary or operator at `index`; `undefined` if it is not known. */
function countArguments(args: readonly Value[], index: number): number | undefined {
  const text = args[index]?.text ?? "";
  if (text === "-fprintf") return 2;
  if (isDepthTest(args, index) || /^-(?:type|printf|fprint0?|fls)$/.test(text)) return 1;
  if (NAME_TEST.test(text) || TESTS_WITH_VALUE.test(text) || NON_FILTERING_WITH_VALUE.has(text)) return 1;
  const isOperatorOrAction = /^(?:[(),!]|-(?:o|or|not|print0?|ls|delete))$/.test(text);
  return isOperatorOrAction || TESTS.has(text) || NON_FILTERING.has(text) ? 0 : undefined;
}

/** Whether find rejects the expression `args`: an `-exec` has no terminator, a `-type` is not one, or a word is no primary. */
export function hasSyntaxError(args: readonly Value[], allowsLatePaths: boolean): boolean {
  // After an unknown primary or a word that may split, any word may be an argument.
  let mayBeArgument = allowsLatePaths;
  for (let index = 0; index < args.length; index++) {
    const { text, known, glob } = args[index] as Value;
    if (text === "-type" && /^-\w$/.test(args[index + 1]?.text ?? "")) return true;
    if (EXEC_ACTION.test(text)) {
      const end = findTerminator(args, index + 1);
      if (end < 0) {
        // An unknown word after the last `{}` may be the terminator.
        const lastMarker = args.findLastIndex((word) => word.text === "{}");
        return args.slice(Math.max(index, lastMarker)).every((word) => word.known);
      }
      mayBeArgument ||= args.slice(index, end).some((word) => !word.known);
      index = end;
      continue;
    }
    const count = countArguments(args, index);
    const isInvalid = count === undefined && (!text.startsWith("-") || INVALID_PRIMARY.test(text));
    if (isInvalid && known && !glob && !mayBeArgument) return true;
    mayBeArgument ||= count === undefined || args.slice(index + 1, index + 1 + count).some((word) => !word.known);
    index += count ?? 0;
  }
  return false;
}
