import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { kill, listProcesses, runProcess, TestEnvironment, TestProcess, waitUntil } from "../../harness/index.ts";

const preflight = resolve("dist/preflight.cjs");
const stock = resolve("node_modules/.bin/codex");

function formatScenario(requirement, step) {
  return `about = "Mine."\nrequirements = ["${requirement}"]\n[[step]]\n${step}\n`;
}

let environment: TestEnvironment;
beforeAll(async () => {
  environment = await TestEnvironment.create();
  environment.env.PREFLIGHT_WORLDS = environment.outside;
  environment.write("mine/passes.toml", formatScenario("REV-8", 'marker = "a"\nperson = "accept"\nexpect.ran = true'));
  environment.write("mine/fails.toml", formatScenario("REP-1", 'marker = "a"\nperson = "accept"\nexpect.report = {}'));
  environment.write(
    "waits/long.toml",
    formatScenario(
      "REV-8",
      `marker = "a"\nperson = "accept"\n[[step]]\nterminal = "touch ${environment.home}/waiting; sleep 600"`,
    ),
  );
  environment.write("broken/typo.toml", formatScenario("REV-8", 'marker = "a"\nperson = "yes"'));
});
afterAll(() => environment.dispose());

const buildArguments = (args) => [preflight, "conform", "--codex", stock, "--fixtures", "mine", ...args];
const runConform = (...args) => runProcess(environment, process.execPath, buildArguments(args));
const getLastLine = ({ stdout }) => stdout.trimEnd().split("\n").at(-1);

test("a failing run exits 1, gives a line for each requirement, and writes what was asked and nothing else", async () => {
  const before = readdirSync(environment.workspace);
  const result = await runConform("--json", "out/r.json", "--junit", "out/r.xml", "--html", "out/r.html");
  expect([result.code, getLastLine(result)]).toEqual([1, "1 passed, 1 failed"]);
  expect(result.stdout).toMatch(/^PASS +REV-8 .*\nFAIL +REP-1 /m);
  expect(JSON.parse(environment.read("out/r.json")).cases).toMatchObject([
    { id: "fails@app-server", outcome: "failed", failure: { trace: expect.stringContaining("requestApproval") } },
    { id: "passes@app-server", outcome: "passed" },
  ]);
  expect(environment.read("out/r.xml")).toMatch(/tests="2" failures="1"/);
  expect(environment.read("out/r.html")).toContain("No report was shown");
  expect(readdirSync(environment.workspace).sort()).toEqual([...before, "out"].sort());
  expect([readdirSync(environment.outside), readdirSync(environment.env.TMPDIR)]).toEqual([["keep.txt"], []]);
});

test.each([
  ["\ufeff# A comment\r\n\r\nfails  No report # why\r\n", 0, "1 known to fail"],
  ["fails\nrenamed", 1, "known.txt:2: stale entry"],
])("known failures %j exit %i", async (content, code, message) => {
  environment.write("known.txt", content);
  expect(await runConform("--known-failures", "known.txt")).toMatchObject({
    code,
    stdout: expect.stringContaining(message),
  });
});

test("the shards together run each case once", async () => {
  const shards = await Promise.all(["1/2", "2/2"].map((shard) => runConform("--shard", shard)));
  expect(shards.flatMap(({ stdout }) => stdout.match(/(?<=^\d+ \w+ +)\w+@/gm) ?? []).sort()).toEqual([
    "fails@",
    "passes@",
  ]);
});

test("--bail stops at the first failure", async () => {
  const result = await runConform("--bail", "--jobs", "1");
  expect([result.code, getLastLine(result)]).toEqual([1, "0 passed, 1 failed"]);
});

test.each([
  [["--codex", "./nothing"], "not an executable"],
  [["--codex", "false"], "--version failed"],
  [["--profile", "nonsense"], "Choose from reviewer"],
  [["--scenario", "nothing"], "no case matches"],
  [["--fixtures", "broken"], "typo.toml: step[1].person"],
  [["--html", "README.md/page.html"], "README.md"],
])("%j exits 2", async (args, message) => {
  expect(await runConform(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test("a run that receives SIGTERM leaves no file or process", async () => {
  const running = new TestProcess(environment, process.execPath, buildArguments(["--fixtures", "waits"]));
  await running.waitFor("the scenario", () => environment.exists(`${environment.home}/waiting`));
  kill(running.child.pid, "SIGTERM");
  await waitUntil("every process to end", () => running.exit && listProcesses(environment.root).length === 0);
  expect(readdirSync(environment.outside)).toEqual(["keep.txt"]);
});

test("failures are grouped by cause, with their steps and rerun command, under the fixtures' own ids", async () => {
  const scenario = `setup.reviewer = true\n${formatScenario("ACME-1", 'marker = "a"\nreviewer = "approved"')}`;
  for (const name of ["first", "second", "third"]) environment.write(`custom/${name}.toml`, scenario);
  const { code, stdout } = await runConform("--fixtures", "custom", "--requirement", "acme-1", "--html", "custom.html");
  expect(code).toBe(1);
  expect(stdout.match(/^\d+ cases?: .*/gm)).toEqual([expect.stringMatching(/^3 cases: .*unknown variant `command`/)]);
  expect(stdout).toMatch(/^FAIL +ACME-1 +0\/3/m);
  for (const text of [stdout, environment.read("custom.html")]) {
    expect(text).toContain("unknown variant");
    expect(text).toContain("[[step]]");
    expect(text).toMatch(/preflight conform --codex \S+ --fixtures \S+custom --scenario first@app-server/);
  }
});

test("a build whose app-server does not start stops the run before any case", async () => {
  environment.write("no-server", '#!/bin/sh\n[ "$1" = --version ] || { echo made-up error >&2; exit 3; }\n', 0o755);
  const { code, stdout, stderr } = await runConform("--codex", "./no-server");
  expect([code, stdout.includes("FAIL")]).toEqual([2, false]);
  expect(stderr).toMatch(/app-server does not start: .*made-up error/);
});
