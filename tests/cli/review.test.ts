import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { explain } from "../../src/index.ts";
import { createCliFixture } from "./preflight.ts";

const cwd = "/home/dev/project";
const createRequest = (script, overrides = {}) =>
  JSON.stringify({
    version: 1,
    review_id: "r",
    cwd,
    request: { tool: "shell", command: ["bash", "-lc", script] },
    ...overrides,
  });
const createRequestWithReport = (script) =>
  createRequest(script, { report: explain(script, { cwd, home: "/home/dev" }) });

test.each([
  ["", createRequest("ls"), "ask"],
  ["--approve-up-to low", createRequest("ls"), "approved"],
  ["--approve-up-to low", createRequest("ls", { cwd: undefined }), "ask"],
  ["--approve-up-to low", createRequest("ls", { report: explain("rm -r src") }), "ask"],
  ["--approve-up-to critical --otherwise denied", createRequest("mystery-tool"), "denied"],
  ["--deny-effect force,secret", createRequest("cat ~/.ssh/id_rsa"), "denied"],
])("review %s (case %#)", (flags, input, decision) => {
  const { stdout } = createCliFixture().preflight(["review", ...flags.split(" ").filter(Boolean)], input);
  expect(JSON.parse(stdout).decision).toBe(decision);
});

test("as a test double it answers as told, and records each request", () => {
  const { home, preflight } = createCliFixture();
  const args = ["review", "--decision", "abort", "--rationale", "No.", "--record", "seen.jsonl"];
  for (const script of ["a", "b"])
    expect(preflight(args, createRequest(script)).stdout).toBe('{"decision":"abort","rationale":"No."}\n');
  expect(readFileSync(join(home, "seen.jsonl"), "utf8")).toBe(`${createRequest("a")}\n${createRequest("b")}\n`);
});

test.each([
  ["--deny-effect secrets", createRequest("ls"), "--deny-effect must be one of"],
  ["--approve-up-to high --deny-from high", createRequest("ls"), "overlaps"],
  ["--decision approved --deny-from high", createRequest("ls"), "can't be combined"],
  ["--approve-up-to low", "{}", "not a version 1 review request"],
])("review %s fails, and so denies", (flags, input, cause) => {
  const result = createCliFixture().preflight(["review", ...flags.split(" ")], input);
  expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
});

test.each([
  ["python3", ["examples/reviewer.py"]],
  [process.execPath, ["examples/reviewer.ts"]],
])("the example for %s decides by the report", (program, args) => {
  const inputs = [
    createRequestWithReport("ls"),
    createRequestWithReport("rm -r src"),
    createRequestWithReport("cat ~/.ssh/id_rsa"),
    createRequest("ls"),
  ];
  const decisions = inputs.map(
    (input) => JSON.parse(execFileSync(program, args, { input, encoding: "utf8" })).decision,
  );
  expect(decisions).toEqual(["approved", "ask", "denied", "denied"]);
});

test("the built package has a library, its types and the schemas", () => {
  const program = `import { explain } from "codex-preflight";
    console.log(explain("rm -r src", { locale: "de" }).locale, import.meta.resolve("codex-preflight/schemas/report.json"))`;
  const [locale, schema] = execFileSync(process.execPath, ["--input-type=module", "-e", program])
    .toString()
    .trim()
    .split(" ");
  expect([locale, JSON.parse(readFileSync(new URL(schema), "utf8")).required]).toEqual([
    "de",
    expect.arrayContaining(["risk"]),
  ]);
  const flags = "--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --types node".split(" ");
  expect(execFileSync("node_modules/.bin/tsc", [...flags, "examples/reviewer.ts"], { encoding: "utf8" })).toBe("");
});
