import type { Dirent } from "node:fs";
import { posix } from "node:path";
import type { Ignore } from "ignore";
import type { PathFilter, ReadScope } from "../model/read-scope.ts";
import { requireResult } from "./disk.ts";
import { compileGlob } from "./glob-pattern.ts";
import type { ProbeContext } from "./probe-context.ts";
import { findRepositoryRoot, parsePathList } from "./repository.ts";
import { listDirectory } from "./walk.ts";

const MAX_IGNORE_FILE_BYTES = 256 << 10;
/** In ascending precedence. */
const IGNORE_FILES = [".gitignore", ".ignore", ".rgignore"];
/** Installed packages and git's compressed data: many files, and none of them the user's secret. */
const THIRD_PARTY_DIRECTORY =
  /\/(?:node_modules|site-packages|__pycache__|\.pnpm-store|\.git\/(?:objects|lfs|refs|logs))$/;

interface IgnoreFile {
  directory: string;
  precedence: number;
  rules: Ignore;
}

interface QueuedDirectory {
  real: string;
  /** From the root, through links as they are named. */
  relative: string;
  ignoreFiles: readonly IgnoreFile[];
  inRepository: boolean;
}

/** `true` if a filter includes the path, `false` if one excludes it. */
type FilterMatcher = (relative: string, isDirectory: boolean) => boolean | undefined;

async function compileFilters(filters: readonly PathFilter[], rootPrefix: string): Promise<FilterMatcher> {
  const compiled = await Promise.all(
    filters.map(async ({ glob, include, only }) => {
      const pattern = glob.replace(/^(?:\.?\/|\*\*\/(?=[^/]+\/?$))/, "").replace(/\/$/, "");
      // Ignoring case can only widen what an including filter selects.
      const isMatch = await compileGlob(pattern, { braces: true, ignoreCase: include });
      const isAnchored = pattern.includes("/") || glob.startsWith("/");
      return { include, only: glob.endsWith("/") ? "directories" : only, isMatch, isAnchored };
    }),
  );
  return (relative, isDirectory) =>
    compiled.findLast(
      ({ only, isMatch, isAnchored }) =>
        only !== (isDirectory ? "files" : "directories") &&
        isMatch(isAnchored ? posix.join(rootPrefix, relative) : posix.basename(relative)),
    )?.include;
}

async function addIgnoreFiles({ disk }: ProbeContext, parent: QueuedDirectory, path: string): Promise<QueuedDirectory> {
  const inRepository = parent.inRepository || Boolean(await disk.getStats(posix.join(path, ".git")));
  const ignoreFiles = [...parent.ignoreFiles];
  for (const [precedence, name] of IGNORE_FILES.entries()) {
    if (name === ".gitignore" && !inRepository) continue;
    const content = await disk.readFile(posix.join(path, name), MAX_IGNORE_FILE_BYTES);
    if (!content) continue;
    const { default: ignore } = await import("ignore");
    // Without a rule more files are examined, whereas a rule with many stars could backtrack for minutes.
    const lines = content
      .toString()
      .split(/\r?\n/)
      .filter((line) => line.split(/\*+/).length <= 5);
    const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(lines);
    ignoreFiles.push({ directory: path, precedence, rules });
  }
  return {
    ...parent,
    inRepository,
    ignoreFiles: ignoreFiles.sort((first, second) => first.precedence - second.precedence),
  };
}

/** `true` if a negated rule includes the path, `false` if a rule ignores it. */
function checkIgnoreFiles(ignoreFiles: readonly IgnoreFile[], path: string, isDirectory: boolean): boolean | undefined {
  for (const { directory, rules } of ignoreFiles.toReversed()) {
    const { ignored, unignored } = rules.test(posix.relative(directory, path) + (isDirectory ? "/" : ""));
    if (ignored || unignored) return unignored;
  }
}

/** The ignore files of the directories above `root` apply too, unless they ignore `root` itself. */
async function openRoot(probeContext: ProbeContext, root: string, scope: ReadScope): Promise<QueuedDirectory> {
  const rootDirectory: QueuedDirectory = { real: root, relative: "", ignoreFiles: [], inRepository: false };
  const repositoryRoot = scope.skipsIgnored ? await findRepositoryRoot(probeContext.disk, root) : undefined;
  if (!repositoryRoot) return rootDirectory;
  let directory = rootDirectory;
  let path = repositoryRoot;
  for (const name of root === repositoryRoot ? [] : posix.relative(repositoryRoot, root).split("/")) {
    directory = await addIgnoreFiles(probeContext, directory, path);
    path = posix.join(path, name);
  }
  const ignoreFiles = directory.ignoreFiles.filter((file) => checkIgnoreFiles([file], root, true) !== false);
  return { ...directory, ignoreFiles };
}

async function* listTrackedFiles(
  probeContext: ProbeContext,
  root: string,
  { pathspecs = [] }: ReadScope,
): AsyncGenerator<TraversedFile> {
  if (requireResult(await findRepositoryRoot(probeContext.disk, root)) === null) return;
  for (const path of parsePathList(
    root,
    requireResult(await probeContext.git(root, ["ls-files", "-z", "--", ...pathspecs])),
  ))
    yield { path };
}

export interface TraversedFile {
  /** A real path. */
  path: string;
  /** Whether the program reads it. It is a function because most files are of no interest whatever the result. */
  isRead?: () => boolean;
}

/**
 * The files below the real directory `root` that a program with `scope` may read, the shallowest first.
 * `rootPrefix` is `root` as the filters spell it. Throws if a directory can't be listed in time.
 */
export async function* traverseFiles(
  probeContext: ProbeContext,
  root: string,
  rootPrefix: string,
  scope: ReadScope,
): AsyncGenerator<TraversedFile> {
  if (scope.trackedOnly) return yield* listTrackedFiles(probeContext, root, scope);
  const { disk } = probeContext;
  const checkFilters = await compileFilters(scope.filters ?? [], rootPrefix);
  const isSelected = (parent: QueuedDirectory, { name }: Dirent, isDirectory: boolean): boolean => {
    const filterResult = checkFilters(posix.join(parent.relative, name), isDirectory);
    if (filterResult === false || (filterResult && scope.includeOverrides)) return filterResult;
    if (!filterResult && scope.requiresInclude && !isDirectory) return false;
    const ignoreResult = checkIgnoreFiles(parent.ignoreFiles, posix.join(parent.real, name), isDirectory);
    return ignoreResult ?? !(scope.skipsHidden && name.startsWith("."));
  };
  const queue = [await openRoot(probeContext, root, scope)];
  const visited = new Set([root]);
  for (const queued of queue) {
    const { items, complete } = await listDirectory(disk, queued.real);
    if (!complete && !(await disk.isForbidden(queued.real))) throw new Error(`Could not list ${queued.real}`);
    // A cache tag marks compiler output, such as Cargo's.
    if (queued.real !== root && items.some(({ name }) => name === "CACHEDIR.TAG")) continue;
    const readsIgnoreFiles =
      scope.skipsIgnored && items.some(({ name }) => name === ".git" || IGNORE_FILES.includes(name));
    const directory = readsIgnoreFiles ? await addIgnoreFiles(probeContext, queued, queued.real) : queued;
    for (const entry of items) {
      const isLink = entry.isSymbolicLink();
      if (isLink && !scope.followsLinks) continue;
      const entryPath = `${directory.real === "/" ? "" : directory.real}/${entry.name}`;
      const path = isLink ? requireResult(await disk.resolvePath(entryPath)) : entryPath;
      const stats = isLink ? requireResult(await disk.getStats(path)) : entry;
      if (stats?.isFile()) yield { path, isRead: () => isSelected(directory, entry, false) };
      if (!stats?.isDirectory() || visited.has(path) || THIRD_PARTY_DIRECTORY.test(entryPath)) continue;
      if (!isSelected(directory, entry, true)) continue;
      visited.add(path);
      queue.push({ ...directory, real: path, relative: posix.join(directory.relative, entry.name) });
    }
  }
}
