import { existsSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import {
  AppServer,
  createEscalatedCommand,
  createSandboxedCommand,
  runProcess,
  type TestEnvironment,
  withTestEnvironment,
} from "../harness/index.ts";
import { reviewRequestSchema } from "../src/protocol/request.ts";
import { reviewResponseSchema } from "../src/protocol/response.ts";
import { loadSettings } from "../src/settings/settings.ts";
import { PAGES, readExamples } from "./manual-pages.ts";

const codex = resolve("dist/codex/bin/codex.js");
const preflight = resolve("dist/preflight.cjs");

/** Low is approved, critical is denied, and the rest is left to a person. */
async function expectDocumentedPolicy(environment: TestEnvironment) {
  const server = await AppServer.start(environment, codex);
  const commands = ["mkdir made", "git push --force origin main && mkdir pushed", "rm -rf src"];
  await server.runTurn(
    await server.startThread(),
    environment.model.addScript(commands.map((text) => createEscalatedCommand(text))).prompt,
  );
  expect(["made", "pushed", "src"].map((path) => environment.exists(path))).toEqual([true, false, true]);
  expect(server.prompts.map(({ params }) => params.command)).toEqual(["/bin/bash -lc 'rm -rf src'"]);
}

test.concurrent("the README's reviewer decides on real Codex", () =>
  withTestEnvironment({}, async (environment) => {
    environment.write(`${environment.bin}/reviewer.py`, readExamples("README.md", "python")[0]);
    environment.configure({
      config: parse(readExamples("README.md", "toml")[0].replace("/abs/path/to", environment.bin)),
    });
    await expectDocumentedPolicy(environment);
  }));

test.concurrent("so does the reference reviewer, as configured in the manual", () =>
  withTestEnvironment({ config: parse(readExamples("docs/reviewer.md", "toml")[0]) }, async (environment) => {
    environment.write(`${environment.bin}/preflight`, `#!/bin/sh\nexec '${preflight}' "$@"`, 0o755);
    await expectDocumentedPolicy(environment);
  }));

test.concurrent("the inbox's set-up passes the doctor's checks", () =>
  withTestEnvironment({ config: parse(readExamples("docs/inbox.md", "toml")[0]) }, async (environment) => {
    environment.write(`${environment.bin}/preflight`, `#!/bin/sh\nexec '${preflight}' "$@"`, 0o755);
    const { stdout } = await runProcess(environment, preflight, ["doctor"]);
    expect(stdout).toMatch(/OK +inbox .*\nOK +reviewer .*answered "approved"/);
  }));

test.concurrent("the sample request and answer follow the protocol", () =>
  withTestEnvironment({}, async (environment) => {
    const [request, response] = readExamples("docs/reviewer.md", "json");
    expect(reviewRequestSchema.parse(JSON.parse(request))).toEqual(JSON.parse(request));
    expect(reviewResponseSchema.parse(JSON.parse(response))).toEqual(JSON.parse(response));
    const { stdout } = await runProcess(environment, preflight, ["review", "--approve-up-to", "low"], {
      stdin: request,
    });
    expect(JSON.parse(stdout).decision).toBe("approved");
  }));

test.concurrent("the settings shown are the defaults", () =>
  withTestEnvironment({}, async (environment) => {
    expect(loadSettings(environment.codexHome)).toEqual({ ...parse(readExamples("docs/set-up.md", "toml")[0]) });
  }));

test.concurrent("what the README says that Codex runs unasked destroys data with no prompt", () =>
  withTestEnvironment({}, async (environment) => {
    const [paragraph] = readFileSync("README.md", "utf8").match(/^- \*\*Only approvals get reports.*/m);
    const commands = paragraph
      .match(/(?<=`)[a-z]+ [^`]+(?=`(?:,| and|\.))/g)
      .filter((command) => !command.includes("-rf"));
    expect(commands).toHaveLength(5);
    const server = await AppServer.start(environment, codex);
    for (const command of commands) {
      environment.write("src/draft.js", "old");
      const call = createSandboxedCommand(command, { workdir: environment.workspace });
      await server.runTurn(await server.startThread(), environment.model.addScript([call]).prompt);
      expect(environment.read("src/draft.js"), command).not.toBe("old");
    }
    expect(server.prompts).toEqual([]);
  }));

test.concurrent("the SDK example runs a turn", () =>
  withTestEnvironment({}, async (environment) => {
    const { prompt, closing } = environment.model.addScript([]);
    const example = readExamples("docs/drop-in.md", "ts")[0]
      .replace("@openai/codex-sdk", import.meta.resolve("@openai/codex-sdk"))
      .replace("/path/to/codex-preflight", codex);
    const source = `${example}console.log((await codex.startThread().run("${prompt}")).finalResponse);`;
    expect((await runProcess(environment, process.execPath, ["-e", source])).stdout).toBe(`${closing}\n`);
  }));

test("every link between files resolves", () => {
  const links = PAGES.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!https:|#)([^)#]+)/g)].map(([, path]) =>
      resolve(dirname(page), path),
    ),
  );
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter((path) => !existsSync(path))).toEqual([]);
});
