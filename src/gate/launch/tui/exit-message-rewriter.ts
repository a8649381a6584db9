import type * as Codex from "../../../codex/generated/protocol.d.ts";
import type { Relay } from "../../relay/relay.ts";
import { THREAD_OPEN_METHODS } from "../../session/threads.ts";

/**
 * The releases whose exit message is known line for line. For any other, nothing is erased and the replacement is
 * appended.
 */
const KNOWN_RELEASE = /^[^/]+\/0\.182\./;

interface ThreadSummary {
  id: string;
  isSaved: boolean;
  isRunning: boolean;
  usage?: Codex.TokenUsageBreakdown;
}

function formatUsage({
  inputTokens,
  cachedInputTokens,
  outputTokens,
  reasoningOutputTokens,
}: Codex.TokenUsageBreakdown): string {
  const formatCount = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");
  const input = inputTokens - cachedInputTokens;
  const cached = cachedInputTokens > 0 ? ` (+ ${formatCount(cachedInputTokens)} cached)` : "";
  const reasoning = reasoningOutputTokens > 0 ? ` (reasoning ${formatCount(reasoningOutputTokens)})` : "";
  return `total=${formatCount(input + outputTokens)} input=${formatCount(input)}${cached} output=${formatCount(outputTokens)}${reasoning}`;
}

/**
 * The TUI assumes that its server outlives it, and prints on exit that work continues and how to reconnect. Neither
 * is true of the gate, so those lines are replaced with what a TUI without a server prints.
 */
export class ExitMessageRewriter {
  private readonly threads = new Map<string, ThreadSummary>();
  private currentThread?: ThreadSummary;
  private isKnownRelease = false;

  trackThreads(relay: Relay): void {
    const updateThread = (id: string, values: Partial<ThreadSummary>): undefined =>
      void Object.assign(this.threads.get(id) ?? {}, values);
    relay.onRequest(["initialize"], (request) =>
      request.onResult(({ userAgent }) => {
        this.isKnownRelease = KNOWN_RELEASE.test(userAgent);
      }),
    );
    relay.onRequest(THREAD_OPEN_METHODS, (request) =>
      request.onResult(({ thread }) => {
        if (thread.ephemeral) return;
        const isSaved = request.method !== "thread/start";
        this.currentThread = { isRunning: false, ...this.threads.get(thread.id), id: thread.id, isSaved };
        this.threads.set(thread.id, this.currentThread);
      }),
    );
    // The TUI unsubscribes from the displayed thread last, unless that thread is still running.
    relay.onRequest(["turn/start", "thread/unsubscribe"], ({ params }) => {
      this.currentThread = this.threads.get(params.threadId) ?? this.currentThread;
    });
    relay.onRequest(["thread/archive", "thread/delete"], ({ params }) => {
      if (this.currentThread?.id === params.threadId) this.currentThread = undefined;
      this.threads.delete(params.threadId);
    });
    relay.onRequest(["turn/interrupt"], ({ params }) => updateThread(params.threadId, { isRunning: false }));
    relay.onNotification("turn/started", ({ threadId }) => updateThread(threadId, { isRunning: true, isSaved: true }));
    relay.onNotification("turn/completed", ({ threadId }) => updateThread(threadId, { isRunning: false }));
    relay.onNotification("thread/tokenUsage/updated", ({ threadId, tokenUsage: { total } }) =>
      updateThread(threadId, { usage: total.totalTokens > 0 ? total : undefined }),
    );
  }

  /**
   * `reconnectCommand` is the command that the TUI named. Nothing is erased unless the TUI is known to have printed it.
   */
  printExitMessage(reconnectCommand: string, mayErase: boolean): void {
    if (!this.currentThread) return;
    const { id, isRunning, isSaved, usage } = this.currentThread;
    const usageLines = usage ? [`Token usage: ${formatUsage(usage)}`] : [];
    const originalLines = [
      isRunning ? "Disconnected from this task. Any running work continues." : "Disconnected. No turn is running.",
      "To reconnect, run:",
      `  ${reconnectCommand} resume ${id}`,
      ...(isRunning ? [`Stop the current turn: run ${reconnectCommand} agents, select this task, and press x.`] : []),
      ...(usage ? [`${isRunning ? "Token usage so far" : "Token usage"}: ${formatUsage(usage)}`] : []),
    ];
    const rowCount = originalLines.reduce(
      (sum, line) => sum + Math.ceil(line.length / (process.stdout.columns || Infinity)),
      0,
    );
    const shouldErase = mayErase && this.isKnownRelease && rowCount > 0;
    if (shouldErase) process.stdout.write(`\x1b[${rowCount}F\x1b[J`);
    const replacementLines = [
      ...(isRunning || !shouldErase ? ["The session has ended. No work goes on in the background."] : []),
      ...usageLines,
      ...(isSaved ? ["To continue this session, run:", `  codex-preflight resume ${id}`] : []),
    ];
    for (const line of replacementLines) console.log("%s", line);
  }
}
