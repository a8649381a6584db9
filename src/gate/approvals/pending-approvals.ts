import { encodeMessage, type RequestId, type RpcMessage } from "../../codex/engine/message.ts";
import type { MethodResult, ServerMethod, WithAllKeys } from "../../codex/engine/methods.ts";
import type { Interceptor, Relay } from "../relay/relay.ts";
import type { ApprovalParams, EngineRequest } from "./adapter.ts";
import { isApproval } from "./adapters/index.ts";

/** A person's answer, which reaches the engine as the client wrote it. */
export interface ClientAnswer {
  result?: WithAllKeys<MethodResult<ServerMethod>>;
  frame: Buffer;
}

/** One approval request, from its arrival until the engine has an answer or withdraws it. */
export class PendingApproval {
  readonly abortController = new AbortController();
  /** The request as the client got it, once the native prompt is open. */
  promptFrame?: Buffer;
  resolveAnswer?: (answer: ClientAnswer) => void;
  isSettled = false;
  private readonly relay: Relay;
  readonly request: EngineRequest;
  private readonly frame: Buffer;

  constructor(relay: Relay, request: EngineRequest, frame: Buffer) {
    this.relay = relay;
    this.request = request;
    this.frame = frame;
  }

  get signal(): AbortSignal {
    return this.abortController.signal;
  }

  /** Opens the native prompt. Resolves with `undefined` if the request is withdrawn first. */
  openPrompt(params?: object): Promise<ClientAnswer | undefined> {
    if (this.signal.aborted) return Promise.resolve(undefined);
    this.promptFrame = params ? encodeMessage({ ...this.request, params }) : this.frame;
    this.relay.sendToClient(this.promptFrame);
    return new Promise((resolve) => {
      this.resolveAnswer = resolve;
      this.signal.addEventListener("abort", () => resolve(undefined));
    });
  }

  sendResult(result: MethodResult<ServerMethod>): void {
    this.sendResponseFrame(encodeMessage({ id: this.request.id, result }));
  }

  sendResponseFrame(frame: Buffer): void {
    if (!this.isSettled && !this.signal.aborted) this.relay.sendToEngine(frame);
    this.isSettled = true;
  }
}

/** Intercepts every approval request before it reaches the client, and passes it to `handleApproval`. */
export class PendingApprovals implements Interceptor {
  private readonly approvalsById = new Map<RequestId, PendingApproval>();
  private readonly relay: Relay;
  private readonly handleApproval: (pending: PendingApproval) => void;

  constructor(relay: Relay, handleApproval: (pending: PendingApproval) => void) {
    this.relay = relay;
    this.handleApproval = handleApproval;
    relay.interceptor = this;
    relay.onNotification("serverRequest/resolved", ({ requestId }) => {
      const pending = this.approvalsById.get(requestId);
      this.approvalsById.delete(requestId);
      pending?.abortController.abort();
      // The client never received a request that the gate answered.
      return pending && !pending.promptFrame ? false : undefined;
    });
    relay.onNotification("turn/completed", ({ threadId, turn }) => this.withdrawUnshown(threadId, turn.id));
    relay.onRequest(["turn/interrupt"], ({ params }) => this.withdrawUnshown(params.threadId, params.turnId));
  }

  interceptRequest({ id, method = "", params = {} }: RpcMessage, frame: Buffer): boolean {
    if (id === undefined) return false;
    const request = { id, method, params: params as ApprovalParams };
    if (!isApproval(request)) return false;
    const existing = this.approvalsById.get(id);
    if (existing) {
      // The engine repeats its open requests to a client that resumes the thread.
      if (existing.promptFrame && !existing.isSettled) this.relay.sendToClient(existing.promptFrame);
      return true;
    }
    const pending = new PendingApproval(this.relay, request, frame);
    this.approvalsById.set(id, pending);
    this.handleApproval(pending);
    return true;
  }

  /** An answer to a prompt that was never opened is dropped. */
  interceptResponse({ id, result }: RpcMessage, frame: Buffer): boolean {
    const pending = id === undefined ? undefined : this.approvalsById.get(id);
    pending?.resolveAnswer?.({ result: result as ClientAnswer["result"], frame });
    return pending !== undefined;
  }

  withdrawAll(): void {
    for (const pending of this.approvalsById.values()) pending.abortController.abort();
  }

  private withdrawUnshown(threadId: string, turnId: string): void {
    for (const { request, promptFrame, abortController } of this.approvalsById.values()) {
      if (!promptFrame && request.params.threadId === threadId && request.params.turnId === turnId)
        abortController.abort();
    }
  }
}
