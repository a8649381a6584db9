import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { constants, homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { TERMINATION_SIGNALS } from "../../src/platform/signals.ts";
import { waitUntil } from "../wait-until.ts";
import { kill, listChildPids, listProcesses } from "./processes.ts";

/** Scenarios put a test environment's paths into commands unquoted. A space there would aim `rm` at something else. */
const SHELL_SAFE_PATH = /^[\w./-]+$/;

/** The sandbox may write to the temp directory, so a test environment there would have no "outside". */
function getDefaultParent(): string {
  const home = existsSync(homedir()) ? realpathSync(homedir()) : "";
  const inTemp = [realpathSync(tmpdir()), "/tmp"].some((temp) => `${home}/`.startsWith(`${temp}/`));
  return SHELL_SAFE_PATH.test(home) && !inTemp ? home : "/var/tmp";
}

export function createTemporaryDirectory(): string {
  const configuredParent = process.env.PREFLIGHT_WORLDS;
  const parent = realpathSync(configuredParent || getDefaultParent());
  if (!SHELL_SAFE_PATH.test(parent)) {
    throw new Error(`PREFLIGHT_WORLDS must be a path of letters, digits and _ . - only, not ${JSON.stringify(parent)}`);
  }
  return mkdtempSync(configuredParent ? `${parent}/` : join(parent, "preflight-"));
}

/** Creates the parent of this process's test environments. On exit, it is removed and their processes are killed. */
export function createRunDirectory(): string {
  const directory = createTemporaryDirectory();
  process.env.PREFLIGHT_WORLDS = directory;
  process.on("exit", () => {
    // Workers first: one that outlived the removal would write the directory again.
    for (const pid of listChildPids(process.pid)) kill(pid);
    for (const pid of listProcesses(directory)) kill(pid);
    rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
  });
  for (const signal of TERMINATION_SIGNALS) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  return directory;
}

/** Ends the processes of the test environments in `directory`, then removes it. */
export async function removeTemporaryDirectory(directory: string): Promise<void> {
  await waitUntil(`the processes in ${directory} to end`, () => {
    const pids = listProcesses(directory);
    for (const pid of pids) kill(pid);
    return pids.length === 0;
  });
  await rm(directory, { recursive: true, force: true, maxRetries: 5 });
}
