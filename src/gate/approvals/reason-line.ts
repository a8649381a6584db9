import { escapeText, formatHeadline, formatMessage, getTextWidth } from "../../report/index.ts";
import type { ApprovalParams } from "./adapter.ts";
import type { ApprovalContext } from "./approval-context.ts";

/** The report has the agent's full reason. In the TUI's dialog it must not push the command off the screen. */
const DIALOG_REASON_COLUMNS = 100;

const SENTENCE_BOUNDARY = /(?<=[.!?] |[。！？])/;

/** The whole sentences at the start of `reason` that fit in `DIALOG_REASON_COLUMNS`, escaped. */
function selectLeadingSentences(reason: string): string {
  let selected = "";
  for (const sentence of reason.replace(/[ \t\r\n]+/g, " ").split(SENTENCE_BOUNDARY)) {
    if (getTextWidth(escapeText(selected + sentence).trim()) > DIALOG_REASON_COLUMNS) break;
    selected += sentence;
  }
  return escapeText(selected).trim();
}

function formatReasonLine(context: ApprovalContext, originalReason: string | undefined, isTerminal: boolean): string {
  const reportHeadline = formatHeadline(context.report, context.measurements);
  if (!originalReason) return reportHeadline;
  const { justification, reasonField } = context.approval;
  const reasonText =
    isTerminal && reasonField === "reason" ? selectLeadingSentences(originalReason) : escapeText(originalReason);
  if (!reasonText) return reportHeadline;
  const attribution =
    originalReason === justification ? `${formatMessage({ key: "gate:agent_says" }, context.locale)} ` : "";
  return `${reportHeadline} | ${attribution}${reasonText}`;
}

export function addHeadline(params: ApprovalParams, context: ApprovalContext, isTerminal: boolean): object {
  const { reasonField } = context.approval;
  const updateReason = (owner: Partial<Record<typeof reasonField, string | null>>): object => ({
    ...owner,
    [reasonField]: formatReasonLine(context, owner[reasonField] ?? undefined, isTerminal),
  });
  return reasonField === "question"
    ? { ...params, questions: params.questions?.map(updateReason) }
    : updateReason(params);
}
