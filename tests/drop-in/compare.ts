import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "smol-toml";
import stripAnsi from "strip-ansi";
import {
  type ProcessResult,
  type TestEnvironment,
  type TestEnvironmentOptions,
  type UncheckedJson,
  withTestEnvironment,
} from "../../harness/index.ts";

export const STOCK = resolve("node_modules/.bin/codex");
export const PATCHED = resolve("dist/codex/bin/codex.js");

/** Replaces the paths, ids and times that differ between any two runs. */
function normalizeOutput(environment: TestEnvironment, output: unknown): unknown {
  const text = JSON.stringify(output)
    .replaceAll(environment.root, "ROOT")
    .replaceAll(environment.model.url, "MODEL")
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, "UUID")
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "TIME")
    .replace(/ in \d+ms/g, "")
    .replace(/toml:\d+:|\d+ \| /g, "LINE")
    .replace(/worktrees\/\w{4}\//g, "worktrees/SLOT/");
  return JSON.parse(text);
}

/**
 * Runs `runTest` on the stock and the patched build. Unless `options` say otherwise, patched has `approvals_reviewer =
 * "command"`.
 */
export async function runOnBothBuilds(
  options: TestEnvironmentOptions,
  runTest: (environment: TestEnvironment, codex: string) => Promise<unknown>,
) {
  const runOnBuild = (codex: string, buildOptions: TestEnvironmentOptions) =>
    withTestEnvironment(buildOptions, async (environment) =>
      normalizeOutput(environment, await runTest(environment, codex)),
    );
  const [stock, patched] = await Promise.all([
    runOnBuild(STOCK, { ...options, reviewer: false }),
    runOnBuild(PATCHED, { reviewer: true, ...options }),
  ]);
  return { stock: stock as UncheckedJson, patched: patched as UncheckedJson };
}

export function editConfig(environment: TestEnvironment, edit: (text: string) => string): void {
  const file = join(environment.codexHome, "config.toml");
  environment.write(file, edit(environment.read(file) ?? ""));
}

export function removeSetting(environment: TestEnvironment, ...keys: string[]): void {
  for (const key of keys) editConfig(environment, (text) => text.replace(new RegExp(`^${key} = .*\n`, "m"), ""));
}

/** A config file as stock Codex would have it. */
export function readSavedConfig(environment: TestEnvironment, name = "config.toml"): UncheckedJson {
  const { approvals_reviewer_command: _, ...config } = parse(environment.read(join(environment.codexHome, name)) ?? "");
  if (["command", "user"].includes(config.approvals_reviewer as string)) delete config.approvals_reviewer;
  return config;
}

/** The engine's own record of what each turn could do, a list for each session, oldest first. */
export function readRecordedTurns(environment: TestEnvironment): UncheckedJson[][] {
  const directory = join(environment.env.CODEX_HOME ?? environment.codexHome, "sessions");
  const files = existsSync(directory) ? readdirSync(directory, { recursive: true, encoding: "utf8" }) : [];
  return files
    .filter((file) => file.endsWith(".jsonl"))
    .sort()
    .map((file) =>
      readFileSync(join(directory, file), "utf8")
        .split("\n")
        .filter((line) => line.includes('"type":"turn_context"'))
        .map((line) => JSON.parse(line).payload)
        .map(({ cwd, model, effort, approval_policy, approvals_reviewer, permission_profile }) => ({
          cwd,
          model,
          effort,
          approval_policy,
          approvals_reviewer,
          access: [
            ...new Set(
              permission_profile.file_system?.entries?.map(
                ({ access, path }: UncheckedJson) => `${access} ${path.path ?? path.pattern ?? path.value.kind}`,
              ),
            ),
          ],
          network: permission_profile.network ?? permission_profile.type,
        })),
    );
}

/** A prefix and a hash of `value`, which keeps a diff readable. */
function abbreviateValue(value: unknown): string {
  const text = JSON.stringify(value);
  return `${text.slice(0, 120)} ${createHash("sha256").update(text).digest("hex").slice(0, 8)}`;
}

/** The last thing that the model was asked in a conversation: instructions, history, tools and settings. */
export function getModelInput(environment: TestEnvironment): UncheckedJson {
  const request = environment.model.requests.findLast(({ prompts }) => !prompts.at(-1)?.includes("task title"));
  if (!request) return undefined;
  const { input, client_metadata, ...settings } = request.body;
  const { thread_source } = JSON.parse(client_metadata?.["x-codex-turn-metadata"] ?? "{}");
  const items = input.map(({ id: _, ...item }: UncheckedJson) => item);
  return [...Object.entries({ ...settings, thread_source }), ...items].map((part) =>
    abbreviateValue(normalizeOutput(environment, part)),
  );
}

/** The lines in which `exec` is documented to differ, and Rust's backtraces. */
const EXPECTED_DIFFERENCE =
  /^(thread id: |WARNING: This thread is configured to ask|- To (review|change|disable) |warning: Codex's automatic review now|Reading additional input|Stack backtrace:| +\d+: <unknown>|$)/;

export function summarizeOutput({ code, signal, stdout, stderr }: ProcessResult) {
  const lines = stderr.split("\n").filter((line) => !EXPECTED_DIFFERENCE.test(stripAnsi(line)));
  // Start-up warnings come in no fixed order.
  const isWarning = (line: string) => stripAnsi(line).startsWith("warning: ");
  return {
    code,
    signal,
    stdout,
    stderr: lines.filter((line) => !isWarning(line)),
    warnings: lines.filter(isWarning).sort(),
  };
}

/** Makes the gate use its non-Linux code path. The launcher gives Android the Linux binary. */
export function simulateNonLinux(environment: TestEnvironment): void {
  const preload = join(environment.root, "platform.cjs");
  environment.write(preload, 'Object.defineProperty(process, "platform", { value: "android" });');
  environment.env.NODE_OPTIONS = `--require ${preload}`;
}
