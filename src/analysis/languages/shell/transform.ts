import type { ParameterOperation, ParameterRemoveOperation, ParameterReplaceOperation, Word } from "unbash";
import { matchesWildcard } from "../../paths/wildcard.ts";
import { evaluateSliceBounds } from "./arithmetic-expressions.ts";
import { type Expansion, expandString } from "./expand.ts";
import { runNestedSubstitutions } from "./nested-substitutions.ts";

type TextTransform = (text: string) => string | undefined;

/** Trying every split index is quadratic, so a longer value becomes unknown. */
const MAX_VALUE_LENGTH = 256;

function expandPattern(expansion: Expansion, word: Word): string | undefined {
  const { text, known } = expandString(expansion, word);
  const quotesWildcard = /[*?[]/.test(text) && /["'\\]/.test(word.text);
  return known && !quotesWildcard && !/[[(]/.test(text) ? text : undefined;
}

function createRemoval(expansion: Expansion, { operator, operand }: ParameterRemoveOperation): TextTransform {
  const pattern = expandPattern(expansion, operand);
  return (text) => {
    if (pattern === undefined || text.length > MAX_VALUE_LENGTH) return undefined;
    expansion.frame.budget.consume("characters", text.length * text.length);
    for (let step = 0; step <= text.length; step++) {
      const length = operator.length === 1 ? step : text.length - step;
      const splitIndex = operator.startsWith("#") ? length : text.length - length;
      const [head, tail] = [text.slice(0, splitIndex), text.slice(splitIndex)];
      const [removed, kept] = operator.startsWith("#") ? [head, tail] : [tail, head];
      if (matchesWildcard(pattern, removed)) return kept;
    }
    return text;
  };
}

function createReplacement(expansion: Expansion, operation: ParameterReplaceOperation): TextTransform {
  const pattern = expandPattern(expansion, operation.pattern);
  const replacement = expandString(expansion, operation.replacement);
  return (text) => {
    if (!pattern || /[*?]/.test(pattern) || !replacement.known || replacement.text.includes("&")) return undefined;
    expansion.frame.budget.consume("characters", text.length * replacement.text.length);
    if (operation.operator === "//") return text.split(pattern).join(replacement.text);
    if (operation.operator === "/") return text.replace(pattern, () => replacement.text);
    if (operation.operator === "/#")
      return text.startsWith(pattern) ? replacement.text + text.slice(pattern.length) : text;
    return text.endsWith(pattern) ? text.slice(0, -pattern.length) + replacement.text : text;
  };
}

/**
 * The function that applies `operation`, such as `%.txt`, to known text. It returns `undefined` for a case that is not
 * modelled.
 */
export function createTransform(expansion: Expansion, operation: ParameterOperation): TextTransform {
  if (operation.type === "Remove") return createRemoval(expansion, operation);
  if (operation.type === "Replace") return createReplacement(expansion, operation);
  if (operation.type === "Slice") evaluateSliceBounds(expansion.frame, operation);
  else runNestedSubstitutions(expansion.frame, operation);
  if (operation.type === "CaseModification" && operation.operator.length === 2 && !operation.operand?.text) {
    return (text) => (operation.operator === "^^" ? text.toUpperCase() : text.toLowerCase());
  }
  if (operation.type !== "Slice") return () => undefined;
  const start = Number(operation.offset.text);
  const length = operation.length ? Number(operation.length.text) : Number.POSITIVE_INFINITY;
  return (text) => (start >= 0 && length >= 0 ? text.slice(start, start + length) : undefined);
}
