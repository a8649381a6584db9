import { findParser, findScriptedCall, type Json, type ParsedApproval } from "./approval-requests.ts";
import { type ReviewerCommand, type ReviewerDecision, requestDecision } from "./program.ts";

type LineWriter = (line: string) => void;

/** Passes messages between one client and one engine, and answers the engine's approval requests itself. */
export class Bridge {
  private readonly items = new Map<string, Json>();
  private readonly calls = new Map<string, string>();
  /** The code-mode scripts that have not ended, by call id. */
  private readonly scripts = new Map<string, { turnId: string; input: string }>();
  private readonly approvedForSession = new Set<string>();
  private readonly pendingRequests = new Map<string, (result: Json) => void>();
  private lastId = 0;
  private readonly program: ReviewerCommand;
  private readonly sendToEngine: LineWriter;
  private readonly sendToClient: LineWriter;

  constructor(program: ReviewerCommand, sendToEngine: LineWriter, sendToClient: LineWriter) {
    this.program = program;
    this.sendToEngine = sendToEngine;
    this.sendToClient = sendToClient;
  }

  handleClientLine(line: string): void {
    const message = JSON.parse(line);
    const { method, params } = message;
    if (method === "initialize") params.capabilities = { ...params.capabilities, experimentalApi: true };
    if (method === "thread/start") params.experimentalRawEvents = true;
    if (/^thread\/(start|resume|fork)$/.test(method)) params.approvalsReviewer = "user";
    this.sendToEngine(JSON.stringify(message));
  }

  handleEngineLine(line: string): void {
    const message = JSON.parse(line);
    const { id, method, params, result } = message;
    const resolvePending = this.pendingRequests.get(id);
    if (method === "item/started") this.items.set(params.item.id, params.item);
    if (method === "rawResponseItem/completed") {
      this.recordRawItem(params);
    } else if (resolvePending) {
      resolvePending(result);
    } else if (findParser(message)) {
      this.answerApproval(message).then(
        (answer) => this.sendToEngine(JSON.stringify({ id, result: answer })),
        (error) => this.sendToEngine(JSON.stringify({ id, error: { code: -32603, message: String(error) } })),
      );
    } else this.sendToClient(line);
  }

  private recordRawItem({ turnId, item }: Json): void {
    if (item.type === "function_call") this.calls.set(item.call_id, item.arguments);
    if (item.type === "custom_tool_call") this.scripts.set(item.call_id, { turnId, input: item.input });
    if (item.type !== "custom_tool_call_output" || item.name) return;
    if (/^Script (completed|failed)/.test(item.output[0]?.text ?? item.output)) this.scripts.delete(item.call_id);
  }

  private sendRequest(method: string, params: object): Promise<Json> {
    const id = `second-${++this.lastId}`;
    this.sendToEngine(JSON.stringify({ id, method, params }));
    return new Promise((resolve) => this.pendingRequests.set(id, resolve));
  }

  private async answerApproval(message: Json): Promise<object> {
    const { threadId, turnId, itemId } = message.params;
    const item = this.items.get(itemId);
    const sources = [...this.scripts.values()].filter((script) => script.turnId === turnId).map(({ input }) => input);
    const call = JSON.parse(this.calls.get(itemId) ?? "null") ?? findScriptedCall(sources, message.params.command);
    const { cwd } = (await this.sendRequest("thread/read", { threadId })).thread;
    const approval = findParser(message)?.(message.params, { cwd, item, call }) as ParsedApproval;
    const decision = await this.decide(approval, threadId, turnId, cwd);
    if (decision === "abort") await this.sendRequest("turn/interrupt", { threadId, turnId });
    return decision.startsWith("approved") ? approval.yes : approval.no;
  }

  private async decide(
    approval: ParsedApproval,
    threadId: string,
    turnId: string,
    cwd: string,
  ): Promise<ReviewerDecision> {
    const { request, retryReason } = approval;
    const { justification: _justification, reason: _reason, turn_id: _turn, ...content } = request;
    const key = JSON.stringify([threadId, content, retryReason]);
    if (this.approvedForSession.has(key)) return "approved";
    const ids = { review_id: `${process.pid}.${++this.lastId}`, turn_id: turnId };
    const decision = await requestDecision(this.program, {
      version: 1,
      ...ids,
      cwd,
      retry_reason: retryReason,
      request,
    });
    // Two commands whose sandbox level is unknown may not be identical.
    const isSandboxLevelUnknown = request.command && !request.sandbox_permissions;
    if (decision === "approved_for_session" && !isSandboxLevelUnknown) this.approvedForSession.add(key);
    return decision;
  }
}
