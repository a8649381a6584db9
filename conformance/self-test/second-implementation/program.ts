import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";

const DECISIONS = ["approved", "approved_for_session", "denied", "abort"] as const;
export type ReviewerDecision = (typeof DECISIONS)[number];

export interface ReviewerCommand {
  file: string;
  args: string[];
  timeoutMs: number;
}

/** Undefined unless `approvals_reviewer` is "command". Exits if it is and no program is configured. */
export function readReviewerProgram(): ReviewerCommand | undefined {
  const config = parse(readFileSync(join(process.env.CODEX_HOME ?? "", "config.toml"), "utf8"));
  if (config.approvals_reviewer !== "command") return undefined;
  const argv = config.approvals_reviewer_command;
  const [file, ...args] = Array.isArray(argv) ? argv.map(String) : [];
  if (file) return { file, args, timeoutMs: Number(config.approvals_reviewer_timeout_ms ?? 90_000) };
  console.error("config.toml: approvals_reviewer_command names no program");
  return process.exit(78);
}

function runProgram({ file, args, timeoutMs }: ReviewerCommand, input: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(file, args, { timeout: timeoutMs, killSignal: "SIGKILL" }, (error, stdout) =>
      error || child.killed ? reject(error) : resolve(stdout),
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}

export async function requestDecision(program: ReviewerCommand, envelope: object): Promise<ReviewerDecision> {
  try {
    const { decision } = JSON.parse(await runProgram(program, JSON.stringify(envelope)));
    return DECISIONS.find((known) => known === decision) ?? "denied";
  } catch {
    return "denied";
  }
}
