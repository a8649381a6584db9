import { posix } from "node:path";
import type { Phrase } from "../model/facts.ts";
import { joinUnnormalised, locateRepository, readRepositoryConfig } from "./git-config.ts";
import type { ProbeContext } from "./probe-context.ts";

const DIFFERENCE = /:\d+ \d+ ([\da-f]+) [\da-f]+ ([A-Z])\0([^\0]*)\0/g;
const MAX_LISTED_NAMES = 3;

export function splitNullSeparated(joined?: string): string[] {
  return joined ? joined.split("\0") : [];
}

export function describeFiles(
  keyPrefix: string,
  root: string,
  paths: readonly string[],
  complete: boolean,
): Phrase[] | undefined {
  if (paths.length === 0) return complete ? [{ key: `probes:${keyPrefix}.nothing` }] : undefined;
  const names = paths.slice(0, MAX_LISTED_NAMES).map((path) => path.slice(root.length + 1));
  return [{ key: `probes:${keyPrefix}.${complete ? "exactly" : "atLeast"}`, values: { count: paths.length, names } }];
}

/** The top of the worktree, unless `core.worktree` moves it elsewhere. */
export async function findWorktree({ disk }: ProbeContext, directory: string): Promise<string | undefined> {
  const location = await locateRepository(disk, directory);
  const config = location && (await readRepositoryConfig(disk, location));
  if (!config) return undefined;
  const configured = config.findLast(([key]) => key === "core.worktree")?.[1];
  const actual = configured && (await disk.resolvePath(joinUnnormalised(location.gitDirectory, configured)));
  return configured === undefined || actual === location.worktree ? location.worktree : undefined;
}

/** How the index differs from a revision. `status` is `A` for a path only in the index, `D` only in the revision. */
export type IndexDifferences = Map<string, { status: string; object: string }>;

export async function compareIndex(
  { git }: ProbeContext,
  root: string,
  directory: string,
  revision: string,
  pathspecs: readonly string[],
): Promise<IndexDifferences | undefined> {
  const options = ["--cached", "--raw", "-z", "--no-renames", "--no-ext-diff", "--ignore-submodules"];
  const output = await git(directory, ["diff-index", ...options, "--end-of-options", revision, "--", ...pathspecs]);
  if (output === undefined) return undefined;
  const matches = output.matchAll(DIFFERENCE);
  return new Map(
    matches.map(([, object = "", status = "", name = ""]) => [posix.join(root, name), { status, object }]),
  );
}
