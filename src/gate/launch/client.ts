import { spawn } from "node:child_process";
import { once } from "node:events";
import type { ProcessExit } from "../../platform/signals.ts";
import { forwardSignals } from "../../platform/signals.ts";
import { killOnGateExit } from "../../platform/watchdog.ts";
import { createSocketPeer } from "../relay/socket-peer.ts";
import type { GateSession } from "../session/session.ts";
import type { ClientListener } from "./client-listener.ts";

export interface ClientCommand {
  binary: string;
  /** `ClientListener.args` go between `subcommand` and `args`. */
  subcommand: readonly string[];
  args: readonly string[];
  /** Not the engine's: two Codex processes that start together in one home may remove each other's helper programs. */
  home: string;
  /** A signal that is to interrupt the turn, as SIGINT does. */
  interruptSignal?: NodeJS.Signals;
}

export class EngineFailure extends Error {
  readonly isStartupFailure: boolean;

  constructor({ engine, threads }: GateSession, { code, signal }: ProcessExit) {
    super(`Codex's engine ended (${signal ?? `exit code ${code}`}).\n${engine.stderrTail}`.trim());
    this.isStartupFailure = !threads.hasOpenedThread;
  }
}

const hasThread = ({ threads }: GateSession): boolean => threads.hasOpenedThread;

/** Runs the official TUI or `exec` on this terminal, connected through the gate, until it ends. */
export async function runClient(
  command: ClientCommand,
  listener: ClientListener,
  startSession: () => Promise<GateSession>,
): Promise<ProcessExit> {
  const sessions = new Set<GateSession>();
  let engineFailure: EngineFailure | undefined;
  const client = spawn(command.binary, [...command.subcommand, ...listener.args, ...command.args], {
    stdio: ["inherit", "inherit", "inherit", ...listener.descriptors],
    env: { ...process.env, ...listener.env, CODEX_HOME: command.home },
  });
  const exited = once(client, "exit");
  const stopWatching = killOnGateExit(client, "process");
  forwardSignals(client, (signal) =>
    command.interruptSignal === signal && [...sessions].some(hasThread) ? "SIGINT" : signal,
  );

  async function openSession(): Promise<GateSession> {
    const session = await startSession();
    sessions.add(session);
    session.engine.exited.then((exit) => {
      if (!sessions.has(session)) return;
      engineFailure = new EngineFailure(session, exit);
      client.kill("SIGTERM");
    });
    return session;
  }

  const pendingCloses: Promise<void>[] = [];
  function closeSession(session: GateSession): void {
    if (sessions.delete(session)) pendingCloses.push(session.close());
  }

  let idleSession: GateSession | undefined = await openSession();
  // Loaded while the two children start.
  const [{ createServer }, { WebSocketServer }] = await Promise.all([import("node:http"), import("ws")]);
  const httpServer = createServer((_, response) => response.writeHead(401, { connection: "close" }).end());
  listener.server.on("connection", (socket) => httpServer.emit("connection", socket));
  const webSocketServer = new WebSocketServer({ noServer: true, maxPayload: 0, skipUTF8Validation: true });
  httpServer.on("upgrade", (request, socket, head) => {
    socket.on("error", () => {});
    if (!listener.isAuthorized(request))
      return void socket.end("HTTP/1.1 401 Unauthorized\r\nConnection: close\r\n\r\n");
    webSocketServer.handleUpgrade(request, socket, head, async (webSocket) => {
      const session = idleSession ?? (await openSession());
      idleSession = undefined;
      session.relay.attachClient(createSocketPeer(webSocket, socket));
      webSocket.on("close", () => {
        if (idleSession || session.threads.hasOpenedThread || session.relay.hasPendingRequests) closeSession(session);
        else idleSession = session;
      });
    });
  });

  const [code, signal] = await exited;
  stopWatching();
  listener.server.close();
  for (const session of sessions) closeSession(session);
  await Promise.all(pendingCloses);
  if (engineFailure) throw engineFailure;
  return { code, signal };
}
