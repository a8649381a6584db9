import type { Facts, Phrase } from "../analysis/model/facts.ts";
import type { RecoveryPlan } from "../analysis/model/recovery.ts";
import type { Report } from "../protocol/report.ts";
import type { ReportContext } from "./context.ts";
import { describeFinding } from "./describe.ts";
import { describeTargets } from "./describe-target.ts";
import { formatMessage, formatNameList, joinSentences } from "./text/format-message.ts";

/** The findings whose own consequence says that data is lost. */
const LOSS_KEY =
  /^(?:files:(?:overwrite|edit|delete(?:Tree|Matching|Home|System))|git:(?:drops(?:Branch|Stash|Checkout)|discards|cleans(?:Ignored)?))$/;
const STARTUP_KEY = "files:replaceStartup";
const DISCARD_COUNT_KEY = /^probes:(discards\.(?:exactly|atLeast))$/;

/** By the sentence that calls data lost, the sentence that is true with the snapshot. */
function mapLossSentences(facts: Facts, plan: RecoveryPlan, context: ReportContext): Map<string | undefined, string> {
  const { locale } = context;
  const sentences = new Map<string | undefined, string>();
  const lossFindings = facts.findings.filter(({ key }) => LOSS_KEY.test(key) || key === STARTUP_KEY);
  for (const [consequence, findings] of Map.groupBy(
    lossFindings,
    (finding) => describeFinding(finding, context).consequence,
  )) {
    const coverages = findings.map(({ key, place }) => (place ? undefined : plan.coverage[key]));
    if (!coverages.some(Boolean)) continue;
    const coverage = coverages.every((value) => value === "full") ? "full" : "partial";
    const key = findings[0]?.key === STARTUP_KEY ? "files:startup.consequence" : `recovery:consequence.${coverage}`;
    sentences.set(consequence, formatMessage({ key }, locale));
  }
  for (const phrase of plan.coverage["git:discards"] ? facts.measurements : []) {
    const key = phrase.key.replace(DISCARD_COUNT_KEY, "recovery:$1");
    sentences.set(formatMessage(phrase, locale), formatMessage({ ...phrase, key }, locale));
  }
  return sentences;
}

function describePlan(plan: RecoveryPlan, { locale, surroundings }: ReportContext): string {
  const { fileCount, byteCount, examplePaths, secretPaths, refNames, pushedBranches, gaps } = plan;
  const format = (name: string, values?: Phrase["values"], formatted?: Record<string, string>): string =>
    formatMessage({ key: `recovery:${name}`, values }, locale, formatted);
  const joinItems = (items: readonly string[], limit = Number.POSITIVE_INFINITY): string =>
    formatNameList(items, locale, limit, (item) => item);
  const formatPaths = (paths: readonly string[]): Record<string, string> => ({
    paths: joinItems(
      describeTargets(
        paths.map((value) => ({ type: "path", value, resolved: true })),
        locale,
        surroundings,
      ),
      3,
    ),
  });
  const filesKey = fileCount > examplePaths.length ? "kept.manyFiles" : "kept.files";
  const keptItems = [
    fileCount > 0 && format(filesKey, { total: fileCount, bytes: byteCount }, formatPaths(examplePaths)),
    plan.includesIndex && format("kept.index"),
    plan.includesStash && format("kept.stash"),
    refNames.length > 0 && format("kept.refs", { names: refNames }),
  ].filter((item) => item !== false);
  if (plan.request && keptItems.length + pushedBranches.length === 0) keptItems.push(format("kept.directories"));
  // "What else the action changes" needs something restored to refer to.
  const namedGaps = gaps.filter((gap) => plan.request || gap !== "other").map((gap) => format(`gap.${gap}`));
  const sentences = [
    keptItems.length > 0 && format("restores", {}, { items: joinItems(keptItems) }),
    pushedBranches.length > 0 && format("push", { names: pushedBranches }),
    secretPaths.length > 0 && format("secrets", {}, formatPaths(secretPaths)),
    namedGaps.length > 0 && format(plan.request ? "except" : "nothing", {}, { items: joinItems(namedGaps) }),
    !plan.request && namedGaps.length === 0 && format("withdrawn"),
  ].filter((sentence) => sentence !== false);
  return joinSentences(sentences, locale);
}

/** `report` with what `plan` promises, and with no sentence that calls that lost. The risk is unchanged. */
export function addRecovery(
  report: Report,
  facts: Facts,
  plan: RecoveryPlan | undefined,
  context: ReportContext,
): Report {
  if (!plan || !report.analysed) return report;
  const localized = { ...context, locale: report.locale };
  const sentences = mapLossSentences(facts, plan, localized);
  return {
    ...report,
    consequences: [...new Set(report.consequences.map((sentence) => sentences.get(sentence) ?? sentence))],
    recovery: { snapshot: plan.request !== undefined, not_restored: plan.gaps, text: describePlan(plan, localized) },
  };
}
