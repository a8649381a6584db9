import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { parseResponse } from "./review.ts";
import { pathOutside } from "./reviewer-process.ts";

test.each([
  ['{"decision":"approved"}'],
  ['\ufeff {\r\n"decision": "approved", "extra": {"decision": "denied"}, "rationale": null}\r\n'],
])("%j is an approval", (text) => {
  expect(parseResponse(Buffer.from(text))).toMatchObject({ response: { decision: "approved" } });
});

test.each([
  [" \n", "empty"],
  ["approved", "malformed"],
  ['{"decision":"approved"}{"decision":"approved"}', "malformed"],
  ['{"decision":"approved"} ok', "malformed"],
  ['"approved"', "decision"],
  ['[{"decision":"approved"}]', "decision"],
  ['{"decision":"Approved"}', "decision"],
  ['{"decision":"denied","\\u0064ecision":"approved"}', "decision"],
  ['{"__proto__":{"decision":"approved"}}', "decision"],
])("%j fails as %s", (text, cause) => {
  expect(parseResponse(Buffer.from(text))).toMatchObject({ failure: { cause } });
});

test("the reviewer's PATH has no relative directory and none that the repository controls", () => {
  const root = mkdtempSync(`${tmpdir()}/path-`);
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const directory of [".git", "bin", "app"]) mkdirSync(`${root}/repo/${directory}`, { recursive: true });
  symlinkSync(`${root}/repo/bin`, `${root}/link`);
  const path = `:.:bin:${root}/repo/bin:${root}/link:${root}/repo-tools:/usr/bin`;
  expect(pathOutside(`${root}/repo/app`, path)).toBe(`${root}/repo-tools:/usr/bin`);
});
