import type { Stats } from "node:fs";
import { posix } from "node:path";
import { isWithin } from "../../platform/path-containment.ts";
import type {
  PathOperand,
  PathSelection,
  RecoveryGap,
  RecoveryRequest,
  RepositorySelection,
} from "../model/recovery.ts";
import { isCertainBuildName } from "../paths/names.ts";
import type { Disk } from "../probes/disk.ts";
import { expandGlob } from "../probes/expand.ts";
import { listDirectory } from "../probes/walk.ts";

const MAX_PATH_COUNT = 100_000;
/** The rating treats these as build output, but no tool regenerates what they hold. */
const IRREPLACEABLE_DIRECTORY = /^(?:logs|pods|\.terraform|\.wrangler)$|te?mp/;

/** A target that can't be part of a snapshot. */
export class SelectionFailure extends Error {
  readonly gap: RecoveryGap;

  constructor(gap: RecoveryGap, message: string) {
    super(message);
    this.gap = gap;
  }
}

export function requireReadable<Result>(result: Result | undefined, subject: string): Result {
  if (result === undefined) throw new SelectionFailure("unreadable", `${subject} could not be read`);
  return result;
}

export interface SelectedPath extends PathSelection {
  stats: Stats | null;
  /** The action destroys its content, rather than moving it or adding to it. */
  isLost: boolean;
}

export interface SelectOptions {
  isLost: boolean;
  onlyIfMissing?: boolean;
}

export function isRegenerableDirectory(path: string): boolean {
  const name = posix.basename(path).toLowerCase();
  return isCertainBuildName(name) && !IRREPLACEABLE_DIRECTORY.test(name) && !/\/(?:\.git|src)\//.test(path);
}

/** Collects the paths and refs of one target. */
export class PathSelector {
  readonly paths = new Map<string, SelectedPath>();
  readonly repositories: RepositorySelection[] = [];
  /** What was left out of a target that is otherwise selected. */
  readonly omissions = new Set<RecoveryGap>();
  /** The action moves or deletes a ref, or drops a stash entry. */
  losesCommits = false;
  byteCount = 0;
  private readonly disk: Disk;
  private readonly request: RecoveryRequest;
  private readonly earlierPaths: ReadonlyMap<string, unknown>;

  /** `request.maxBytes` is what remains after `earlierPaths`, which other targets have selected. */
  constructor(disk: Disk, request: RecoveryRequest, earlierPaths: ReadonlyMap<string, unknown>) {
    this.disk = disk;
    this.request = request;
    this.earlierPaths = earlierPaths;
  }

  async getStats(path: string): Promise<Stats | null> {
    return requireReadable(await this.disk.getStats(path), path);
  }

  async listChildren(directory: string): Promise<string[]> {
    const { items, complete } = await listDirectory(this.disk, directory);
    // U+FFFD stands for bytes that are not UTF-8, and no string names such a file.
    const isReadable = complete && !items.some(({ name }) => name.includes("\ufffd"));
    return requireReadable(isReadable ? items : undefined, directory).map(({ name }) => posix.join(directory, name));
  }

  /** The real paths that an operand names. */
  async expandOperand({ written, glob }: PathOperand, followsLink: boolean): Promise<string[]> {
    if (!glob) return [requireReadable(await this.disk.resolvePath(written, followsLink), written)];
    const { paths, complete } = await expandGlob(this.disk, written, followsLink, glob);
    return requireReadable(complete ? paths : undefined, written);
  }

  /** Selects `path` alone, and returns whether it is a directory. */
  async addPath(path: string, { isLost, onlyIfMissing }: SelectOptions): Promise<boolean> {
    const { erasedPaths, storeDirectory, maxBytes } = this.request;
    if (isWithin(path, storeDirectory)) throw new SelectionFailure("other", `${path} is in the snapshot store`);
    if (erasedPaths.some((erased) => isWithin(path, erased))) {
      this.omissions.add("erased");
      return false;
    }
    const stats = await this.getStats(path);
    if (stats ? !stats.isFile() && !stats.isDirectory() && !stats.isSymbolicLink() : onlyIfMissing) return false;
    const previous = this.paths.get(path);
    if (!previous && !this.earlierPaths.has(path) && stats?.isFile()) this.byteCount += stats.size;
    if (this.byteCount > maxBytes || this.paths.size + this.earlierPaths.size >= MAX_PATH_COUNT)
      throw new SelectionFailure("limit", `${path} exceeds the size limit of a snapshot`);
    this.paths.set(path, mergeSelections({ path, stats, isLost: isLost && stats !== null, onlyIfMissing }, previous));
    return stats?.isDirectory() === true;
  }

  /** Selects `root` and what is below it, except build output. With `isMatch`, only matches and what is below them. */
  async addTree(root: string, options: SelectOptions, isMatch?: (name: string) => boolean): Promise<void> {
    const isSelected = !isMatch || isMatch(posix.basename(root));
    if (!(isSelected ? await this.addPath(root, options) : (await this.getStats(root))?.isDirectory())) return;
    for (const path of await this.listChildren(root)) {
      if (isRegenerableDirectory(path) && (await this.getStats(path))?.isDirectory()) this.omissions.add("build");
      else await this.addTree(path, options, isSelected ? undefined : isMatch);
    }
  }
}

export function mergeSelections(selected: SelectedPath, previous: SelectedPath | undefined): SelectedPath {
  if (!previous) return selected;
  const onlyIfMissing = selected.onlyIfMissing && previous.onlyIfMissing;
  return { ...selected, isLost: selected.isLost || previous.isLost, onlyIfMissing };
}
