import { posix } from "node:path";
import { isWithin } from "../../platform/path-containment.ts";
import type { EffectKind } from "../../protocol/levels.ts";
import type { Finding } from "../model/facts.ts";

/** Past this, further paths count as a change to everything, which keeps each lookup constant. */
const MAX_TRACKED_PATHS = 64;
const UNBOUNDED = "unbounded";
const PRESERVES_FILES: readonly EffectKind[] = ["read", "secret", "network_read", "privilege", "process_termination"];

/** What the steps so far may have changed. The probes see the state before the first step, so this invalidates counts. */
export class ChangeTracker {
  /** The base names of the paths that were created or written. */
  private readonly writtenNames = new Set<string>();
  /** The keys of the findings whose changes are not confined to their targets. */
  private readonly keys = new Set<string>();
  private readonly writtenPaths = new Set<string>();
  private readonly deletedPaths = new Set<string>();
  private readonly preservedPaths = new Set<string>();
  private readonly transferTargets = new Set<string>();

  recordFinding({ key, kinds, targets }: Finding): void {
    // A fetch is a network read that moves refs.
    if (key !== "git:fetches" && kinds.every((kind) => PRESERVES_FILES.includes(kind))) return;
    if (!key.startsWith("files:") || !targets.every(({ resolved }) => resolved)) {
      this.keys.add(key);
      return;
    }
    const paths = kinds[0] === "deletion" ? this.deletedPaths : this.writtenPaths;
    for (const { value } of targets) {
      if (paths === this.writtenPaths) this.writtenNames.add(posix.basename(value));
      if (paths.size < MAX_TRACKED_PATHS) paths.add(value.replace(/\/[^/*?[]*[*?[].*/s, "") || "/");
      else if (paths === this.writtenPaths) this.keys.add(UNBOUNDED);
    }
  }

  /** Records a copy, a move or a link. Only the first two have a `source`, whose content then survives an overwrite. */
  recordTransfer(target: string, source?: string): void {
    this.transferTargets.add(target);
    if (source !== undefined && source !== target) this.preservedPaths.add(source);
  }

  hasWrittenName(name: string): boolean {
    return this.writtenNames.has(name);
  }

  isPreserved(path: string): boolean {
    return this.preservedPaths.has(path);
  }

  /** Whether `path` or a directory above it is the target of a copy, a move or a link. */
  isTransferTarget(path: string): boolean {
    if (this.transferTargets.size === 0) return false;
    return [...path.matchAll(/\/|$/g)].some(({ index }) => this.transferTargets.has(path.slice(0, index)));
  }

  /** A git setting that is not known leaves git's own commands countable. */
  recordUnknown(key: string): void {
    if (!key.startsWith("git:")) this.keys.add(UNBOUNDED);
  }

  /** Whether a change was not confined to known paths, other than by findings with one of the `ignoredKeys`. */
  hasUnboundedChange(ignoredKeys: readonly string[] = []): boolean {
    return this.keys.values().some((key) => !ignoredKeys.includes(key));
  }

  hasAnyKey(keys: readonly string[]): boolean {
    return keys.some((key) => this.keys.has(key));
  }

  hasChangedPaths(): boolean {
    return this.writtenPaths.size + this.deletedPaths.size > 0;
  }

  /** Whether files may have been added or changed at or below `path`. */
  mayHaveWritten(path: string): boolean {
    const overlaps = (written: string): boolean => isWithin(written, path) || isWithin(path, written);
    return this.hasUnboundedChange() || this.writtenPaths.values().some(overlaps);
  }
}

/** The read-only view of a `ChangeTracker` that rules get. */
export type ChangeQueries = Omit<ChangeTracker, `record${string}`>;
