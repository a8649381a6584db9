import { createHash, randomUUID } from "node:crypto";
import { homedir } from "node:os";
import type { Facts } from "../../analysis/model/facts.ts";
import type { RecoveryRequest } from "../../analysis/model/recovery.ts";
import { createEmptyPlan, type SnapshotLimits } from "../../analysis/recovery/plan.ts";
import type { CommandRequest } from "../../predicates/service.ts";
import type { Report } from "../../protocol/report.ts";
import type { ReviewRequest } from "../../protocol/request.ts";
import { actionOf, type ReportContext } from "../../report/index.ts";
import { addRecovery } from "../../report/recovery.ts";
import type { DisplayTarget } from "../session/display.ts";
import type { ThreadState } from "../session/threads.ts";
import type { Approval } from "./adapter.ts";
import { type Assessment, assessWithoutBlocking } from "./assessment.ts";

/** Where an approval was requested. */
interface ApprovalOrigin extends DisplayTarget {
  environmentId: string;
  snapshotLimits?: SnapshotLimits;
}

/** One approval with its analysis: all that a reviewer, a predicate or a person decides on. */
export class ApprovalContext implements DisplayTarget {
  readonly reviewId: string = randomUUID();
  report: Report;
  /** The predicate that approved the action, or was granted with the approval. */
  predicateId?: string;
  readonly approval: Approval;
  readonly thread: ThreadState;
  readonly turnId: string | null;
  /** The snapshot that `report` promises. */
  recoveryRequest?: RecoveryRequest;
  private readonly environmentId: string;
  private readonly facts: Facts;
  private readonly reportContext: ReportContext;

  private constructor(
    approval: Approval,
    origin: ApprovalOrigin,
    { facts, report, recoveryRequest }: Assessment,
    reportContext: ReportContext,
  ) {
    this.approval = approval;
    this.thread = origin.thread;
    this.turnId = origin.turnId;
    this.environmentId = origin.environmentId;
    this.facts = facts;
    this.reportContext = reportContext;
    this.report = report;
    this.recoveryRequest = recoveryRequest;
  }

  static async create(
    approval: Approval,
    origin: ApprovalOrigin,
    locale: string,
    probes: boolean,
  ): Promise<ApprovalContext> {
    const { thread, environmentId } = origin;
    const { request, sandbox, savedOptions, engineReason } = approval;
    const workspace = thread.cwd ?? process.cwd();
    const addedPermissions = "additional_permissions" in request ? request.additional_permissions : undefined;
    const surroundings = { cwd: approval.cwd ?? workspace, home: homedir(), workspace, addedPermissions };
    const action = actionOf(request);
    const agentReason = approval.justification || thread.agentText;
    const reportContext = { action, surroundings, locale, sandbox, savedOptions, engineReason, agentReason };
    // Probes read the local file system, so they don't apply to a remote environment.
    const assessment = await assessWithoutBlocking({
      context: reportContext,
      probes: probes && (environmentId === "local" || "unreachable"),
      snapshotLimits: origin.snapshotLimits,
    });
    return new ApprovalContext(approval, origin, assessment, reportContext);
  }

  get measurements(): Facts["measurements"] {
    return this.facts.measurements;
  }

  get locale(): string {
    return this.reportContext.locale;
  }

  /** Only a command on this machine that a person need not see can be covered by a predicate. */
  get commandRequest(): CommandRequest | undefined {
    const { action, surroundings, sandbox, locale, agentReason } = this.reportContext;
    if (action.type !== "command" || this.approval.needsPerson || this.environmentId !== "local") return undefined;
    const proposedPrefix = this.approval.savedOptions?.find((option) => option.type === "prefix")?.tokens;
    const { facts } = this;
    return { threadId: this.thread.id, action, surroundings, facts, sandbox, locale, agentReason, proposedPrefix };
  }

  /** Equal for identical actions: same content, directory and sandbox level, regardless of the reason. */
  get actionDigest(): string {
    const { request, sandbox, cwd = this.thread.cwd } = this.approval;
    const content = { ...request, justification: undefined, reason: undefined, turn_id: undefined };
    return createHash("sha256")
      .update(JSON.stringify([content, cwd, sandbox, this.environmentId]))
      .digest("base64");
  }

  get reviewRequest(): ReviewRequest {
    return {
      version: 1,
      review_id: this.reviewId,
      turn_id: this.turnId ?? undefined,
      cwd: this.thread.cwd,
      retry_reason: this.approval.retryReason,
      request: this.approval.request,
      report: this.report,
    };
  }

  /** After a failed snapshot: the report promises nothing, and no reviewer or predicate may approve. */
  async withdrawRecovery(): Promise<void> {
    this.recoveryRequest = undefined;
    this.approval.needsPerson = true;
    const { facts, report } = await assessWithoutBlocking({ context: this.reportContext, probes: true });
    this.report = addRecovery(report, facts, createEmptyPlan([]), this.reportContext);
  }

  /** Uses the sampled `agentReason` only if the agent gave no reason itself. */
  addModelReason(agentReason: string | undefined): void {
    if (agentReason?.trim() && !this.reportContext.agentReason)
      this.report = { ...this.report, agent_reason: agentReason };
  }
}
