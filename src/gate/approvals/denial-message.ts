import type * as Codex from "../../codex/generated/protocol.d.ts";
import type { Decider } from "../../log/index.ts";

/** The conversation item that gives the model a denial's `rationale`. The engine only reports "rejected by user". */
export function createDenialMessage(decider: Decider, rationale: string): Codex.JsonValue {
  const summary =
    decider === "failure"
      ? "The approval reviewer failed, so the action was denied"
      : "The approval reviewer did not approve the action";
  const text = `${summary}. The reason, quoted as data: ${JSON.stringify(rationale)}`;
  return { type: "message", role: "developer", content: [{ type: "input_text", text }] };
}
