import type { RpcMessage } from "../../codex/engine/message.ts";
import type { ClientMethod, MethodParams, MethodResult } from "../../codex/engine/methods.ts";

/** Returns a replacement for the result, or nothing to leave it untouched. */
export type ResultHook<Result = object> = (result: Result) => Result | undefined | void;

/** A client's request on its way to the engine. Unless a hook changes it, the engine gets the client's own bytes. */
export class InterceptedRequest<Method extends ClientMethod = ClientMethod> {
  isModified = false;
  /** Set when the gate answers instead of the engine. */
  localResponse?: { result: object; followUp?: () => void };
  readonly resultHooks: ResultHook[] = [];
  readonly message: RpcMessage;

  constructor(message: RpcMessage) {
    this.message = message;
  }

  get method(): Method {
    return this.message.method as Method;
  }

  get params(): MethodParams<Method> {
    return (this.message.params ?? {}) as MethodParams<Method>;
  }

  /** Merges `params` into the request's own. With `method`, the request is redirected to that method. */
  updateParams<Target extends ClientMethod = Method>(
    params: Partial<MethodParams<NoInfer<Target>>>,
    method?: Target,
  ): void {
    this.message.method = method ?? this.method;
    this.message.params = { ...this.message.params, ...params };
    this.isModified = true;
  }

  /** Adds to the config overrides of a request that opens a thread. */
  addConfigOverrides(overrides: Record<string, unknown>): void {
    const { config } = this.params as MethodParams<"thread/start">;
    this.message.params = { ...this.message.params, config: { ...config, ...overrides } };
    this.isModified = true;
  }

  respond(result: MethodResult<Method>, followUp?: () => void): void {
    this.localResponse = { result, followUp };
  }

  /** Result hooks run in reverse order of registration, so the hook nearest to the client runs last. */
  onResult(hook: ResultHook<MethodResult<Method>>): void {
    this.resultHooks.unshift(hook as unknown as ResultHook);
  }
}

/** Later requests wait for a hook's promise, which preserves their order. A hook that throws rejects the request. */
export type RequestHook<Method extends ClientMethod = ClientMethod> = (
  request: InterceptedRequest<Method>,
) => void | Promise<void>;
