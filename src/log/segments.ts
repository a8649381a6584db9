import { readdir } from "node:fs/promises";
import { join } from "node:path";

/** The log is a sequence of numbered segments. None is renamed or rewritten, so writers need no lock. */
export function getLogDirectory(codexHome: string): string {
  return join(codexHome, "preflight-log");
}

export function getSegmentPath(directory: string, segment: number): string {
  return join(directory, `${String(segment).padStart(6, "0")}.jsonl`);
}

export function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
  return undefined;
}

/** Oldest first. */
export async function listSegments(directory: string): Promise<number[]> {
  const names = (await readdir(directory).catch(ignoreMissing)) ?? [];
  return names
    .filter((name) => /^\d{6,}\.jsonl$/.test(name))
    .map((name) => Number.parseInt(name, 10))
    .sort((first, second) => first - second);
}
