import type { RequestId } from "../../codex/engine/message.ts";
import type { MethodParams, MethodResult, ServerMethod, WithAllKeys } from "../../codex/engine/methods.ts";
import type * as Codex from "../../codex/generated/protocol.d.ts";
import type { SandboxLevel } from "../../protocol/levels.ts";
import type { ActionRequest } from "../../protocol/request.ts";
import type { SavedOption } from "../../report/index.ts";
import type { ThreadState } from "../session/threads.ts";

/** Includes the protocol's legacy approvals, which have no adapter and name their thread in `conversationId`. */
export type ApprovalParams = WithAllKeys<
  Extract<Codex.ServerRequest, { method: ServerMethod | `${string}Approval` }>["params"]
>;

/** A request from the engine. `params` is unvalidated: an adapter parses the fields that decide an approval. */
export interface EngineRequest {
  id: RequestId;
  method: string;
  params: ApprovalParams;
}

/** An approval request of any kind, in the terms of the pipeline. */
export interface Approval<Method extends ServerMethod = ServerMethod> {
  request: ActionRequest;
  sandbox: SandboxLevel;
  cwd?: string;
  justification?: string;
  /** Codex's own reason for asking. */
  engineReason?: string;
  retryReason?: string;
  savedOptions: SavedOption[];
  /** Codex requires a person's answer, and excludes the request from its automatic review too. */
  needsPerson?: boolean;
  /** The field of the request that the native prompt shows as its reason; `question` is in `questions[0]`. */
  reasonField: "reason" | "message" | "question";
  answers: {
    approve: MethodResult<Method>;
    deny: MethodResult<Method>;
    /** An answer that also ends the turn, for the kinds that have one. */
    abort?: MethodResult<Method>;
  };
}

/** Parses one method's params. Throws on an unknown shape, and the request then goes to a person. */
export type ApprovalAdapter<Method extends ServerMethod> = (
  params: MethodParams<Method>,
  thread: ThreadState,
) => Approval<Method>;

export const DECISION_ANSWERS = { approve: { decision: "accept" }, deny: { decision: "decline" } } as const;
export const CANCEL_ANSWER = { decision: "cancel" } as const;
