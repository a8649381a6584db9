// A second implementation of the `reviewer` profile, which shows that the suite isn't tied to the gate.
// It is for tests only: it reads nothing but the user's config.toml, and passes on few of Codex's flags.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import splitLines from "split2";
import { WebSocketServer } from "ws";
import { Bridge } from "./bridge.ts";
import { type ReviewerCommand, readReviewerProgram } from "./program.ts";

/** The stock launcher's path, which the build fills in. */
declare const STOCK_CODEX: string;

const REVIEWER_OVERRIDE = ["-c", 'approvals_reviewer="user"'];

function runStockCodex(args: string[]): void {
  spawn(STOCK_CODEX, args, { stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1));
}

function startEngine(args: string[], program: ReviewerCommand, sendToClient: (line: string) => void): Bridge {
  const engine = spawn(STOCK_CODEX, [...REVIEWER_OVERRIDE, ...args], { stdio: ["pipe", "pipe", "ignore"] });
  const bridge = new Bridge(program, (line) => engine.stdin.write(`${line}\n`), sendToClient);
  engine.stdout.pipe(splitLines()).on("data", (line) => bridge.handleEngineLine(line));
  engine.on("close", (code) => process.exit(code ?? 1));
  return bridge;
}

function serveStdio(args: string[], program: ReviewerCommand): void {
  const bridge = startEngine(args, program, (line) => process.stdout.write(`${line}\n`));
  process.stdin
    .pipe(splitLines())
    .on("data", (line) => bridge.handleClientLine(line))
    .on("close", () => process.exit(0));
}

/** Starts the stock TUI or `exec` as a remote client, with an engine for each connection. */
function serveStockClient(args: string[], program: ReviewerCommand): void {
  const directory = mkdtempSync(join(tmpdir(), "second-"));
  process.on("exit", () => rmSync(directory, { recursive: true }));
  const path = join(directory, "socket");
  new WebSocketServer({ server: createServer().listen(path) }).on("connection", (socket) => {
    const bridge = startEngine(["app-server"], program, (line) => socket.send(line));
    socket.on("message", (data) => bridge.handleClientLine(String(data)));
  });
  const remote = `--remote=unix://${path}`;
  runStockCodex(args[0] === "exec" ? ["exec", remote, ...args.slice(1)] : [remote, ...REVIEWER_OVERRIDE, ...args]);
}

const args = process.argv.slice(2);
const program = readReviewerProgram();
if (!program || args.includes("--version")) runStockCodex(args);
else if (args.includes("app-server")) serveStdio(args, program);
else serveStockClient(args, program);
