import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reportSchema } from "../../src/protocol/report.ts";
import { createCliFixture, PREFLIGHT } from "./preflight.ts";

test("explain reports and runs nothing; probes measure unless turned off", () => {
  const { home, preflight } = createCliFixture();
  mkdirSync(join(home, "notes"));
  writeFileSync(join(home, "notes/a"), "x".repeat(1500));
  const explain = (...flags) => preflight(["explain", ...flags, "--", "rm -r notes; touch ran"]).stdout;
  expect(explain()).toMatch(/^┏━ Codex authorization pre-report[\s\S]*1\.5\skB/);
  expect(explain("--no-probe")).not.toContain("kB");
  expect([existsSync(join(home, "notes/a")), existsSync(join(home, "ran"))]).toEqual([true, false]);
});

test("preflight.toml is honoured, and flags win", () => {
  const { home, preflight } = createCliFixture();
  writeFileSync(join(home, "preflight.toml"), 'locale = "de"\nformat = "plain"\n');
  expect(preflight(["explain", "--", "ls"]).stdout).toMatch(/^Codex-Vorabbericht/);
  const { stdout } = preflight(["explain", "--locale", "ja", "--format", "json", "--cwd", "/w", "--", "cat", "a b"]);
  expect(reportSchema.parse(JSON.parse(stdout))).toMatchObject({
    locale: "ja",
    command: "cat 'a b'",
    scope: { known: ["/w/a b"] },
  });
});

test("a command of 1 MB comes in on standard input and goes out whole", () => {
  const command = `echo ${"a".repeat(2 ** 20)}`;
  expect(createCliFixture().preflight(["explain"], `${command}\n`).stdout.includes(`\n  ${command}\n`)).toBe(true);
});

test.each([
  [[], "no command"],
  [["--format", "xml", "ls"], "--format must be one of box, plain, json"],
  [["--jsonl", "ls"], "standard input"],
])("explain %j is refused", (args, cause) => {
  expect(createCliFixture().preflight(["explain", ...args])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
});

test("--jsonl reads a file as people save it, and answers a bad line in its place", () => {
  const lines = [
    '\uFEFF{"command":"cat ~/a","cwd":"/w","home":"/h","id":1}',
    "",
    "# a comment",
    "{oops",
    '{"command":"ls","shell":"fish"}',
    '{"command":"echo \u2028","shell":null}',
  ];
  const { status, stdout, stderr } = createCliFixture().preflight(
    ["explain", "--jsonl", "--no-probe"],
    lines.join("\r\n"),
  );
  expect(
    stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { scope: { known: ["/h/a"] } },
    { line: 4, error: expect.stringContaining("not JSON") },
    { line: 5, error: expect.stringContaining('"shell" must be') },
    { command: "echo \u2028" },
  ]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("line 4")]);
});

test("--jsonl answers before its input ends", async () => {
  const child = spawn(process.execPath, [PREFLIGHT, "explain", "--jsonl"], {
    env: { CODEX_HOME: createCliFixture().home },
  });
  child.stdin.write('{"command":"pwd"}\n');
  const [answer] = await once(child.stdout, "data");
  child.stdin.end();
  expect([JSON.parse(answer).risk, await once(child, "exit")]).toEqual(["low", [0, null]]);
});
