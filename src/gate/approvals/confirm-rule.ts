import type { MethodParams } from "../../codex/engine/methods.ts";
import type { Suggestion } from "../../protocol/predicate.ts";
import { escapeText, formatMessage, truncateText } from "../../report/index.ts";
import type { Relay } from "../relay/relay.ts";
import type { ApprovalContext } from "./approval-context.ts";

export type RuleChoice = Suggestion | "once" | "permanent" | "cancel";

const MAX_PREFIX_COLUMNS = 60;

/**
 * The TUI prints one shortcut beside every "don't ask again" option, expiring or not, and that key selects Codex's
 * permanent rule. The response does not tell which key was pressed, so a second dialog asks which option was meant.
 * Anything but a listed option resolves with "cancel".
 */
export async function confirmPermanentRule(
  relay: Relay,
  { thread, turnId, locale }: ApprovalContext,
  ruleTokens: readonly string[],
  suggestions: readonly Suggestion[],
  signal: AbortSignal,
): Promise<RuleChoice> {
  const values = { prefix: truncateText(escapeText(ruleTokens.join(" ")), MAX_PREFIX_COLUMNS) };
  const translate = (name: string): string => formatMessage({ key: `gate:confirm_rule_${name}`, values }, locale);
  // In the order of the first dialog, so that each number has one meaning.
  const choices = ["once", "permanent", "cancel", ...suggestions] as const;
  const oneOf = choices.map((choice) =>
    typeof choice === "string"
      ? { const: choice, title: translate(choice) }
      : { const: choice.id, title: `${choice.id}: ${choice.label}` },
  );
  const form = {
    threadId: thread.id,
    turnId,
    serverName: "preflight",
    environmentId: null,
    mode: "form",
    _meta: null,
    message: translate("message"),
    requestedSchema: {
      type: "object",
      properties: { choice: { type: "string", title: translate("title"), oneOf } },
      required: ["choice"],
    },
  } as MethodParams<"mcpServer/elicitation/request">;
  const response = await relay.clientSender
    .callCancellable("mcpServer/elicitation/request", form, signal, (requestId) =>
      relay.notify("serverRequest/resolved", { threadId: thread.id, requestId }),
    )
    .catch(() => undefined);
  const content = response?.action === "accept" ? (response.content as { choice?: unknown } | null) : undefined;
  return choices[oneOf.findIndex((option) => option.const === content?.choice)] ?? "cancel";
}
