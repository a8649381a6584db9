import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { ProcessExit } from "../../platform/signals.ts";
import { killOnGateExit, killProcessGroup } from "../../platform/watchdog.ts";
import { createLinePeer } from "./line-peer.ts";
import { decodeMessage, type Peer } from "./message.ts";
import type { CallMethod, ClientMethod } from "./methods.ts";
import { RequestSender } from "./request-sender.ts";

export interface EngineCommand {
  binary: string;
  /** The launcher script, when `binary` is its interpreter. */
  script?: string;
  /** The arguments after `app-server`. */
  args: readonly string[];
  cwd: string;
  env?: NodeJS.ProcessEnv;
}

const STDERR_TAIL_LENGTH = 4000;
const SHUTDOWN_TIMEOUT_MS = 5000;

/** The official `codex app-server`, reachable only by the gate, through its standard input and output. */
export class Engine {
  readonly peer: Peer;
  readonly child: ChildProcessWithoutNullStreams;
  readonly exited: Promise<ProcessExit>;
  stderrTail = "";

  constructor({ binary, script, args, cwd, env }: EngineCommand) {
    // Detached, so that Ctrl-C in the terminal reaches the client, which interrupts the turn cleanly.
    const isDetached = process.platform !== "win32";
    this.child = spawn(binary, [...(script ? [script] : []), "app-server", ...args], {
      cwd,
      env: { ...process.env, ...env },
      detached: isDetached,
    });
    const unregister = killOnGateExit(this.child, "process");
    this.peer = createLinePeer(this.child.stdout, this.child.stdin);
    this.child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.stderrTail = (this.stderrTail + text).slice(-STDERR_TAIL_LENGTH);
    });
    this.exited = new Promise<ProcessExit>((resolve) => {
      this.child.on("error", (error) => {
        this.stderrTail += error.message;
        resolve({ code: 1, signal: null });
      });
      this.child.on("close", (code, signal) => resolve({ code, signal }));
      // A server that it started may hold its pipes open.
      this.child.on("exit", (code, signal) => setTimeout(resolve, SHUTDOWN_TIMEOUT_MS, { code, signal }).unref());
    }).finally(unregister);
  }

  /** Closes stdin, on which the engine flushes its files and terminates its commands. Kills it after a timeout. */
  async stop(): Promise<void> {
    this.child.stdin.end();
    this.child.stdout.removeAllListeners("data").resume();
    const timer = setTimeout(killProcessGroup, SHUTDOWN_TIMEOUT_MS, this.child);
    await this.exited;
    clearTimeout(timer);
  }
}

export interface EngineConnection {
  /** Resolves when `call` may be used. */
  initialized: Promise<unknown>;
  call: CallMethod;
  isRunning(): boolean;
  stop(): Promise<void>;
}

/** Starts an engine that has the gate as its only client. */
export function connectEngine(command: EngineCommand): EngineConnection {
  const engine = new Engine(command);
  const sender = new RequestSender<ClientMethod>((frame) => engine.peer.send([frame]));
  engine.peer.listen({
    onFrames(frames) {
      for (const message of frames.map(decodeMessage)) if (!message.method) sender.handleResponse(message);
    },
    onDrain() {},
  });
  const unexpectedExit = engine.exited.then((): never => {
    throw new Error(`Codex's engine ended early: ${engine.stderrTail.trim()}`);
  });
  const call: CallMethod = (method, ...params) => Promise.race([sender.call(method, ...params), unexpectedExit]);
  const initialized = call("initialize", {
    clientInfo: { name: "codex_preflight", title: null, version: "1" },
    capabilities: { experimentalApi: true, requestAttestation: false },
  });
  const isRunning = (): boolean => engine.child.exitCode === null && engine.child.signalCode === null;
  return { initialized, call, isRunning, stop: () => engine.stop() };
}

/** Starts an engine, runs `useEngine` on it, and stops it. */
export async function withEngine<Result>(
  command: EngineCommand,
  useEngine: (call: CallMethod) => Promise<Result>,
): Promise<Result> {
  const { initialized, call, stop } = connectEngine(command);
  try {
    await initialized;
    return await useEngine(call);
  } finally {
    await stop();
  }
}
