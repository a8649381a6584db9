// Restores a snapshot:
// 1. Compare it with the file system and the repositories. Nothing is written if a path now leads through a link.
// 2. Write what will be replaced to a new snapshot, marked as unfinished.
// 3. Restore the files, the git objects and then the refs. Each step is idempotent, so a second run completes the first.
// 4. Remove the mark.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import type { GitInstallation } from "../analysis/probes/git.ts";
import { isWithinNative } from "../platform/path-containment.ts";
import { findGitRoot } from "../platform/project-root.ts";
import { BlockedPathError } from "./blocked-path-error.ts";
import { getPackPath } from "./capture-repository.ts";
import type { Manifest, SnapshotSummary, StoredRepository } from "./manifest.ts";
import { Repository } from "./repository.ts";
import { applyFileChanges, type FileChanges, listFileChanges } from "./restore-files.ts";
import {
  applyRepositoryChanges,
  listRepositoryChanges,
  type RepositoryChanges,
  restoreObjects,
} from "./restore-repository.ts";
import { isUnfinished, listSnapshots, lockStore, readManifest, UNFINISHED_FILE } from "./store.ts";
import { writeSnapshot } from "./write-snapshot.ts";

export interface RestorePlan extends FileChanges {
  manifest: Manifest;
  /** Omits a repository whose git directory is itself among the files to restore. */
  repositories: (RepositoryChanges & { state: StoredRepository })[];
}

/** The newest snapshot of the workspace around `cwd` or, if that is an interrupted undo's, the one it was restoring. */
export function findDefaultSnapshot(snapshots: readonly SnapshotSummary[], cwd: string): SnapshotSummary | undefined {
  const newest = snapshots.find(({ workspace, isResumption }) => !isResumption && isWithinWorkspace(cwd, workspace));
  return newest && isUnfinished(newest) ? snapshots.find(({ id }) => id === newest.undoes) : newest;
}

/** A workspace such as the home directory does not extend into the repositories below it. */
export function isWithinWorkspace(cwd: string, workspace: string): boolean {
  return isWithinNative(cwd, workspace) && isWithinNative(workspace, findGitRoot(cwd) ?? workspace);
}

export function planRestore(snapshot: SnapshotSummary, git: GitInstallation | undefined): RestorePlan {
  const manifest = readManifest(snapshot);
  const fileChanges = listFileChanges(snapshot, manifest.entries);
  const repositories = manifest.repositories.flatMap((state) => {
    const { gitDirectory } = state;
    if (fileChanges.changes.some(({ entry, current }) => !current && entry.path === join(gitDirectory, "HEAD")))
      return [];
    if (!fs.existsSync(gitDirectory) || fs.realpathSync(gitDirectory) !== gitDirectory)
      throw new BlockedPathError("undo:missingRepository", gitDirectory);
    return [{ ...listRepositoryChanges(new Repository(git, gitDirectory), state), state }];
  });
  return { ...fileChanges, manifest, repositories };
}

export function isEmptyPlan({ changes, repositories }: RestorePlan): boolean {
  return (
    changes.length === 0 &&
    repositories.every(({ refs, settings, stash }) => !stash && refs.length + settings.length === 0)
  );
}

/** Returns the id of the snapshot that holds what was replaced, if anything was. */
export async function restoreSnapshot(
  storeDirectory: string,
  snapshot: SnapshotSummary,
  git: GitInstallation | undefined,
): Promise<string | undefined> {
  using _lock = await lockStore(storeDirectory);
  const plan = planRestore(snapshot, git);
  const listInterrupted = (): SnapshotSummary[] =>
    listSnapshots(storeDirectory).filter((other) => other.undoes === snapshot.id && isUnfinished(other));
  const firstAttempt = listInterrupted().at(-1);
  const id = isEmptyPlan(plan) ? undefined : randomUUID();
  if (id) {
    const { workspace, description, locale } = snapshot;
    const label = { id, workspace, description, locale, undoes: snapshot.id, isResumption: firstAttempt !== undefined };
    const repositories = plan.repositories.map(({ state, refs, stash }) => ({
      gitDirectory: state.gitDirectory,
      refs: refs.map(({ name }) => name),
      boundaries: refs.flatMap(({ value }) => value ?? []),
      includesIndex: plan.affectedPaths.includes(join(state.gitDirectory, "index")),
      includesStash: stash !== undefined,
    }));
    const addedStashCommits = plan.repositories.map((changes) => changes.addedStashCommits);
    const paths = plan.affectedPaths.map((path) => ({ path }));
    await writeSnapshot(storeDirectory, label, { paths, repositories }, { git, addedStashCommits });
  }
  applyFileChanges(snapshot, plan.changes);
  for (const [index, state] of plan.manifest.repositories.entries()) {
    const repository = new Repository(git, state.gitDirectory);
    restoreObjects(repository, getPackPath(snapshot.directory, index));
    applyRepositoryChanges(repository, listRepositoryChanges(repository, state));
  }
  // The first attempt's mark goes last: it is what makes a second run choose the same snapshot.
  for (const { directory } of listInterrupted()) fs.rmSync(join(directory, UNFINISHED_FILE));
  return firstAttempt?.id ?? id;
}
