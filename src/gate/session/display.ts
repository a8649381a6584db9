import { randomUUID } from "node:crypto";
import type { Phrase } from "../../analysis/model/facts.ts";
import type * as Codex from "../../codex/generated/protocol.d.ts";
import type { Report } from "../../protocol/report.ts";
import { chooseLocale, formatMessage, renderReport } from "../../report/index.ts";
import type { Settings } from "../../settings/settings.ts";
import type { Relay } from "../relay/relay.ts";
import type { ThreadState } from "./threads.ts";
import { waitForTuiFrame } from "./tui-frame.ts";

export type Surface = "tui" | "exec" | "app-server";

/** The thread and turn in which output is shown. */
export interface DisplayTarget {
  thread: ThreadState;
  turnId: string | null;
}

/** Clients read a nullable field that is omitted as null. */
type AgentMessageItem = Extract<Codex.ThreadItem, { type: "agentMessage" }>;

const TUI_INDENT = 4;

function toCodeBlock(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}text\n${text}\n${fence}`;
}

/** Shows the gate's output through the notification type that each surface renders. */
export class Display {
  private readonly relay: Relay;
  readonly surface: Surface;
  private readonly settings: Settings;
  private readonly deniedItems = new Map<string, DisplayTarget>();

  constructor(relay: Relay, surface: Surface, settings: Settings) {
    this.relay = relay;
    this.surface = surface;
    this.settings = settings;
    if (surface === "tui") relay.onNotification("item/completed", ({ item }) => this.handleItemCompleted(item));
  }

  get columns(): number {
    return this.surface === "tui" ? (process.stdout.columns || 80) - TUI_INDENT : 100;
  }

  getLocale(thread: ThreadState): string {
    const { root } = thread;
    root.locale ??= chooseLocale({ setting: this.settings.locale, userText: root.userText, env: process.env });
    return root.locale;
  }

  /** Without `hasPrompt`, the report refers neither to the native prompt nor to its options. */
  showReport(target: DisplayTarget, report: Report, hasPrompt: boolean = this.surface !== "exec"): void {
    const { format } = this.settings;
    const text = renderReport(hasPrompt ? report : { ...report, saved_scope: [] }, {
      format: this.surface === "app-server" ? "markdown" : (format ?? "box"),
      compact: format === undefined,
      hasPrompt,
      columns: this.columns,
    });
    this.sendText(target, text);
  }

  /** The TUI prints "Ran ..." for a declined command, so a notice follows the completion of `itemId`. */
  markDenied(target: DisplayTarget, itemId: string): void {
    if (this.surface === "tui") this.deniedItems.set(itemId, target);
  }

  showNotice(target: DisplayTarget, phrase: Phrase): void {
    this.showText(target, formatMessage(phrase, this.getLocale(target.thread)));
  }

  /** `showText` is already escaped for a terminal. */
  showText(target: DisplayTarget, text: string): void {
    this.sendText(target, this.surface === "app-server" ? toCodeBlock(text) : text);
  }

  sendAgentMessage({ thread, turnId }: DisplayTarget, text: string, phase: Codex.MessagePhase = "commentary"): void {
    const item = {
      type: "agentMessage",
      id: `preflight-${randomUUID()}`,
      text,
      phase,
      memoryCitation: null,
    } as AgentMessageItem;
    const turnIds = { threadId: thread.id, turnId: turnId ?? "" };
    this.relay.notify("item/started", { ...turnIds, item: { ...item, text: "" }, startedAtMs: Date.now() });
    this.relay.notify("item/agentMessage/delta", { ...turnIds, itemId: item.id, delta: text });
    this.relay.notify("item/completed", { ...turnIds, item, completedAtMs: Date.now() });
  }

  /** Resolves when what was sent is on the screen. */
  async waitUntilRendered(target: DisplayTarget): Promise<void> {
    if (this.surface === "tui") await waitForTuiFrame(this.relay, target.thread.root.id);
  }

  private handleItemCompleted(item: Codex.ThreadItem): void {
    const target = this.deniedItems.get(item.id);
    this.deniedItems.delete(item.id);
    if (!target || item.type !== "commandExecution" || item.status !== "declined") return;
    // Deferred until the relay has forwarded the item.
    queueMicrotask(() => this.showNotice(target, { key: "report:not_run" }));
  }

  private sendText(target: DisplayTarget, text: string): void {
    const { thread } = target;
    if (this.surface === "app-server") {
      this.sendAgentMessage(target, text);
    } else if (this.surface === "exec") {
      // Not an agent message, which would become the run's final answer.
      this.relay.notify("warning", { threadId: thread.root.id, message: text.includes("\n") ? `\n${text}` : text });
    } else {
      this.sendHookEntry(target, text);
      // A sub-thread's prompt opens over whichever conversation is on screen.
      if (thread.root !== thread) this.sendHookEntry({ thread: thread.root, turnId: null }, text);
    }
  }

  private sendHookEntry({ thread, turnId }: DisplayTarget, text: string): void {
    const nowSeconds = Math.floor(Date.now() / 1000);
    const run: Codex.HookRunSummary = {
      id: `preflight-${randomUUID()}`,
      eventName: "permissionRequest",
      handlerType: "command",
      executionMode: "sync",
      scope: "turn",
      sourcePath: process.execPath,
      source: "user",
      displayOrder: 0,
      status: "completed",
      statusMessage: null,
      startedAt: nowSeconds,
      completedAt: nowSeconds,
      durationMs: 0,
      entries: [{ kind: "warning", text }],
    };
    this.relay.notify("hook/completed", { threadId: thread.id, turnId, run });
  }
}
