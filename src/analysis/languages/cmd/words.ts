import { createLiteral, joinValues, type Value } from "../../model/value.ts";

/** The characters that start a placeholder in an unknown value's text. */
const UNKNOWN_PART = /[$…{]/;

/** The value of `text`, a substring of `source`. It is known unless it contains one of the placeholders of `source`. */
export function createSubstringValue(source: Value, text: string): Value {
  if (source.known || (UNKNOWN_PART.test(source.text) && !UNKNOWN_PART.test(text) && !source.taint?.downloads))
    return createLiteral(text);
  return { text, known: false, isPlainToken: source.isPlainToken, taint: source.taint, selection: source.selection };
}

/** Splits `line` into arguments as a Windows program does. */
export function splitCommandLine(line: Value): Value[] {
  return [...line.text.matchAll(/(?:"[^"]*"?|[^\s"])+/g)].map(([word]) =>
    createSubstringValue(line, word.replaceAll('"', "")),
  );
}

/** The line that `cmd /c` runs. It drops the quotes around the first word, unless that is a program's path. */
export function joinCommandLine(words: readonly Value[]): Value {
  const needsQuotes = ({ text }: Value, index: number): boolean =>
    /\s/.test(text) && !text.includes('"') && (index > 0 || /^[a-z]:\\[^&|]*\.(?:exe|bat|cmd)$/i.test(text));
  return joinValues(
    words.map((word, index) => (needsQuotes(word, index) ? joinValues(['"', word, '"']) : word)),
    " ",
  );
}
