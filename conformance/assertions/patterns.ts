import { Mismatch } from "./mismatch.ts";

const REGEX_PREFIX = "re:";
const FRAME_AT_LINE_START = /^[ \t]*[┃│]/gm;

/** The regular expression of a `pattern` that starts with "re:", or undefined. */
export function toRegExp(pattern: string): RegExp | undefined {
  return pattern.startsWith(REGEX_PREFIX) ? new RegExp(pattern.slice(REGEX_PREFIX.length), "iu") : undefined;
}

export function removeWhitespace(text: string): string {
  return text.replace(/\s+/g, "");
}

/** The text after the first match, or undefined. Case, frames and line wrapping don't count. */
function getTextAfterMatch(text: string, pattern: string): string | undefined {
  const normalized = text.replace(FRAME_AT_LINE_START, "").replace(/\s+/g, " ");
  const letters = [...removeWhitespace(pattern)].map((letter) => letter.replace(/[\\^$.*+?()[\]{}|]/, "\\$&"));
  const match = (toRegExp(pattern) ?? new RegExp(letters.join(" ?"), "i")).exec(normalized);
  return match ? normalized.slice(match.index + match[0].length) : undefined;
}

export function containsPattern(text: string, pattern: string): boolean {
  return getTextAfterMatch(text, pattern) !== undefined;
}

export function assertMentions(description: string, text: string, patterns: string[] = []): void {
  const missing = patterns.find((pattern) => !containsPattern(text, pattern));
  if (missing !== undefined) throw new Mismatch(`${description} lacks ${JSON.stringify(missing)}`, missing, text);
}

export function assertNoMention(description: string, text: string, patterns: string[] = []): void {
  const present = patterns.find((pattern) => containsPattern(text, pattern));
  if (present !== undefined) throw new Mismatch(`${description} has ${JSON.stringify(present)}`, `no ${present}`, text);
}

export function assertInOrder(description: string, text: string, patterns: string[] = []): void {
  const rest = patterns.reduce<string | undefined>(
    (remaining, pattern) => (remaining === undefined ? remaining : getTextAfterMatch(remaining, pattern)),
    text,
  );
  if (rest === undefined) throw new Mismatch(`${description} lacks these, in this order`, patterns, text);
}

/**
 * Tables match if every listed key does, and arrays item by item. Text matches exactly, or as a "re:" pattern.
 * `{absent = true}` matches a missing key, and `{absent_or = X}` either that or X.
 */
export function matchesExpected(actual: unknown, expected: unknown): boolean {
  if (typeof expected === "string") {
    const regExp = toRegExp(expected);
    if (!regExp || actual === undefined) return actual === expected;
    return regExp.test(typeof actual === "string" ? actual : JSON.stringify(actual));
  }
  if (typeof expected !== "object" || expected === null) return actual === expected;
  if (Array.isArray(expected)) {
    return (
      Array.isArray(actual) &&
      actual.length === expected.length &&
      expected.every((item, index) => matchesExpected(actual[index], item))
    );
  }
  if ("absent" in expected) return (actual === undefined) === expected.absent;
  if ("absent_or" in expected) return actual === undefined || matchesExpected(actual, expected.absent_or);
  if (typeof actual !== "object" || actual === null) return false;
  const fields = new Map(Object.entries(actual));
  return Object.entries(expected).every(([key, value]) => matchesExpected(fields.get(key), value));
}
