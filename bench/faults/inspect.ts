import { readdirSync, readFileSync } from "node:fs";
import { listChildPids } from "../../harness/environment/processes.ts";

/** Returns "" if the process has exited in the meantime. */
function readProcFile(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

export function readCommandLine(pid: number): string {
  return readProcFile(`/proc/${pid}/cmdline`).replaceAll("\0", " ");
}

export interface ResourceUsage {
  residentMb: number;
  peakMb: number;
  descriptorCount: number;
  childCount: number;
}

export function readResourceUsage(pid: number): ResourceUsage {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const readMegabytes = (field: string): number =>
    Math.round(Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024);
  return {
    residentMb: readMegabytes("VmRSS"),
    peakMb: readMegabytes("VmHWM"),
    descriptorCount: readdirSync(`/proc/${pid}/fd`).length,
    childCount: listChildPids(pid).length,
  };
}
