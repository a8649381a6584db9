import type { OrdinaryKind } from "../secrets/file-kinds.ts";
import { type Disk, requireResult } from "./disk.ts";
import { MAX_ORDINARY_BYTES, type SecretDetector } from "./secret-detector.ts";
import type { TraversedFile } from "./traverse.ts";

/** Scanning all of a large tree would cost more than the command itself. */
export const MAX_SCANNED_FILES = 2000;
/** Scanned even without spare time, so that the rating of a small tree does not depend on the machine's load. */
export const MIN_SCANNED_FILES = 200;
const KEY_PREFIXES = ["-----BEGIN PRIVATE KEY-----", "ghp_", "github_pat_", "sk-", "sk_live_", "xoxb-", "AKIA", "AIza"];
const EVERYDAY_WORDS = ["github", "path", "live", "BEGIN", "PRIVATE", "KEY", "a_b-c", "box", "size"];

export interface OrdinaryFile extends TraversedFile {
  kind: OrdinaryKind;
}

export interface ReachedSecrets {
  paths: string[];
  /** Some data or source files that the command reads were not scanned. */
  isPartial: boolean;
}

/** Whether the command's pattern selects keys in particular, so that it is likely to print any that it meets. */
async function searchesForKeys(detector: SecretDetector): Promise<boolean> {
  return (await detector.searchSelectsAny(KEY_PREFIXES)) && !(await detector.searchSelectsAny(EVERYDAY_WORDS));
}

/**
 * Scans `files` for keys, data before source code, until a limit is reached. If the rating depends on it, a search for
 * keys has only the probes' timeout as its limit.
 */
export async function scanForKeys(
  disk: Disk,
  detector: SecretDetector,
  files: readonly OrdinaryFile[],
  hasOtherSecrets: boolean,
): Promise<ReachedSecrets> {
  const result: ReachedSecrets = { paths: [], isPartial: false };
  const { data = [], source = [] } = Object.groupBy(files, ({ kind }) => kind);
  let fileCount = 0;
  let byteCount = 0;
  let isExhaustive: boolean | undefined;
  for (const { path, kind, isRead } of [...data, ...source]) {
    if (isRead?.() === false) continue;
    const maxFileCount = disk.budget.hasSpareTime ? MAX_SCANNED_FILES : MIN_SCANNED_FILES;
    if (++fileCount > maxFileCount || byteCount > MAX_ORDINARY_BYTES) {
      isExhaustive ??= !hasOtherSecrets && (await searchesForKeys(detector).catch(() => false));
      if (!isExhaustive || result.paths.length > 0) return { ...result, isPartial: true };
    }
    const size = requireResult(await disk.getStats(path))?.size ?? 0;
    if (size > MAX_ORDINARY_BYTES) result.isPartial = true;
    else {
      byteCount += size;
      if (await detector.exposesSecret(path, kind)) result.paths.push(path);
    }
  }
  return result;
}
