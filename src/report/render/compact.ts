import type { Report } from "../../protocol/report.ts";
import { escapeCharacter } from "../text/escape.ts";
import { formatMessage, formatReportMessage, joinSentences } from "../text/format-message.ts";

/** Precedes a label that shares a line. `escapeHidden` escapes its bar in all untrusted text. */
export const FIELD_SEPARATOR = " ┃ ";

/** A character that resembles the separator's bar, before text that resembles a label. */
const SEPARATOR_LOOKALIKE = /[|¦ǀ∣∥⎪⏐│┆┇┊┋║╎╏▉-▐❘-❚︱丨｜￨](?=[^:：]{0,40}[:：])/g;

/** The default consequences that only restate the effect, by effect kind, and the message that replaces each. */
const SHORT_CONSEQUENCES = {
  creation: "as_described",
  network_read: "as_described",
  install: "as_described",
  repository_change: "as_described",
  execution: "depends_on_code",
  unknown: "depends_on_code",
};

export function escapeSeparators(text: string): string {
  return text.replace(SEPARATOR_LOOKALIKE, escapeCharacter);
}

/** Shortens a default consequence, or omits it if it adds nothing to the others. */
function shortenConsequences({ consequences, locale }: Report): string[] {
  const [main, ...others] = consequences;
  const entry = Object.entries(SHORT_CONSEQUENCES).find(
    ([kind]) => formatReportMessage(`usual.${kind}`, locale) === main,
  );
  if (!entry) return consequences;
  return others.length > 0 && entry[1] === "as_described"
    ? others
    : [formatReportMessage(`compact.${entry[1]}`, locale), ...others];
}

function shortenSavedRule({ type, rule, example, text }: Report["saved_scope"][number], locale: string): string {
  if (type !== "prefix") return text;
  const sentences = [formatMessage({ key: "saved:compact.prefix", values: { rule } }, locale)];
  if (example) sentences.push(formatMessage({ key: "saved:compact.warning", values: { example } }, locale));
  return joinSentences(sentences, locale);
}

/** `report` with the wording of the compact form. */
export function shortenReport(report: Report): Report {
  const { locale } = report;
  return {
    ...report,
    risk_reasons: [],
    consequences: shortenConsequences(report),
    authorization_reason: report.authorization_reason.replace(
      formatReportMessage("sandbox.outside", locale),
      formatReportMessage("compact.outside", locale),
    ),
    saved_scope: report.saved_scope.map((saved) => ({ ...saved, text: shortenSavedRule(saved, locale) })),
  };
}
