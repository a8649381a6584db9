import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { loadPredicateFile } from "./file.ts";
import { findSubsetViolation } from "./python/subset.ts";
import { createProject } from "./test-project.ts";

const project = createProject();
afterAll(() => project.remove());
const cwd = project.workspace;
const lists = { prefixes: [["touch"]], folders: [join(cwd, "build")], hosts: [], branches: [], effects: ["creation"] };
const ceiling = { ...lists, cwd, sandbox: "outside", risk: "medium" };
const predicate = { code: "def predicate(request):\n    return True", ceiling, ttl_seconds: 60 };
const line = JSON.stringify(predicate);

function loadContent(content) {
  project.writeFile("rule.json", typeof content === "string" ? content : JSON.stringify(content));
  return loadPredicateFile(join(cwd, "rule.json"), cwd);
}

test.each([
  ["a printed suggestion", { ...predicate, id: "a", label: "b" }, 1],
  ["an array", [predicate, predicate], 2],
  ["JSON lines", `${line}\n\n${line}\r\n`, 2],
  ["a BOM, CRLF and comments", `\ufeff// mine\r\n${JSON.stringify(predicate, null, 2).replaceAll("\n", "\r\n")}`, 1],
  ["a cwd relative to the workspace", { ...predicate, ceiling: { ...ceiling, cwd: ".", folders: ["build"] } }, 1],
  ["a relative directory", { ...predicate, ceiling: { ...ceiling, folders: ["build/"] } }, 1],
])("reads %s", (_, content, count) => expect(loadContent(content)).toEqual(Array(count).fill(predicate)));

test("the examples in the manual are accepted", () => {
  const manual = readFileSync(new URL("../../docs/predicates.md", import.meta.url), "utf8");
  const getExample = (language) => manual.split(`\`\`\`${language}\n`)[1].split("```")[0];
  expect(loadContent(getExample("json"))[0].ceiling.folders).toEqual([expect.stringMatching(/project\/build$/)]);
  expect(findSubsetViolation(getExample("python"))).toBeUndefined();
});

test("a directory that has become a link is not followed", () => {
  symlinkSync("../notes", join(cwd, "link"));
  expect(loadContent({ ...predicate, ceiling: { ...ceiling, folders: ["link"] } })[0].ceiling.folders).toEqual([
    join(cwd, "link"),
  ]);
});

test.each([
  ["", "it holds no predicate"],
  [`${line}\n{"code": x}`, "line 2 is not valid JSON"],
  [line.slice(0, -1), "the JSON ends before"],
  ["[".repeat(100_000), "nested more than"],
  [{ ...predicate, ttl_seconds: undefined }, "predicate 1: ttl_seconds is required"],
  [{ ...predicate, ttl_seconds: 0 }, "predicate 1: ttl_seconds must be above 0"],
  [[predicate, { ...predicate, ceiling: undefined }], "predicate 2: ceiling is required"],
  [{ ...predicate, code: undefined }, "predicate 1: code is required"],
  [{ ...predicate, code: "import os" }, "predicate 1: code is refused: line 1"],
  [{ ...predicate, ceiling: { ...ceiling, risk: "any" } }, "predicate 1: ceiling.risk must be one of low,"],
  [{ ...predicate, ceiling: { ...ceiling, prefixes: [[]] } }, "predicate 1: ceiling.prefixes.0 must not be empty"],
  [{ ...predicate, ceiling: { ...ceiling, host: [] } }, "predicate 1: ceiling has the unknown field host"],
])("error %# names the file and the cause", (content, message) => {
  expect(() => loadContent(content)).toThrow(`rule.json: ${message}`);
});
