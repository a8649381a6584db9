import type { ServerMethod } from "../../../codex/engine/methods.ts";
import type { ThreadState } from "../../session/threads.ts";
import type { Approval, ApprovalAdapter, EngineRequest } from "../adapter.ts";
import { parseCommandApproval } from "./command.ts";
import { parseFileChangeApproval } from "./file-change.ts";
import { parsePermissionsApproval } from "./permissions.ts";
import { isToolApproval, parseToolCallApproval } from "./tool-call.ts";
import { isToolQuestion, parseToolQuestionApproval } from "./tool-question.ts";

const USER_INPUT = "item/tool/requestUserInput";
const ELICITATION = "mcpServer/elicitation/request";

const ADAPTERS: { [Method in ServerMethod]: ApprovalAdapter<Method> } = {
  "item/commandExecution/requestApproval": parseCommandApproval,
  "item/fileChange/requestApproval": parseFileChangeApproval,
  "item/permissions/requestApproval": parsePermissionsApproval,
  [ELICITATION]: parseToolCallApproval,
  [USER_INPUT]: parseToolQuestionApproval,
};

export function isApproval({ method, params }: EngineRequest): boolean {
  if (method === USER_INPUT) return isToolQuestion(params);
  return method === ELICITATION ? isToolApproval(params) : method.endsWith("Approval");
}

/** Returns `undefined` for an unknown method or shape. */
export function parseApproval({ method, params }: EngineRequest, thread: ThreadState): Approval | undefined {
  try {
    const adapter = Object.hasOwn(ADAPTERS, method) ? ADAPTERS[method as ServerMethod] : undefined;
    // The adapter validates `params`.
    return adapter?.(params as never, thread);
  } catch {
    return undefined;
  }
}
