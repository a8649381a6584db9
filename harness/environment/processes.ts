import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";

/** Signals a process, or with a negative id its group. It may have ended already. */
export function kill(pid: number, signal: NodeJS.Signals = "SIGKILL"): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (!["ESRCH", "EPERM"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}

/** A zombie has ended, though it can still be signalled until someone reaps it. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return !existsSync("/proc/self") || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

function matchesProcess(pid: string, directory: string, argument?: string): boolean {
  try {
    // HOME distinguishes test processes from a user's shell whose working directory is in `directory`.
    return (
      `${readlinkSync(`/proc/${pid}/cwd`)}/`.startsWith(`${directory}/`) &&
      readFileSync(`/proc/${pid}/environ`, "utf8").includes(`HOME=${directory}/`) &&
      (argument === undefined || readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0").includes(argument))
    );
  } catch {
    return false;
  }
}

/**
 * The processes of the test environments in `directory`, even those that left their process group. Needs Linux's /proc.
 * With `argument`, only those that have it on their command line.
 */
export function listProcesses(directory: string, argument?: string): number[] {
  if (!existsSync("/proc/self")) return [];
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && matchesProcess(name, directory, argument))
    .map(Number);
}

/** The children of the main thread of `pid`; none if it has ended, or without Linux's /proc. */
export function listChildPids(pid: number): number[] {
  try {
    return readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean).map(Number);
  } catch {
    return [];
  }
}
