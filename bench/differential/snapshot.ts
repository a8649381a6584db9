import * as fs from "node:fs";
import { WRITABLE_ROOTS } from "./layout.ts";

/** Every file gets this modification time, so that a write shows whatever the clock's resolution. */
const FIXED_MTIME_SECONDS = 1_700_000_000;

export interface SnapshotEntry {
  stats: fs.Stats;
  /** A file's bytes or a link's text. Empty for anything else. */
  content: Buffer;
}

/** By absolute path, parents first. */
export type FileSystemSnapshot = Map<string, SnapshotEntry>;

export interface SnapshotChanges {
  created: string[];
  modified: string[];
  removed: string[];
}

function readEntry(path: string, previous?: SnapshotEntry): SnapshotEntry {
  const stats = fs.lstatSync(path);
  const isUntouched = (["ino", "mtimeMs", "ctimeMs", "mode"] as const).every(
    (key) => previous?.stats[key] === stats[key],
  );
  if (previous && isUntouched) return previous;
  if (stats.isSymbolicLink()) return { stats, content: fs.readlinkSync(path, "buffer") };
  return { stats, content: stats.isFile() ? fs.readFileSync(path) : Buffer.alloc(0) };
}

/** Reads all that is writable in the sandbox. Untouched entries are shared with `baseline`. */
export function takeSnapshot(baseline?: FileSystemSnapshot): FileSystemSnapshot {
  const snapshot: FileSystemSnapshot = new Map();
  const visitDirectory = (directory: string): void => {
    for (const name of fs.readdirSync(directory)) {
      const path = `${directory}/${name}`;
      const entry = readEntry(path, baseline?.get(path));
      snapshot.set(path, entry);
      if (entry.stats.isDirectory()) visitDirectory(path);
    }
  };
  WRITABLE_ROOTS.forEach(visitDirectory);
  return snapshot;
}

export function compareSnapshots(before: FileSystemSnapshot, after: FileSystemSnapshot): SnapshotChanges {
  const changes: SnapshotChanges = {
    created: [...after.keys()].filter((path) => !before.has(path)),
    modified: [],
    removed: [],
  };
  for (const [path, entry] of before) {
    const current = after.get(path);
    if (!current) changes.removed.push(path);
    else if (current.stats.mode !== entry.stats.mode || !current.content.equals(entry.content))
      changes.modified.push(path);
  }
  return changes;
}

function pinEntry(path: string): SnapshotEntry {
  fs.lutimesSync(path, FIXED_MTIME_SECONDS, FIXED_MTIME_SECONDS);
  return readEntry(path);
}

export function takeBaseline(): FileSystemSnapshot {
  return new Map([...takeSnapshot().keys()].map((path) => [path, pinEntry(path)]));
}

/** Rewrites only the entries in which `current` differs from `baseline`, and updates their stats there. */
export function restoreBaseline(baseline: FileSystemSnapshot, current: FileSystemSnapshot): void {
  const isKeptDirectory = (path: string): boolean =>
    Boolean(baseline.get(path)?.stats.isDirectory() && current.get(path)?.stats.isDirectory());
  for (const [path, entry] of current) {
    if (entry === baseline.get(path) || isKeptDirectory(path)) continue;
    fs.rmSync(path, { recursive: true, force: true });
  }
  for (const [path, entry] of baseline) {
    if (entry === current.get(path)) continue;
    if (entry.stats.isSymbolicLink()) fs.symlinkSync(entry.content, path);
    else {
      if (entry.stats.isDirectory()) fs.mkdirSync(path, { recursive: true });
      else fs.writeFileSync(path, entry.content);
      fs.chmodSync(path, entry.stats.mode);
    }
    baseline.set(path, pinEntry(path));
  }
}
