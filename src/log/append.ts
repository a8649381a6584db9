import { mkdir, open, rm, stat } from "node:fs/promises";
import type { LogEntry } from "./entry.ts";
import { redactEntry } from "./redact-entry.ts";
import { getLogDirectory, getSegmentPath, ignoreMissing, listSegments } from "./segments.ts";

export interface LogLimits {
  /** A file that has reached this size is followed by a new one. */
  segmentBytes: number;
  /** Full files beyond this size are removed, oldest first. */
  totalBytes: number;
}

const DEFAULT_LIMITS: LogLimits = { segmentBytes: 4 * 2 ** 20, totalBytes: 32 * 2 ** 20 };

async function getFileSize(path: string): Promise<number> {
  return (await stat(path).catch(ignoreMissing))?.size ?? 0;
}

async function appendInOneWrite(path: string, bytes: Buffer): Promise<void> {
  const file = await open(path, "a", 0o600);
  try {
    if ((await file.stat()).mode & 0o077) await file.chmod(0o600);
    // A single write: `appendFile` makes several, which another process could interleave with its own.
    const { bytesWritten } = await file.write(bytes);
    if (bytesWritten < bytes.length) throw new Error(`${path}: no space left for the whole entry`);
  } finally {
    await file.close();
  }
}

async function pruneSegments(directory: string, fullSegments: readonly number[], totalBytes: number): Promise<void> {
  let newerBytes = 0;
  for (const [age, segment] of fullSegments.toReversed().entries()) {
    const path = getSegmentPath(directory, segment);
    newerBytes += await getFileSize(path);
    // Another process may still be writing to the newest.
    if (age > 0 && newerBytes > totalBytes) await rm(path, { force: true });
  }
}

/** Rejects when the entry could not be written whole. */
export async function appendLog(codexHome: string, entry: LogEntry, limits: LogLimits = DEFAULT_LIMITS): Promise<void> {
  const directory = getLogDirectory(codexHome);
  const segments = await listSegments(directory);
  if (segments.length === 0) await mkdir(directory, { recursive: true, mode: 0o700 });
  const newest = segments.at(-1) ?? 1;
  const isFull = (await getFileSize(getSegmentPath(directory, newest))) >= limits.segmentBytes;
  // The leading newline terminates any partial line left by a crash or a full disk.
  const line = Buffer.from(`\n${JSON.stringify({ version: 1, ...redactEntry(entry) })}\n`);
  await appendInOneWrite(getSegmentPath(directory, isFull ? newest + 1 : newest), line);
  if (isFull) await pruneSegments(directory, segments, limits.totalBytes);
}
