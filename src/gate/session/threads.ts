import { listPolicyWritableRoots } from "../../codex/config/writable-roots.ts";
import type { MethodResult, NotificationMethod, WithAllKeys } from "../../codex/engine/methods.ts";
import type * as Codex from "../../codex/generated/protocol.d.ts";
import { PendingCalls, type ToolCallItem } from "../../codex/tool-calls/pending-calls.ts";
import type { SandboxSettings } from "../../codex/tool-calls/sandbox-level.ts";
import type { Relay } from "../relay/relay.ts";

export const THREAD_OPEN_METHODS = ["thread/start", "thread/resume", "thread/fork"] as const;

export const OBSERVED_NOTIFICATIONS: ReadonlySet<string> = new Set<NotificationMethod>([
  "item/started",
  "item/completed",
  "rawResponseItem/completed",
  "serverRequest/resolved",
  "thread/closed",
  "thread/name/updated",
  "thread/settings/updated",
  "turn/started",
  "turn/completed",
]);

export interface TurnState {
  /** Present once a raw event of the turn has arrived. A resumed or forked thread sends none. */
  calls?: PendingCalls;
  /** Cached from the transcript. */
  settings?: SandboxSettings;
}

/** The state of one thread, as observed from relayed messages. */
export class ThreadState {
  cwd?: string;
  parent?: ThreadState;
  transcriptPath?: string | null;
  /** Opened by the client, not spawned by the agent. */
  isOpenedByClient = false;
  ephemeral = false;
  /** Every setting that the thread has had. A running turn or a sub-thread can still have an earlier one. */
  readonly settingsHistory: SandboxSettings[] = [];
  /** Likewise every writable root that it has had. */
  readonly writableRoots = new Set<string>();
  approvalPolicy?: Codex.AskForApproval;
  /** The engine's `approvalsReviewer`: `user` routes approvals to the gate. */
  engineReviewer?: Codex.ApprovalsReviewer;
  clientRequestedRawEvents = false;
  locale?: string;
  name?: string;
  /** The start of the first user message. */
  preview?: string;
  userText?: string;
  agentText?: string;
  /** Items in progress, by id. A command may outlive its turn. */
  readonly items = new Map<string, WithAllKeys<Codex.ThreadItem>>();
  /** The turns observed from their start that can still raise an approval, by id. */
  readonly turns = new Map<string, TurnState>();
  /** Digests of the actions that the reviewer approved for the session. */
  readonly sessionApprovals = new Set<string>();
  readonly id: string;

  constructor(id: string) {
    this.id = id;
  }

  get root(): ThreadState {
    return this.parent?.root ?? this;
  }

  /** One line that identifies the conversation. A sub-thread has the title of its root. */
  get title(): string | undefined {
    const { name, preview } = this.root;
    return (name || preview)?.trim().replace(/\s+/g, " ").slice(0, TITLE_LIMIT).toWellFormed() || undefined;
  }
}

const TITLE_LIMIT = 100;
const USER_TEXT_LIMIT = 2000;
const APPROVABLE_ITEM_TYPES = new Set(["commandExecution", "fileChange", "mcpToolCall"]);

export function getInputText(input: unknown): string {
  return Array.isArray(input) ? input.map((part) => part?.text ?? "").join("\n") : "";
}

export class ThreadRegistry {
  hasOpenedThread = false;
  private readonly threads = new Map<string, ThreadState>();
  private readonly listeners = {
    open: [] as ((thread: ThreadState) => void)[],
    close: [] as ((thread: ThreadState) => void)[],
  };
  private readonly relay: Relay;

  constructor(relay: Relay) {
    this.relay = relay;
    relay.onRequest(THREAD_OPEN_METHODS, (request) => {
      const clientRequestedRawEvents = request.params.experimentalRawEvents === true;
      // Only the model's raw call says whether a command leaves the sandbox.
      if (request.method === "thread/start") request.updateParams({ experimentalRawEvents: true });
      request.onResult((result) => this.handleThreadOpened(result, clientRequestedRawEvents));
    });
    relay.onNotification("thread/settings/updated", ({ threadId, threadSettings }) => {
      this.applySettings(this.get(threadId), threadSettings, threadSettings.sandboxPolicy);
    });
    relay.onNotification("thread/name/updated", ({ threadId, threadName }) => {
      this.get(threadId).name = threadName;
    });
    relay.onNotification("item/started", ({ threadId, item }) => {
      if (APPROVABLE_ITEM_TYPES.has(item.type)) this.get(threadId).items.set(item.id, item);
    });
    relay.onNotification("item/completed", ({ threadId, item }) => this.handleItemCompleted(this.get(threadId), item));
    relay.onNotification("rawResponseItem/completed", ({ threadId, turnId, item }) =>
      this.recordRawItem(this.get(threadId), turnId, item),
    );
    relay.onNotification(
      "rawResponse/completed",
      ({ threadId }) => this.get(threadId).clientRequestedRawEvents && undefined,
    );
    relay.onNotification("turn/started", ({ threadId, turn }) => void this.get(threadId).turns.set(turn.id, {}));
    relay.onNotification("turn/completed", ({ threadId, turn }) =>
      this.handleTurnCompleted(this.get(threadId), turn.id),
    );
    relay.onNotification("thread/closed", ({ threadId }) => {
      for (const listener of this.listeners.close) listener(this.get(threadId));
      this.threads.delete(threadId);
    });
  }

  on(event: "open" | "close", listener: (thread: ThreadState) => void): void {
    this.listeners[event].push(listener);
  }

  get(id: string): ThreadState {
    let thread = this.threads.get(id);
    if (!thread) {
      thread = new ThreadState(id);
      this.threads.set(id, thread);
    }
    return thread;
  }

  /** Fetches `cwd`, `transcriptPath` and `parent`, which a sub-thread's notifications don't include. */
  async loadMetadata(thread: ThreadState): Promise<void> {
    if (thread.cwd !== undefined) return;
    const { thread: stored } = await this.relay.call("thread/read", { threadId: thread.id });
    thread.cwd = stored.cwd;
    thread.transcriptPath = stored.path;
    if (!stored.parentThreadId) return;
    thread.parent = this.get(stored.parentThreadId);
    await this.loadMetadata(thread.parent);
  }

  private handleThreadOpened(
    result: MethodResult<(typeof THREAD_OPEN_METHODS)[number]>,
    clientRequestedRawEvents: boolean,
  ): void {
    const thread = this.get(result.thread.id);
    this.hasOpenedThread = true;
    thread.isOpenedByClient = true;
    // Events are lost while the client is unsubscribed, and raw events may not resume.
    thread.turns.clear();
    thread.transcriptPath = result.thread.path;
    thread.ephemeral = result.thread.ephemeral;
    thread.clientRequestedRawEvents ||= clientRequestedRawEvents;
    thread.name = result.thread.name ?? undefined;
    thread.preview ||= result.thread.preview?.slice(0, USER_TEXT_LIMIT);
    thread.userText ??= result.thread.preview?.slice(0, USER_TEXT_LIMIT);
    this.applySettings(thread, result, result.sandbox, result.runtimeWorkspaceRoots);
    for (const listener of this.listeners.open) listener(thread);
  }

  private applySettings(
    thread: ThreadState,
    settings: Pick<Codex.ThreadSettings, "cwd" | "approvalPolicy" | "approvalsReviewer">,
    sandbox: Codex.SandboxPolicy | undefined,
    workspaceRoots: readonly string[] = [],
  ): void {
    thread.cwd = settings.cwd;
    thread.approvalPolicy = settings.approvalPolicy;
    thread.engineReviewer = settings.approvalsReviewer;
    thread.settingsHistory.push({ sandboxType: sandbox?.type, approvalPolicy: settings.approvalPolicy });
    const roots = sandbox ? listPolicyWritableRoots(sandbox, [settings.cwd, ...workspaceRoots]) : [];
    for (const root of roots) thread.writableRoots.add(root);
  }

  private handleItemCompleted(thread: ThreadState, item: Codex.ThreadItem): void {
    thread.items.delete(item.id);
    if (item.type === "agentMessage") thread.agentText = item.text;
    if (item.type === "userMessage") {
      thread.preview ||= getInputText(item.content).slice(0, USER_TEXT_LIMIT);
      // The last few messages together, so that a bare "ok" does not change the language.
      thread.userText = `${getInputText(item.content)}\n${thread.userText ?? ""}`.slice(0, USER_TEXT_LIMIT);
      thread.locale = undefined;
    }
  }

  private recordRawItem(thread: ThreadState, turnId: string, item: Codex.ResponseItem): false | undefined {
    const turn = thread.turns.get(turnId);
    if (turn) {
      turn.calls ??= new PendingCalls();
      turn.calls.recordItem(item as ToolCallItem);
    }
    return thread.clientRequestedRawEvents && undefined;
  }

  private handleTurnCompleted(thread: ThreadState, turnId: string): void {
    thread.agentText = undefined;
    if (!thread.turns.get(turnId)?.calls?.hasScript) thread.turns.delete(turnId);
    for (const [id, item] of thread.items) if (item.type !== "commandExecution") thread.items.delete(id);
  }
}
