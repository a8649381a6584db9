import { addAbortListener } from "node:events";
import { encodeMessage, type RequestId, RpcError, type RpcMessage } from "./message.ts";
import type { CallMethod, MethodParams, MethodResult, RequestMethod } from "./methods.ts";

/** Sends the gate's own requests to a peer. Their ids can't collide with those of relayed requests. */
export class RequestSender<Allowed extends RequestMethod> {
  private readonly idPrefix = `preflight-${process.pid}-${Math.random().toString(36).slice(2)}-`;
  private readonly responseHandlers = new Map<RequestId, (response: RpcMessage) => void>();
  private requestCount = 0;
  private readonly sendFrame: (frame: Buffer) => void;

  constructor(sendFrame: (frame: Buffer) => void) {
    this.sendFrame = sendFrame;
  }

  readonly call: CallMethod<Allowed> = (method, ...[params]) =>
    this.sendRequest(this.createId(), method, params as object | undefined);

  /** Like `call`. If `signal` aborts first, `cancelRequest` gets the request's id, and the promise rejects. */
  async callCancellable<Method extends Allowed>(
    method: Method,
    params: MethodParams<Method>,
    signal: AbortSignal,
    cancelRequest: (requestId: RequestId) => void,
  ): Promise<MethodResult<Method>> {
    signal.throwIfAborted();
    const id = this.createId();
    const cancellation = Promise.withResolvers<never>();
    using _listener = addAbortListener(signal, () => {
      cancelRequest(id);
      cancellation.reject(signal.reason);
    });
    return await Promise.race([this.sendRequest(id, method, params as object), cancellation.promise]);
  }

  /** Returns whether `response` answers a request of this sender. */
  handleResponse(response: RpcMessage): boolean {
    if (response.id === undefined) return false;
    this.responseHandlers.get(response.id)?.(response);
    return this.responseHandlers.delete(response.id);
  }

  private createId(): RequestId {
    return this.idPrefix + this.requestCount++;
  }

  private sendRequest<Method extends Allowed>(
    id: RequestId,
    method: Method,
    params?: object,
  ): Promise<MethodResult<Method>> {
    return new Promise((resolve, reject) => {
      this.responseHandlers.set(id, ({ result, error }) =>
        error ? reject(new RpcError(error)) : resolve((result ?? {}) as MethodResult<Method>),
      );
      this.sendFrame(encodeMessage({ id, method, params }));
    });
  }
}
