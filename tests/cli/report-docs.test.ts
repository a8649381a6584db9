import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { split } from "shlex";
import { expect, test } from "vitest";
import { explain } from "../../src/index.ts";
import { createCliFixture } from "./preflight.ts";

const page = readFileSync("docs/report.md", "utf8");

test("the sample report is what the command prints", () => {
  const [, args, output] = /```console\n\$ preflight (.*)\n([\s\S]*?)```/.exec(page);
  expect(createCliFixture().preflight(split(args)).stdout).toBe(output);
});

test("the rubric's examples have their levels", () => {
  const rows = [...page.matchAll(/^\| (low|medium|high|critical) \|.*\| `(.*)` \|$/gm)];
  expect(rows).toHaveLength(4);
  for (const [, risk, examples] of rows) {
    for (const command of examples.split("`, `")) {
      expect(explain(command, { cwd: "/home/dev/project", home: "/home/dev" })).toMatchObject({ command, risk });
    }
  }
});

test("the library example runs", () => {
  const [, code] = /```js\n([\s\S]*?)```/.exec(page);
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", code]).toString()).toMatch(
    /^high Informe previo/,
  );
});
