import { basename, sep } from "node:path";
import { riskExceeds } from "../../protocol/levels.ts";
import type { Ceiling, Predicate } from "../../protocol/predicate.ts";
import { getTextWidth } from "../../report/index.ts";
import { involvesFile } from "../ceiling/request.ts";
import {
  createTranslator,
  formatDuration,
  getCeilingKind,
  getCeilingPrefixes,
  getCeilingSandbox,
  getMessageValues,
  type PredicateTranslator,
  runsEditableCode,
  toDisplayPath,
} from "./terms.ts";

/** The width remaining in two 80-column lines after the text that Codex adds. */
const OPTION_WIDTH = 80;
const MAX_PROGRAM_WIDTH = 34;
const MAX_PREFIX_WIDTH = 28;

/** The first words of each prefix, up to any that could spoof the label. Truncation only overstates the grant. */
function getLeadingTokens(ceiling: Ceiling, translate: PredicateTranslator): string[] {
  const { exact } = ceiling;
  if (getCeilingKind(ceiling) === "checks") return translate("label.any_check").split(" ");
  const prefixes =
    exact === undefined ? getCeilingPrefixes(ceiling) : ceiling.prefixes.filter(([name]) => name !== "cd").slice(0, 1);
  const truncatedPrefixes = prefixes.map((prefix) => {
    const end = prefix.findIndex(
      (word, index) =>
        !/^[\w@%+=:,./-]+$/.test(word) ||
        prefix.slice(0, index + 1).join(" ").length > (index === 0 ? MAX_PROGRAM_WIDTH : MAX_PREFIX_WIDTH),
    );
    const kept = (end < 0 ? prefix : prefix.slice(0, end)).join(" ");
    return kept === (exact ?? prefix.join(" ")) ? kept : `${kept} ...`.trim();
  });
  return ([...new Set(truncatedPrefixes)].join(` ${translate("label.or")} `) || "...").split(" ");
}

function abbreviatePath(path: string, cwd: string): string {
  const short = toDisplayPath(path, cwd);
  return short.split(sep).length > 2 ? `…${sep}${basename(short)}` : short;
}

function formatTerms({ ceiling, ttl_seconds }: Predicate, translate: PredicateTranslator, description: string): string {
  return [
    description,
    ...(runsEditableCode(ceiling) ? [translate("label.editable")] : []),
    ...(riskExceeds(ceiling.risk, "medium") ? [translate("label.high_risk")] : []),
    translate(`label.${getCeilingSandbox(ceiling)}`),
    formatDuration(ttl_seconds, translate),
  ].join(translate("comma"));
}

function describeCeiling(
  ceiling: Ceiling,
  translate: PredicateTranslator,
  formatPath = toDisplayPath,
  isBrief = false,
): string {
  const files = (ceiling.redirections ?? []).filter(involvesFile);
  const fixedParts = [
    ...(ceiling.variables ?? []).map((variable) => variable.replace(/=.*/s, "=…")),
    ...(ceiling.companions ?? []).flatMap(([program = ""]) => (program === "cd" ? [] : [program])),
  ];
  const extras = [
    ...files.map((redirection) => redirection.replace(/ (.*)/s, (_, path) => formatPath(path, ceiling.cwd))),
    ...(isBrief ? [] : fixedParts),
  ];
  const description = translate(`label.${getCeilingKind(ceiling)}`, getMessageValues(ceiling, formatPath));
  const listed =
    extras.length === 0 ? description : description + translate("comma") + translate("label.with", { extras });
  return isBrief && fixedParts.length > 0 ? `${listed} +…` : listed;
}

/** Generated from the ceiling alone. */
export function formatLabel(predicate: Predicate, locale: string): string {
  const translate = createTranslator(locale);
  const { ceiling } = predicate;
  return `${getLeadingTokens(ceiling, translate).join(" ")} [${formatTerms(predicate, translate, describeCeiling(ceiling, translate))}]`;
}

/** The longest wording that fits `OPTION_WIDTH`. The fallback refers to the explanation and states no limit. */
export function formatOptionTokens(predicate: Predicate & { id: string }, locale: string): string[] {
  const translate = createTranslator(locale);
  const { ceiling } = predicate;
  const leadingTokens = getLeadingTokens(ceiling, translate);
  const createTokens = (description: string): string[] => [
    ...leadingTokens,
    `[${predicate.id}: ${formatTerms(predicate, translate, description)}]`,
  ];
  const fittingTokens = [
    describeCeiling(ceiling, translate),
    describeCeiling(ceiling, translate, abbreviatePath),
    describeCeiling(ceiling, translate, abbreviatePath, true),
  ]
    .map(createTokens)
    .find((tokens) => getTextWidth(tokens.join(" ")) <= OPTION_WIDTH);
  return fittingTokens ?? createTokens(translate(ceiling.exact === undefined ? "label.see_above" : "label.exact"));
}
