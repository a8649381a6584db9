import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { configureInbox, InboxWatch, scriptMarker } from "../conformance/checks/inbox/fixture.ts";
import { AppServer, createEscalatedCommand, runProcess, Tui, withTestEnvironment } from "../harness/index.ts";
import { PAGES, readExamples } from "./manual-pages.ts";

const target = { codex: resolve("dist/codex/bin/codex.js"), preflight: resolve("dist/preflight.cjs") };
const PRODUCT_COMMAND = /^(codex-)?preflight /;

const listCommandLines = (page) =>
  readExamples(page, "sh").flatMap((block) => block.trim().replace(/ +#.*/g, "").split("\n"));

/** Approves one deletion, and returns the id of its log entry and snapshot. */
async function approveDeletion(environment) {
  const server = await AppServer.start(environment, target.codex);
  server.onPrompt = () => "accept";
  await server.runTurn(
    await server.startThread(),
    environment.model.addScript([createEscalatedCommand("rm -r src")]).prompt,
  );
  await server.stop();
  const id = JSON.parse((await runProcess(environment, target.preflight, ["log", "--json"])).stdout).review_id.slice(
    -8,
  );
  return (line) => line.replace(/\b[0-9a-f]{8}$/, id);
}

/** For each page: what its commands must print, in order, and a function that creates their fixtures and fills in placeholders. */
const EXPECTATIONS = {
  "docs/benchmarks.md": { outputs: [/^inbox\//m], prepare: () => (line) => `${line} --list` },
  "docs/conformance.md": {
    outputs: [/^tour@/m, /^reviewer\//m, /@exec/, /^tour\s/m, /授权前置报告/, /Demo task/, /Not today/],
    prepare(environment) {
      environment.write("my-codex", `#!/bin/sh\nexec '${target.codex}' "$@"`, 0o755);
      environment.write("my_reviewer.py", `print('{"decision": "denied", "rationale": "Not today"}')`);
      environment.env.PREFLIGHT_WORLDS = environment.outside;
      // The test command runs these cases anyway.
      return (line) => (line.includes(" conform") ? `${line} --list` : line);
    },
  },
  "docs/inbox.md": {
    outputs: [/"review_id"/, /^/, /^/],
    async prepare(environment) {
      configureInbox({ environment, target });
      const watch = await InboxWatch.start({ environment, target });
      const server = await AppServer.start(environment, target.codex);
      const reviewIds = [];
      for (const name of ["first", "second"]) {
        await server.startTurn(await server.startThread(), scriptMarker(environment, name).prompt);
        reviewIds.push(await watch.waitForRequest(name));
      }
      return (line) => line.replace(/\bID\b/, () => reviewIds.shift());
    },
  },
  "docs/log.md": {
    outputs: [/rm -r src/, /rm -r src/, /Risk: HIGH/, /^rm -r src/, /"decider"/],
    prepare: approveDeletion,
  },
  "docs/patches.md": {
    outputs: [/0\.\d+/, /next/, /^tour@/m],
    prepare:
      ({ outside }) =>
      (line) =>
        line
          .replace("latest", resolve("node_modules/@openai/codex"))
          .replace("/tmp", outside)
          .replace(/conform .*/, "$& --list"),
  },
  "docs/predicates.md": {
    outputs: [/^/, /\S/, /Fix the tests/],
    prepare: (environment) => environment.write("package.json", '{"scripts": {"test": "node --test"}}'),
  },
  "docs/report.md": {
    outputs: [/Risk: CRITICAL/, /"risk": "high"/, /"risk":"low"/],
    prepare(environment) {
      environment.write("script.sh", "rm -r src\n");
      environment.write("commands.jsonl", '{"command": "ls"}\n');
    },
  },
  "docs/set-up.md": { outputs: [/OK +config/] },
  "docs/stock-codex.md": { outputs: [/hooks\.json/, /hooks\.json/] },
  "docs/undo.md": {
    outputs: [/Restored/, /Nothing on this machine differs/, /src/, /Deletes \.\/src/, /Deleted 2/],
    prepare: approveDeletion,
  },
};

/** Runs `line` in a terminal, and answers its question with yes. One that runs until it is quit only has to print. */
async function expectOutput(environment, line, pattern) {
  const terminal = new Tui(environment, "bash", { args: ["-c", line], columns: 200, rows: 50 });
  const isEndless = /inbox watch|demo (?!--list)/.test(line);
  const isFinished = () => terminal.exit || (isEndless && pattern.test(terminal.getText()));
  if ((await terminal.waitFor(line, () => isFinished() || /\[y\/N\]/i.test(terminal.getScreen()))) && !isFinished()) {
    terminal.press("y\r");
    await terminal.waitFor(line, isFinished);
  }
  expect(terminal.getText(), line).toMatch(pattern);
  expect(terminal.exit?.code, `${line}\n${terminal.getText()}`).toBe(isEndless ? undefined : 0);
  terminal.pty.kill();
}

for (const page of PAGES) {
  const lines = listCommandLines(page).filter((line) => PRODUCT_COMMAND.test(line));
  if (lines.length === 0) continue;
  test.concurrent(`the commands of ${page} run`, () =>
    withTestEnvironment({}, async (environment) => {
      const { outputs, prepare } = EXPECTATIONS[page];
      expect(lines).toHaveLength(outputs.length);
      environment.write(`${environment.bin}/preflight`, `#!/bin/sh\nexec '${target.preflight}' "$@"`, 0o755);
      environment.write(`${environment.bin}/codex-preflight`, `#!/bin/sh\nexec '${target.codex}' "$@"`, 0o755);
      const fillPlaceholders = (await prepare?.(environment)) ?? String;
      for (const [index, line] of lines.entries())
        await expectOutput(environment, fillPlaceholders(line), outputs[index]);
    }));
}

test("each development command names scripts and files that exist", () => {
  const lines = PAGES.flatMap(listCommandLines).filter((line) => !PRODUCT_COMMAND.test(line));
  const { scripts } = JSON.parse(readFileSync("package.json", "utf8"));
  const scriptNames = lines.flatMap((line) => /npm run (\S+)/.exec(line)?.[1] ?? []);
  const paths = lines.flatMap((line) => line.match(/\S+\/\S+/g) ?? []);
  expect(Math.min(scriptNames.length, paths.length)).toBeGreaterThan(3);
  expect(scriptNames.filter((name) => !(name in scripts))).toEqual([]);
  expect(paths.filter((path) => !existsSync(path))).toEqual([]);
});
