import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { dirname } from "node:path";
import { quote } from "shlex";
import type { ReviewRequest } from "../../src/protocol/request.ts";
import { listenOnLoopback } from "./listen.ts";
import type { Trace } from "./trace.ts";

/** One start of the reviewer program. */
export interface ReviewerInvocation {
  pid: number;
  cwd: string;
  args: string[];
  stdin: string;
  /** `stdin` as JSON, unchecked; undefined if it isn't JSON. */
  input: ReviewRequest | undefined;
}

/** A decision, a whole response, or Bash code for the program to run in place of answering. */
export type ReviewerAnswer = string | { decision: string; [field: string]: unknown } | { bash: string };

/** Bash starts in a millisecond or two. It sends its arguments and input to the harness, and evaluates the response. */
function createProgramSource(port: number): string {
  return `#!/bin/bash
exec 3<>/dev/tcp/127.0.0.1/${port} || exit 70
{ printf '%s\\0' $$ "$(pwd -P)" $# "$@"; cat; printf '\\0'; } >&3
IFS= read -r -d '' answer <&3
exec 3<&-
eval "$answer"
`;
}

function toBash(answer: ReviewerAnswer): string {
  if (typeof answer === "string") return toBash({ decision: answer });
  return "decision" in answer ? `printf '%s\\n' ${quote(JSON.stringify(answer))}` : answer.bash;
}

function parseJson(text: string): ReviewRequest | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A real reviewer program whose answers the test decides. */
export class ScriptedReviewer {
  readonly reviews: ReviewerInvocation[] = [];
  /** A function may wait before it answers, or never answer. */
  answer: ReviewerAnswer | ((review: ReviewerInvocation) => ReviewerAnswer | Promise<ReviewerAnswer>) = "denied";

  private readonly server = createServer((socket) => this.serve(socket));
  private readonly sockets = new Set<Socket>();
  private port = 0;
  readonly path: string;
  private readonly trace: Trace;

  constructor(path: string, trace: Trace) {
    this.path = path;
    this.trace = trace;
  }

  async start(): Promise<void> {
    this.port = await listenOnLoopback(this.server);
    this.install();
  }

  /** Writes the program, or a copy of it somewhere else. */
  install(path: string = this.path): void {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, createProgramSource(this.port), { mode: 0o755 });
  }

  /** Makes the program impossible to spawn, until `install`. */
  remove(): void {
    rmSync(this.path, { force: true });
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private serve(socket: Socket): void {
    this.sockets.add(socket.on("close", () => this.sockets.delete(socket)));
    let received = "";
    socket.setEncoding("utf8").on("error", () => {});
    socket.on("data", async (chunk: string) => {
      received += chunk;
      if (!chunk.endsWith("\0")) return;
      const [pid, cwd = "", count, ...rest] = received.slice(0, -1).split("\0");
      if (rest.length !== Number(count) + 1) return;
      const stdin = rest.pop() ?? "";
      socket.end(await this.handleReview({ pid: Number(pid), cwd, args: rest, stdin, input: parseJson(stdin) }));
    });
  }

  private async handleReview(review: ReviewerInvocation): Promise<string> {
    this.reviews.push(review);
    this.trace.add("codex > reviewer", review.stdin);
    const bash = toBash(typeof this.answer === "function" ? await this.answer(review) : this.answer);
    this.trace.add("reviewer runs", bash);
    return bash;
  }
}
