import { posix } from "node:path";
import { isWithin } from "../../platform/path-containment.ts";
import type { GlobOptions } from "../languages/shell/options.ts";
import { createWordSet, isBuildName, isCertainBuildName, isRegenerableFile } from "../paths/names.ts";
import { isSecretPath } from "../paths/secrets.ts";
import { isDeclaredOutput } from "./build-output.ts";
import type { Disk } from "./disk.ts";
import { expand } from "./expand.ts";
import {
  type Index,
  isModified,
  listedPaths,
  literalPathspec,
  type ProbeContext,
  readIndex,
  repositoryOf,
} from "./repository.ts";
import { listFolder, statsIn } from "./walk.ts";

/** Past this many paths in one action, the whole index is read once instead of starting git for each. */
const MAX_NARROW_QUERIES = 3;
const MAX_COMPARED_BYTES = 1 << 20;
const MAX_BINARY_BYTES = 64 << 20;
/** ELF, Mach-O and WebAssembly. */
const COMPILED_HEADER = /^(?:7f454c46|c[ef]faedfe|cafebabe|0061736d)$/;
/** Files that a tool leaves at the top of a directory that it fills. */
const BUILD_MARKERS = createWordSet(`
  CACHEDIR.TAG .rustc_info.json CMakeCache.txt build.ninja pyvenv.cfg modules.txt autoload.php project.assets.json
  maven-status Debug Release`);
const OUTPUT_FILE =
  /\.(?:[cm]?js|d\.[cm]?ts|css|html|wasm|woff2?|jar|war|dll|exe|pdb|dylib|tgz|tar\.gz|egg)$|\/(?:assets|static|classes|build\/(?:lib|bdist|temp)[^/]*)\/|\/(?:manifest\.json|favicon\.ico)$/;
const DATABASE_FILE = /\.(?:db|sqlite3?|duckdb)$/;

/** The first file that would be lost for good; `null` if none would, and `undefined` if that can't be told. */
type Loss = string | null | undefined;

const narrowScopes = new WeakMap<Disk, Set<string>>();

async function findFirst(disk: Disk, paths: Iterable<string>, check: (path: string) => Promise<Loss>): Promise<Loss> {
  let result: Loss = null;
  for (const path of paths) {
    if (disk.budget.isExhausted) return undefined;
    const loss = await check(path);
    if (loss) return loss;
    if (loss === undefined) result = undefined;
  }
  return result;
}

async function findInChildren(disk: Disk, directory: string, check: (name: string) => Promise<Loss>): Promise<Loss> {
  const { items, complete } = await listFolder(disk, directory);
  const loss = await findFirst(
    disk,
    items.map(({ name }) => name),
    check,
  );
  return loss ?? (complete ? loss : undefined);
}

/** Looks for a file at or below `scope`, a real path, that git can't bring back and nothing regenerates. */
class LossSearch {
  private readonly probeContext: ProbeContext;
  private readonly scope: string;
  /** The directory around `scope` that may be build output by its name. */
  private readonly buildDirectory: string | undefined;

  constructor(probeContext: ProbeContext, scope: string, buildDirectory: string | undefined) {
    this.probeContext = probeContext;
    this.scope = scope;
    this.buildDirectory = buildDirectory;
  }

  async run(): Promise<Loss> {
    const { disk, git } = this.probeContext;
    const { scope, buildDirectory } = this;
    if (!buildDirectory || (await disk.entry(scope)) === null) return this.checkPath(scope);
    if (await this.isFilledByTool(buildDirectory)) return null;
    const root = await repositoryOf(disk, posix.dirname(scope));
    if (!root) return root === null ? this.checkPath(scope) : undefined;
    const [index, untracked] = await Promise.all([
      this.readIndex(root),
      git(root, ["ls-files", "-z", "--others", "--exclude-standard", "--", ...this.getPathspecs(root)]),
    ]);
    if (!index || untracked === undefined) return undefined;
    // What git ignores there is build output, except for a database or a secret at the top.
    const { items } = (await disk.entry(scope))?.isDirectory() ? await listFolder(disk, scope) : { items: [] };
    const irreplaceable = [scope, ...items.map(({ name }) => posix.join(scope, name))].filter(
      (path) => DATABASE_FILE.test(path) || isSecretPath(path.toLowerCase()),
    );
    const visible = [...listedPaths(root, untracked), ...index.files.keys()].filter((path) => isWithin(path, scope));
    return findFirst(disk, [...irreplaceable, ...visible], (path) => this.checkPath(path.replace(/\/$/, "")));
  }

  private async isFilledByTool(directory: string): Promise<boolean> {
    const { disk } = this.probeContext;
    if (!(await disk.entry(directory))?.isDirectory()) return false;
    const { items } = await listFolder(disk, directory);
    return items.some(({ name }) => BUILD_MARKERS.has(name)) || isDeclaredOutput(disk, directory);
  }

  private getPathspecs(root: string): string[] {
    const scopes = narrowScopes.getOrInsertComputed(this.probeContext.disk, () => new Set());
    if (scopes.size < MAX_NARROW_QUERIES) scopes.add(this.scope);
    return scopes.has(this.scope) && isWithin(this.scope, root) ? [literalPathspec(root, this.scope)] : [];
  }

  private readIndex(root: string): Promise<Index | undefined> {
    return readIndex(this.probeContext, root, root, this.getPathspecs(root));
  }

  private isRegenerable(path: string): boolean {
    const { buildDirectory } = this;
    const below = path
      .slice(this.scope.length + 1)
      .toLowerCase()
      .split("/");
    if (below.some(isCertainBuildName) || isRegenerableFile(posix.basename(path).toLowerCase())) return true;
    if (!buildDirectory || /\/(?:bin|vendor)$/.test(buildDirectory)) return false;
    return OUTPUT_FILE.test(path.slice(posix.dirname(buildDirectory).length));
  }

  private async checkPath(path: string): Promise<Loss> {
    const { disk } = this.probeContext;
    if (this.isRegenerable(path)) return null;
    const stats = await statsIn(disk, path);
    if (!stats) return stats;
    if (posix.basename(path) === ".git") return stats.isDirectory() ? path : null;
    if (stats.isDirectory() && !this.buildDirectory && path !== this.scope && isBuildName(posix.basename(path))) {
      return new LossSearch(this.probeContext, path, path).run();
    }
    if (stats.isDirectory()) return findInChildren(disk, path, (name) => this.checkPath(posix.join(path, name)));
    if (!stats.isFile() || stats.size === 0) return null;
    const root = await repositoryOf(disk, posix.dirname(path));
    const index = root ? await this.readIndex(root) : null;
    if (root === undefined || index === undefined) return undefined;
    const entry = index?.files.get(path);
    const isLost = entry ? await isModified(disk, { path, stats }, entry) : true;
    if (!isLost) return isLost === false ? null : undefined;
    const content = stats.mode & 0o111 ? await disk.content(path, MAX_BINARY_BYTES) : undefined;
    return COMPILED_HEADER.test(content?.toString("hex", 0, 4) ?? "") ? null : path;
  }
}

async function listMatches(
  disk: Disk,
  path: string,
  glob: GlobOptions | undefined,
  followsLink: boolean,
): Promise<string[] | undefined> {
  if (glob) {
    const { paths, complete } = await expand(disk, path, followsLink, glob);
    return complete ? paths : undefined;
  }
  const real = await disk.resolve(path, followsLink);
  return real === undefined ? undefined : [real];
}

async function searchLoss(probeContext: ProbeContext, path: string, buildDirectory: string | undefined): Promise<Loss> {
  const real = buildDirectory && (await probeContext.disk.resolve(buildDirectory));
  return new LossSearch(probeContext, path, real && isWithin(path, real) ? real : undefined).run();
}

/** What deleting or overwriting `path` would lose for good. */
export async function probeLoss(
  probeContext: ProbeContext,
  parameters: { path: string; glob?: GlobOptions; followsLink: boolean; recursive: boolean; buildDirectory?: string },
): Promise<Loss> {
  const { disk } = probeContext;
  const paths = await listMatches(disk, parameters.path, parameters.glob, parameters.followsLink);
  return (
    paths &&
    findFirst(disk, paths, async (path) =>
      parameters.recursive || !(await statsIn(disk, path))?.isDirectory()
        ? searchLoss(probeContext, path, parameters.buildDirectory)
        : null,
    )
  );
}

/** What copying or moving `source` to `path` would overwrite for good. */
export async function probeTransferLoss(
  probeContext: ProbeContext,
  {
    path,
    source,
    glob,
    exact,
    buildDirectory,
  }: { path: string; source: string; glob?: GlobOptions; exact: boolean; buildDirectory?: string },
): Promise<Loss> {
  const { disk } = probeContext;
  const checkPair = async (from: string, to: string): Promise<Loss> => {
    const [realFrom, realTo] = [await disk.resolve(from), await disk.resolve(to)];
    const replaced = realTo === undefined ? undefined : await disk.entry(realTo);
    if (!realFrom || !realTo || !replaced) return replaced === null ? null : undefined;
    if (replaced.isDirectory()) {
      if (!(await disk.entry(realFrom))?.isDirectory() || isCertainBuildName(posix.basename(realTo).toLowerCase()))
        return null;
      return findInChildren(disk, realFrom, (name) => checkPair(posix.join(realFrom, name), posix.join(realTo, name)));
    }
    const incoming =
      (await disk.entry(realFrom))?.size === replaced.size && (await disk.content(realFrom, MAX_COMPARED_BYTES));
    if (incoming && (await disk.content(realTo, MAX_COMPARED_BYTES))?.equals(incoming)) return null;
    return searchLoss(probeContext, realTo, buildDirectory);
  };
  const destination = await disk.resolve(path);
  const sources = await listMatches(disk, source, glob, false);
  if (!destination || !sources) return undefined;
  const isParent = !exact && (await disk.entry(destination))?.isDirectory();
  return findFirst(disk, sources, (from) =>
    checkPair(from, isParent ? posix.join(destination, posix.basename(from)) : destination),
  );
}
