import type { Facts, Finding, Phrase, Target } from "../analysis/model/facts.ts";
import { concealSecrets } from "../analysis/secrets/conceal.ts";
import { getHigherRisk, type Risk, riskExceeds } from "../protocol/levels.ts";
import type { Report } from "../protocol/report.ts";
import { getActionContent } from "./action-content.ts";
import type { ReportContext } from "./context.ts";
import { describeFinding, type FindingDescription, isUncertain } from "./describe.ts";
import { getSourceCommand, getSourceFile, hasStandIn } from "./describe-target.ts";
import { omitRedundantFindings, readsContent } from "./omit-findings.ts";
import { buildSavedScope } from "./saved/scope.ts";
import { DEFAULT_LOCALE } from "./text/catalogue.ts";
import { formatMessage, formatName, formatReportMessage, joinSentences } from "./text/format-message.ts";
import { matchLocale } from "./text/locale.ts";

const SUMMARY_SENTENCES = 3;
const EDITOR_WORDING = /^(?:opensEditor|opensReadOnly|startsEditor)$/;
const SETTING_KEYS = ["effects:passesVariable", "shell:changesPrograms"];
/** For each unknown, the one that replaces it if its value is a placeholder. */
const NAMELESS_UNKNOWN_KEYS = new Map([
  ["shell:unknown.script", "shell:unknown.code"],
  ["git:unknown.repository", "git:unknown.anyRepository"],
  ["databases:unknown.input", "databases:unknown.anyInput"],
  ["development:unknown.task", "development:unknown.anyTask"],
]);
/** Pairs of reasons or consequences that say the same. */
const SYNONYM_KEYS = [
  ["files:overwrite.consequence", "wordings:writesFiles.consequence"],
  ["wordings:renames.consequence", "files:move.consequence"],
  ["files:why.some.sources", "files:why.sources"],
];

type AnalysisFields = Pick<
  Report,
  "risk" | "risk_reasons" | "summary" | "effects" | "scope" | "consequences" | "analysed"
>;

function deduplicate(texts: readonly (string | undefined)[]): string[] {
  return [...new Set(texts)].filter((text) => text !== undefined);
}

/** The distinct `texts`, where the second message of a pair in `SYNONYM_KEYS` replaces the first. */
function mergeSynonyms(texts: readonly (string | undefined)[], locale: string): string[] {
  let merged = deduplicate(texts);
  if (merged.length < 2) return merged;
  for (const keys of SYNONYM_KEYS) {
    const [omitted, kept] = keys.map((key) => formatMessage({ key }, locale));
    if (kept && merged.includes(kept)) merged = deduplicate(merged.map((text) => (text === omitted ? kept : text)));
  }
  return merged;
}

function getResolvedTargets({ targets }: Finding): string[] {
  return deduplicate(targets.map(({ value, resolved }) => (resolved ? value : undefined)));
}

/** Whether `path` is an address that names `host` already, such as `host::module` or an rsync URL. */
function includesHost(path: string, host: string): boolean {
  return path.startsWith("rsync://") || path.replace(/^[^/@]*@/, "").startsWith(`${host}:`);
}

/** A path on another machine must not read as one on this machine. */
function getScopeNames({ targets, place, wording }: Finding): string[] {
  // An operand of an unknown program may be a keyword, unless it has the form of a path.
  const mayBeSyntax = ({ optionValue, value }: Target): boolean =>
    optionValue === "likely" || (wording === "hasDestructiveName" && !/[./]/.test(value));
  const resolved = targets.filter((target) => target.resolved && (target.type !== "name" || !mayBeSyntax(target)));
  const names = resolved.map(({ type, value }) =>
    place && type === "path" && !includesHost(value, place) ? `${place}:${value}` : value,
  );
  return place && !resolved.some(({ type }) => type === "path") ? [...names, place] : names;
}

/** Omits `path` targets, which are self-describing, and `name` targets, whose type is unknown. */
function getTargetTypes(findings: readonly Finding[]): Report["scope"]["types"] {
  const targets = findings.flatMap((finding) => finding.targets);
  const typed = targets.filter(({ type, resolved }) => resolved && type !== "path" && type !== "name");
  const types = new Map(typed.map(({ type, value }) => [`${type} ${value}`, { name: value, type }]));
  return types.size > 0 ? [...types.values()] : undefined;
}

function toEffects({ finding, effectText }: FindingDescription): Report["effects"] {
  const targets = getResolvedTargets(finding);
  const kinds = finding.kinds.length > 0 ? finding.kinds : ["other"];
  return kinds.map((kind) => ({ kind, targets, text: effectText }));
}

/** Omits routine consequences, and those of a kind that already has one of higher risk. */
function selectConsequences({ risk }: Facts, descriptions: readonly FindingDescription[]): string[] {
  const riskThreshold = riskExceeds(risk, "medium") ? "medium" : "low";
  const reportedRiskByKind = new Map<string | undefined, Risk>();
  const consequences = descriptions.map(({ finding, consequence }) => {
    const reportedRisk = reportedRiskByKind.get(finding.kinds[0]) ?? riskThreshold;
    const isSignificant = riskExceeds(finding.risk, riskThreshold) && !riskExceeds(reportedRisk, finding.risk);
    if (!isSignificant || !consequence) return undefined;
    for (const kind of finding.kinds) if (!reportedRiskByKind.has(kind)) reportedRiskByKind.set(kind, finding.risk);
    return consequence;
  });
  return deduplicate(consequences);
}

/** The generic consequence for the kind of the highest-risk finding, for use when no finding has a specific one. */
function getDefaultConsequence({ risk, findings, unknowns }: Facts, locale: string): string {
  const kinds = findings.flatMap((finding) => (finding.risk === risk ? finding.kinds : []));
  // Setting a variable runs no code by itself.
  const topFindings = findings.filter((finding) => finding.risk === risk);
  if (topFindings.length > 0 && topFindings.every(({ key }) => SETTING_KEYS.includes(key)))
    return formatMessage({ key: "shell:settingConsequence" }, locale);
  const changes = topFindings.filter((finding) => finding.kinds.some((kind) => kind !== "read"));
  if (changes.length > 0 && changes.every(({ wording }) => wording === "touchesExisting"))
    return formatMessage({ key: "wordings:touchesExisting.consequence" }, locale);
  const mainKind = kinds.find((kind) => kind !== "read");
  const isUnderstood = risk === "low" || (kinds.length > 0 && unknowns.length === 0);
  // "No file is changed" must hold for the findings of lower risk too.
  const otherKind = findings.flatMap((finding) => finding.kinds).find((kind) => kind !== "read");
  const sentence = formatReportMessage(
    `usual.${mainKind ?? (isUnderstood ? (otherKind ?? "read") : "unknown")}`,
    locale,
  );
  const causes = changes.filter((finding) => finding.kinds.some((kind) => kind === mainKind));
  return causes.length > 0 && causes.every(isUncertain)
    ? formatReportMessage("conditional.consequence", locale, { sentence })
    : sentence;
}

function listConsequences(facts: Facts, descriptions: readonly FindingDescription[], locale: string): string[] {
  const [main = getDefaultConsequence(facts, locale), ...others] = selectConsequences(facts, descriptions);
  const measurements = facts.measurements.map((phrase) => formatMessage(phrase, locale));
  const sentences = mergeSynonyms([main, ...measurements, ...others], locale);
  if (!facts.findings.some(isUncertain)) return sentences;
  // "If it takes effect: X" adds nothing to "X".
  const implied = new Set(
    sentences.map((sentence) => formatReportMessage("conditional.consequence", locale, { sentence })),
  );
  return sentences.filter((sentence) => !implied.has(sentence));
}

/** Omits a value that is not known if another unknown says so already, of the same path or variable. */
function omitImpliedUnknowns(unknowns: readonly Phrase[]): Phrase[] {
  const subjects = new Set(
    unknowns.map(({ key, values }) => {
      if (key === "shell:unknown.variable") return `$${values?.name}`;
      return key === "shell:unknown.path" ? values?.path : undefined;
    }),
  );
  return unknowns.filter(({ key, values }) => key !== "shell:unknown.value" || !subjects.has(values?.value));
}

function formatWithoutStandIn(phrase: Phrase, locale: string): string {
  const { path, ...values } = phrase.values ?? {};
  if (typeof path !== "string" || !hasStandIn(path)) return formatMessage(phrase, locale);
  return formatMessage({ key: phrase.key, values }, locale, {
    path: formatMessage({ key: "targets:unknown.path" }, locale),
  });
}

function describeUnknown(phrase: Phrase, locale: string): string {
  // Positional and special parameters have no name of their own.
  if (phrase.key === "shell:unknown.variable" && /^[^A-Za-z_]/.test(String(phrase.values?.name)))
    return formatMessage({ key: "shell:unknown.value", values: { value: `$${phrase.values?.name}` } }, locale);
  const namelessKey = NAMELESS_UNKNOWN_KEYS.get(phrase.key);
  const isPlaceholder = (value: unknown): boolean =>
    hasStandIn(String(value)) || /^\$\([\w .-]+\)$/.test(String(value));
  if (
    namelessKey &&
    Object.values(phrase.values ?? {})
      .flat()
      .some(isPlaceholder)
  )
    return formatMessage({ key: namelessKey }, locale);
  const name = /^shell:unknown\.(?:value|path)$/.test(phrase.key) && (phrase.values?.value ?? phrase.values?.path);
  if (typeof name !== "string") return formatWithoutStandIn(phrase, locale);
  if (hasStandIn(name)) return formatMessage({ key: "shell:unknown.names" }, locale);
  const command = getSourceCommand({ type: "name", value: name, resolved: false });
  const file = command && getSourceFile(command);
  if (file) return formatMessage({ key: "shell:unknown.content", values: { file: [file] } }, locale);
  return formatMessage(command ? { key: "shell:unknown.output", values: { command: [command] } } : phrase, locale);
}

function buildAnalysisFields(facts: Facts, context: ReportContext): AnalysisFields {
  const { locale } = context;
  const { risk, findings, unknowns } = facts;
  const isBesideRead = findings.some((finding) => readsContent(finding) || EDITOR_WORDING.test(finding.wording ?? ""));
  const descriptions = omitRedundantFindings(findings).map((finding) =>
    describeFinding(finding, context, isBesideRead),
  );
  const sentences = deduplicate(descriptions.map(({ effectText }) => effectText));
  const reasons = mergeSynonyms(
    descriptions.map(({ finding, reason }) => (finding.risk === risk ? reason : undefined)),
    locale,
  );
  if (reasons.length === 0 && (riskExceeds(risk, "medium") || unknowns.length > 0)) {
    reasons.push(formatReportMessage(unknowns.length > 0 ? "reason.not_understood" : "reason.serious", locale));
  }
  if (sentences.length === 0)
    sentences.push(formatReportMessage(risk === "low" ? "summary.nothing" : "summary.unknown", locale));
  return {
    risk,
    risk_reasons: reasons,
    summary: joinSentences(sentences.slice(0, SUMMARY_SENTENCES), locale),
    effects: descriptions.flatMap(toEffects),
    scope: {
      known: deduplicate(findings.flatMap(getScopeNames)),
      types: getTargetTypes(findings),
      uncertain: deduplicate(omitImpliedUnknowns(unknowns).map((phrase) => describeUnknown(phrase, locale))),
    },
    consequences: listConsequences(facts, descriptions, locale),
    analysed: true,
  };
}

function buildFailureFields(facts: Facts, cause: Phrase, locale: string): AnalysisFields {
  return {
    risk: getHigherRisk("high", facts.risk),
    risk_reasons: [formatReportMessage("failed.reason", locale)],
    summary: formatReportMessage("failed.summary", locale),
    effects: [],
    scope: { known: [], uncertain: [formatMessage(cause, locale)] },
    consequences: [formatReportMessage("failed.consequence", locale)],
    analysed: false,
  };
}

function describeAuthorization({ action, sandbox, engineReason, agentReason, locale }: ReportContext): string {
  // Only an action that runs a program gains full access by leaving the sandbox.
  const runsCode = action.type === "command" || action.type === "stdin";
  const sentences = [
    formatReportMessage(`sandbox.${sandbox === "outside" && !runsCode ? "outside_action" : sandbox}`, locale),
  ];
  if (action.type !== "command") sentences.unshift(formatReportMessage(`asks.${action.type}`, locale));
  else if (sandbox === "inside") sentences.unshift(formatReportMessage("asks.command", locale));
  if (engineReason?.trim() && engineReason !== agentReason) {
    sentences.push(formatReportMessage("asks.engine", locale, { reason: formatName(engineReason.trim()) }));
  }
  return joinSentences(sentences, locale);
}

function assembleReport(unconcealed: Facts, context: ReportContext): Report {
  const { action, locale, surroundings } = context;
  const { tool, command } = getActionContent(action);
  const facts = concealSecrets(unconcealed, `${surroundings.cwd} ${command}`);
  return {
    version: 1,
    locale,
    tool,
    ...(facts.failure ? buildFailureFields(facts, facts.failure, locale) : buildAnalysisFields(facts, context)),
    ...(action.type === "command" && { cwd: surroundings.cwd }),
    sandbox: context.sandbox,
    authorization_reason: describeAuthorization(context),
    agent_reason: context.agentReason?.trim() ? context.agentReason : null,
    saved_scope: buildSavedScope(facts, context),
    command,
  };
}

/** Needs no message file, as those may be what failed. */
function buildFallbackReport({ action, sandbox }: ReportContext, facts: Facts | undefined): Report {
  let content: ReturnType<typeof getActionContent> = { tool: action.type, command: "" };
  try {
    content = getActionContent(action);
  } catch {
    // Arguments nested too deeply to be written as JSON.
  }
  const summary = "Could not analyse this action.";
  return {
    version: 1,
    locale: DEFAULT_LOCALE,
    risk: facts?.risk === "critical" ? "critical" : "high",
    risk_reasons: ["the report failed"],
    ...content,
    summary,
    effects: [],
    scope: { known: [], uncertain: [summary] },
    consequences: ["Anything could happen."],
    sandbox,
    authorization_reason: `Sandbox: ${sandbox}.`,
    agent_reason: null,
    saved_scope: [],
    analysed: false,
  };
}

/** Never throws: a report that can't be made says so and claims nothing. */
export function buildReport(facts: Facts, context: ReportContext): Report {
  try {
    const localized = { ...context, locale: matchLocale(context.locale) ?? DEFAULT_LOCALE };
    try {
      return assembleReport(facts, localized);
    } catch {
      return assembleReport(
        { ...facts, risk: facts?.risk ?? "high", failure: { key: "report:failed.internal" } },
        localized,
      );
    }
  } catch {
    return buildFallbackReport(context, facts);
  }
}
