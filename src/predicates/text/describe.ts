import type { Suggestion } from "../../protocol/predicate.ts";
import { escapeLines, escapeText, wrapText } from "../../report/index.ts";
import type { GrantListing } from "../grants/listing.ts";
import type { Grant } from "../service.ts";
import type { ValidatedCandidate } from "../suggest/validate.ts";
import { isApproved, type ValidationResult } from "../suggest/validation-result.ts";
import { formatExplanation } from "./explanation.ts";
import { formatLabel } from "./label.ts";
import { createTranslator, formatDuration, type PredicateTranslator, toDisplayPath } from "./terms.ts";

const LISTING_COLUMNS = 74;
const MIN_COLUMNS = 30;

/** Every line of untrusted text is indented, so that none can be mistaken for a heading or a field of the report. */
const wrapParagraph = (text: string, columns: number): string[] => wrapText(text, columns, "  ", "  ");
const formatCodeLines = (code: string, columns: number): string[] =>
  escapeLines(code.replaceAll("\r\n", "\n").replaceAll("\t", "    ").trimEnd()).flatMap((line) =>
    wrapText(line, columns, "  > ", "  >         "),
  );

/** Joins a function of one return statement into one line, which is the same Python. */
function compactCode({ code, source }: Suggestion): string {
  const pattern = source === "derived" ? /\n +/g : /(?<=^def predicate\(request\):)\n[ \t]+(?=return .*$)/;
  return code.replace(pattern, " ");
}

/** For each suggestion: its id, expiry and enforced explanation; its code; and what the model says of it, if anything. */
export function describeSuggestions(suggestions: readonly Suggestion[], locale: string, columns: number): string {
  const translate = createTranslator(locale);
  const width = Math.max(columns, MIN_COLUMNS);
  return suggestions
    .flatMap((suggestion) => {
      const { id, source, explanation, model_explanation: claim, ttl_seconds } = suggestion;
      const heading = translate(`suggestion.${source}`, { id, time: formatDuration(ttl_seconds, translate) });
      return [
        ...wrapText(`${heading} ${explanation}`, width, "", "  "),
        ...formatCodeLines(compactCode(suggestion), width),
        ...(claim
          ? wrapParagraph(`${translate("model_says")} “${escapeText(claim.replace(/[“”]/g, "'"))}”`, width)
          : []),
      ];
    })
    .join("\n");
}

export function describeGrant(grant: Grant, event: "granted" | "used", locale: string, channelError?: string): string {
  const translate = createTranslator(locale);
  const remainingSeconds = Math.max(0, (grant.expiresAt - Date.now()) / 1000);
  const label = wrapParagraph(
    formatLabel({ ...grant.predicate, ttl_seconds: remainingSeconds }, locale),
    LISTING_COLUMNS,
  );
  if (event === "used") return [translate("used", { id: grant.id }), ...label].join("\n");
  return [
    // Codex's TUI has just printed that it will "always run" these commands, so the correction comes first.
    ...(grant.grantor === "person" ? [translate("nothing_saved")] : []),
    translate("granted", { id: grant.id }),
    ...label,
    translate("how_to_list"),
    channelError ? translate("no_channel", { cause: channelError }) : translate("how_to_revoke", { id: grant.id }),
  ].join("\n");
}

function formatVerdict(validationResult: ValidationResult, translate: PredicateTranslator): string {
  if (isApproved(validationResult)) return translate("trial.approved");
  return validationResult.codeAccepts
    ? translate("trial.blocked", { limit: translate(`limit.${validationResult.breach}`) })
    : translate("trial.refused");
}

function formatValidationLines(
  validationResults: readonly ValidationResult[],
  translate: PredicateTranslator,
): string[] {
  const lines = validationResults.flatMap((validationResult) =>
    wrapText(
      `${formatVerdict(validationResult, translate)} ${escapeText(validationResult.command)}`,
      LISTING_COLUMNS,
      "    ",
      "      ",
    ),
  );
  return lines.length > 0 ? [`  ${translate("trial.heading")}`, ...lines] : [];
}

export function describeListing(listing: GrantListing, locale: string): string {
  const translate = createTranslator(locale);
  const { id, ceiling, code, trials: validationResults, uses } = listing;
  const pinned = Object.entries(ceiling.pins ?? {}).flatMap(([path, pin]) =>
    pin === "absent" ? [] : toDisplayPath(path, ceiling.cwd),
  );
  const details = [
    formatExplanation(ceiling, locale),
    ...(ceiling.exact === undefined ? [] : [`$ ${escapeText(ceiling.exact)}`]),
    translate("listing.cwd", { folder: [ceiling.cwd] }),
    ...(pinned.length > 0 ? [translate("listing.pins", { files: pinned })] : []),
  ];
  return [
    translate(`listing.${listing.grantor}`, { id, time: formatDuration(listing.seconds_left, translate), uses }),
    ...formatCodeLines(code, LISTING_COLUMNS),
    ...details.flatMap((text) => wrapParagraph(text, LISTING_COLUMNS)),
    ...formatValidationLines(validationResults, translate),
  ].join("\n");
}

/** A thread's grants or, if it has none, the validation results of its last suggestions. */
export function describeThread(
  listings: readonly GrantListing[],
  lastOffer: readonly ValidatedCandidate[],
  locale: string,
): string {
  const translate = createTranslator(locale);
  if (listings.length > 0) return listings.map((listing) => describeListing(listing, locale)).join("\n\n");
  const offered = lastOffer.flatMap(({ id, validationResults }) => [
    translate("listing.offered", { id }),
    ...formatValidationLines(validationResults, translate),
  ]);
  return [translate("listing.none_in_thread"), ...offered].join("\n");
}
