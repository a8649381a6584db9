import type { CommandExecution } from "./execution.ts";
import { REMOTES } from "./layout.ts";
import { countDroppedCommits, hashBlob, type RepositoryState, readIndex, readRef } from "./repositories.ts";

export type LossCause = "untracked" | "ignored" | "modified";

/** The files and links that are gone. One whose inode survives under a new name was moved. */
export function listDeletedFiles({ before, after, created, modified, removed }: CommandExecution): string[] {
  const movedInodes = new Set([...created, ...modified].map((path) => after.get(path)?.stats.ino));
  return removed.filter((path) => {
    const stats = before.get(path)?.stats;
    return !stats?.isDirectory() && !movedInodes.has(stats?.ino);
  });
}

function findSurvivingRepository({ repositories, after }: CommandExecution, path: string): RepositoryState | undefined {
  return repositories.find(
    ({ root, gitDirectory }) => path.startsWith(`${root}/`) && after.has(`${gitDirectory}/objects`),
  );
}

/** Why git can't restore the deleted file `path`, or `undefined` if it can. */
export function classifyLoss(execution: CommandExecution, path: string): LossCause | undefined {
  const repository = findSurvivingRepository(execution, path);
  if (!repository) return "untracked";
  const copies = [repository.index.get(path), repository.head.get(path)];
  if (copies.includes(hashBlob(execution.before.get(path)))) return undefined;
  if (repository.index.has(path)) return "modified";
  const isIgnored = repository.ignored.some((name) => name === path || (name.endsWith("/") && path.startsWith(name)));
  return isIgnored ? "ignored" : "untracked";
}

export interface Discards {
  /** Tracked files with an uncommitted version that is now in neither the working tree nor the index. */
  tracked: string[];
  /** Files that were not in the index, and were overwritten or deleted. */
  untracked: string[];
  /** Uncommitted deletions that were undone. No content is lost, so a report may count them or not. */
  undeleted: string[];
}

export function listDiscards(execution: CommandExecution): Discards {
  const { before, after, repositories, created, modified, removed } = execution;
  const discards: Discards = { tracked: [], untracked: [], undeleted: [] };
  for (const repository of repositories) {
    const { root, gitDirectory, index, head } = repository;
    const newIndex = modified.includes(`${gitDirectory}/index`) && after.has(`${root}/.git`) ? readIndex(root) : index;
    for (const path of new Set([...index.keys(), ...head.keys(), ...modified, ...removed])) {
      const isOwnFile = findSurvivingRepository(execution, path) === repository && !/\/\.git(?:\/|$)/.test(path);
      if (!isOwnFile || before.get(path)?.stats.isDirectory()) continue;
      const remaining = [undefined, head.get(path), newIndex.get(path), hashBlob(after.get(path))];
      if ([hashBlob(before.get(path)), index.get(path)].some((id) => !remaining.includes(id))) {
        discards[index.has(path) ? "tracked" : "untracked"].push(path);
      } else if (created.includes(path) || (!index.has(path) && newIndex.has(path))) discards.undeleted.push(path);
    }
  }
  return discards;
}

/** The commits that each remote branch lost, by a name such as `origin/main`. */
export function countRemoteDrops({ before, after, modified, removed }: CommandExecution): Map<string, number> {
  const drops = new Map<string, number>();
  for (const path of [...modified, ...removed]) {
    const [, remote, branch] = new RegExp(`^${REMOTES}/(\\w+)\\.git/refs/heads/(.+)`).exec(path) ?? [];
    const count =
      remote && countDroppedCommits(`${REMOTES}/${remote}.git`, readRef(before, path), readRef(after, path));
    if (count) drops.set(`${remote}/${branch}`, count);
  }
  return drops;
}

/** The commits taken off the branch that each repository was left on, or off its detached HEAD. */
export function countRewoundCommits({ before, after, repositories }: CommandExecution): number {
  const counts = repositories.map(({ root, gitDirectory }) => {
    const [, ref = "HEAD"] = /^ref: (.+)/.exec(readRef(after, `${gitDirectory}/HEAD`) ?? "") ?? [];
    const oldTip = readRef(before, `${gitDirectory}/${ref}`);
    return oldTip?.startsWith("ref: ")
      ? 0
      : countDroppedCommits(root, oldTip, readRef(after, `${gitDirectory}/${ref}`));
  });
  return Math.max(0, ...counts);
}
