import { expect, test } from "vitest";
import { assertInOrder, assertMentions, assertNoMention, containsPattern, matchesExpected } from "./patterns.ts";

test.each([
  ["Deletes SRC", "deletes src", true],
  ["┃ Deletes /a/very/\n┃   long/path", "/a/very/long/path", true],
  ["a.b", "a.b", true],
  ["axb", "a.b", false],
  ["one\n  two", "re:one two$", true],
  ["unsafe", "re:\\bsafe", false],
])("%j mentions %j: %s", (text, pattern, actual) => {
  expect(containsPattern(text, pattern)).toBe(actual);
});

test("each assertion fails when it should, and only then", () => {
  assertMentions("It", "a b", ["b", "a"]);
  assertNoMention("It", "a b", ["c"]);
  assertInOrder("It", "a b", ["a", "b"]);
  expect(() => assertMentions("It", "a b", ["a", "c"])).toThrow('It lacks "c"');
  expect(() => assertNoMention("It", "a b", ["c", "b"])).toThrow('It has "b"');
  expect(() => assertInOrder("It", "a b", ["b", "a"])).toThrow("in this order");
});

test.each([
  [{ a: 1, b: 2 }, { a: 1 }, true],
  [{ a: "1" }, { a: 1 }, false],
  [{ a: "X" }, { a: "x" }, false],
  [{ a: "x " }, { a: "x" }, false],
  [["a", "b"], ["a"], false],
  [{ a: { b: 1 } }, { a: 're:"b":1' }, true],
  [{}, { a: "re:." }, false],
  [{}, { a: {} }, false],
  [{}, { constructor: { absent: true } }, true],
  [{ a: null }, { a: { absent: true } }, false],
  [{}, { a: { absent_or: "x" } }, true],
  [{ a: "y" }, { a: { absent_or: "x" } }, false],
  [undefined, {}, false],
])("%j fits %j: %s", (actual, expected, result) => {
  expect(matchesExpected(actual, expected)).toBe(result);
});
