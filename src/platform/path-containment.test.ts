import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isWithin, isWithinNative, isWithinNormalised } from "./path-containment.ts";

const OPTIONS = { seed: 12, numRuns: 1000 };
const NAMES = ["a", "ab", "a.b", "A", "..a", "a b"];
const generateSegments = (names: string[]) => fc.array(fc.constantFrom(...names), { maxLength: 4 });
const toPath = (segments: string[]) => `/${segments.join("/")}`;
const hasPrefix = (segments: string[], prefix: string[]) => prefix.every((name, index) => segments[index] === name);

function normaliseSegments(segments: string[]): string[] {
  const result: string[] = [];
  for (const name of segments) {
    if (name === "..") result.pop();
    else if (name !== "" && name !== ".") result.push(name);
  }
  return result;
}

test.each([isWithin, isWithinNative, isWithinNormalised])("%o compares whole segments", async (isContained) => {
  const segments = generateSegments(NAMES);
  const property = fc.property(segments, segments, (path, directory) => {
    expect(isContained(toPath(path), toPath(directory))).toBe(hasPrefix(path, directory));
    expect(isContained(toPath([...directory, ...path]), toPath(directory))).toBe(true);
  });
  await fc.assert(property, OPTIONS);
});

test("isWithinNormalised collapses dot segments and repeated separators", async () => {
  const segments = generateSegments([...NAMES, "", ".", ".."]);
  const property = fc.property(segments, segments, (path, directory) => {
    const expected = hasPrefix(normaliseSegments(path), normaliseSegments(directory));
    expect(isWithinNormalised(toPath(path), toPath(directory))).toBe(expected);
  });
  await fc.assert(property, OPTIONS);
});

test("only the canonical root contains an unresolved path", () => {
  expect([isWithin("$X/a", "/"), isWithinNative("$X/a", "/")]).toEqual([true, false]);
});

test("a native directory may end in a separator", () => {
  expect([isWithinNative("/a/b", "/a/"), isWithinNative("/ab", "/a/")]).toEqual([true, false]);
});
