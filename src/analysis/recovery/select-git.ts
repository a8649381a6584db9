import { posix } from "node:path";
import type { GitTarget } from "../model/recovery.ts";
import { getCleanListOptions, mayChangeUntrackedFiles } from "../probes/clean.ts";
import { locateRepository } from "../probes/git-config.ts";
import type { ProbeContext } from "../probes/probe-context.ts";
import { isTrackingPushTarget } from "../probes/push.ts";
import { isModified, parsePathList, readIndex } from "../probes/repository.ts";
import { getStatsUncached } from "../probes/walk.ts";
import { compareIndex, findWorktree, splitNullSeparated } from "../probes/worktree.ts";
import {
  isRegenerableDirectory,
  type PathSelector,
  requireReadable,
  SelectionFailure,
  type SelectOptions,
} from "./path-selector.ts";

/** The state of a merge or a cherry-pick in progress, which a reset deletes. */
const OPERATION_FILES = ["MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "CHERRY_PICK_HEAD", "REVERT_HEAD"];

/** Resolves one git step to the files and refs that it changes. */
class GitSelector {
  private readonly probeContext: ProbeContext;
  private readonly selector: PathSelector;
  private readonly target: GitTarget;
  private readonly gitDirectory: string;

  constructor(probeContext: ProbeContext, selector: PathSelector, target: GitTarget, gitDirectory: string) {
    this.probeContext = probeContext;
    this.selector = selector;
    this.target = target;
    this.gitDirectory = gitDirectory;
  }

  async selectDiscard(): Promise<void> {
    const { probeContext, selector, gitDirectory } = this;
    const { path, details, isCurrent } = this.target;
    const root = await this.findRoot();
    const pathspecs = details.paths ? splitNullSeparated(details.paths) : [":/"];
    const source = details.source ? await this.resolveRevision(`${details.source}^{commit}`) : undefined;
    const compare = async (revision: string | undefined): Promise<string[]> =>
      revision
        ? [...requireReadable(await compareIndex(probeContext, root, path, revision, pathspecs), root).keys()]
        : [];
    const head = await this.resolveRevision("HEAD");
    const includesIndex = details.staged === "true";
    const [index, staged, incoming] = await Promise.all([
      readIndex(probeContext, root, path, pathspecs),
      compare(includesIndex ? head : undefined),
      compare(source),
    ]);
    // If an earlier step may change what is written, every file that git sees is selected.
    const isExact = isCurrent && details.exact === "true";
    const files: string[] = [];
    for (const [file, entry] of requireReadable(index, root).files) {
      const stats = await getStatsUncached(probeContext.disk, file);
      const isDirty = !stats || (await isModified(probeContext.disk, { path: file, stats }, entry)) !== false;
      if (isDirty || !isExact) files.push(file);
    }
    const untracked = isExact ? [] : await this.listFiles(root, ["--others", "--exclude-standard"], pathspecs);
    for (const file of new Set([...files, ...staged, ...incoming, ...untracked]))
      await this.addWorktreePath(root, file, { isLost: true });
    if (!includesIndex) return;
    const movesHead = !details.paths && (!isExact || details.source !== "HEAD");
    const branch = (await probeContext.git(path, ["symbolic-ref", "-q", "HEAD"]))?.trim();
    const refs = movesHead ? [...(branch ? [branch] : []), "HEAD"] : [];
    // A reset moves the branch to `source`, whose history therefore stays reachable.
    const boundaries = source && isExact ? [source] : [];
    selector.repositories.push({ gitDirectory, refs, boundaries, includesIndex });
    selector.losesCommits = staged.length > 0 || (movesHead && source !== head);
    await selector.addPath(posix.join(gitDirectory, "index"), { isLost: false });
    for (const name of OPERATION_FILES)
      await selector.addPath(posix.join(gitDirectory, name), { isLost: false, onlyIfMissing: true });
  }

  async selectClean(): Promise<void> {
    const { details, isCurrent } = this.target;
    const root = await this.findRoot();
    const options = { isLost: true, onlyIfMissing: true };
    // If an earlier step may change which files are untracked or ignored, all of them are selected.
    const isExact =
      isCurrent && !(details.afterDiscard === "true" && (await mayChangeUntrackedFiles(this.probeContext, root)));
    const listOptions = ["--others", "--directory", ...(isExact ? getCleanListOptions(details) : ["--cached"])];
    const entersDirectories = details.folders === "true" || Boolean(details.paths) || !isExact;
    for (const file of await this.listFiles(root, listOptions, splitNullSeparated(details.paths))) {
      if (file.endsWith("/") && !entersDirectories) continue;
      if (file.endsWith("/") && isRegenerableDirectory(file)) this.selector.omissions.add("build");
      else await this.addWorktreePath(root, file, options);
    }
  }

  async selectRefs(): Promise<void> {
    const { selector, gitDirectory } = this;
    const refs: string[] = [];
    for (const name of splitNullSeparated(this.target.details.refs))
      if (await this.resolveRevision(name)) refs.push(name);
    selector.losesCommits = refs.length > 0;
    if (refs.length > 0) selector.repositories.push({ gitDirectory, refs, boundaries: [] });
    else if (!this.target.isCurrent) throw new SelectionFailure("unknown", "an earlier step may create the ref");
  }

  async selectStash(): Promise<void> {
    const { selector, gitDirectory } = this;
    selector.losesCommits = (await this.resolveRevision("refs/stash")) !== undefined;
    if (selector.losesCommits)
      selector.repositories.push({ gitDirectory, refs: [], boundaries: [], includesStash: true });
  }

  async selectForcePush(): Promise<void> {
    const { probeContext, selector, gitDirectory } = this;
    const { path, details } = this.target;
    const { remote = "", branch = "" } = details;
    const ref = `refs/remotes/${remote}/${branch}`;
    const isKnown =
      (await isTrackingPushTarget(probeContext, path, remote, branch)) && (await this.resolveRevision(ref));
    if (!isKnown) throw new SelectionFailure("remote", `the tip of ${ref} is not known`);
    selector.losesCommits = true;
    selector.repositories.push({
      gitDirectory,
      refs: [ref],
      boundaries: [],
      push: { remote, branch, directory: path },
    });
  }

  /** `target.path` is the linked worktree itself. */
  async selectWorktree(): Promise<void> {
    const { selector, gitDirectory } = this;
    const root = await this.findRoot();
    const isLinked = root === (await this.probeContext.disk.resolvePath(this.target.path));
    if (!isLinked || posix.basename(posix.dirname(gitDirectory)) !== "worktrees")
      throw new SelectionFailure("unknown", `${this.target.path} is not the path of a linked worktree`);
    await selector.addTree(root, { isLost: true });
    await selector.addTree(gitDirectory, { isLost: false });
    selector.repositories.push({ gitDirectory, refs: ["HEAD"], boundaries: [], includesIndex: true });
  }

  private async findRoot(): Promise<string> {
    return requireReadable(await findWorktree(this.probeContext, this.target.path), this.target.path);
  }

  private async resolveRevision(revision: string): Promise<string | undefined> {
    const { git, disk } = this.probeContext;
    const output = await git(this.target.path, ["rev-parse", "-q", "--verify", "--end-of-options", revision]);
    // A timeout must not read as a missing ref.
    return requireReadable(disk.budget.isExhausted ? undefined : (output ?? ""), revision).trim() || undefined;
  }

  private async listFiles(root: string, options: string[], pathspecs: string[]): Promise<string[]> {
    const args = ["ls-files", "-z", "--full-name", ...options, "--", ...pathspecs];
    return parsePathList(root, requireReadable(await this.probeContext.git(this.target.path, args), root));
  }

  /** Also selects the directories above `file`, which git creates, replaces or deletes as needed. */
  private async addWorktreePath(root: string, file: string, options: SelectOptions): Promise<void> {
    const { selector } = this;
    if (file.includes("\ufffd")) requireReadable(undefined, file);
    let path = root;
    for (const name of posix.relative(root, file).split("/").slice(0, -1)) {
      path = posix.join(path, name);
      const stats = await selector.getStats(path);
      if (stats && !stats.isDirectory()) return selector.addTree(path, options);
      await selector.addPath(path, { isLost: false, onlyIfMissing: stats !== null });
    }
    await selector.addTree(posix.resolve(file), options);
  }
}

const SELECT_METHODS = {
  discard: "selectDiscard",
  clean: "selectClean",
  refs: "selectRefs",
  stash: "selectStash",
  "force-push": "selectForcePush",
  worktree: "selectWorktree",
} as const;

export async function selectGitTarget(
  probeContext: ProbeContext,
  selector: PathSelector,
  target: GitTarget,
): Promise<void> {
  const location = await locateRepository(probeContext.disk, target.path);
  if (!location || !(await probeContext.git(target.path, ["rev-parse", "--git-dir"])))
    throw new SelectionFailure("unknown", `${target.path} is not in a readable repository`);
  const gitDirectory = requireReadable(await probeContext.disk.resolvePath(location.gitDirectory), target.path);
  await new GitSelector(probeContext, selector, target, gitDirectory)[SELECT_METHODS[target.type]]();
}
