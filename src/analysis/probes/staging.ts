import { posix } from "node:path";
import type { Phrase, ProbeRequest } from "../model/facts.ts";
import { classifyFile, findSecretRanges } from "../secrets/file-kinds.ts";
import { type Disk, requireResult } from "./disk.ts";
import type { ProbeContext } from "./probe-context.ts";
import { listEditedEntries, parsePathList, readIndex } from "./repository.ts";
import { findWorktree, splitNullSeparated } from "./worktree.ts";

export const MAX_STAGED_FILES = 500;
const MAX_SCANNED_BYTES = 2 ** 20;

export async function holdsSecret(disk: Disk, path: string, home: string): Promise<boolean> {
  const kind = classifyFile(path, home);
  const stats = kind && requireResult(await disk.getStats(path));
  if (!kind || !stats?.isFile()) return false;
  if (kind === "secret" || stats.size > MAX_SCANNED_BYTES) return kind === "secret";
  return findSecretRanges(requireResult(await disk.readFile(path, MAX_SCANNED_BYTES)).toString(), kind).length > 0;
}

/** The absolute paths that `git add` in `directory` would update, new files first. Throws if one can't be checked. */
export async function* listUnstagedFiles(
  probeContext: ProbeContext,
  root: string,
  directory: string,
  pathspecs: readonly string[],
  includesUntracked: boolean,
): AsyncGenerator<string> {
  const listOptions = ["-z", "--full-name", "--others", "--exclude-standard"];
  const [index, untracked] = await Promise.all([
    readIndex(probeContext, root, directory, pathspecs),
    includesUntracked ? probeContext.git(directory, ["ls-files", ...listOptions, "--", ...pathspecs]) : "",
  ]);
  yield* parsePathList(root, requireResult(untracked));
  yield* (await listEditedEntries(probeContext.disk, requireResult(index).files)).keys();
}

/** The secret files that `git add` would stage without naming them. */
export async function measureStagedSecrets(
  probeContext: ProbeContext,
  { path, details = {} }: ProbeRequest,
): Promise<Phrase[] | undefined> {
  const root = await findWorktree(probeContext, path);
  const directory = await probeContext.disk.resolvePath(path);
  if (!root || !directory) return [];
  const pathspecs = splitNullSeparated(details.paths);
  const files = listUnstagedFiles(probeContext, root, path, pathspecs, details.untracked === "true");
  const names: string[] = [];
  let fileCount = 0;
  try {
    for await (const file of files) {
      if (++fileCount > MAX_STAGED_FILES) break;
      if (await holdsSecret(probeContext.disk, file, details.home ?? "")) names.push(posix.relative(directory, file));
    }
  } catch {
    // A timeout in a large repository must not hide what was found.
    if (names.length === 0) return undefined;
  }
  return names.length > 0 ? [{ key: "probes:stagesSecrets", values: { names } }] : [];
}
