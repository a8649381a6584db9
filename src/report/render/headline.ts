import type { Phrase } from "../../analysis/model/facts.ts";
import type { Report } from "../../protocol/report.ts";
import { escapeHidden } from "../text/escape.ts";
import { formatMessage, formatReportMessage, joinSentences } from "../text/format-message.ts";
import { getTextWidth } from "../text/width.ts";

/** With a short reason from the agent, three lines of an 80-column dialog. */
const MAX_COLUMNS = 185;
/** The limit for the main consequence and for the measured loss, each. */
const MAX_SENTENCE_COLUMNS = 130;
const MAX_EXAMPLE_COLUMNS = 40;

/** The measurements of a loss: first what git can't restore, then what is removed. */
const LOSS_KEYS = [
  /^probes:(lost\.(?!none|unknown)|(discards|cleans)\.(?!nothing)|push\.drops$)/,
  /^probes:(goes\.(?!nothing)|rewinds)/,
];

function isShortSentence(sentence: string): boolean {
  return getTextWidth(sentence) <= MAX_SENTENCE_COLUMNS;
}

/** The sentences of the report's first measured loss. A count "of them" needs the total before it. */
function listLosses({ consequences, locale }: Report, measurements: readonly Phrase[]): string[] {
  const loss = LOSS_KEYS.map((pattern) => measurements.find(({ key }) => pattern.test(key))).find(Boolean);
  if (!loss) return [];
  const total = /^probes:lost\.(mixed|atLeast)/.test(loss.key)
    ? measurements[measurements.indexOf(loss) - 1]
    : undefined;
  return (total ? [total, loss] : [loss])
    .map((phrase) => formatMessage(phrase, locale))
    .filter((sentence) => consequences.includes(sentence) && isShortSentence(sentence));
}

function listWarnings({ saved_scope, locale }: Report, maxExampleColumns: number): string[] {
  const broadRule = saved_scope.find(({ broad }) => broad);
  if (!broadRule) return [];
  const { example } = broadRule;
  const showsExample = example !== undefined && getTextWidth(example) <= maxExampleColumns;
  return [
    formatMessage(
      showsExample ? { key: "saved:headline.example", values: { example } } : { key: "saved:headline.broad" },
      locale,
    ),
  ];
}

/**
 * The risk, the main consequence, a loss among `measurements` and the warning for a broad rule, in one line of whole
 * sentences. The first effect leads them if it fits, in preference to the warning's example.
 */
export function formatHeadline(report: Report, measurements: readonly Phrase[] = []): string {
  const { locale, risk, effects, summary, consequences } = report;
  const level = formatReportMessage(`risk.${risk}`, locale);
  const formatLine = (sentences: string[]): string =>
    escapeHidden(formatReportMessage("headline", locale, { level, text: joinSentences(sentences, locale) })).trimEnd();
  const required = [...consequences.slice(0, 1).filter(isShortSentence), ...listLosses(report, measurements)];
  const effect = effects[0]?.text ?? summary;
  const warnings = listWarnings(report, MAX_EXAMPLE_COLUMNS);
  const candidates = [warnings, listWarnings(report, 0)].map((last) => formatLine([effect, ...required, ...last]));
  return candidates.find((line) => getTextWidth(line) <= MAX_COLUMNS) ?? formatLine([...required, ...warnings]);
}
