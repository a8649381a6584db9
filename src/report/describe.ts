import type { Finding, Target } from "../analysis/model/facts.ts";
import type { ReportContext } from "./context.ts";
import { describeListingCommand, describeTargets, hasStandIn, isNameless } from "./describe-target.ts";
import { DEFAULT_LOCALE, getTemplate } from "./text/catalogue.ts";
import {
  formatMessage,
  formatName,
  formatNameList,
  formatOptionalMessage,
  formatReportMessage,
} from "./text/format-message.ts";

/** The localized text of a finding. */
export interface FindingDescription {
  finding: Finding;
  effectText: string;
  consequence: string | undefined;
  reason: string | undefined;
}

/** These messages say that a command lists their targets, so they take the command itself. */
const LISTING_KEY = /^(?:containers:(?:removes|stops)Listed|system:endsFound)$/;

/** A consequence with one of these words does not claim that the effect happens. */
const HEDGE = /^Any? |\b(?:may|can)\b/;

const ENDS_WITH_NOUN = /\bthe (?:[\w-]+ ){1,4}(?<!\b(?:at|by|for|from|in|into|of|on|through|to|under|use|with) )$/;

/** Whether the message `key` has a wording of its own for no targets. */
function hasZeroForm(key: string, locale: string): boolean {
  return getTemplate(key, locale, 0)?.some((part, index) => index % 2 === 1 && part === "targets") === false;
}

function hasParenthesizedTargets(key: string, count: number): boolean {
  const parts = getTemplate(key, DEFAULT_LOCALE, count) ?? [];
  return parts.some((part, index) => part.endsWith("(") && parts[index + 1] === "targets");
}

/** The slots of the message `key` that follow a noun, as in "the branch X", but have no name to show. */
function listNamelessSlots({ targets, values }: Finding, key: string, count: number): string[] {
  const hasNoName = (slot: string): boolean =>
    slot === "targets"
      ? targets.length > 0 && targets.every((target) => target.type !== "path" && isNameless(target))
      : targets.some((target) => isNameless(target) && String(values?.[slot]).endsWith(target.value));
  const parts = getTemplate(key, DEFAULT_LOCALE, count) ?? [];
  return parts.filter(
    (part, index) => index % 2 === 1 && hasNoName(part) && ENDS_WITH_NOUN.test(parts[index - 1] ?? ""),
  );
}

/**
 * The targets that are certainly operands. A deletion keeps every possible operand, and a path or host that is
 * written to is always named.
 */
function getCertainTargets({ targets, kinds }: Finding, key: string): readonly Target[] {
  if (!targets.some(({ optionValue }) => optionValue)) return targets;
  const allowsNone = hasZeroForm(key, DEFAULT_LOCALE);
  const isReadOnly = kinds.every((kind) => /^(?:read|network_read|execution)$/.test(kind));
  const isOmissible = ({ type }: Target): boolean => isReadOnly || (type !== "path" && type !== "host");
  const operands = targets.filter((target) => target.optionValue !== "likely" || !isOmissible(target));
  if (operands.length === 0) return allowsNone && isReadOnly ? [] : targets;
  const certain = operands.filter((target) => !target.optionValue || !isOmissible(target));
  // A sole operand is most likely what the command acts on.
  if (certain.length === operands.length || operands.length === 1) return operands;
  // A list in parentheses gives its items no role.
  if (hasParenthesizedTargets(key, operands.length)) return operands;
  if (isReadOnly && certain.length > 0) return certain;
  return allowsNone && !kinds.includes("deletion") ? [] : operands;
}

/** Whether the effect of `finding` depends on its `condition`, an option that no rule models or a corrected syntax error. */
function isConditional({ condition, unlessOption, isMalformed }: Finding): boolean {
  return condition !== undefined || unlessOption !== undefined || isMalformed === true;
}

function getMessageKey({ key, wording }: Finding): string {
  return wording ? `wordings:${wording}` : key;
}

/** Whether `finding` is conditional, or its sentence says only that the effect may happen. */
export function isUncertain(finding: Finding): boolean {
  const template = getTemplate(`${getMessageKey(finding)}.does`, DEFAULT_LOCALE, finding.targets.length);
  return isConditional(finding) || template?.[0]?.startsWith("May ") === true;
}

/** With `isBesideRead`, another finding may show the content of files, which a listing must then not deny. */
export function describeFinding(
  finding: Finding,
  { locale, surroundings }: ReportContext,
  isBesideRead = false,
): FindingDescription {
  const { place, reason } = finding;
  const key = getMessageKey(finding);

  // A message's own noun ("the container X") fits only a name. What is not known is listed separately.
  const omitsTargets =
    !LISTING_KEY.test(key) &&
    finding.targets.length > 0 &&
    finding.targets.every((target) => target.type !== "path" && isNameless(target)) &&
    hasZeroForm(`${key}.does`, locale);
  const targets = LISTING_KEY.test(key)
    ? finding.targets.map((target) => describeListingCommand(target, locale))
    : describeTargets(
        omitsTargets ? [] : getCertainTargets(finding, `${key}.does`),
        locale,
        place ? undefined : surroundings,
        key,
      );
  const values: NonNullable<Finding["values"]> = { count: targets.length, ...finding.values };
  const formatted: Record<string, string> = { targets: formatNameList(targets, locale, undefined, (phrase) => phrase) };
  for (const slot of listNamelessSlots(finding, `${key}.does`, Number(values.count))) {
    delete values[slot];
    formatted[slot] = formatMessage({ key: "targets:afterNoun" }, locale);
  }
  // A message that says "this machine" has a variant for another one.
  const variant = place && formatOptionalMessage({ key: `${key}.elsewhere`, values }, locale, formatted);
  const form = isBesideRead && key === "files:list" ? "besideRead" : "does";
  const baseText = variant || formatMessage({ key: `${key}.${form}`, values }, locale, formatted);
  const sentence = finding.isScheduled ? formatReportMessage("scheduled", locale, { sentence: baseText }) : baseText;
  const effectText = finding.unlessOption
    ? formatReportMessage("unless", locale, { option: formatName(finding.unlessOption), sentence })
    : sentence;
  const placeName =
    place && (hasStandIn(place) ? formatMessage({ key: "targets:eachItem" }, locale) : formatName(place));
  const placedText = placeName
    ? formatReportMessage(finding.isProfile ? "withProfile" : "elsewhere", locale, {
        place: placeName,
        sentence: effectText,
      })
    : effectText;
  const consequenceKey = [`${key}.consequence`, `${finding.key}.consequence`].find((candidate) =>
    getTemplate(candidate, DEFAULT_LOCALE, Number(values.count)),
  );
  const consequence = consequenceKey && formatMessage({ key: consequenceKey, values }, locale, formatted);
  const template =
    (consequenceKey && getTemplate(consequenceKey, DEFAULT_LOCALE, Number(values.count))?.join("")) ?? "";
  const needsCondition = {
    reason: isConditional(finding),
    consequence:
      !template.startsWith("If ") && (isConditional(finding) || (isUncertain(finding) && !HEDGE.test(template))),
  };
  const qualify = (field: "consequence" | "reason", text: string | undefined): string | undefined =>
    text && needsCondition[field] ? formatReportMessage(`conditional.${field}`, locale, { sentence: text }) : text;
  // That wording states the condition itself.
  const conditionalText =
    finding.condition && finding.wording !== "copiesAfterPrompt"
      ? formatReportMessage(`onlyIf.${finding.condition}`, locale, { sentence: placedText })
      : placedText;
  return {
    finding,
    effectText: finding.isMalformed
      ? formatReportMessage("malformed", locale, { sentence: conditionalText })
      : conditionalText,
    consequence: qualify("consequence", consequence),
    reason: qualify(
      "reason",
      reason && formatMessage({ key: reason.key, values: { ...values, ...reason.values } }, locale, formatted),
    ),
  };
}
