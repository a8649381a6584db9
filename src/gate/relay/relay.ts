import {
  decodeMessage,
  encodeMessage,
  type Peer,
  type RequestId,
  RpcError,
  type RpcMessage,
} from "../../codex/engine/message.ts";
import type {
  CallMethod,
  ClientMethod,
  MethodParams,
  NotificationMethod,
  ServerMethod,
} from "../../codex/engine/methods.ts";
import { RequestSender } from "../../codex/engine/request-sender.ts";
import { InterceptedRequest, type RequestHook, type ResultHook } from "./client-request.ts";

/** Returns other params for the client, `false` to drop the notification, or nothing to leave it untouched. */
export type NotificationHook<Method extends NotificationMethod = NotificationMethod> = (
  params: MethodParams<Method>,
) => MethodParams<Method> | false | undefined | void;

/** Consumes a request of the engine, or the client's response to one, by returning true. */
export interface Interceptor {
  interceptRequest(request: RpcMessage, frame: Buffer): boolean;
  interceptResponse(response: RpcMessage, frame: Buffer): boolean;
}

const METHOD_START = '{"method":"';
const QUOTE = 0x22;
const PARAMS_START = '","params":';
/** Deltas are batched, as one write for each would dominate the relay's cost. Other messages are sent immediately. */
const DELTA_BATCH_MS = 4;
const INVALID_REQUEST = -32600;

/** The method of a notification as the engine writes it, read without parsing the rest. */
function peekNotificationMethod(frame: Buffer): string | undefined {
  const end = frame.indexOf(QUOTE, METHOD_START.length);
  const head = frame.toString("latin1", 0, end + PARAMS_START.length);
  return head.startsWith(METHOD_START) && head.endsWith(PARAMS_START)
    ? head.slice(METHOD_START.length, end)
    : undefined;
}

/**
 * A JSON-RPC proxy between one engine and its client. What no hook changes is forwarded byte for byte and in order.
 *
 * 1. A client's request passes the request hooks, which may modify or answer it. Its result passes the result hooks.
 * 2. An engine's notification passes the notification hooks. A delta that has none is not decoded.
 * 3. An engine's request, and the client's response to it, is offered to `interceptor` first.
 */
export class Relay {
  interceptor?: Interceptor;
  private client?: Peer;
  readonly engineSender: RequestSender<ClientMethod> = new RequestSender<ClientMethod>((frame) =>
    this.sendToEngine(frame),
  );
  readonly clientSender: RequestSender<ServerMethod> = new RequestSender<ServerMethod>((frame) =>
    this.sendToClient(frame),
  );
  readonly call: CallMethod = this.engineSender.call;
  readonly callClient: CallMethod<ServerMethod> = this.clientSender.call;
  private readonly requestHooks: { methods: readonly string[]; hook: RequestHook }[] = [];
  private readonly notificationHooks = new Map<string, NotificationHook[]>();
  private readonly resultHooksById = new Map<RequestId, ResultHook[]>();
  private readonly clientBuffer: Buffer[] = [];
  private batchTimer?: NodeJS.Timeout;
  private requestQueue: Promise<void> = Promise.resolve();
  private readonly engine: Peer;

  constructor(engine: Peer) {
    this.engine = engine;
    engine.listen({ onFrames: (frames) => this.receiveFromEngine(frames), onDrain: () => this.client?.resume() });
  }

  attachClient(client: Peer): void {
    this.client = client;
    client.listen({
      onFrames: (frames) => {
        for (const frame of frames) this.receiveFromClient(frame);
      },
      onDrain: () => this.engine.resume(),
    });
    this.engine.resume();
  }

  /** Resolves when every message received from the client has been forwarded. */
  waitForClientQueue(): Promise<void> {
    return this.requestQueue;
  }

  get hasPendingRequests(): boolean {
    return this.resultHooksById.size > 0;
  }

  onRequest<Method extends ClientMethod>(methods: readonly Method[], hook: RequestHook<Method>): void {
    this.requestHooks.push({ methods, hook: hook as unknown as RequestHook });
  }

  onNotification<Method extends NotificationMethod>(method: Method, hook: NotificationHook<Method>): void {
    this.notificationHooks.set(method, [
      ...(this.notificationHooks.get(method) ?? []),
      hook as unknown as NotificationHook,
    ]);
  }

  /** Keeps every later notification of `method` from the client. Hooks that are already registered still run. */
  suppressNotification(method: string): void {
    this.onNotification(method as NotificationMethod, () => false);
  }

  notify<Method extends NotificationMethod>(method: Method, params: MethodParams<Method>): void {
    this.sendToClient(encodeMessage({ method, params }));
  }

  sendToEngine(frame: Buffer): void {
    if (!this.engine.send([frame])) this.client?.pause();
  }

  sendToClient(frame: Buffer): void {
    this.clientBuffer.push(frame);
    this.flushClientBuffer();
  }

  /** Sends the buffered frames, batched deltas included. */
  flushClientBuffer(): void {
    clearTimeout(this.batchTimer);
    this.batchTimer = undefined;
    const frames = this.clientBuffer.splice(0);
    if (frames.length > 0 && this.client?.send(frames) === false) this.engine.pause();
  }

  private receiveFromEngine(frames: Buffer[]): void {
    for (const frame of frames) {
      const method = peekNotificationMethod(frame);
      if (method?.endsWith("elta") && !this.notificationHooks.has(method)) this.clientBuffer.push(frame);
      else this.routeFromEngine(decodeMessage(frame), frame);
    }
    if (this.clientBuffer.length > 0) this.batchTimer ??= setTimeout(() => this.flushClientBuffer(), DELTA_BATCH_MS);
  }

  private routeFromEngine(message: RpcMessage, frame: Buffer): void {
    if (message.id === undefined) this.forwardNotification(message, frame);
    else if (message.method === undefined) this.forwardResponse(message.id, message, frame);
    else if (!this.interceptor?.interceptRequest(message, frame)) this.sendToClient(frame);
  }

  private forwardNotification(message: RpcMessage, frame: Buffer): void {
    let params = message.params;
    for (const hook of this.notificationHooks.get(message.method ?? "") ?? []) {
      const hookResult = hook((params ?? {}) as MethodParams<NotificationMethod>);
      if (hookResult === false) return;
      params = hookResult || params;
    }
    this.sendToClient(params === message.params ? frame : encodeMessage({ ...message, params }));
  }

  private forwardResponse(id: RequestId, response: RpcMessage, frame: Buffer): void {
    if (this.engineSender.handleResponse(response)) return;
    const hooks = this.resultHooksById.get(id) ?? [];
    this.resultHooksById.delete(id);
    const result =
      response.result && hooks.reduce<object>((current, hook) => hook(current) || current, response.result);
    this.sendToClient(result === response.result ? frame : encodeMessage({ ...response, result }));
  }

  private receiveFromClient(frame: Buffer): void {
    const message = decodeMessage(frame);
    const isResponse = message.method === undefined;
    if (
      isResponse &&
      (this.clientSender.handleResponse(message) || this.interceptor?.interceptResponse(message, frame))
    )
      return;
    this.requestQueue = this.requestQueue.then(() => this.forwardToEngine(message, frame));
  }

  private async forwardToEngine(message: RpcMessage, frame: Buffer): Promise<void> {
    const { id } = message;
    if (id === undefined || message.method === undefined) return this.sendToEngine(frame);
    const request = new InterceptedRequest(message);
    try {
      for (const { methods, hook } of this.requestHooks) {
        if (methods.includes(request.method) && !request.localResponse) await hook(request);
      }
    } catch (cause) {
      const error =
        cause instanceof RpcError ? cause.error : { code: INVALID_REQUEST, message: (cause as Error).message };
      return this.sendToClient(encodeMessage({ id, error }));
    }
    if (request.localResponse) {
      this.sendToClient(encodeMessage({ id, result: request.localResponse.result }));
      return request.localResponse.followUp?.();
    }
    this.resultHooksById.set(id, request.resultHooks);
    this.sendToEngine(request.isModified ? encodeMessage(message) : frame);
  }
}
