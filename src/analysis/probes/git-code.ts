import { posix } from "node:path";
import { expandGlob } from "./expand.ts";
import {
  expandHome,
  joinUnnormalised,
  locateRepository,
  openGitDirectory,
  openWorktree,
  type RepositoryLocation,
  readRepositoryConfig,
} from "./git-config.ts";
import { listActiveKeys } from "./git-settings.ts";
import type { ProbeContext } from "./probe-context.ts";
import { readIndex } from "./repository.ts";
import { listDirectory } from "./walk.ts";

const MAX_SCANNED_INDEX_BYTES = 64 << 20;
/** The mode 160000 of a submodule, as the index stores it. */
const SUBMODULE_MODE_BYTES = Uint8Array.of(0, 0, 0xe0, 0);
/** The only hook that a read runs: `git status` refreshes the index. */
const READ_HOOK = "post-index-change";

/** What could make a git command that only reads start a program. */
export interface GitCode {
  keys: string[];
  hooks: string[];
  /** Config files outside the git directory, which an earlier step may write. */
  includes: string[];
}

/** False only if the index has no submodule, which saves ordinary repositories a process. */
async function mayHaveSubmodules({ disk }: ProbeContext, gitDirectory: string): Promise<boolean> {
  const path = posix.join(gitDirectory, "index");
  if ((await disk.getStats(path)) === null) return false;
  const { items, complete } = await listDirectory(disk, gitDirectory);
  if (!complete || items.some(({ name }) => name.startsWith("sharedindex."))) return true;
  return (await disk.readFile(path, MAX_SCANNED_INDEX_BYTES))?.includes(SUBMODULE_MODE_BYTES) ?? true;
}

/** Adds to `gitCode`, and returns whether the repository and its submodules were checked in full. */
async function collectCode(
  probeContext: ProbeContext,
  location: RepositoryLocation,
  gitCode: GitCode,
  visited: Set<string>,
): Promise<boolean> {
  const { disk } = probeContext;
  const { worktree, gitDirectory, commonDirectory } = location;
  if (visited.has(`${worktree}\0${gitDirectory}`)) return true;
  visited.add(`${worktree}\0${gitDirectory}`);
  const config = await readRepositoryConfig(disk, location);
  if (!config) return false;
  const getValues = (name: string): string[] => config.filter(([key]) => key === name).map(([, value]) => value);
  gitCode.keys.push(...listActiveKeys(config));
  for (const path of getValues("include.path")) gitCode.includes.push(posix.normalize(path));
  for (const path of getValues("core.worktree")) {
    if ((await disk.resolvePath(joinUnnormalised(gitDirectory, path))) !== worktree) gitCode.keys.push("core.worktree");
  }
  for (const directory of [`${commonDirectory}/hooks`, ...getValues("core.hookspath").map(expandHome)]) {
    const hook = await disk.resolvePath(joinUnnormalised(worktree ?? gitDirectory, `${directory}/${READ_HOOK}`));
    const entry = hook === undefined ? undefined : await disk.getStats(hook);
    if (!hook || entry === undefined || /^[~%:]/.test(directory)) return false;
    if (entry) gitCode.hooks.push(hook);
  }
  if (!worktree || !(await mayHaveSubmodules(probeContext, gitDirectory))) return true;
  const index = await readIndex(probeContext, worktree, worktree, []);
  for (const path of index?.submodules ?? []) {
    const real = await disk.resolvePath(path);
    const submodule = real === undefined ? undefined : await openWorktree(disk, real);
    if (submodule === undefined) return false;
    if (submodule && !(await collectCode(probeContext, submodule, gitCode, visited))) return false;
  }
  return index !== undefined;
}

/** Checks the repository that git finds from `path`, or the git directory `path` itself. */
export async function probeGitCode(
  probeContext: ProbeContext,
  { path, isGlob, isGitDirectory }: { path: string; isGlob: boolean; isGitDirectory: boolean },
): Promise<GitCode | null | undefined> {
  const { disk } = probeContext;
  const { paths, complete } = isGlob ? await expandGlob(disk, `${path}/`, true) : { paths: [path], complete: true };
  const gitCode: GitCode = { keys: [], hooks: [], includes: [] };
  const visited = new Set<string>();
  for (const directory of paths) {
    const location = await (isGitDirectory ? openGitDirectory : locateRepository)(disk, directory);
    // `--git-dir` also takes a `.git` file, and makes the working directory the worktree, with any submodules.
    if (isGitDirectory && (!location || (await mayHaveSubmodules(probeContext, location.gitDirectory))))
      return undefined;
    if (location === undefined || (location && !(await collectCode(probeContext, location, gitCode, visited))))
      return undefined;
  }
  if (!complete) return undefined;
  return Object.values(gitCode).some((list) => list.length > 0) ? gitCode : null;
}
