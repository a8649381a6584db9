// Finds the secrets in a patch that git would print. Plumbing computes the patch between stored versions. It would
// run the repository's filters on the worktree, so a file that is edited there counts whole, in both versions.

import { posix } from "node:path";
import { classifyFile, findSecretRanges, isOrdinaryKind } from "../secrets/file-kinds.ts";
import { requireResult } from "./disk.ts";
import { findRootOrBareRepository, getEmptyTree, readBlobs } from "./git-blobs.ts";
import { MIN_SCANNED_FILES, type ReachedSecrets } from "./key-scan.ts";
import type { ProbeContext } from "./probe-context.ts";
import { listEditedEntries, parsePathList, readIndex } from "./repository.ts";
import { MAX_ORDINARY_BYTES, SecretDetector } from "./secret-detector.ts";

export const MAX_SCANNED_COMMITS = 200;

export interface CommitSelection {
  /** Options of `git rev-list`. */
  options: readonly string[];
  count?: number;
}

export interface PatchQuery {
  /** The operands before `--`. Like git, the prober takes one that exists as a path. */
  operands: readonly string[];
  pathspecs: readonly string[];
  /** The options that decide which lines of a changed file are printed. */
  diffOptions: readonly string[];
  /** Present if the patch is that of each commit. */
  history?: CommitSelection;
  isStaged?: boolean;
  /** The history includes that of the files in `pathspecs` under their former names. */
  followsRenames?: boolean;
}

interface PatchParameters extends PatchQuery {
  path: string;
  home: string;
  /** An earlier step may stage or commit whatever is in the worktree. */
  followsStaging?: boolean;
}

class PatchScanner {
  readonly paths = new Set<string>();
  isPartial = false;
  private readonly probeContext: ProbeContext;
  private readonly parameters: PatchParameters;
  private readonly root: string;
  /** Without pathspecs a patch covers the whole repository, whereas a listing starts in this directory. */
  private readonly directory: string;
  private readonly pathspecs: string[];
  private readonly detector: SecretDetector;

  constructor(probeContext: ProbeContext, parameters: PatchParameters, root: string) {
    this.probeContext = probeContext;
    this.parameters = parameters;
    this.root = root;
    this.pathspecs = [...parameters.pathspecs];
    this.directory = parameters.pathspecs.length > 0 ? parameters.path : root;
    this.detector = new SecretDetector(probeContext, {});
  }

  async scanHistory(revisions: readonly string[], { options, count }: CommitSelection): Promise<void> {
    const maxCount = Math.min(count ?? Infinity, MAX_SCANNED_COMMITS + 1);
    // `--max-count` cancels a `--no-walk` before it.
    const selection = [`--max-count=${maxCount}`, ...options, "--ignore-missing", "--default", "HEAD"];
    const commits = await this.runGit(["rev-list", ...selection, "--end-of-options", ...revisions]);
    this.isPartial ||= commits === undefined || commits.split("\n").length > MAX_SCANNED_COMMITS + 1;
    if (!commits) return;
    if (this.parameters.followsRenames && (await this.addFormerPaths(commits)))
      return this.scanHistory(revisions, { options, count });
    await this.scanPatch(["diff-tree", "--stdin", "--no-commit-id", "--root", "-m"], [], commits);
  }

  async scanComparison(operands: readonly string[]): Promise<void> {
    const revisions = operands.flatMap((operand) => operand.split(/\.{2,3}/).map((revision) => revision || "HEAD"));
    const mergeBase = operands.some((operand) => operand.includes("...")) ? ["--merge-base"] : [];
    if (revisions.length > 1) return this.scanPatch(["diff-tree", ...mergeBase], revisions);
    if (revisions.length > 0 || this.parameters.isStaged) await this.scanStagedChanges(revisions[0]);
    if (!this.parameters.isStaged) await this.scanEditedFiles();
  }

  async scanStagedChanges(revision?: string): Promise<void> {
    await this.scanPatch(["diff-index", "--cached"], [revision ?? (await this.getHeadTree())]);
  }

  async scanEditedFiles(): Promise<void> {
    const { disk } = this.probeContext;
    const { files } = requireResult(await readIndex(this.probeContext, this.root, this.directory, this.pathspecs));
    const edited = [...(await listEditedEntries(disk, this.limitFiles(files)))];
    const objects = edited.map(([, { object }]) => object);
    const texts = await readBlobs(this.probeContext, this.root, objects);
    this.isPartial ||= texts === undefined;
    for (const [index, [path]] of edited.entries()) {
      await this.scanFile(path);
      await this.scanText(path, texts?.[index] ?? "");
    }
  }

  /** Scans the files that `git ls-files` lists with `options`, in their worktree version. */
  async scanListedFiles(options: readonly string[], isSelected: (path: string) => boolean = () => true): Promise<void> {
    const listing = requireResult(await this.runGit(["ls-files", "-z", "--full-name", ...options]));
    const paths = parsePathList(this.root, listing).filter(isSelected);
    for (const path of this.limitFiles(paths)) await this.scanFile(path);
  }

  /** Adds to the pathspecs the sources of the renames and copies in `commits`. Returns whether any of them is new. */
  private async addFormerPaths(commits: string): Promise<boolean> {
    const diffTree = ["diff-tree", "--stdin", "-r", "-z", "-m", "--name-status"];
    const additions = requireResult(await this.runGit([...diffTree, "--diff-filter=A"], commits));
    const addedPaths = new Set(additions.split("\0"));
    const addingCommits = [...addedPaths].filter((field) => /^[\da-f]{40,64}$/.test(field));
    if (addingCommits.length === 0 || this.pathspecs.length === 0) return false;
    const renameOptions = ["--no-commit-id", "--find-copies-harder", "--diff-filter=RC"];
    const input = `${addingCommits.join("\n")}\n`;
    const renames = requireResult(await this.probeContext.git(this.root, [...diffTree, ...renameOptions], input));
    const previousCount = this.pathspecs.length;
    for (const [, source, destination = ""] of renames.matchAll(/[RC]\d+\0([^\0]*)\0([^\0]*)\0/g)) {
      const pathspec = `:(top,literal)${source}`;
      if (addedPaths.has(destination) && !this.pathspecs.includes(pathspec)) this.pathspecs.push(pathspec);
    }
    return this.pathspecs.length > previousCount;
  }

  private *limitFiles<Entry>(files: Iterable<Entry>): Generator<Entry> {
    let fileCount = 0;
    for (const file of files) {
      if (++fileCount <= MIN_SCANNED_FILES || this.probeContext.disk.budget.hasSpareTime) yield file;
      else this.isPartial = true;
    }
  }

  /** Before the first commit, the index is compared with the empty tree. */
  private async getHeadTree(): Promise<string> {
    const { git } = this.probeContext;
    const head = await git(this.root, ["rev-parse", "--verify", "HEAD"]);
    return head?.trim() ?? getEmptyTree(this.probeContext, this.root);
  }

  private runGit(gitArguments: readonly string[], input?: string): Promise<string | undefined> {
    return this.probeContext.git(this.directory, [...gitArguments, "--", ...this.pathspecs], input);
  }

  private async scanPatch(command: readonly string[], revisions: readonly string[], input?: string): Promise<void> {
    const options = ["--patch", "-r", ...this.parameters.diffOptions, "--end-of-options"];
    const patch = await this.runGit(["-c", "core.quotePath=false", ...command, ...options, ...revisions], input);
    this.isPartial ||= patch === undefined || patch.length > MAX_ORDINARY_BYTES;
    for (const section of patch?.slice(0, MAX_ORDINARY_BYTES).split("\ndiff --git ") ?? []) {
      const hunkIndex = section.indexOf("\n@@");
      if (hunkIndex < 0) continue;
      // A hunk's heading quotes an earlier line of the file.
      const text = section.slice(hunkIndex).replace(/\n(?:@@[^@]*@@ ?|\\.*|.)/g, "\n");
      for (const [, name = ""] of section.slice(0, hunkIndex).matchAll(/^(?:---|\+\+\+) "?[ab]\/(.*?)"?\t?$/gm))
        await this.scanText(posix.join(this.root, name), text);
    }
  }

  private async scanFile(path: string): Promise<void> {
    const kind = classifyFile(path, this.parameters.home);
    if (!kind) return;
    if (((await this.probeContext.disk.getStats(path))?.size ?? 0) > MAX_ORDINARY_BYTES) this.isPartial = true;
    else if (await this.detector.exposesSecret(path, kind)) this.paths.add(path);
  }

  private async scanText(path: string, text: string): Promise<void> {
    const kind = classifyFile(path, this.parameters.home);
    const findRanges = (): unknown[] => (kind ? findSecretRanges(text, kind) : []);
    if (requireResult(await this.probeContext.disk.runInTimeSlice(findRanges)).length > 0) this.paths.add(path);
  }
}

/** The files from which the patch would show a secret. Their content never leaves this module. */
export async function probeGitPatchSecrets(
  probeContext: ProbeContext,
  parameters: PatchParameters,
): Promise<ReachedSecrets | null> {
  const { disk } = probeContext;
  const { operands, history, home } = parameters;
  const directory = requireResult(await disk.resolvePath(parameters.path));
  const root = await findRootOrBareRepository(probeContext, directory);
  if (root === null) return null;
  const revisions: string[] = [];
  const pathspecs = [...parameters.pathspecs];
  for (const operand of operands) {
    const path = await disk.resolvePath(posix.resolve(directory, operand), false);
    const isPath = /[*?]|^:/.test(operand) || (path && (await disk.getStats(path)));
    (isPath && parameters.pathspecs.length === 0 ? pathspecs : revisions).push(operand);
  }
  const scanner = new PatchScanner(probeContext, { ...parameters, path: directory, pathspecs }, root);
  await (history ? scanner.scanHistory(revisions, history) : scanner.scanComparison(revisions));
  if (parameters.followsStaging) {
    await scanner.scanStagedChanges();
    await scanner.scanEditedFiles();
    await scanner.scanListedFiles(["--others", "--exclude-standard"]);
  }
  // A tracked secret file is likely to be in the part of the patch that was not scanned.
  if (scanner.isPartial)
    await scanner.scanListedFiles([], (path) => !isOrdinaryKind(classifyFile(path, home) ?? "data"));
  const { paths, isPartial } = scanner;
  return paths.size > 0 || isPartial ? { paths: [...paths], isPartial } : null;
}
