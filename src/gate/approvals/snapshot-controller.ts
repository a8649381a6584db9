import { existsSync } from "node:fs";
import type { SnapshotLimits } from "../../analysis/recovery/plan.ts";
import { shortenId } from "../../log/entry.ts";
import { getCodexHome } from "../../settings/settings.ts";
import { getStoreDirectory, MAX_SNAPSHOT_BYTES } from "../../snapshots/store.ts";
import { pruneInWorker, startSnapshotWorker, takeSnapshotInWorker } from "../../snapshots/worker-client.ts";
import type { ThreadState } from "../session/threads.ts";
import type { ApprovalContext } from "./approval-context.ts";
import type { ApprovalOutcome } from "./outcome.ts";
import type { PendingApproval } from "./pending-approvals.ts";
import type { PipelineDependencies } from "./pipeline-dependencies.ts";

/** Late enough not to compete with start-up. */
const PRUNE_DELAY_MS = 10_000;

/** Any answer that is not a refusal counts, so that a decision that a later Codex adds gets its snapshot too. */
function isApproving(outcome: ApprovalOutcome): boolean {
  if (!("answer" in outcome)) return outcome.decision.startsWith("approved");
  const decision = outcome.answer.result?.decision;
  return decision !== undefined && decision !== "decline" && decision !== "cancel";
}

/** Takes the snapshot that a report promised, and shows the undo command after the action. */
export class SnapshotController {
  private readonly dependencies: PipelineDependencies;
  private readonly storeDirectory = getStoreDirectory(getCodexHome());
  /** The actions that have a snapshot and have not completed, with their item ids. */
  private readonly runningActions = new Map<ApprovalContext, string | undefined>();

  constructor(dependencies: PipelineDependencies) {
    this.dependencies = dependencies;
    const { relay } = dependencies;
    relay.onNotification("item/completed", ({ item }) => this.showUndoCommands((_, itemId) => itemId === item.id));
    relay.onNotification("turn/completed", ({ threadId }) =>
      this.showUndoCommands(({ thread }) => thread.id === threadId),
    );
    setTimeout(() => existsSync(this.storeDirectory) && pruneInWorker(this.storeDirectory), PRUNE_DELAY_MS).unref();
  }

  /** Undefined if `thread` takes no snapshots. */
  getLimits(thread: ThreadState): SnapshotLimits | undefined {
    if (
      !this.dependencies.settings.snapshots ||
      thread.ephemeral ||
      thread.root.ephemeral ||
      process.platform === "win32"
    )
      return undefined;
    return { storeDirectory: this.storeDirectory, maxBytes: MAX_SNAPSHOT_BYTES };
  }

  prepareSnapshot({ recoveryRequest }: ApprovalContext): void {
    if (recoveryRequest) startSnapshotWorker();
  }

  /** Returns false if the action must not run on `outcome`, because its promised snapshot failed. */
  async takePromisedSnapshot(
    pending: PendingApproval,
    context: ApprovalContext,
    outcome: ApprovalOutcome,
  ): Promise<boolean> {
    const { recoveryRequest, reviewId: id, thread, report } = context;
    if (!recoveryRequest || !isApproving(outcome)) return true;
    try {
      await takeSnapshotInWorker(recoveryRequest, {
        id,
        workspace: thread.cwd ?? process.cwd(),
        description: report.summary,
        locale: report.locale,
      });
    } catch (error) {
      const values = { detail: (error as Error).message };
      this.dependencies.display.showNotice(context, { key: "recovery:failed", values });
      return false;
    }
    if (!pending.signal.aborted) this.runningActions.set(context, pending.request.params.itemId ?? undefined);
    return true;
  }

  private showUndoCommands(hasCompleted: (context: ApprovalContext, itemId: string | undefined) => boolean): undefined {
    for (const [context, itemId] of this.runningActions) {
      if (!hasCompleted(context, itemId)) continue;
      this.runningActions.delete(context);
      this.dependencies.display.showNotice(context, {
        key: "recovery:saved",
        values: { id: shortenId(context.reviewId) },
      });
    }
  }
}
