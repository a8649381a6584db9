import fs from "node:fs";
import { join } from "node:path";
import { type Manifest, manifestSchema, type SnapshotSummary, summarySchema } from "./manifest.ts";

export const MAX_SNAPSHOT_BYTES = 512 * 2 ** 20;
export const MAX_STORE_BYTES = 2 * 2 ** 30;
const RETENTION_MS = 7 * 86_400_000;

/** A directory that is being written or deleted. It is never listed. */
export const PARTIAL_PREFIX = ".partial-";
export const SUMMARY_FILE = "summary.json";
export const MANIFEST_FILE = "manifest.json";
/** Exists in an undo's own snapshot until that undo has completed. */
export const UNFINISHED_FILE = "unfinished";

export function getStoreDirectory(codexHome: string): string {
  return join(codexHome, "preflight-snapshots");
}

function listNames(storeDirectory: string): string[] {
  return fs.statSync(storeDirectory, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(storeDirectory) : [];
}

function readJson(directory: string, name: string): unknown {
  return JSON.parse(fs.readFileSync(join(directory, name), "utf8"));
}

function isExpired({ time }: SnapshotSummary, nowMs: number): boolean {
  return nowMs - Date.parse(time) > RETENTION_MS;
}

/** Newest first. A directory of another format version is passed to `onUnreadable`, and is never pruned. */
function readSummaries(storeDirectory: string, onUnreadable?: (id: string) => void): SnapshotSummary[] {
  const summaries = listNames(storeDirectory).flatMap((id) => {
    if (id.startsWith(".")) return [];
    const directory = join(storeDirectory, id);
    try {
      return [{ ...summarySchema.parse(readJson(directory, SUMMARY_FILE)), id, directory }];
    } catch {
      onUnreadable?.(id);
      return [];
    }
  });
  return summaries.sort((first, second) => Date.parse(second.time) - Date.parse(first.time));
}

/** The snapshots that have not expired, newest first. */
export function listSnapshots(storeDirectory: string, onUnreadable?: (id: string) => void): SnapshotSummary[] {
  return readSummaries(storeDirectory, onUnreadable).filter((summary) => !isExpired(summary, Date.now()));
}

export function readManifest({ directory }: SnapshotSummary): Manifest {
  try {
    return manifestSchema.parse(readJson(directory, MANIFEST_FILE));
  } catch (error) {
    throw new Error(`${join(directory, MANIFEST_FILE)} is missing or corrupt`, { cause: error });
  }
}

export function isUnfinished({ directory }: SnapshotSummary): boolean {
  return fs.existsSync(join(directory, UNFINISHED_FILE));
}

/** Creates the store, and takes the lock that every writer holds. */
export async function lockStore(storeDirectory: string): Promise<Disposable> {
  fs.mkdirSync(storeDirectory, { recursive: true, mode: 0o700 });
  fs.chmodSync(storeDirectory, 0o700);
  const { acquireLock } = await import("../platform/file-lock.ts");
  return acquireLock(join(storeDirectory, ".lock"));
}

/** The rename comes first, so that a crash leaves no listed snapshot with files missing. Requires the lock. */
function deleteSnapshot(storeDirectory: string, id: string): void {
  const partialDirectory = join(storeDirectory, PARTIAL_PREFIX + id);
  fs.renameSync(join(storeDirectory, id), partialDirectory);
  fs.rmSync(partialDirectory, { recursive: true });
}

/** Deletes partial and expired snapshots, and the oldest ones above `maxBytes` in total. Requires the lock. */
export function pruneStore(storeDirectory: string, maxBytes = MAX_STORE_BYTES, nowMs = Date.now()): void {
  for (const name of listNames(storeDirectory))
    if (name.startsWith(PARTIAL_PREFIX)) fs.rmSync(join(storeDirectory, name), { recursive: true });
  let byteCount = 0;
  for (const [index, summary] of readSummaries(storeDirectory).entries()) {
    byteCount += summary.byteCount;
    if (isExpired(summary, nowMs) || (index > 0 && byteCount > maxBytes)) deleteSnapshot(storeDirectory, summary.id);
  }
}

/** Deletes every snapshot, and returns their number. */
export async function purgeStore(storeDirectory: string): Promise<number> {
  using _lock = await lockStore(storeDirectory);
  pruneStore(storeDirectory);
  const ids = listNames(storeDirectory).filter((name) => !name.startsWith("."));
  for (const id of ids) deleteSnapshot(storeDirectory, id);
  return ids.length;
}
