import fs, { type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { listAncestors } from "../platform/project-root.ts";
import { BlockedPathError } from "./blocked-path-error.ts";
import { getMode, getStats, readLinkTarget, StoredFile, syncPath } from "./files.ts";
import type { Entry, SnapshotSummary } from "./manifest.ts";

/** A recorded path whose current state differs. */
export interface PathChange {
  entry: Entry;
  /** Undefined if the path does not exist. */
  current: Stats | undefined;
  storedFile?: StoredFile;
}

export interface FileChanges {
  /** Parents first. */
  changes: PathChange[];
  /** Every path that applying `changes` creates, replaces or deletes. */
  affectedPaths: string[];
}

function listTree(path: string): string[] {
  const children = getStats(path)?.isDirectory() ? fs.readdirSync(path) : [];
  return [path, ...children.flatMap((name) => listTree(join(path, name)))];
}

function isUnchanged({ entry, current, storedFile }: PathChange): boolean {
  if (entry.type === "absent" || !current) return entry.type === "absent" && !current;
  if (entry.onlyIfMissing) return true;
  if (entry.type === "link") return current.isSymbolicLink() && readLinkTarget(entry.path) === entry.target;
  if (getMode(current) !== entry.mode) return false;
  return storedFile ? current.isFile() && storedFile.hasSameContent(entry.path, current) : current.isDirectory();
}

/** Compares `entries` with the file system. Throws if a path would be reached through an unrecorded link or file. */
export function listFileChanges({ directory }: SnapshotSummary, entries: readonly Entry[]): FileChanges {
  const changes = new Map<string, PathChange>();
  const affectedPaths = new Set<string>();
  const statsCache = new Map<string, Stats | undefined>();
  const getCachedStats = (path: string): Stats | undefined => statsCache.getOrInsertComputed(path, getStats);
  const sorted = [...entries.entries()].sort(([, first], [, second]) => (first.path < second.path ? -1 : 1));
  for (const [index, entry] of sorted) {
    const ancestors = listAncestors(dirname(entry.path)).reverse();
    const blocker = ancestors.find((path) => !getCachedStats(path)?.isDirectory());
    const storedFile = entry.type === "file" ? new StoredFile(directory, entry, index) : undefined;
    const change = { entry, current: blocker ? undefined : getCachedStats(entry.path), storedFile };
    if (isUnchanged(change)) continue;
    if (blocker && getCachedStats(blocker)) {
      if (changes.get(blocker)?.entry.type !== "directory") throw new BlockedPathError("undo:blocked", blocker);
    } else {
      for (const path of blocker ? ancestors.slice(ancestors.indexOf(blocker)) : []) affectedPaths.add(path);
      const replacesTree = entry.type === "file" || entry.type === "link";
      for (const path of replacesTree ? listTree(entry.path) : [entry.path]) affectedPaths.add(path);
    }
    changes.set(entry.path, change);
  }
  // A directory that the action created stays if it holds anything that is not recorded.
  for (const { entry, current } of [...changes.values()].reverse()) {
    if (entry.type !== "absent" || !current?.isDirectory()) continue;
    if (fs.readdirSync(entry.path).every((name) => changes.get(join(entry.path, name))?.entry.type === "absent"))
      continue;
    changes.delete(entry.path);
    affectedPaths.delete(entry.path);
  }
  return { changes: [...changes.values()], affectedPaths: [...affectedPaths] };
}

/** Checked before each write, because a link may have appeared after `listFileChanges`. */
function requireRealDirectory(path: string, createsMissing: boolean): void {
  if (createsMissing && !getStats(path)) {
    requireRealDirectory(dirname(path), true);
    fs.mkdirSync(path);
  }
  if (fs.realpathSync(path) !== path) throw new Error(`${path} now leads through a link`);
}

function restorePermissions(path: string, { mode, uid, gid }: { mode: number; uid: number; gid: number }): void {
  try {
    fs.lchownSync(path, uid, gid);
  } catch {
    // Only root may change the owner. The set-id bits must not pass to another one.
    mode &= ~0o6000;
  }
  fs.chmodSync(path, mode);
}

function restoreEntry({ entry, current, storedFile }: PathChange, temporaryName: string): void {
  const { path } = entry;
  requireRealDirectory(dirname(path), true);
  if (entry.type === "directory") {
    if (current?.isDirectory()) return;
    if (current) fs.unlinkSync(path);
    fs.mkdirSync(path, { mode: 0o700 });
    return;
  }
  const temporaryPath = join(dirname(path), temporaryName);
  fs.rmSync(temporaryPath, { force: true });
  try {
    if (entry.type === "link") fs.symlinkSync(Buffer.from(entry.target, "base64"), temporaryPath);
    if (entry.type === "file") {
      storedFile?.copyTo(temporaryPath);
      syncPath(temporaryPath);
      restorePermissions(temporaryPath, entry);
    }
    if (current?.isDirectory()) fs.rmSync(path, { recursive: true });
    fs.renameSync(temporaryPath, path);
  } finally {
    fs.rmSync(temporaryPath, { force: true });
  }
}

/** Each file is replaced in one step. The temporary name is fixed, so that a second run removes a leftover. */
export function applyFileChanges({ id }: SnapshotSummary, changes: readonly PathChange[]): void {
  for (const { entry, current } of changes.toReversed()) {
    if (entry.type !== "absent") continue;
    requireRealDirectory(dirname(entry.path), false);
    (current?.isDirectory() ? fs.rmdirSync : fs.unlinkSync)(entry.path);
  }
  for (const change of changes) if (change.entry.type !== "absent") restoreEntry(change, `.preflight-undo-${id}`);
  // Last, because a directory's mode may forbid writing to it.
  for (const { entry } of changes.toReversed()) {
    if (entry.type !== "directory") continue;
    requireRealDirectory(entry.path, false);
    restorePermissions(entry.path, entry);
  }
}
