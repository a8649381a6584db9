import type { Phrase } from "../../analysis/model/facts.ts";
import { getTemplate, type Template } from "./catalogue.ts";
import { escapeCharacter, escapeText } from "./escape.ts";

const MAX_LISTED = 5;
const MAX_VALUE_LENGTH = 200;
const SIZE_UNITS = ["B", "kB", "MB", "GB", "TB"];
/** Spaces, quotation marks and CJK punctuation. */
const NEEDS_QUOTES = /[\s"\u201c\u201d\u3001-\u300f\uff0c\uff1a]|[,;]$/;
/** Names that would read as the sentence's own punctuation. */
const ONLY_PUNCTUATION = /^(?:\.{3,}|[$%#>:;,!?\u2018\u2019]+)$/;

/** Text that is escaped and localized already. */
type TrustedValues = Readonly<Record<string, string | number>>;

/** Fills in one pass, so a value is never read as a template. */
function fillTemplate(template: Template, getValue: (name: string) => string | undefined): string {
  return template.reduce((text, part, index) => text + (index % 2 ? (getValue(part) ?? `{{${part}}}`) : part));
}

/** One of the report's own messages, around parts that need no more escaping. */
export function formatReportMessage(name: string, locale: string, parts: TrustedValues = {}): string {
  const template = getTemplate(`report:${name}`, locale, typeof parts.count === "number" ? parts.count : undefined);
  return fillTemplate(template ?? [name], (part) => parts[part]?.toString());
}

/** Untrusted text for use in a sentence. A long one keeps both ends, as a path's last part says the most. */
export function formatValue(value: string, maxLength: number = MAX_VALUE_LENGTH): string {
  if (value.length <= maxLength) return escapeText(value);
  const head = value.slice(0, maxLength / 2).replace(/[\ud800-\udbff]$/, "");
  const tail = value.slice(-maxLength / 2).replace(/^[\udc00-\udfff]/, "");
  return `${escapeText(head)}…${escapeText(tail)}`;
}

/** A name that could be mistaken for several names, or for the report's own words, gets quotes that it can't close. */
export function formatName(name: string): string {
  const isPlain = name !== "" && !NEEDS_QUOTES.test(name) && !ONLY_PUNCTUATION.test(name);
  return isPlain ? formatValue(name) : formatQuotedName(name);
}

export function formatQuotedName(name: string): string {
  const shown = formatValue(name);
  return shown.includes('"') ? `“${shown.replace(/[\u201c\u201d]/g, escapeCharacter)}”` : `"${shown}"`;
}

export function formatNameList(
  names: readonly string[],
  locale: string,
  limit: number = MAX_LISTED,
  formatItem: (name: string) => string = formatName,
): string {
  const items = names.slice(0, names.length > limit ? limit - 1 : limit).map((name) => formatItem(name));
  const separator = formatReportMessage("list.separator", locale);
  const count = names.length - items.length;
  if (count > 0) return formatReportMessage("list.more", locale, { items: items.join(separator), count });
  const last = items.pop() ?? "";
  return items.length === 0 ? last : formatReportMessage("list.last", locale, { items: items.join(separator), last });
}

export function joinSentences(sentences: readonly string[], locale: string): string {
  return sentences.reduce(
    (first, second) => (first ? formatReportMessage("list.sentences", locale, { first, second }) : second),
    "",
  );
}

function formatSize(bytes: number, locale: string): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), SIZE_UNITS.length - 1);
  const amount = String(Math.floor((bytes * 10) / 1000 ** power) / 10);
  return `${amount.replace(".", formatReportMessage("decimal_mark", locale))} ${SIZE_UNITS[power]}`;
}

/** Like `formatMessage`, for a message that may not exist. */
export function formatOptionalMessage(
  { key, values = {} }: Phrase,
  locale: string,
  formatted: TrustedValues = {},
): string | undefined {
  const template = getTemplate(key, locale, typeof values.count === "number" ? values.count : undefined);
  if (template === undefined) return undefined;
  return fillTemplate(template, (name) => {
    const value = values[name];
    if (typeof value === "number") return name === "bytes" ? formatSize(value, locale) : String(value);
    // Without quotes, a word that is blank or starts with a space can't be seen.
    if (typeof value === "string")
      return /^\s/.test(value) || (name === "program" && ONLY_PUNCTUATION.test(value))
        ? formatName(value)
        : formatValue(value);
    const list = Array.isArray(value) ? formatNameList(value, locale) : formatted[name]?.toString();
    return list === "" ? formatReportMessage("list.empty", locale) : list;
  });
}

/** A phrase as one line of text. A missing message shows as its key. `formatted` fills what the phrase lacks. */
export function formatMessage(phrase: Phrase, locale: string, formatted?: TrustedValues): string {
  return formatOptionalMessage(phrase, locale, formatted) ?? escapeText(phrase.key);
}
