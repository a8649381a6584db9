// Takes the snapshot that a report promised:
// 1. Resolve the promised targets again, because files may have changed while the prompt was open.
// 2. Copy the files, and pack the git objects that could be pruned, into a partial directory.
// 3. Rename that directory, which makes the snapshot visible.
import { existsSync, realpathSync } from "node:fs";
import type { RecoveryRequest } from "../analysis/model/recovery.ts";
import { ProbeBudget } from "../analysis/probes/budget.ts";
import { Disk } from "../analysis/probes/disk.ts";
import { createGit, type GitInstallation } from "../analysis/probes/git.ts";
import type { ProbeContext } from "../analysis/probes/probe-context.ts";
import { selectSnapshotContent } from "../analysis/recovery/select.ts";
import { lockStore } from "./store.ts";
import { type SnapshotLabel, writeSnapshot } from "./write-snapshot.ts";

const RESOLVE_TIMEOUT_MS = 60_000;

async function withProbeContext<Result>(
  workspace: string,
  useContext: (probeContext: ProbeContext) => Promise<Result>,
): Promise<Result> {
  const disk = new Disk(new ProbeBudget(RESOLVE_TIMEOUT_MS));
  try {
    return await useContext({ disk, git: createGit(disk, { workspace, cwd: workspace }) });
  } finally {
    disk.budget.end();
  }
}

/** The git on `PATH` that is not inside `workspace`. */
export function findTrustedGit(workspace: string): Promise<GitInstallation | undefined> {
  return withProbeContext(workspace, ({ git }) => git.prepare());
}

/** Rejects, and stores nothing, unless the snapshot holds every target of `request`. */
export async function takeSnapshot(request: RecoveryRequest, label: SnapshotLabel): Promise<void> {
  const { storeDirectory, maxBytes } = request;
  using _lock = await lockStore(storeDirectory);
  await withProbeContext(label.workspace, async (probeContext) => {
    const { selection, results } = await selectSnapshotContent(probeContext, request);
    const failure = results.find((result) => result.failure)?.failure;
    if (failure) throw new Error(failure.message);
    const git = selection.repositories.length > 0 ? await probeContext.git.prepare() : undefined;
    const workspace = existsSync(label.workspace) ? realpathSync(label.workspace) : label.workspace;
    await writeSnapshot(storeDirectory, { ...label, workspace }, selection, { git, maxBytes });
  });
}
