import { posix } from "node:path";
import { isWithin } from "../../platform/path-containment.ts";
import type { Phrase } from "../model/facts.ts";
import type { ResolvedOperand } from "./evidence-collector.ts";
import type { ProbeContext } from "./probe-context.ts";
import {
  findRepositoryRoot,
  type GitIndex,
  isModified,
  parsePathList,
  readIndex,
  toLiteralPathspec,
} from "./repository.ts";
import { type FileWithStats, walkTree } from "./walk.ts";

/** Above this count, the whole repository is listed, to keep the command line short. */
const MAX_PATHSPECS = 100;

/** Counts of files that git can't restore, by cause. */
interface LossCounts {
  untracked: number;
  ignored: number;
  modified: number;
  unversioned: number;
  complete: boolean;
}

type GitListing = [index: GitIndex | undefined, untracked: string | undefined];

interface RepositoryGroup {
  paths: string[];
  files: FileWithStats[][];
  /** Requested before the walk, so that a huge tree can't exhaust the budget first. */
  gitListing?: Promise<GitListing>;
}

function readGitListing(probeContext: ProbeContext, root: string, paths: readonly string[]): Promise<GitListing> {
  const pathspecs = paths.length > MAX_PATHSPECS ? [] : paths.map((path) => toLiteralPathspec(root, path));
  return Promise.all([
    readIndex(probeContext, root, root, pathspecs),
    probeContext.git(root, ["ls-files", "-z", "--others", "--exclude-standard", "--", ...pathspecs]),
  ]);
}

async function countLosses(
  probeContext: ProbeContext,
  root: string,
  group: RepositoryGroup,
  losses: LossCounts,
): Promise<void> {
  const files = group.files.flat();
  // A `.git` file marks a linked worktree or a submodule, whose repository lies elsewhere and may survive.
  if (files.some(({ path }) => posix.basename(path) === ".git")) {
    losses.complete = false;
    return;
  }
  if (!group.gitListing) {
    losses.unversioned += files.length;
    return;
  }
  const [index, untrackedOutput] = await group.gitListing;
  if (!index || untrackedOutput === undefined) {
    losses.complete = false;
    return;
  }
  const untracked = new Set(parsePathList(root, untrackedOutput));
  // Git lists a repository inside this one as a single entry.
  const nestedRepositories = [...untracked].filter((path) => path.endsWith("/"));
  for (const file of files) {
    const entry = index.files.get(file.path);
    // A submodule's repository is not examined.
    if (index.submodules.some((directory) => isWithin(file.path, directory))) losses.complete = false;
    else if (entry) {
      const modified = await isModified(probeContext.disk, file, entry);
      if (modified) losses.modified++;
      losses.complete &&= modified !== undefined;
    } else if (untracked.has(file.path) || nestedRepositories.some((directory) => file.path.startsWith(directory)))
      losses.untracked++;
    else losses.ignored++;
  }
}

function describeLosses({ complete, ...causes }: LossCounts, isWalkComplete: boolean): Phrase[] {
  const count = Object.values(causes).reduce((sum, part) => sum + part);
  const isExact = complete && isWalkComplete;
  if (count === 0) return [{ key: isExact ? "probes:lost.none" : "probes:lost.unknown" }];
  const soleCause = Object.entries(causes).find(([, part]) => part === count)?.[0];
  const values = { ...causes, untracked: causes.untracked + causes.unversioned, count };
  return [{ key: isExact ? `probes:lost.${soleCause ?? "mixed"}` : "probes:lost.atLeast", values }];
}

function hasAncestorIn(paths: ReadonlySet<string>, path: string): boolean {
  return path !== "/" && (paths.has(posix.dirname(path)) || hasAncestorIn(paths, posix.dirname(path)));
}

/** The real paths to be deleted, excluding descendants of other deleted paths. */
async function listDeletedPaths({ disk }: ProbeContext, operands: readonly ResolvedOperand[]): Promise<string[]> {
  const paths = new Set<string>();
  for (const { probeRequest, paths: matchedPaths } of operands) {
    for (const path of matchedPaths) {
      if (probeRequest.details?.recursive === "true" || !(await disk.getStats(path))?.isDirectory()) paths.add(path);
    }
  }
  return [...paths].filter((path) => !hasAncestorIn(paths, path));
}

/** Whether an operand resolves through a link that another operand deletes, which makes the result order-dependent. */
function deletesTraversedLink(operands: readonly ResolvedOperand[]): boolean {
  const directPaths = new Set(operands.flatMap(({ linkDestination, paths }) => (linkDestination ? [] : paths)));
  return operands.some(
    ({ probeRequest, linkDestination }) =>
      linkDestination && (directPaths.has(probeRequest.path) || hasAncestorIn(directPaths, probeRequest.path)),
  );
}

/** The number and size of the deleted files and, if `describesLosses`, how many are unrecoverable. */
export async function measureDeletion(
  probeContext: ProbeContext,
  operands: readonly ResolvedOperand[],
  describesLosses: boolean,
): Promise<Phrase[] | undefined> {
  if (
    operands.some(({ probeRequest }) => probeRequest.details?.countable === "false") ||
    deletesTraversedLink(operands)
  )
    return [];
  const { disk } = probeContext;
  const paths = await listDeletedPaths(probeContext, operands);
  const groups = new Map<string, RepositoryGroup>();
  const losses: LossCounts = { untracked: 0, ignored: 0, modified: 0, unversioned: 0, complete: true };
  for (const path of paths) {
    const root = await findRepositoryRoot(disk, posix.dirname(path));
    losses.complete &&= root !== undefined;
    const group = groups.get(root ?? "") ?? { paths: [], files: [] };
    groups.set(root ?? "", group);
    group.paths.push(path);
  }
  for (const [root, group] of groups) {
    const losesHistory = group.paths.some((path) => isWithin(path, posix.join(root, ".git")));
    if (!root || losesHistory) continue;
    await probeContext.git.prepare();
    group.gitListing = readGitListing(probeContext, root, group.paths);
  }
  let complete = operands.every((operand) => operand.complete);
  for (const group of groups.values()) {
    for (const path of group.paths) {
      const listing = await walkTree(disk, path);
      group.files.push(listing.items);
      complete &&= listing.complete;
    }
  }
  const files = [...groups.values()].flatMap((group) => group.files.flat());
  if (files.length === 0) return complete ? [{ key: "probes:goes.nothing" }] : undefined;
  const bytes = files.reduce((sum, file) => sum + file.stats.size, 0);
  const size = {
    key: complete ? "probes:goes.exactly" : "probes:goes.atLeast",
    values: { count: files.length, bytes },
  };
  if (!losses.complete) return describesLosses ? [size, { key: "probes:lost.unknown" }] : [size];
  for (const [root, group] of groups) await countLosses(probeContext, root, group, losses);
  return [size, ...describeLosses(losses, complete).filter(({ key }) => describesLosses || key === "probes:lost.none")];
}
