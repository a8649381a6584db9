import type { ExtendedGlobPart } from "unbash";
import { createSelection, createUnknownValue, setSelectionScope, type Value } from "../../../model/value.ts";
import { getDirectoryPrefix } from "../../../paths/resolve.ts";
import { Context } from "../../../runtime/context.ts";
import type { Frame } from "../../../runtime/frame.ts";
import { recordUnknownSyntax } from "../dialect.ts";

/** Qualifiers that only filter or sort the matches: by type, permission, age, size and position. */
const FILTERS = /^(?:[./@=p*%rwxAIERWXsStUGFNDn^,-]|[oO][nLlamcdN]|[amcL][Mwhmsdk]?[-+]?\d+|\[-?\d+(?:,-?\d+)?\])+$/;

/** Parentheses at the end of a word are qualifiers, unless they hold alternatives. */
export function isQualifier({ pattern }: ExtendedGlobPart): boolean {
  return pattern.startsWith("#q") || !/^[\w.*?|-]*\|[\w.*?|-]*$/.test(pattern);
}

/** A selection of some of the files that `pattern` matches. */
export function selectMatches(pattern: Value): Value {
  if (!pattern.known || !pattern.glob) return pattern;
  const root = getDirectoryPrefix(pattern.text.slice(0, pattern.text.search(/[*?[]/)));
  const name = pattern.text.slice(getDirectoryPrefix(pattern.text).length) || "*";
  if (pattern.text.slice(root.length).includes("..")) return createUnknownValue(pattern.text, pattern.taint);
  return { ...createSelection([root || "."], name === "*" ? [] : [name]), taint: pattern.taint };
}

/** Expands `pattern(qualifiers)`. */
export function applyQualifiers(frame: Frame, pattern: Value, { pattern: qualifiers }: ExtendedGlobPart): Value[] {
  const sourceText = `${pattern.text}(${qualifiers})`;
  if (/^[Nn]+$/.test(qualifiers)) return [pattern];
  if (!FILTERS.test(qualifiers)) {
    // `e:code:` and `+function` run for each match, and an expansion may give either.
    if (/[e+$`]/.test(qualifiers)) new Context(frame, "zsh").checkCode(createUnknownValue(sourceText));
    else recordUnknownSyntax(frame, sourceText);
    return [pattern, createUnknownValue(sourceText, pattern.taint)];
  }
  if (!qualifiers.includes("D") || !pattern.glob) return [selectMatches(pattern)];
  const directory = getDirectoryPrefix(pattern.text);
  const hidden = { ...pattern, text: `${directory}.${pattern.text.slice(directory.length)}` };
  if (/[*?[]/.test(directory)) recordUnknownSyntax(frame, sourceText);
  return [setSelectionScope(selectMatches(pattern)), ...(hidden.text[directory.length + 1] === "*" ? [hidden] : [])];
}
