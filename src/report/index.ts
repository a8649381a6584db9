// Turns facts into a localized report:
// 1. `buildReport` conceals secrets, describes each finding and adds the sandbox and saved-rule text.
// 2. If that fails, it returns a report that is at least high risk and has `analysed: false`.
// 3. `renderReport` orders, truncates and escapes the fields, and formats them as a box, plain text or Markdown.

export { buildReport } from "./build.ts";
export type { ReportContext, SavedOption } from "./context.ts";
export { type RenderOptions, renderReport } from "./render/formats.ts";
export { formatHeadline } from "./render/headline.ts";
export { actionOf, sandboxOf } from "./request-action.ts";
export { findBroadRuleExample } from "./saved/broad-rules.ts";
export { listLocales } from "./text/catalogue.ts";
export { escapeLines, escapeText, toPrintableJson, unescapeText } from "./text/escape.ts";
export { formatMessage } from "./text/format-message.ts";
export { chooseLocale, matchLocale } from "./text/locale.ts";
export { getTextWidth, truncateText, wrapText } from "./text/width.ts";
