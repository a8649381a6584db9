// The one path from an approval request to its answer:
// 1. An adapter parses the request, and the action is analysed.
// 2. The reviewer program decides, if one is configured and a person is not required.
// 3. Otherwise the report is shown and the native prompt opens. In steps 2 and 3 a granted predicate approves first.
// 4. An approval takes the snapshot that the report promised. If that fails, step 3 is repeated without the promise.
// 5. The outcome is sent to the engine, and logged.
// A request that can't be parsed, or whose handling throws, goes to the native prompt without a report.
// An error after the prompt has opened denies the action.
import type { ThreadState } from "../session/threads.ts";
import { parseApproval } from "./adapters/index.ts";
import { applyOutcome } from "./apply-outcome.ts";
import { ApprovalContext } from "./approval-context.ts";
import { askPerson, askPersonWithoutReport } from "./ask-person.ts";
import { askReviewer } from "./ask-reviewer.ts";
import type { ApprovalOutcome } from "./outcome.ts";
import type { PendingApproval } from "./pending-approvals.ts";
import type { PipelineDependencies } from "./pipeline-dependencies.ts";
import { PromptQueue } from "./prompt-queue.ts";
import { SnapshotController } from "./snapshot-controller.ts";

export class ApprovalPipeline {
  private readonly dependencies: PipelineDependencies;
  private readonly promptQueue: PromptQueue;
  private readonly snapshots: SnapshotController;

  constructor(dependencies: PipelineDependencies) {
    this.dependencies = dependencies;
    this.promptQueue = new PromptQueue(dependencies.display.surface);
    this.snapshots = new SnapshotController(dependencies);
  }

  async handleApproval(pending: PendingApproval): Promise<void> {
    const { relay, threads, display, logger } = this.dependencies;
    const { params } = pending.request;
    const thread = threads.get(params.threadId ?? params.conversationId);
    let context: ApprovalContext | undefined;
    try {
      context = await this.createContext(pending, thread);
      if (!context) return await askPersonWithoutReport(pending, thread, display, { key: "gate:unknown_request" });
      this.snapshots.prepareSnapshot(context);
      let outcome = await this.decideOutcome(pending, context);
      if (outcome && !(await this.snapshots.takePromisedSnapshot(pending, context, outcome))) {
        await context.withdrawRecovery();
        outcome = await this.decideOutcome(pending, context);
      }
      if (outcome && "decision" in outcome && (outcome.decision === "denied" || outcome.decision === "abort")) {
        this.dependencies.onDenial?.();
        if (params.itemId) display.markDenied(context, params.itemId);
      }
      if (outcome) await applyOutcome(relay, pending, context, outcome);
      logger.recordDecision(context, outcome);
    } catch (error) {
      const values = { detail: (error as Error).message };
      if (context && pending.promptFrame && !pending.isSettled) {
        // The client's response is not forwarded: a predicate's option would be saved as a permanent rule.
        pending.sendResult(context.approval.answers.deny);
        logger.recordDecision(context, { decider: "failure", decision: "denied", rationale: values.detail });
        return display.showNotice(context, { key: "gate:error_after_prompt", values });
      }
      await askPersonWithoutReport(pending, thread, display, { key: "gate:internal_error", values });
    }
  }

  private async createContext({ request }: PendingApproval, thread: ThreadState): Promise<ApprovalContext | undefined> {
    const { threads, display, settings, environments } = this.dependencies;
    if (thread.cwd === undefined) await threads.loadMetadata(thread).catch(() => {});
    const approval = parseApproval(request, thread);
    if (!approval) return undefined;
    const environmentId = request.params.environmentId ?? environments.getEnvironmentId(thread);
    const origin = {
      thread,
      turnId: request.params.turnId ?? null,
      environmentId,
      snapshotLimits: this.snapshots.getLimits(thread),
    };
    return ApprovalContext.create(approval, origin, display.getLocale(thread), settings.probes);
  }

  /** Resolves with `undefined` if the request is withdrawn first. */
  private async decideOutcome(
    pending: PendingApproval,
    context: ApprovalContext,
  ): Promise<ApprovalOutcome | undefined> {
    const { reviewers } = this.dependencies;
    const { program } = reviewers;
    const usesReviewer = program && !context.approval.needsPerson && reviewers.isGateReviewing(context.thread);
    const review = usesReviewer ? await askReviewer(program, context, this.dependencies, pending.signal) : undefined;
    if (pending.signal.aborted) return undefined;
    if (review && "decider" in review) return review;
    return this.promptQueue.enqueue(context.thread, () => askPerson(pending, context, this.dependencies, review));
  }
}
