import type { ConfigLayers } from "../../codex/config/layers.ts";
import { getValueAt } from "../../codex/config/tables.ts";
import { appendLog } from "../../log/index.ts";
import type { Relay } from "../relay/relay.ts";
import type { Display } from "../session/display.ts";
import { THREAD_OPEN_METHODS, type ThreadRegistry, type ThreadState } from "../session/threads.ts";
import type { ApprovalContext } from "./approval-context.ts";
import { type ApprovalOutcome, describeAnswer } from "./outcome.ts";

/** Appends decisions to the log in order, except for threads that are ephemeral or have history disabled. */
export class DecisionLogger {
  private queue: Promise<void> = Promise.resolve();
  private isFailing = false;
  private readonly threadsWithoutHistory = new WeakSet<ThreadState>();
  private readonly display: Display;
  private readonly codexHome: string;

  constructor(relay: Relay, threads: ThreadRegistry, display: Display, layers: ConfigLayers) {
    this.display = display;
    this.codexHome = layers.home;
    relay.onRequest(THREAD_OPEN_METHODS, (request) => {
      // Project config does not count: a repository must not switch off the record of what it had approved.
      const configs = [request.params.config ?? {}, layers.effective, layers.readFiles()];
      const values = configs.map(
        (config) => config["history.persistence"] ?? getValueAt(config, ["history", "persistence"]),
      );
      if (values.find(Boolean) !== "none") return;
      request.onResult(({ thread }) => void this.threadsWithoutHistory.add(threads.get(thread.id)));
    });
  }

  /** Resolves when every decision so far is in the log. */
  flush(): Promise<void> {
    return this.queue;
  }

  recordDecision(context: ApprovalContext, outcome: ApprovalOutcome | undefined): void {
    const { root } = context.thread;
    if (root.ephemeral || this.threadsWithoutHistory.has(root)) return;
    const decisionFields =
      outcome && "answer" in outcome
        ? { decider: outcome.decider, decision: describeAnswer(outcome.answer) }
        : (outcome ?? ({ decider: "nobody", decision: "withdrawn" } as const));
    const entry = {
      time: new Date().toISOString(),
      thread_id: context.thread.id,
      turn_id: context.turnId ?? undefined,
      review_id: context.reviewId,
      request: context.approval.request,
      report: context.report,
      ...decisionFields,
      predicate_id: context.predicateId,
    };
    this.queue = this.queue.then(async () => {
      try {
        await appendLog(this.codexHome, entry);
        this.isFailing = false;
      } catch (error) {
        const values = { detail: (error as Error).message };
        if (!this.isFailing) this.display.showNotice(context, { key: "gate:log_failed", values });
        this.isFailing = true;
      }
    });
  }
}
