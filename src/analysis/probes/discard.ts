import { posix } from "node:path";
import type { Phrase, ProbeRequest } from "../model/facts.ts";
import type { Disk } from "./disk.ts";
import type { ProbeContext } from "./probe-context.ts";
import { isModified, readIndex } from "./repository.ts";
import { getStatsUncached } from "./walk.ts";
import { compareIndex, describeFiles, findWorktree, type IndexDifferences, splitNullSeparated } from "./worktree.ts";

/** The non-directory ancestor of `path` that git would replace to write it; `null` if there is none. */
async function findBlockingFile(disk: Disk, root: string, path: string): Promise<string | null | undefined> {
  let directory = root;
  for (const name of path
    .slice(root.length + 1)
    .split("/")
    .slice(0, -1)) {
    directory = posix.join(directory, name);
    const entry = await disk.getStats(directory);
    if (!entry?.isDirectory()) return entry && directory;
  }
  return null;
}

/** The files whose uncommitted content a reset, checkout or restore discards, including untracked ones. */
async function measureChanges(
  probeContext: ProbeContext,
  { path, details = {} }: ProbeRequest,
): Promise<Phrase[] | undefined> {
  const { disk } = probeContext;
  const root = await findWorktree(probeContext, path);
  if (!root) return undefined;
  const pathspecs = details.paths ? splitNullSeparated(details.paths) : [":/"];
  const noDifferences: IndexDifferences = new Map();
  const [index, staged, incoming] = await Promise.all([
    readIndex(probeContext, root, path, pathspecs),
    details.staged === "true" ? compareIndex(probeContext, root, path, "HEAD", pathspecs) : noDifferences,
    details.source ? compareIndex(probeContext, root, path, details.source, pathspecs) : noDifferences,
  ]);
  if (!index || !staged || !incoming) return undefined;
  // `git checkout REVISION -- PATH` leaves the files that the revision lacks.
  const isKept = (file: string): boolean => details.overlay === "true" && incoming.get(file)?.status === "A";
  const changed = new Set(staged.keys().filter((file) => !isKept(file)));
  // Whether git enters a submodule depends on options and settings at several levels.
  let complete = index.submodules.length === 0 && details.exact === "true";
  const written = new Map(index.files);
  for (const [file, { status, object }] of incoming) {
    if (status === "D") written.set(file, { object, changedMs: 0, modifiedMs: 0, size: 0 });
  }
  for (const [file, entry] of written) {
    if (disk.budget.isExhausted) return describeFiles("discards", root, [...changed], false);
    if (isKept(file)) continue;
    const stats = await getStatsUncached(disk, file);
    if (stats === null) {
      const blocking = await findBlockingFile(disk, root, file);
      if (blocking && !index.files.has(blocking)) changed.add(blocking);
      complete &&= blocking !== undefined;
      continue;
    }
    // The files in a conflicting directory are not counted.
    const modified = stats && !stats.isDirectory() ? await isModified(disk, { path: file, stats }, entry) : undefined;
    if (modified && !entry.isSkipped) changed.add(file);
    else complete &&= modified === false;
  }
  return describeFiles("discards", root, [...changed], complete);
}

async function measureRewind({ git }: ProbeContext, { path, details }: ProbeRequest): Promise<Phrase[]> {
  const count =
    details?.rewinds === "true" &&
    Number(await git(path, ["rev-list", "--count", "--end-of-options", "HEAD", `^${details.source}`, "--"]));
  return count ? [{ key: "probes:rewinds", values: { count } }] : [];
}

/** The changes and commits that a reset, checkout or restore would discard. */
export async function measureDiscard(
  probeContext: ProbeContext,
  probeRequest: ProbeRequest,
): Promise<Phrase[] | undefined> {
  const [changes, commits] = await Promise.all([
    measureChanges(probeContext, probeRequest),
    measureRewind(probeContext, probeRequest),
  ]);
  return changes && [...changes, ...commits];
}
