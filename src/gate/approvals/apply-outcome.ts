import { listGrantedWritableRoots } from "../../codex/config/writable-roots.ts";
import type * as Codex from "../../codex/generated/protocol.d.ts";
import type { Relay } from "../relay/relay.ts";
import type { ThreadState } from "../session/threads.ts";
import type { ApprovalContext } from "./approval-context.ts";
import { createDenialMessage } from "./denial-message.ts";
import type { ApprovalOutcome } from "./outcome.ts";
import type { PendingApproval } from "./pending-approvals.ts";

/** The engine announces no grant. It is recorded on the root thread, so that it counts for every sub-thread. */
function recordGrantedRoots({ root, cwd = process.cwd() }: ThreadState, result: object | undefined): void {
  const { permissions } = (result ?? {}) as Partial<Codex.PermissionsRequestApprovalResponse>;
  for (const path of listGrantedWritableRoots(permissions ?? {}, cwd)) root.writableRoots.add(path);
}

/** Answers the engine's request. A denial is sent even if the requests that precede it fail. */
export async function applyOutcome(
  relay: Relay,
  pending: PendingApproval,
  { approval: { answers }, thread, turnId }: ApprovalContext,
  outcome: ApprovalOutcome,
): Promise<void> {
  if ("answer" in outcome) {
    recordGrantedRoots(thread, outcome.answer.result);
    return pending.sendResponseFrame(outcome.answer.frame);
  }
  const { decider, decision, rationale } = outcome;
  if (decision === "approved" || decision === "approved_for_session") {
    recordGrantedRoots(thread, answers.approve);
    return pending.sendResult(answers.approve);
  }
  if (rationale) {
    const items = [createDenialMessage(decider, rationale)];
    await relay.call("thread/inject_items", { threadId: thread.id, items }).catch(() => {});
  }
  if (decision === "denied") return pending.sendResult(answers.deny);
  // The interrupt comes first: after a denial alone the model could start another call.
  if (!answers.abort && turnId !== null)
    await relay.call("turn/interrupt", { threadId: thread.id, turnId }).catch(() => {});
  pending.sendResult(answers.abort ?? answers.deny);
}
