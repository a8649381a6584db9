import type { Report } from "../../protocol/report.ts";
import { formatLabelledName } from "../describe-target.ts";
import { formatName, formatNameList, formatReportMessage } from "../text/format-message.ts";

const ABSOLUTE_PATH = /^([a-z]:)?[/\\]/i;
/** A path on another machine, as `host:/path`, or one that starts at a home directory. */
const QUALIFIED_PATH = /^~|:[/~]/;
const NAMED_TYPES = ["branch", "remote", "host", "process"];
const MAX_SCOPE_NAMES = 10;

/** Maps each target to its text. Omits names of unknown type, such as `test` or `12`, which need their sentence. */
function describeTargets({ scope, locale }: Report): Map<string, string> {
  const types = new Map(scope.types?.map(({ name, type }) => [name, type]));
  const descriptions = new Map<string, string>();
  for (const name of scope.known) {
    const type = types.get(name) ?? "";
    const labelledName = formatLabelledName(type, name, locale);
    if (labelledName) descriptions.set(name, labelledName);
    else if (NAMED_TYPES.includes(type)) {
      descriptions.set(name, formatReportMessage(`scope.${type}`, locale, { name: formatName(name) }));
    } else if (ABSOLUTE_PATH.test(name) || QUALIFIED_PATH.test(name)) descriptions.set(name, formatName(name));
  }
  return descriptions;
}

function formatTargets(descriptions: ReadonlyMap<string, string>, locale: string): string {
  return formatNameList([...descriptions.values()], locale, MAX_SCOPE_NAMES, (description) => description);
}

/** `cwd`, unless an absolute path already locates the action. */
function getRelevantCwd({ scope, cwd }: Report): string | undefined {
  return scope.known.some((name) => ABSOLUTE_PATH.test(name)) ? undefined : cwd;
}

export function formatScope(report: Report): string {
  const { locale, analysed } = report;
  const names = formatTargets(describeTargets(report), locale);
  const cwd = getRelevantCwd(report);
  if (cwd === undefined) return names || formatReportMessage(analysed ? "scope.none" : "scope.unknown", locale);
  return formatReportMessage(names ? "scope.names_from" : "scope.from", locale, { names, cwd: formatName(cwd) });
}

/** Abbreviates to `cwd` the paths below `cwd` that `sentences` name. With no path, adds `cwd`. */
export function formatCompactScope(report: Report, sentences: readonly string[]): string {
  const text = sentences.join(" ");
  const cwdPrefix = `${report.cwd}/`;
  const descriptions = new Map<string, string>();
  for (const [name, description] of describeTargets(report)) {
    const isRepeated = name.startsWith(cwdPrefix) && text.includes(name.slice(cwdPrefix.length));
    descriptions.set(isRepeated ? cwdPrefix : name, isRepeated ? formatName(cwdPrefix) : description);
  }
  const cwd = getRelevantCwd(report);
  if (cwd !== undefined) descriptions.set(cwd, formatName(cwd));
  return formatTargets(descriptions, report.locale) || formatScope(report);
}
