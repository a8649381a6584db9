import type { Surroundings } from "../analysis/model/action.ts";
import { LABELLED_TYPES, type Target } from "../analysis/model/facts.ts";
import { formatMessage, formatName, formatNameList, formatQuotedName } from "./text/format-message.ts";

/** The analysis's own stand-ins for a name that it does not know, alone or as the last part of a path. */
const STAND_IN = /^(?:(.*)\/)?(?:…|\{\}|\$\((?:stdin|stdout|xargs|parallel|\.\.\.)\))$/s;

/** A stand-in anywhere in a name, such as `$(dirname {})/a`, `{}.bak` or the items of a pipeline in `$(sed).bak`. */
const EMBEDDED_STAND_IN =
  /\{\}|\$\((?:stdin|xargs|parallel)\)|(?!^\$\(\w+\)$)\$\((?:find|seq|sed|awk|grep|cut|tr|sort|uniq|head|tail|ps)\)|\/\$\([\w.-]+ …\)$|(?!^)(?:`[^`|]*|\$\([^()|]*)\|/;

/** The files that these messages speak of may be new, and named after the selected ones. */
const CREATION_KEY = /^(?:files:(?:create|write|overwrite)$|wordings:(?:writesFiles$|copies))/;

/** Whether `text`, which is not resolved, has a placeholder that would mean nothing in a sentence. */
export function hasStandIn(text: string): boolean {
  return EMBEDDED_STAND_IN.test(text) || STAND_IN.test(text);
}

/** Sentences name files in the workspace as a person would; Scope has their full paths. */
function getShortName({ type, value, resolved }: Target, { cwd, workspace, home }: Surroundings): string {
  const isShortened = type === "path" && resolved && cwd === workspace && workspace !== home;
  if (!isShortened || !value.startsWith(`${workspace}/`)) return value;
  const name = value.slice(workspace.length + 1);
  // A bare word could be read as part of the sentence: "Deletes nothing."
  return /^(?:\w|\.[^*?[])/.test(name) && /[./]/.test(name) ? name : `./${name}`;
}

/** The command whose output is the value of `target`, if there is one. */
export function getSourceCommand({ value, resolved }: Target): string | undefined {
  if (resolved || STAND_IN.test(value)) return undefined;
  const command = /^`([^`]*)`$/.exec(value)?.[1] ?? /^\$\((.*)\)$/s.exec(value)?.[1] ?? "";
  // In `$(a)/$(b)`, the first substitution ends before the word does.
  let depth = 0;
  for (const character of command) {
    depth += character === "(" ? 1 : character === ")" ? -1 : 0;
    if (depth < 0) return undefined;
  }
  return hasStandIn(command) ? undefined : command.trim() || undefined;
}

/** The file that `command` reads, if it is the redirection of `$(<file)`. */
export function getSourceFile(command: string): string | undefined {
  return /^<\s*(.+)$/s.exec(command)?.[1];
}

/** Whether `target` has no name to show, not even that of a variable. */
export function isNameless(target: Target): boolean {
  return !target.resolved && (hasStandIn(target.value) || getSourceCommand(target) !== undefined);
}

/** The escaped name of the command that lists `target`. */
export function describeListingCommand(target: Target, locale: string): string {
  const command = getSourceCommand(target) ?? target.value;
  // A filter's bare name says nothing about what it lists.
  return hasStandIn(command) || /^(?:sed|awk|grep|cut|tr|sort|uniq|head|tail)$/.test(command)
    ? formatMessage({ key: "targets:earlierCommand" }, locale)
    : formatName(command);
}

/** `name` with the noun of `type`, if that type has one. The result is escaped. */
export function formatLabelledName(type: string, name: string, locale: string): string | undefined {
  return LABELLED_TYPES.some((labelledType) => labelledType === type)
    ? formatMessage({ key: `targets:${type}`, values: { name: [name] } }, locale)
    : undefined;
}

/** The directory before the stand-in in `path`. */
function getNamedDirectory(path: string): string | undefined {
  const parent = /^([^`{(]*)\/(?:[^/]*|[^/`$]*(?:`[^`]*`|\$\([^()]*\))[^/]*)$/.exec(path)?.[1];
  return parent ?? (path.includes("..") ? undefined : /^(\/[^`{($]+)\//.exec(path)?.[1]);
}

/** The escaped noun phrase for `target`. Paths are shortened against `surroundings`, if passed. */
function describeTarget(
  target: Target,
  locale: string,
  surroundings: Surroundings | undefined,
  contentKey: string,
): string {
  const shorten = (path: Target): string => (surroundings ? getShortName(path, surroundings) : path.value);
  const formatPhrase = (key: string, name = ""): string =>
    formatMessage({ key: `targets:${key}`, values: { name: [name] } }, locale);
  const noun = target.type === "path" || target.type === "host" ? target.type : "name";
  if (!target.resolved && target.value === "$(stdout)") return formatPhrase("stdout");
  const sourceCommand = getSourceCommand(target);
  const sourceFile = sourceCommand && getSourceFile(sourceCommand);
  if (sourceFile) return formatPhrase(`listed.${noun}`, sourceFile);
  if (sourceCommand) return formatPhrase(`printed.${noun}`, sourceCommand);
  const isStandIn = !target.resolved && hasStandIn(target.value);
  const directory = isStandIn && noun === "path" ? getNamedDirectory(target.value) : undefined;
  if (directory !== undefined && !hasStandIn(directory))
    return formatPhrase(contentKey, shorten({ ...target, value: directory || "/", resolved: true }));
  if (isStandIn) return formatPhrase(`unknown.${noun}`);
  // The analysis assumes these directories for `$TMPDIR`, and for the output of `which` and `brew --prefix`.
  if (!target.resolved && /^\/(?:tmp|usr\/bin(?:\/[\w.+-]+)?|opt\/homebrew(?:\/[\w.+@-]+)*)$/.test(target.value))
    return formatPhrase("assumed", target.value);
  // The template of a temporary file, as `mktemp` takes it.
  if (!target.resolved && noun === "path" && target.value.includes("XXX"))
    return formatPhrase("template", target.value);
  if (target.nameSyntax === "numbered") return formatPhrase("numbered", shorten(target));
  if (target.nameSyntax === "literal") return formatQuotedName(shorten(target));
  return formatLabelledName(target.type, target.value, locale) ?? formatName(shorten(target));
}

/** The phrase for the files under `roots`. A name that is derived from a match is not a match itself. */
function getSelectionKey(roots: readonly Target[], isCreation: boolean, contentKey: string): string {
  const maySelectRoot = roots.some((root) => root.maySelectRoot);
  const isDerived = roots.every((root) => root.isDerived);
  if (isCreation || isDerived) return maySelectRoot && isDerived ? "nearPath" : contentKey;
  if (roots.every((root) => root.selectsDirectories)) return "selectedDirectories";
  return maySelectRoot ? "selectedAt" : "selected";
}

/** The distinct noun phrases for `targets`. The roots of selections share one, which depends on `messageKey`. */
export function describeTargets(
  targets: readonly Target[],
  locale: string,
  surroundings: Surroundings | undefined,
  messageKey = "",
): string[] {
  // `mkdir` has the same message as the programs that create files.
  const contentKey = messageKey === "files:create" ? "entriesInDirectory" : "inDirectory";
  const isRoot = (target: Target): boolean =>
    target.isSelectionRoot === true && (target.resolved || !hasStandIn(target.value));
  const describeAll = (group: readonly Target[]): string[] => [
    ...new Set(group.map((target) => describeTarget(target, locale, surroundings, contentKey))),
  ];
  // After "files in X", a name would read as a second directory.
  const phrases = describeAll(
    targets.filter((target) => !isRoot(target)).sort((a, b) => Number(isNameless(a)) - Number(isNameless(b))),
  );
  const roots = describeAll(targets.filter(isRoot));
  if (roots.length === 0) return phrases;
  const name = formatNameList(roots, locale, undefined, (phrase) => phrase);
  const key = getSelectionKey(targets.filter(isRoot), CREATION_KEY.test(messageKey), contentKey);
  return [...phrases, formatMessage({ key: `targets:${key}` }, locale, { name })];
}
