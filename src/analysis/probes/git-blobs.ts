// Finds the secrets in the stored versions of files that git would print or search, and reads blobs for other probers.

import { posix } from "node:path";
import type { LineSearch } from "../model/read-scope.ts";
import { classifyFile, isOrdinaryKind } from "../secrets/file-kinds.ts";
import { requireResult } from "./disk.ts";
import { splitObjectName } from "./git-object-name.ts";
import { MAX_SCANNED_FILES, MIN_SCANNED_FILES, type ReachedSecrets } from "./key-scan.ts";
import type { ProbeContext } from "./probe-context.ts";
import { findRepositoryRoot, readIndex } from "./repository.ts";
import { MAX_ORDINARY_BYTES, SecretDetector } from "./secret-detector.ts";

/** A regular file or a symbolic link in the output of `git diff-tree --raw -z`. */
const ADDED_FILE = /:0+ 1[02]\d+ 0+ ([\da-f]+) A\0([^\0]*)\0/g;

export interface BlobQuery {
  /** Object names such as `REVISION:PATH`. The blobs among them are scanned, and other objects only with `search`. */
  names: readonly string[];
  /** Present if the files in each named tree or commit are searched, or with `isStaged` those in the index. */
  search?: { pathspecs: readonly string[]; lines?: LineSearch; isStaged: boolean };
  /** Whether a named tree is compared with another. That patch is not scanned. */
  comparesTrees?: boolean;
}

interface BlobParameters extends BlobQuery {
  path: string;
  home: string;
  /** An earlier step may stage or commit whatever is in the worktree. */
  followsStaging?: boolean;
}

interface StoredFile {
  path: string;
  object: string;
}

interface ObjectHeader {
  object: string;
  type: string;
  size: number;
}

/** The root of the repository around the real `directory`, or `directory` in a bare one; `null` if there is neither. */
export async function findRootOrBareRepository({ disk, git }: ProbeContext, directory: string): Promise<string | null> {
  if ((await disk.getStats(directory)) === null) return null;
  const root = requireResult(await findRepositoryRoot(disk, directory));
  return root ?? ((await git(directory, ["rev-parse", "--git-dir"])) === undefined ? null : directory);
}

/** The content of each of the blobs `objects`; `undefined` if git fails or one is missing. */
export async function readBlobs(
  { git }: ProbeContext,
  root: string,
  objects: readonly string[],
): Promise<string[] | undefined> {
  if (objects.length === 0) return [];
  const separator = crypto.randomUUID();
  const output = await git(root, ["cat-file", `--batch=${separator}`], `${objects.join("\n")}\n`);
  const texts = output?.split(`${separator}\n`).slice(1);
  return texts?.length === objects.length ? texts : undefined;
}

export async function getEmptyTree({ git }: ProbeContext, root: string): Promise<string> {
  return requireResult(await git(root, ["hash-object", "-t", "tree", "--stdin"], "")).trim();
}

/** The header of the object with each of the `names`, or `undefined` for a name without one. */
async function readHeaders(
  { git }: ProbeContext,
  directory: string,
  names: readonly string[],
): Promise<(ObjectHeader | undefined)[]> {
  if (names.length === 0) return [];
  if (names.some((name) => /[\r\n]/.test(name))) throw new Error("An object name contains a line break");
  const output = requireResult(await git(directory, ["cat-file", "--batch-check"], `${names.join("\n")}\n`));
  return output.split("\n", names.length).map((line) => {
    const [, object, type = "", size] = /^([\da-f]+) (\w+) (\d+)$/.exec(line) ?? [];
    return object ? { object, type, size: Number(size) } : undefined;
  });
}

class BlobScanner {
  readonly result: ReachedSecrets = { paths: [], isPartial: false };
  private readonly files: StoredFile[] = [];
  private readonly probeContext: ProbeContext;
  private readonly parameters: BlobParameters;
  private readonly root: string;
  private readonly detector: SecretDetector;

  constructor(probeContext: ProbeContext, parameters: BlobParameters, root: string) {
    this.probeContext = probeContext;
    this.parameters = parameters;
    this.root = root;
    this.detector = new SecretDetector(probeContext, { lines: parameters.search?.lines });
  }

  async addNamedObjects(): Promise<void> {
    const { path: directory, names, search, comparesTrees, followsStaging, home } = this.parameters;
    // A tag may point to a blob.
    const peeledNames = names.map((name) => (splitObjectName(name) || name.startsWith(":") ? name : `${name}^{}`));
    const headers = await readHeaders(this.probeContext, directory, peeledNames);
    for (const [index, name] of names.entries()) {
      const header = headers[index];
      const namedPath = splitObjectName(name)?.path;
      const path =
        namedPath === undefined ? undefined : posix.join(/^\.\.?\//.test(namedPath) ? directory : this.root, namedPath);
      const kind = path && followsStaging ? classifyFile(path, home) : undefined;
      if (path && kind && (await this.detector.exposesSecret(path, kind))) this.result.paths.push(path);
      if (!header) this.result.isPartial ||= path !== undefined && (await this.isUnfetched(name));
      else if (header.type === "blob" && path) this.files.push({ path, object: header.object });
      // Without its path, a blob can't be told from that of a secret file.
      else if (header.type === "blob" || (header.type === "tree" && comparesTrees)) this.result.isPartial = true;
      else if (search) await this.addTree(header.object, path ?? this.root, search.pathspecs);
    }
  }

  async addIndex(pathspecs: readonly string[]): Promise<void> {
    const { files } = requireResult(await readIndex(this.probeContext, this.root, this.parameters.path, pathspecs));
    for (const [path, { object }] of files) this.files.push({ path, object });
  }

  /** Scans the added files until a limit is reached, secret files first. */
  async scanFiles(): Promise<void> {
    const { budget } = this.probeContext.disk;
    const classifiedFiles = this.files.flatMap((file) => {
      const kind = classifyFile(file.path, this.parameters.home);
      return kind ? [{ ...file, kind }] : [];
    });
    const candidates = classifiedFiles
      .toSorted((first, second) => Number(isOrdinaryKind(first.kind)) - Number(isOrdinaryKind(second.kind)))
      .slice(0, MAX_SCANNED_FILES);
    const listObjects = (files: readonly StoredFile[]): string[] => files.map(({ object }) => object);
    const headers = await readHeaders(this.probeContext, this.root, listObjects(candidates));
    let remainingBytes = MAX_ORDINARY_BYTES;
    const selectedFiles = candidates.filter((_, index) => {
      const size = headers[index]?.size ?? Infinity;
      if (size > remainingBytes) return false;
      remainingBytes -= size;
      return true;
    });
    const texts = requireResult(await readBlobs(this.probeContext, this.root, listObjects(selectedFiles)));
    let fileCount = 0;
    for (const { path, kind } of selectedFiles) {
      if (fileCount >= MIN_SCANNED_FILES && !budget.hasSpareTime) break;
      if (await this.detector.exposesSecretInText(texts[fileCount++] ?? "", kind)) this.result.paths.push(path);
    }
    this.result.isPartial ||= fileCount < classifiedFiles.length;
  }

  /** In a partial clone, a tree names blobs that the command would fetch. */
  private async isUnfetched(name: string): Promise<boolean> {
    const gitArguments = ["rev-parse", "--verify", "--quiet", "--end-of-options", name];
    return (await this.probeContext.git(this.parameters.path, gitArguments)) !== undefined;
  }

  /** `git ls-tree` does not support wildcards in `pathspecs`, so `tree` is compared with the empty tree. */
  private async addTree(tree: string, treePath: string, pathspecs: readonly string[]): Promise<void> {
    const trees = [await getEmptyTree(this.probeContext, this.root), tree];
    const gitArguments = ["diff-tree", "-r", "--raw", "-z", ...trees, "--", ...pathspecs];
    const listing = requireResult(await this.probeContext.git(this.parameters.path, gitArguments));
    for (const [, object = "", name = ""] of listing.matchAll(ADDED_FILE))
      this.files.push({ path: posix.join(treePath, name), object });
  }
}

/** The files whose stored version would show a secret. Their content never leaves the probes. */
export async function probeGitBlobSecrets(
  probeContext: ProbeContext,
  parameters: BlobParameters,
): Promise<ReachedSecrets | null> {
  const directory = requireResult(await probeContext.disk.resolvePath(parameters.path));
  const root = await findRootOrBareRepository(probeContext, directory);
  if (root === null) return null;
  const scanner = new BlobScanner(probeContext, { ...parameters, path: directory }, root);
  await scanner.addNamedObjects();
  if (parameters.search?.isStaged) await scanner.addIndex(parameters.search.pathspecs);
  await scanner.scanFiles();
  const { paths, isPartial } = scanner.result;
  return paths.length > 0 || isPartial ? { paths: [...new Set(paths)], isPartial } : null;
}
