import type { Decider } from "../../log/index.ts";
import type { ClientAnswer } from "./pending-approvals.ts";

/** The result of an approval: the gate's decision, or the client's own response. */
export type ApprovalOutcome =
  | { decider: Decider; decision: "approved" | "approved_for_session" | "denied" | "abort"; rationale?: string }
  | { decider: "person"; answer: ClientAnswer };

/** Summarises a client's response for the log's `decision` field. */
export function describeAnswer({ result }: ClientAnswer): string {
  if (!result) return "error";
  if (result.permissions)
    return Object.values(result.permissions).some(Boolean) ? `grant for ${result.scope}` : "decline";
  if (result.answers)
    return (
      Object.values(result.answers)
        .flatMap((question) => question?.answers)
        .join(", ") || "decline"
    );
  const choice = result.decision ?? result.action;
  const name = typeof choice === "object" && choice ? Object.keys(choice).join() : String(choice);
  const persist = (result._meta as { persist?: unknown } | null | undefined)?.persist;
  return persist ? `${name} for ${persist}` : name;
}
