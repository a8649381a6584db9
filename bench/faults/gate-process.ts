import { listChildPids } from "../../harness/environment/processes.ts";
import {
  AppServer,
  isRunning,
  kill,
  listProcesses,
  type TestEnvironment,
  TestProcess,
  Tui,
  waitUntil,
} from "../../harness/index.ts";
import { PATCHED } from "../executables.ts";
import { readCommandLine } from "./inspect.ts";

export const SURFACES = ["app-server", "exec", "tui"] as const;
export type GateSurface = (typeof SURFACES)[number];

/** Returns the gate's process id, and a function that ends it as a user would. */
export function startGate(
  surface: GateSurface,
  environment: TestEnvironment,
  prompt: string,
): { gatePid: number; quit(): void } {
  if (surface === "tui") {
    const { pty } = new Tui(environment, PATCHED, { args: [prompt] });
    return { gatePid: pty.pid, quit: () => kill(pty.pid, "SIGHUP") };
  }
  const codex =
    surface === "exec" ? new TestProcess(environment, PATCHED, ["exec", prompt]) : new AppServer(environment, PATCHED);
  if (codex instanceof AppServer) {
    // It may be killed at any of these steps.
    codex
      .initialize()
      .then(async () => codex.startTurn(await codex.startThread(), prompt))
      .catch(() => {});
  } else {
    codex.child.stdin.end();
    codex.child.stdout.resume();
  }
  return { gatePid: codex.child.pid ?? 0, quit: () => codex.child.stdin.end() };
}

/** The processes of one run. A child can't be found through its parent after a kill, so record it before. */
export class ProcessTree {
  private readonly pids: Set<number>;
  private readonly environment: TestEnvironment;

  constructor(gatePid: number, environment: TestEnvironment) {
    this.pids = new Set([gatePid]);
    this.environment = environment;
  }

  recordDescendants(): void {
    for (const pid of this.pids) for (const child of listChildPids(pid)) this.pids.add(child);
  }

  /** The command lines of the processes that have not ended after 20 s. */
  async listSurvivors(): Promise<string[]> {
    const listRunning = (): string[] =>
      [...this.pids, ...listProcesses(this.environment.root)].filter(isRunning).map(readCommandLine);
    await waitUntil("every process to end", () => listRunning().length === 0, { timeoutMs: 20_000 }).catch(() => {});
    return listRunning();
  }
}
