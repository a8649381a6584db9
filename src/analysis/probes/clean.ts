import type { Phrase, ProbeRequest } from "../model/facts.ts";
import type { ProbeContext } from "./probe-context.ts";
import { isModified, parsePathList, readIndex } from "./repository.ts";
import { getStatsUncached } from "./walk.ts";
import { compareIndex, describeFiles, findWorktree, splitNullSeparated } from "./worktree.ts";

/** Whether discarding uncommitted changes could change which files are untracked or ignored. */
export async function mayChangeUntrackedFiles(probeContext: ProbeContext, root: string): Promise<boolean> {
  const [index, staged] = await Promise.all([
    readIndex(probeContext, root, root, [":/"]),
    compareIndex(probeContext, root, root, "HEAD", [":/"]),
  ]);
  if (!index || !staged) return true;
  for (const [path, entry] of index.files) {
    if (!path.endsWith("/.gitignore")) continue;
    const stats = await getStatsUncached(probeContext.disk, path);
    if (!stats || staged.has(path) || (await isModified(probeContext.disk, { path, stats }, entry)) !== false)
      return true;
  }
  return staged.values().some(({ status }) => status === "D");
}

/** The options with which `git ls-files --others` ignores what `git clean` does. */
export function getCleanListOptions({ ignored, exclude }: NonNullable<ProbeRequest["details"]>): string[] {
  return [
    ...(ignored === "too" ? [] : ["--exclude-standard"]),
    ...(ignored === "only" ? ["--ignored"] : []),
    ...splitNullSeparated(exclude).map((pattern) => `--exclude=${pattern}`),
  ];
}

/** The untracked files that `git clean` deletes. */
export async function measureClean(
  probeContext: ProbeContext,
  { path, details = {} }: ProbeRequest,
): Promise<Phrase[] | undefined> {
  const root = await findWorktree(probeContext, path);
  if (!root) return undefined;
  const listOptions = getCleanListOptions(details);
  if (details.afterDiscard === "true" && (await mayChangeUntrackedFiles(probeContext, root))) return [];
  // Without -d or a path, git skips untracked directories and lists each as one entry, like a nested repository.
  if (details.folders !== "true" && !details.paths) listOptions.push("--directory");
  const output = await probeContext.git(path, [
    "ls-files",
    "-z",
    "--full-name",
    "--others",
    ...listOptions,
    "--",
    ...splitNullSeparated(details.paths),
  ]);
  if (output === undefined) return undefined;
  const listed = parsePathList(root, output);
  // Under `--ignored`, git may list both a skipped directory and its files.
  const skipped = new Set(listed.filter((name) => name.endsWith("/")));
  const files = listed.filter(
    (name) => !name.matchAll(/\//g).some(({ index }) => skipped.has(name.slice(0, index + 1))),
  );
  // A second -f also deletes nested repositories.
  return describeFiles(
    "cleans",
    root,
    files,
    files.length === listed.length || details.forces === "1" || listOptions.includes("--directory"),
  );
}
