import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";

/** Keeps the last line that it reads. Its input ends when the gate does, however that happens. */
const SCRIPT = `
while IFS='|' read -r a b; do processes=$a groups=$b; done
[ -z "$groups" ] || kill -s KILL -- $groups
[ -z "$processes" ] || kill -s TERM -- $processes`;

const watchedProcesses = new Map<number, "process" | "group">();
let watchdogInput: Socket | undefined;

function startWatchdog(): Socket {
  const child = spawn("/bin/sh", ["-c", SCRIPT, "preflight-watchdog"], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
    cwd: "/",
    env: {},
  });
  child.on("error", () => {}).unref();
  return (child.stdin as Socket).on("error", () => {}).unref();
}

function sendWatchedIds(): void {
  const formatIds = (requestedKind: string, sign: number): string =>
    [...watchedProcesses].flatMap(([pid, kind]) => (kind === requestedKind ? [sign * pid] : [])).join(" ");
  watchdogInput ??= startWatchdog();
  watchdogInput.write(`${formatIds("process", 1)}|${formatIds("group", -1)}\n`);
}

/** Kills the child if the gate is killed, until the returned function is called. Windows does this by itself. */
export function killOnGateExit({ pid }: ChildProcess, kind: "process" | "group"): () => void {
  if (pid === undefined || process.platform === "win32") return () => {};
  watchedProcesses.set(pid, kind);
  sendWatchedIds();
  return () => {
    if (watchedProcesses.delete(pid)) sendWatchedIds();
  };
}

/** Signals a detached child and its descendants. Windows has no `signal`, and always terminates them. */
export function killProcessGroup({ pid }: ChildProcess, signal: NodeJS.Signals = "SIGKILL"): void {
  if (pid === undefined) return;
  if (process.platform === "win32") {
    spawn(`${process.env.SystemRoot}\\System32\\taskkill.exe`, ["/T", "/F", "/PID", String(pid)], { stdio: "ignore" });
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has already ended.
  }
}
