import { posix } from "node:path";
import { isWithin } from "../../platform/path-containment.ts";
import { type Disk, requireResult } from "./disk.ts";
import { isKernelPath } from "./mounts.ts";
import type { ProbeContext } from "./probe-context.ts";
import type { FileWithStats } from "./walk.ts";

const MAX_COMPARED_BYTES = 8 << 20;
const INDEX_ENTRY =
  /(\d+) ([\da-f]+) \d\t([^\0]*)\0 {2}ctime: (\d+):(\d+)\n {2}mtime: (\d+):(\d+)\n.*\n.*\n {2}size: (\d+)\tflags: ([\da-f]+)\n/gy;
const SUBMODULE_MODE = "160000";
const SKIP_WORKTREE_FLAG = 0x40000000;

export interface IndexEntry {
  object: string;
  changedMs: number;
  modifiedMs: number;
  size: number;
  /** Git leaves the file alone, as under `update-index --skip-worktree`. */
  isSkipped?: boolean;
}

/** By absolute path. */
export interface GitIndex {
  files: Map<string, IndexEntry>;
  submodules: string[];
}

/** The root of the repository that contains the real `path`; `null` if there is none. */
export async function findRepositoryRoot(disk: Disk, path: string): Promise<string | null | undefined> {
  for (let directory = path; ; directory = posix.dirname(directory)) {
    const entry = await disk.getStats(posix.join(directory, ".git"));
    // Sandboxes leave empty `.git` directories behind, which git ignores.
    const marker = entry?.isDirectory() ? await disk.getStats(posix.join(directory, ".git/HEAD")) : entry;
    if (marker !== null) return marker && directory;
    if (directory === "/") return null;
  }
}

/** True if `path` is in no repository, or if there are two `operands` and one is outside that repository. */
export async function probeOutsideRepository(
  { disk }: ProbeContext,
  { path, operands }: { path: string; operands: readonly string[] },
): Promise<true | null> {
  const root = requireResult(await findRepositoryRoot(disk, requireResult(await disk.resolvePath(path))));
  if (root === null) return true;
  for (const operand of operands.length <= 2 ? operands : [])
    if (isKernelPath(operand) || !isWithin(requireResult(await disk.resolvePath(operand, false)), root)) return true;
  return null;
}

export function toLiteralPathspec(root: string, path: string): string {
  return `:(literal)${posix.relative(root, path) || "."}`;
}

/** Parses NUL-separated paths relative to `root` into absolute paths. */
export function parsePathList(root: string, output: string): string[] {
  return output
    .split("\0")
    .filter(Boolean)
    .map((name) => posix.join(root, name));
}

/** The index, by absolute path. `directory` is where the pathspecs start from. */
export async function readIndex(
  { git }: ProbeContext,
  root: string,
  directory: string,
  pathspecs: readonly string[],
): Promise<GitIndex | undefined> {
  const output = await git(directory, ["ls-files", "-z", "--full-name", "--stage", "--debug", "--", ...pathspecs]);
  if (output === undefined) return undefined;
  const index: GitIndex = { files: new Map(), submodules: [] };
  const toMilliseconds = (seconds = "", nanoseconds = ""): number => Number(seconds) * 1e3 + Number(nanoseconds) / 1e6;
  let parsedLength = 0;
  for (const [entryText, mode, object = "", name = "", ...numbers] of output.matchAll(INDEX_ENTRY)) {
    parsedLength += entryText.length;
    if (mode === SUBMODULE_MODE) {
      index.submodules.push(posix.join(root, name));
      continue;
    }
    index.files.set(posix.join(root, name), {
      object,
      changedMs: toMilliseconds(numbers[0], numbers[1]),
      modifiedMs: toMilliseconds(numbers[2], numbers[3]),
      size: Number(numbers[4]),
      isSkipped: (Number.parseInt(numbers[5] ?? "", 16) & SKIP_WORKTREE_FLAG) !== 0,
    });
  }
  return parsedLength === output.length ? index : undefined;
}

/**
 * Whether a file differs from the index. Git would run the repository's filters to tell, so it is done here. A file
 * that was touched and that a filter would convert counts as changed, unless only its line endings are converted.
 */
export async function isModified(
  disk: Disk,
  { path, stats }: FileWithStats,
  entry: IndexEntry,
): Promise<boolean | undefined> {
  if (stats.ctimeMs === entry.changedMs && stats.mtimeMs === entry.modifiedMs && stats.size === entry.size)
    return false;
  if (entry.size !== 0 && stats.size !== entry.size) return true;
  const content = stats.isSymbolicLink() ? await disk.readLink(path) : await disk.readFile(path, MAX_COMPARED_BYTES);
  if (content === undefined) return undefined;
  const { createHash } = await import("node:crypto");
  const bytes = Buffer.from(content);
  const isStored = (blob: Buffer): boolean =>
    createHash(entry.object.length === 40 ? "sha1" : "sha256")
      .update(`blob ${blob.length}\0`)
      .update(blob)
      .digest("hex") === entry.object;
  return !isStored(bytes) && !isStored(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}

/**
 * The entries whose files are edited or deleted. `git ls-files --modified`, and `git diff-index` without `--cached`,
 * must not be used for this: they run the repository's filters.
 */
export async function listEditedEntries(
  disk: Disk,
  entries: Iterable<[string, IndexEntry]>,
): Promise<Map<string, IndexEntry>> {
  const edited = new Map<string, IndexEntry>();
  for (const [path, entry] of entries) {
    if (entry.isSkipped) continue;
    const stats = requireResult(await disk.getStats(path));
    if (!stats || (await isModified(disk, { path, stats }, entry)) !== false) edited.set(path, entry);
  }
  return edited;
}
