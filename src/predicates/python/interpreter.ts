import { type ChildProcess, fork } from "node:child_process";
import { join } from "node:path";
import { packageRoot } from "../../platform/package-root.ts";
import { type EvaluationJob, type EvaluationResult, LIMITS, type WorkerMessage } from "./messages.ts";

const START_TIMEOUT_MS = 10_000;
/** Monty's compiled code is freed late, so a fresh process keeps memory flat. */
const JOBS_PER_PROCESS = 1000;
const IDLE_TIMEOUT_MS = 10 * 60_000;
/** After this many consecutive start failures, `loadError` is set and no further process is started. */
const MAX_FAILED_STARTS = 3;

/** The child's next message. It is killed if it sends none in time. */
function receiveMessage(child: ChildProcess, timeoutMs: number): Promise<WorkerMessage | undefined> {
  return new Promise((resolve) => {
    const settle = (message?: WorkerMessage): void => {
      clearTimeout(timer);
      child.off("message", settle).off("disconnect", fail).off("error", fail);
      resolve(message);
    };
    const fail = (): void => settle();
    const timer = setTimeout(fail, timeoutMs);
    child.on("message", settle).on("disconnect", fail).on("error", fail);
  });
}

/** Runs predicates one job at a time in a child process, which is started on demand and again after it dies. */
export class PythonInterpreter {
  /** The reason why the interpreter can't be loaded, once known. */
  loadError: string | undefined;
  readonly #workerPath: string;
  #child: ChildProcess | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #idleTimer: NodeJS.Timeout | undefined;
  #failedStartCount = 0;
  #jobCount = 0;
  #isClosed = false;

  constructor(workerPath: string = join(packageRoot, "dist", "predicate.worker.mjs")) {
    this.#workerPath = workerPath;
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  run(job: EvaluationJob): Promise<EvaluationResult> {
    const result = this.#queue.then(() => this.#runJob(job)).catch((error: Error) => ({ fault: error.message }));
    this.#queue = result;
    return result;
  }

  close(): void {
    this.#isClosed = true;
    this.#stopProcess();
  }

  #stopProcess(): void {
    clearTimeout(this.#idleTimer);
    this.#child?.kill("SIGKILL");
    this.#child = undefined;
  }

  async #startProcess(): Promise<ChildProcess> {
    const child = fork(this.#workerPath, {
      cwd: "/",
      env: {},
      // Predicates are too short to repay the optimising compiler's time and memory.
      execArgv: ["--liftoff-only"],
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    this.#child = child;
    // Errors surface as a missing message.
    child.on("error", () => {});
    child.unref();
    const startupMessage = await receiveMessage(child, START_TIMEOUT_MS);
    if (startupMessage && "ready" in startupMessage) {
      child.channel?.unref();
      this.#failedStartCount = 0;
      return child;
    }
    this.#stopProcess();
    const cause =
      startupMessage && "loadError" in startupMessage ? startupMessage.loadError : "its process did not start";
    if (startupMessage || ++this.#failedStartCount >= MAX_FAILED_STARTS) this.loadError = cause;
    throw new Error(cause);
  }

  async #runJob(job: EvaluationJob): Promise<EvaluationResult> {
    if (this.#isClosed || this.loadError) return { fault: this.loadError ?? "closed" };
    clearTimeout(this.#idleTimer);
    const child = this.#child?.connected ? this.#child : await this.#startProcess();
    const reply = receiveMessage(child, LIMITS.hardMs + 500);
    child.send(job);
    const result = (await reply) as EvaluationResult | undefined;
    if (!result || ++this.#jobCount % JOBS_PER_PROCESS === 0) this.#stopProcess();
    else this.#idleTimer = setTimeout(() => this.#stopProcess(), IDLE_TIMEOUT_MS).unref();
    return result ?? { fault: "it was stopped at the limit on time or memory" };
  }
}
