import type { GlobOptions } from "../languages/shell/options.ts";

/** A path operand. `written` is the unnormalised form, because the kernel applies `..` after it resolves links. */
export interface PathOperand {
  path: string;
  written: string;
  glob?: GlobOptions;
}

interface PathTarget extends PathOperand {
  /** `modify` loses nothing by itself: a creation, an append or the source of a move. */
  type: "delete" | "overwrite" | "modify";
  followsLink: boolean;
  recursive: boolean;
  /** Only some files below the path are affected: those that match one of these names, or any if there is none. */
  names?: readonly string[];
}

interface TransferTarget {
  type: "transfer";
  source: PathOperand;
  destination: PathOperand;
  /** Whether `destination` is the parent directory of the copy. If undefined, that holds if it is a directory. */
  isParent: boolean | undefined;
  isMove: boolean;
}

/** `path` is the directory in which git runs. Without `isCurrent`, an earlier step may have changed the repository. */
export interface GitTarget {
  type: "discard" | "clean" | "force-push" | "refs" | "stash" | "worktree";
  path: string;
  details: Readonly<Record<string, string>>;
  isCurrent: boolean;
}

/** What one finding, of this `key`, changes on this machine. */
export type RecoveryTarget = { key: string } & (PathTarget | TransferTarget | GitTarget | { type: "unknown" });

/** Why `preflight undo` can't restore part of an action. */
export type RecoveryGap = "remote" | "unknown" | "other" | "limit" | "unreadable" | "build" | "erased";

export interface PathSelection {
  /** Real, except for its last component. */
  path: string;
  /** The action may leave the path alone, so it is restored only if it no longer exists. */
  onlyIfMissing?: boolean;
}

export interface RepositorySelection {
  gitDirectory: string;
  /** Full names, or `HEAD`. */
  refs: string[];
  /** Commits that stay reachable after the action, so that their history needs no copy. */
  boundaries: string[];
  includesIndex?: boolean;
  includesStash?: boolean;
  /** The remote branch that a force push overwrites. */
  push?: { remote: string; branch: string; directory: string };
}

/** What a snapshot holds. Directories are not recursive: each file is listed. */
export interface SnapshotSelection {
  paths: PathSelection[];
  repositories: RepositorySelection[];
}

/** The input from which a `SnapshotSelection` is resolved. */
export interface RecoveryRequest {
  targets: readonly RecoveryTarget[];
  /** The targets of a secure erase. */
  erasedPaths: readonly string[];
  storeDirectory: string;
  maxBytes: number;
}

/** What a report promises. */
export interface RecoveryPlan {
  /** Only the promised targets. Absent if no snapshot will be taken. */
  request?: RecoveryRequest;
  fileCount: number;
  byteCount: number;
  /** A few of the files, those that git can't restore first. */
  examplePaths: string[];
  secretPaths: string[];
  refNames: string[];
  includesIndex: boolean;
  includesStash: boolean;
  pushedBranches: string[];
  gaps: RecoveryGap[];
  /** For each finding key with a promised target, whether all of its targets are promised. */
  coverage: Record<string, "full" | "partial">;
}
