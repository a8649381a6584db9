import { resolve } from "node:path";
import { getAppReviewerOverrides } from "../../codex/config/app-reviewers.ts";
import type { ConfigLayers } from "../../codex/config/layers.ts";
import { mergeTables } from "../../codex/config/tables.ts";
import type * as Codex from "../../codex/generated/protocol.d.ts";
import type { ReviewerProgram } from "../../reviewer/reviewer-process.ts";
import type { InterceptedRequest } from "../relay/client-request.ts";
import type { Relay } from "../relay/relay.ts";
import type { Display } from "./display.ts";
import { THREAD_OPEN_METHODS, type ThreadRegistry, type ThreadState } from "./threads.ts";

type OpenThreadRequest = InterceptedRequest<(typeof THREAD_OPEN_METHODS)[number]>;

/** The engine sends approvals to its client, and so to the gate, only under this reviewer. */
const CLIENT_REVIEWER = "user";

/** Routes approvals to the reviewer program unless a person or managed requirements override it, and announces changes. */
export class ReviewerSelector {
  private isProgramForbidden = false;
  private requirementsRead?: Promise<void>;
  /** The `approvalsReviewer` that the client sent when it opened each thread. */
  private readonly clientDefaults = new WeakMap<ThreadState, Codex.ApprovalsReviewer | null | undefined>();
  private readonly hasAnnouncedAutomaticReview = new WeakSet<ThreadState>();
  private readonly lastNoticeKeys = new WeakMap<ThreadState, string | undefined>();
  /** Threads whose running turn has had only automatic review so far. */
  private readonly automaticTurns = new WeakSet<ThreadState>();
  private readonly layers: ConfigLayers;
  private readonly relay: Relay;
  private readonly threads: ThreadRegistry;
  private readonly display: Display;
  private readonly configuredProgram: ReviewerProgram | undefined;
  private approveForMe: boolean;

  constructor(
    relay: Relay,
    threads: ThreadRegistry,
    display: Display,
    layers: ConfigLayers,
    configuredProgram: ReviewerProgram | undefined,
    approveForMe: boolean,
  ) {
    this.relay = relay;
    this.threads = threads;
    this.display = display;
    this.layers = layers;
    this.configuredProgram = configuredProgram;
    this.approveForMe = approveForMe;
    relay.onRequest(THREAD_OPEN_METHODS, (request) => this.handleThreadOpen(request));
    relay.onNotification("turn/started", ({ threadId, turn }) => {
      const thread = threads.get(threadId);
      if (thread.isOpenedByClient && thread.engineReviewer !== CLIENT_REVIEWER) this.automaticTurns.add(thread);
      else this.automaticTurns.delete(thread);
      // After the client has seen the turn begin.
      queueMicrotask(() => this.announceReviewer(thread, turn.id));
    });
    relay.onRequest(["turn/settings/update"], (request) => this.updateTurn(request));
    // Config for one app can choose automatic review without a change of the thread's settings.
    relay.onNotification("item/autoApprovalReview/started", ({ threadId, turnId }) => {
      const thread = threads.get(threadId);
      if (!thread.isOpenedByClient || this.hasAnnouncedAutomaticReview.has(thread)) return;
      this.hasAnnouncedAutomaticReview.add(thread);
      display.showNotice({ thread, turnId }, { key: "gate:automatic_review_of_action" });
    });
    if (display.surface === "tui") {
      relay.onNotification("thread/settings/updated", ({ threadId }) =>
        this.announceReviewer(threads.get(threadId), null),
      );
    }
    if (!configuredProgram) return;
    relay.onRequest(["turn/start"], (request) => this.replaceClientDefault(request, null));
    relay.onRequest(["remoteControl/enable"], () => {
      throw new Error('Remote control would bypass the reviewer program (approvals_reviewer = "command").');
    });
  }

  get program(): ReviewerProgram | undefined {
    return this.isProgramForbidden ? undefined : this.configuredProgram;
  }

  /**
   * Whether an approval that reaches the gate is the gate's to review. Under automatic review only those that Codex
   * reserves for a person arrive. A step or a sub-agent keeps the reviewer that it started with.
   */
  isGateReviewing(thread: ThreadState): boolean {
    return !this.automaticTurns.has(thread);
  }

  private updateTurn(request: InterceptedRequest<"turn/settings/update">): void {
    const thread = this.threads.get(request.params.threadId);
    if (this.program && thread.engineReviewer === CLIENT_REVIEWER) this.replaceClientDefault(request, CLIENT_REVIEWER);
    const { approvalsReviewer, turnId } = request.params;
    if (!approvalsReviewer) return;
    // Before the result, as the next approval request can arrive first.
    if (approvalsReviewer === CLIENT_REVIEWER) this.automaticTurns.delete(thread);
    request.onResult(({ status }) => {
      if (status === "applied") this.announceReviewer(thread, turnId, approvalsReviewer);
    });
  }

  private async handleThreadOpen(request: OpenThreadRequest): Promise<void> {
    if (this.approveForMe) {
      // Like stock Codex, the flag applies only to the first thread.
      this.approveForMe = false;
      request.updateParams({ approvalsReviewer: "auto_review" });
    } else if (this.configuredProgram) {
      this.requirementsRead ??= this.readRequirements();
      await this.requirementsRead;
      if (this.isProgramForbidden) return;
      this.overrideDefault(request);
      await this.overrideAppReviewers(request);
    }
  }

  private async overrideAppReviewers(request: OpenThreadRequest): Promise<void> {
    const { cwd, threadId, config } = request.params;
    const storedThread =
      !cwd && threadId ? await this.relay.call("thread/read", { threadId }).catch(() => undefined) : undefined;
    // A thread that is reopened with no `cwd` may get its stored one or the engine's.
    const directories: string[] = cwd ? [cwd] : [process.cwd(), storedThread?.thread?.cwd ?? process.cwd()];
    const { apps } = mergeTables(
      ...directories.map((directory) => getAppReviewerOverrides(this.layers, resolve(directory))),
    );
    if (apps) request.addConfigOverrides(mergeTables({ apps: config?.apps }, { apps }));
  }

  /** No managed list of reviewers can name "command", so any such list forbids the program. */
  private async readRequirements(): Promise<void> {
    const { requirements } = await this.relay.call("configRequirements/read").catch((error) => {
      this.requirementsRead = undefined;
      throw error;
    });
    this.isProgramForbidden = Array.isArray(requirements?.allowedApprovalsReviewers);
  }

  private overrideDefault(request: OpenThreadRequest): void {
    const { approvalsReviewer, config } = request.params;
    request.updateParams({ approvalsReviewer: CLIENT_REVIEWER });
    if (config?.approvals_reviewer) request.addConfigOverrides({ approvals_reviewer: CLIENT_REVIEWER });
    request.onResult(({ thread }) => void this.clientDefaults.set(this.threads.get(thread.id), approvalsReviewer));
  }

  /** A client that repeats its default `approvalsReviewer` on every turn is not requesting a change. */
  private replaceClientDefault(
    request: InterceptedRequest<"turn/start" | "turn/settings/update">,
    replacement: Codex.ApprovalsReviewer | null,
  ): void {
    const { threadId, approvalsReviewer } = request.params;
    if (!approvalsReviewer || approvalsReviewer === CLIENT_REVIEWER) return;
    const isDefault = this.clientDefaults.get(this.threads.get(threadId)) === approvalsReviewer;
    if (isDefault) request.updateParams({ approvalsReviewer: replacement });
  }

  private getNoticeKey(thread: ThreadState, reviewer: string | undefined): string | undefined {
    if (reviewer !== CLIENT_REVIEWER) return "gate:automatic_review";
    if (this.isProgramForbidden) return "gate:reviewer_forbidden";
    return this.configuredProgram && this.lastNoticeKeys.get(thread) ? "gate:reviewer_resumed" : undefined;
  }

  private announceReviewer(
    thread: ThreadState,
    turnId: string | null,
    reviewer: string | undefined = thread.engineReviewer,
  ): void {
    if (!thread.isOpenedByClient || thread.approvalPolicy === "never") return;
    const key = this.getNoticeKey(thread, reviewer);
    if (reviewer !== CLIENT_REVIEWER) this.hasAnnouncedAutomaticReview.add(thread);
    if (key && key !== this.lastNoticeKeys.get(thread)) this.display.showNotice({ thread, turnId }, { key });
    this.lastNoticeKeys.set(thread, key);
  }
}
