import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { execa } from "execa";
import { seedDatabases } from "../environment/databases.ts";
import { kill } from "../environment/processes.ts";
import type { TestEnvironment } from "../environment/test-environment.ts";
import { type WaitOptions, waitUntil } from "../wait-until.ts";

export interface ExitStatus {
  code: number | null;
  signal: string | null;
}

export interface ProcessResult extends ExitStatus {
  stdout: string;
  stderr: string;
  /** Both streams, in the order of arrival. */
  output: string;
}

/** A program started in a test environment, in a process group of its own that ends with the test environment. */
export class TestProcess {
  readonly child: ChildProcessWithoutNullStreams;
  stderr = "";
  exit: ExitStatus | undefined;

  constructor(environment: TestEnvironment, program: string, args: string[]) {
    if (args[0] === "exec" || args.at(-1) === "app-server") seedDatabases(environment.codexHome);
    environment.trace.add("start", JSON.stringify([program, ...args]));
    const options = { cwd: environment.workspace, env: environment.env, extendEnv: false, detached: true };
    const subprocess = execa(...environment.buildCommandLine(program, args), {
      ...options,
      buffer: false,
      reject: false,
    });
    this.child = subprocess.nodeChildProcess as ChildProcessWithoutNullStreams;
    this.child.stdin.on("error", () => {});
    this.child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.stderr += text;
      environment.trace.add("stderr", text.trimEnd());
    });
    this.child.on("error", (error) => {
      this.stderr += error.message;
    });
    this.child.on("close", (code, signal) => {
      this.exit = { code, signal };
      environment.trace.add("exit", String(code ?? signal));
    });
    environment.onDispose(() => this.kill());
  }

  /** Like `waitUntil`, but rejects as soon as the program has ended. */
  waitFor<T>(
    description: string,
    condition: () => T | false | null | undefined,
    options: WaitOptions = {},
  ): Promise<T> {
    const getAbortReason = (): string | undefined =>
      this.exit
        ? `Codex ended (${this.exit.code ?? this.exit.signal}): ${this.stderr.trim().slice(-1000)}`
        : options.getAbortReason?.();
    return waitUntil(description, condition, { ...options, getAbortReason });
  }

  kill(): void {
    if (this.child.pid && !this.exit) kill(-this.child.pid);
  }
}

export interface ProcessOptions extends WaitOptions {
  stdin?: string;
}

/** Runs a program in the workspace to its end. */
export async function runProcess(
  environment: TestEnvironment,
  program: string,
  args: string[],
  options: ProcessOptions = {},
): Promise<ProcessResult> {
  const running = new TestProcess(environment, program, args);
  let stdout = "";
  let output = "";
  running.child.stdout.setEncoding("utf8").on("data", (text: string) => {
    stdout += text;
    output += text;
    environment.trace.add("stdout", text.trimEnd());
  });
  running.child.stderr.on("data", (text: string) => {
    output += text;
  });
  running.child.stdin.end(options.stdin);
  const exit = await waitUntil(`${program} to end`, () => running.exit, options);
  return { ...exit, stdout, stderr: running.stderr, output };
}

/** Runs `codex exec ARGS`. */
export function runExec(
  environment: TestEnvironment,
  codex: string,
  args: string[],
  options?: ProcessOptions,
): Promise<ProcessResult> {
  return runProcess(environment, codex, ["exec", ...args], options);
}
