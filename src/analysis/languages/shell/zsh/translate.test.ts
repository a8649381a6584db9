import { runInNewContext } from "node:vm";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { translateZsh } from "./translate.ts";

const TOKENS = [
  ..."a \t\n\r\f\u00a0;&|<>(){}[]'\"`\\$#!=",
  "for a ",
  "in",
  "case ",
  "esac",
  "repeat 2",
  "[[ ",
  "<<E",
  "<1-2>",
];

test.each(["ls\r\npwd\r\n", "echo a\u00a0b", "echo a\fb"])("other white space in %j is part of a word", (source) => {
  expect(translateZsh(source)).toBe(source);
});

test("the translation of any text terminates, and is linear in its length", async () => {
  const sources = await fc.sample(fc.string({ unit: fc.constantFrom(...TOKENS), maxLength: 20 }), {
    seed: 1,
    numRuns: 20_000,
  });
  const findOversized = () => sources.filter((source) => translateZsh(source).length > source.length * 4);
  // Only this timeout can stop a loop that never yields.
  expect(runInNewContext("findOversized()", { findOversized }, { timeout: 20_000 })).toEqual([]);
}, 30_000);
