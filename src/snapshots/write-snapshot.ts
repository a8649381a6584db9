import fs from "node:fs";
import { join } from "node:path";
import type { SnapshotSelection } from "../analysis/model/recovery.ts";
import type { GitInstallation } from "../analysis/probes/git.ts";
import { captureRepository, getPackPath } from "./capture-repository.ts";
import { captureEntries, syncPath } from "./files.ts";
import { FORMAT_VERSION, type Manifest, type SnapshotSummary } from "./manifest.ts";
import { Repository } from "./repository.ts";
import { MANIFEST_FILE, PARTIAL_PREFIX, SUMMARY_FILE, UNFINISHED_FILE } from "./store.ts";

export type SnapshotLabel = Pick<
  SnapshotSummary,
  "id" | "workspace" | "description" | "locale" | "undoes" | "isResumption"
>;

interface WriteOptions {
  git: GitInstallation | undefined;
  maxBytes?: number;
  /** By the index of the repository. */
  addedStashCommits?: string[][];
}

function writeJson(directory: string, name: string, document: object): void {
  fs.writeFileSync(join(directory, name), JSON.stringify(document), { mode: 0o600, flush: true });
}

/** Writes a snapshot, which one rename makes visible once all of it is on the disk. Requires the store's lock. */
export async function writeSnapshot(
  storeDirectory: string,
  { id, ...label }: SnapshotLabel,
  selection: SnapshotSelection,
  { git, maxBytes = Number.POSITIVE_INFINITY, addedStashCommits }: WriteOptions,
): Promise<void> {
  const directory = join(storeDirectory, PARTIAL_PREFIX + id);
  fs.mkdirSync(directory, { mode: 0o700 });
  try {
    const manifest: Manifest = {
      entries: await captureEntries(directory, selection.paths),
      repositories: selection.repositories.map((selected, index) => ({
        ...captureRepository(new Repository(git, selected.gitDirectory), selected, getPackPath(directory, index)),
        addedStashCommits: addedStashCommits?.[index],
      })),
    };
    const byteCount = fs.readdirSync(directory).reduce((sum, name) => sum + fs.statSync(join(directory, name)).size, 0);
    if (byteCount > maxBytes) throw new Error(`the snapshot has ${byteCount} bytes, above the limit of ${maxBytes}`);
    writeJson(directory, MANIFEST_FILE, manifest);
    writeJson(directory, SUMMARY_FILE, {
      version: FORMAT_VERSION,
      time: new Date().toISOString(),
      byteCount,
      ...label,
    });
    if (label.undoes) writeJson(directory, UNFINISHED_FILE, {});
    syncPath(directory);
    fs.renameSync(directory, join(storeDirectory, id));
    syncPath(storeDirectory);
  } finally {
    fs.rmSync(directory, { recursive: true, force: true });
  }
}
