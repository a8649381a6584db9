import { execa } from "execa";
import { packageRoot } from "../../src/platform/package-root.ts";
import type { Risk } from "../../src/protocol/levels.ts";
import type { ShellName } from "./execution.ts";
import { PROJECT_MOUNT } from "./layout.ts";
import type { OracleViolation } from "./rating-oracle.ts";
import { buildSandboxArguments, readNamespaceIds } from "./sandbox.ts";

export interface DifferentialOptions {
  seed: number;
  /** The index of the first case. A case depends only on its seed and index. */
  start: number;
  count: number;
  /** The checkout whose analyser is tested. Default: this one. */
  analyserRoot?: string | undefined;
  /** Replaces every generated command, to minimize a failing case. */
  command?: string | undefined;
  /** Writes each fixture's script to stderr. */
  printFixtures?: boolean | undefined;
}

export interface DifferentialJob extends DifferentialOptions {
  hostNamespaceIds: string[];
}

export interface DifferentialResult {
  index: number;
  shell: ShellName;
  command: string;
  risk: Risk;
  /** The keys of the measured sentences that were checked. */
  claims: string[];
  outcome: "skipped" | "succeeded" | "failed";
  violations: OracleViolation[];
}

/** Yields each case's result from one sandbox. Throws if the sandbox can't start or fails its self-check. */
export async function* runCases(options: DifferentialOptions): AsyncGenerator<DifferentialResult> {
  const job: DifferentialJob = { ...options, hostNamespaceIds: readNamespaceIds() };
  const argv = ["node", `${PROJECT_MOUNT}/bench/differential/worker.ts`, JSON.stringify(job)];
  const sandbox = execa("bwrap", buildSandboxArguments(options.analyserRoot ?? packageRoot, argv), {
    stdin: "ignore",
    stderr: options.printFixtures ? "inherit" : "pipe",
    buffer: { stdout: false },
    reject: false,
  });
  for await (const line of sandbox) yield JSON.parse(line);
  const { failed, stderr, shortMessage } = await sandbox;
  if (failed) throw new Error(`The sandbox failed: ${stderr || shortMessage}`);
}
