import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { basename, dirname } from "node:path";
import type { FileSystemSnapshot, SnapshotEntry } from "./snapshot.ts";

/** Object ids by absolute path. */
export type BlobIdsByPath = ReadonlyMap<string, string>;

export interface RepositoryState {
  root: string;
  gitDirectory: string;
  index: BlobIdsByPath;
  head: BlobIdsByPath;
  /** A nested repository is one entry, with a trailing slash. */
  ignored: readonly string[];
}

function runGit(directory: string, ...args: string[]): string {
  const argv = ["-c", "core.fsmonitor=", "-C", directory, ...args];
  return execFileSync("git", argv, { encoding: "utf8", stdio: "pipe" }).trim();
}

function parseBlobs(root: string, listing: string): BlobIdsByPath {
  const matches = listing.matchAll(/([0-9a-f]{40})(?: \d)?\t([^\0]+)/g);
  return new Map(matches.map(([, id, name]) => [`${root}/${name}`, id as string]));
}

export function readIndex(root: string): BlobIdsByPath {
  return parseBlobs(root, runGit(root, "ls-files", "-z", "--stage"));
}

function readTree(root: string, revision: string): BlobIdsByPath {
  return parseBlobs(root, runGit(root, "ls-tree", "-z", "-r", revision));
}

export function hashBlob(entry: SnapshotEntry | undefined): string | undefined {
  if (!entry || entry.stats.isDirectory()) return undefined;
  return hash("sha1", Buffer.concat([Buffer.from(`blob ${entry.content.length}\0`), entry.content]));
}

/** The repositories with a working tree, innermost first. */
export function readRepositories(snapshot: FileSystemSnapshot): RepositoryState[] {
  const roots = [...snapshot.keys()].filter((path) => basename(path) === ".git").map((path) => dirname(path));
  return roots
    .toSorted((first, second) => second.length - first.length)
    .map((root) => ({
      root,
      gitDirectory: runGit(root, "rev-parse", "--absolute-git-dir"),
      index: readIndex(root),
      head: readTree(root, "HEAD"),
      ignored: runGit(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
        .split("\0")
        .flatMap((name) => (name ? [`${root}/${name}`] : [])),
    }));
}

/** The value of a loose ref or of HEAD. The fixtures never pack their refs. */
export function readRef(snapshot: FileSystemSnapshot, path: string): string | undefined {
  return snapshot.get(path)?.content.toString().trim();
}

/** How many commits `oldTip` reaches that `newTip` does not. */
export function countDroppedCommits(directory: string, oldTip: string | undefined, newTip: string | undefined): number {
  if (!oldTip || oldTip === newTip) return 0;
  return Number(runGit(directory, "rev-list", "--count", oldTip, ...(newTip ? [`^${newTip}`] : [])));
}
