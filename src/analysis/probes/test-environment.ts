import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, vi } from "vitest";
import type { Action, Surroundings } from "../model/action.ts";
import type { Facts, Phrase } from "../model/facts.ts";
import { ProbeBudget } from "./budget.ts";
import { analyseWithProbes } from "./index.ts";

export let root: string;
export let home: string;
export let workspace: string;

export const TEST_TIMEOUT_MS = 60_000;
export const getSurroundings = (): Surroundings => ({ cwd: workspace, workspace, home });
export const createAction = (command: string): Action => ({ type: "command", command, shell: "bash" });
export const probeCommand = (
  command: string,
  startBudget = (): ProbeBudget => new ProbeBudget(TEST_TIMEOUT_MS),
): Promise<Facts> => analyseWithProbes(createAction(command), getSurroundings(), startBudget);
export const indexMeasurements = (facts: Facts): Record<string, Phrase["values"]> =>
  Object.fromEntries(facts.measurements.map(({ key, values }) => [key.slice(7), values ?? {}]));
export const measureCommand = async (command: string): Promise<Record<string, Phrase["values"]>> =>
  indexMeasurements(await probeCommand(command));

export function writeFiles(files: Record<string, string>, mode = 0o644): void {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(workspace, name)), { recursive: true });
    fs.writeFileSync(join(workspace, name), text, { mode });
  }
}

export function runGit(...gitArguments: string[]): string {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"];
  return execFileSync("git", [...identity, ...gitArguments], { cwd: workspace, stdio: "pipe", encoding: "utf8" });
}

export function commitFiles(files: Record<string, string>): void {
  writeFiles(files);
  runGit("add", "-A");
  runGit("commit", "-m", "Change");
}

export function createRepository(): void {
  runGit("init", "-b", "main");
  commitFiles({ ".gitignore": "*.log\n", "src/kept.ts": "kept", "src/edited.ts": "before" });
}

/** Expires after `checkLimit` checks of `isExhausted`, independently of the clock. */
export class CheckLimitedBudget extends ProbeBudget {
  private remainingChecks: number;

  constructor(checkLimit: number) {
    super(TEST_TIMEOUT_MS);
    this.remainingChecks = checkLimit;
  }

  override get isExhausted(): boolean {
    if (this.remainingChecks-- === 0) this.end();
    return super.isExhausted;
  }
}

/** Creates a temporary home and workspace for each test of the calling file. */
export function useTestEnvironment(): void {
  beforeEach(() => {
    root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "probes-")));
    home = join(root, "home");
    workspace = join(home, "project");
    fs.mkdirSync(workspace, { recursive: true });
    vi.stubEnv("HOME", home);
    vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  });

  afterEach(() => {
    vi.unstubAllEnvs();
    fs.rmSync(root, { recursive: true });
  });
}
