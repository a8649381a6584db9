import { spawn } from "node:child_process";
import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter } from "node:path";
import { isWithinNormalised } from "../platform/path-containment.ts";
import { findProjectRoot } from "../platform/project-root.ts";
import { listTrustedDirectories } from "../platform/search-path.ts";
import { killOnGateExit, killProcessGroup } from "../platform/watchdog.ts";

export interface ReviewerProgram {
  argv: [string, ...string[]];
  cwd: string;
  timeoutMs: number;
}

const MAX_OUTPUT_BYTES = 1024 * 1024;
const STDERR_TAIL_LENGTH = 2000;
/** How long a descendant may keep the output pipes open after the program exits. */
const OUTPUT_DRAIN_TIMEOUT_MS = 200;
/** The time between SIGTERM and SIGKILL, in which the program can clean up. */
const TERMINATION_GRACE_MS = 500;

export interface ReviewerFailure {
  /** A key under `gate:failure`. */
  cause: string;
  detail?: string | number;
}

export interface ReviewerOutput {
  stdout: Buffer;
  stderr: string;
  failure?: ReviewerFailure;
}

function resolveDirectory(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

/** PATH without the directories that the repository controls, for the program and for its `#!/usr/bin/env` line. */
export function pathOutside(workspace: string | undefined, path?: string): string {
  const root = workspace && resolveDirectory(findProjectRoot(workspace));
  // A session started in the home directory is no repository, and the user's own programs live there.
  const repository = root && !isWithinNormalised(homedir(), root) ? root : undefined;
  const isControlled = (directory: string): boolean =>
    repository !== undefined &&
    (isWithinNormalised(directory, repository) ||
      isWithinNormalised(resolveDirectory(directory) ?? directory, repository));
  return listTrustedDirectories((directory) => !isControlled(directory), path).join(delimiter);
}

/** Runs the program once, in a process group of its own. It never rejects. */
export function runReviewer(
  { argv, cwd, timeoutMs }: ReviewerProgram,
  input: Buffer,
  workspace: string | undefined,
  signal: AbortSignal,
): Promise<ReviewerOutput> {
  return new Promise<ReviewerOutput>((resolve) => {
    const env = { ...process.env, PATH: pathOutside(workspace), PWD: cwd };
    const child = spawn(argv[0], argv.slice(1), { cwd, env, detached: process.platform !== "win32" });
    const release = killOnGateExit(child, "group");
    const output: Buffer[] = [];
    let outputSize = 0;
    let stderr = "";
    let timer = setTimeout(() => finish({ cause: "timeout", detail: timeoutMs }), timeoutMs);
    let finished = false;

    function finish(failure?: ReviewerFailure, killsChildren = failure !== undefined): void {
      if (finished) return;
      finished = true;
      clearTimeout(timer);
      signal.removeEventListener("abort", interrupt);
      if (killsChildren) terminateGroup();
      else releaseResources();
      resolve({ stdout: Buffer.concat(output), stderr, failure });
    }

    /** The pipes stay open until SIGKILL, so that a signal handler that writes gets no SIGPIPE. */
    function terminateGroup(): void {
      killProcessGroup(child, "SIGTERM");
      setTimeout(() => {
        killProcessGroup(child);
        releaseResources();
      }, TERMINATION_GRACE_MS);
    }

    function releaseResources(): void {
      release();
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
    }

    function interrupt(): void {
      finish({ cause: "interrupted" });
    }

    function getExitFailure(): ReviewerFailure | undefined {
      if (child.signalCode) return { cause: "signal", detail: child.signalCode };
      return child.exitCode === 0 ? undefined : { cause: "exit", detail: String(child.exitCode) };
    }

    child.on("error", (error) => finish({ cause: "spawn", detail: error.message }));
    child.on("close", () => finish(getExitFailure()));
    child.on("exit", () => {
      clearTimeout(timer);
      // The immediate lets output that is already in the pipe be read first.
      if (!finished) timer = setTimeout(() => setImmediate(finish, getExitFailure(), true), OUTPUT_DRAIN_TIMEOUT_MS);
    });
    signal.addEventListener("abort", interrupt);
    if (signal.aborted) interrupt();
    child.stdout.on("data", (chunk: Buffer) => {
      outputSize += chunk.length;
      if (outputSize > MAX_OUTPUT_BYTES) finish({ cause: "too_long" });
      else output.push(chunk);
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).slice(-STDERR_TAIL_LENGTH);
    });
    // A program may decide without reading its input.
    child.stdin.on("error", () => {}).end(input);
  }).catch((error: Error) => ({
    stdout: Buffer.alloc(0),
    stderr: "",
    failure: { cause: "spawn", detail: error.message },
  }));
}
