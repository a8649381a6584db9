import { posix } from "node:path";
import type { RecoveryGap, RecoveryRequest, RecoveryTarget, SnapshotSelection } from "../model/recovery.ts";
import { compileGlob } from "../probes/glob-pattern.ts";
import type { ProbeContext } from "../probes/probe-context.ts";
import { mergeSelections, PathSelector, type SelectedPath, SelectionFailure } from "./path-selector.ts";
import { selectGitTarget } from "./select-git.ts";

const BUILD_OUTPUT_KEY = /^files:deleteBuil[dt]$/;

export interface TargetResult {
  target: RecoveryTarget;
  failure?: SelectionFailure;
  omissions: RecoveryGap[];
  losesData: boolean;
}

interface SelectionResult {
  selection: SnapshotSelection;
  selectedPaths: SelectedPath[];
  results: TargetResult[];
}

/** Selects `to`, and below it every path that the tree at `from` has. */
async function selectCopiedPaths(
  selector: PathSelector,
  from: string,
  to: string,
  disk: ProbeContext["disk"],
): Promise<void> {
  const isDirectory = (await selector.getStats(from))?.isDirectory();
  await selector.addPath(to, { isLost: !isDirectory });
  // `cp` writes through a link, whereas `mv` replaces it.
  const real = (await selector.getStats(to))?.isSymbolicLink() ? ((await disk.resolvePath(to)) ?? to) : to;
  if (real !== to) await selector.addPath(real, { isLost: !isDirectory });
  for (const child of isDirectory ? await selector.listChildren(from) : [])
    await selectCopiedPaths(selector, child, posix.join(real, posix.basename(child)), disk);
}

async function listTransferPairs(
  selector: PathSelector,
  { source, destination, isParent }: Extract<RecoveryTarget, { type: "transfer" }>,
): Promise<[from: string, to: string][]> {
  const [real = destination.path] = await selector.expandOperand(destination, true);
  const [unfollowed = real] = await selector.expandOperand(destination, false);
  const isInside = isParent ?? (await selector.getStats(real))?.isDirectory();
  const sources = await selector.expandOperand(source, false);
  return sources.map((from) => [from, isInside ? posix.join(real, posix.basename(from)) : unfollowed]);
}

/** A quick test that walks no tree, so that an action that only creates, appends or renames costs nothing more. */
export async function mayLoseData({ disk }: ProbeContext, request: RecoveryRequest): Promise<boolean> {
  const selector = new PathSelector(disk, request, new Map());
  for (const target of request.targets) {
    if (target.type === "modify" || BUILD_OUTPUT_KEY.test(target.key)) continue;
    if (target.type !== "transfer") return true;
    const pairs = await listTransferPairs(selector, target).catch(() => undefined);
    for (const [, to] of pairs ?? []) if ((await disk.getStats(to)) !== null) return true;
    if (!pairs) return true;
  }
  return false;
}

/** Includes build output: an undo deletes the moved copy of every file. */
async function selectMovedTree(selector: PathSelector, path: string): Promise<void> {
  if (!(await selector.addPath(path, { isLost: false }))) return;
  for (const child of await selector.listChildren(path)) await selectMovedTree(selector, child);
}

async function selectTarget(probeContext: ProbeContext, selector: PathSelector, target: RecoveryTarget): Promise<void> {
  if (target.type === "unknown") throw new SelectionFailure("unknown", "a target is not known");
  if (target.type === "transfer") {
    for (const [from, to] of await listTransferPairs(selector, target)) {
      await selectCopiedPaths(selector, from, to, probeContext.disk);
      if (target.isMove) await selectMovedTree(selector, from);
    }
    return;
  }
  if ("details" in target) return selectGitTarget(probeContext, selector, target);
  if (BUILD_OUTPUT_KEY.test(target.key)) throw new SelectionFailure("build", `${target.path} is build output`);
  const { type, names, recursive, followsLink } = target;
  const options = { isLost: type !== "modify", onlyIfMissing: type === "delete" && names !== undefined };
  const matchers = await Promise.all((names ?? []).map((name) => compileGlob(name, { ignoreCase: true })));
  const isMatch =
    matchers.length > 0 ? (name: string) => matchers.some((matches) => matches?.(name) ?? true) : undefined;
  // `sed -i` and `ln -f` replace a link, whereas a redirection writes through it.
  const unfollowedPaths = type === "overwrite" ? await selector.expandOperand(target, false) : [];
  for (const path of new Set([...(await selector.expandOperand(target, followsLink)), ...unfollowedPaths])) {
    const stats = await selector.getStats(path);
    if (recursive && stats) await selector.addTree(path, options, isMatch);
    else if (!stats?.isDirectory()) await selector.addPath(path, options);
    else if (type === "overwrite") selector.omissions.add("unknown");
  }
}

/** Resolves the targets to paths and refs. A target is selected whole, or has a `failure`. */
export async function selectSnapshotContent(
  probeContext: ProbeContext,
  request: RecoveryRequest,
): Promise<SelectionResult> {
  const { disk } = probeContext;
  const resolveReal = async (path: string): Promise<string> => (await disk.resolvePath(path)) ?? path;
  const storeDirectory = await resolveReal(request.storeDirectory);
  const erasedPaths = await Promise.all(request.erasedPaths.map(resolveReal));
  const paths = new Map<string, SelectedPath>();
  const repositories: SnapshotSelection["repositories"] = [];
  const results: TargetResult[] = [];
  let { maxBytes } = request;
  for (const target of request.targets) {
    const selector = new PathSelector(disk, { ...request, storeDirectory, erasedPaths, maxBytes }, paths);
    try {
      await selectTarget(probeContext, selector, target);
    } catch (error) {
      const failure = error instanceof SelectionFailure ? error : new SelectionFailure("unreadable", String(error));
      results.push({ target, failure, omissions: [], losesData: false });
      continue;
    }
    maxBytes -= selector.byteCount;
    for (const [path, selected] of selector.paths) paths.set(path, mergeSelections(selected, paths.get(path)));
    repositories.push(...selector.repositories);
    const losesData = selector.losesCommits || selector.paths.values().some(({ isLost }) => isLost);
    results.push({ target, omissions: [...selector.omissions], losesData });
  }
  const selectedPaths = [...paths.values()];
  const selection = { paths: selectedPaths.map(({ path, onlyIfMissing }) => ({ path, onlyIfMissing })), repositories };
  return { selection, selectedPaths, results };
}
