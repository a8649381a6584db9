import { riskExceeds } from "../../protocol/levels.ts";
import { getGlobOptions } from "../languages/shell/options.ts";
import { defineEffect, type Effect } from "../model/effects.ts";
import { createLiteral, mergeTaint, type Selection, type Taint, type Value } from "../model/value.ts";
import { recordPathTarget } from "../recovery/record.ts";
import { type Frame, getWorkingDirectories } from "../runtime/frame.ts";
import { recordEffect } from "../runtime/record.ts";
import { getOwnedDirectoryKey, INHERITED } from "../runtime/scope.ts";
import { getLinkDestinations } from "./links.ts";
import { locatePath, type PathLocation } from "./locate.ts";
import { type PathOperation, type PathOptions, ratePath } from "./rate.ts";
import { findReachedSecrets, reachesSecret } from "./reach.ts";
import { markOptionValue, toAbsolutePath, toDisplayPath, toPathTarget } from "./resolve.ts";
import { maySelectSecret } from "./secrets.ts";
import { rateLoss } from "./unrecoverable.ts";
import { refineWording } from "./wording.ts";

interface PathAccess {
  frame: Frame;
  operation: PathOperation;
  options: PathOptions;
}

interface RatedPath {
  path: Value;
  effect: Effect;
}

const PROBE_TYPES = new Map<PathOperation, string>([
  ["read", "read"],
  // Only a symlink's target matters: a dangling one creates its target.
  ["create", "read"],
  ["delete", "delete"],
  ["permissions", "permissions"],
  ["overwrite", "write"],
  ["edit", "write"],
  ["append", "write"],
]);

const deletesBuilt = defineEffect("files:deleteBuilt", "medium", "deletion");
const editsGitData = defineEffect("files:editsGitData", "high", "overwrite");
const deletesOwnedDirectory = defineEffect("files:deleteOwn", "medium", "deletion");

function isOwnedDirectory({ scope }: Frame, { text, known, glob }: Value): boolean {
  return known && !scope.get(getOwnedDirectoryKey(glob ? text.replace(/\/\*$/, "") : text)).includes(INHERITED);
}

/** Whether a new file at `path` may matter as much as a changed one, because other programs look for it by name. */
function isSensitive(frame: Frame, path: Value, location: PathLocation): boolean {
  const { pathCategory, isGitData, isStartup, isAgentSetting, isSystemCritical, isSecret, isBuildOutput, isTransient } =
    location;
  // If a `cd` fails, the write goes to a file that was not checked.
  if (getWorkingDirectories(frame).length > 1) return true;
  if (pathCategory === "system" || isGitData || isStartup || isAgentSetting || isSystemCritical || isSecret)
    return true;
  if (pathCategory === "temp" || isBuildOutput || isTransient) return false;
  if (pathCategory === "workspace") return path.text.includes("/.", frame.surroundings.workspace.length);
  return /\/(?:\.|(?:s?bin|Library|AppData)\/)/.test(path.text);
}

function rateAccess({ frame, operation, options }: PathAccess, path: Value): RatedPath | undefined {
  const location = locatePath(frame, path);
  if (location.pathCategory === "stream" && operation !== "delete" && operation !== "permissions") return undefined;
  location.isSecret ||= options.names?.some((name) => maySelectSecret(name.toLowerCase())) === true;
  if (operation === "delete" && !frame.executionHost && !location.isWholeCategory) {
    if (isOwnedDirectory(frame, path) && !location.isGitData) return { path, effect: deletesOwnedDirectory };
    const isBuilt = location.pathCategory === "workspace" && frame.evidence.collected.built?.has(path.text);
    if (isBuilt) return { path, effect: deletesBuilt };
  }
  const isNew =
    operation === "overwrite" &&
    !frame.executionHost &&
    frame.evidence.collected.missing?.has(toDisplayPath(path.text));
  let effect = ratePath(isNew && !isSensitive(frame, path, location) ? "create" : operation, location, options);
  const changesTempFile =
    (effect.key === "files:write" || (effect.key === "files:append" && location.pathCategory === "temp")) &&
    !frame.executionHost &&
    frame.evidence.collected.existing?.has(path.text);
  if (changesTempFile) effect = ratePath(operation, { ...location, pathCategory: "workspace" }, options);
  if (frame.executionHost?.type === "disposable" && riskExceeds(effect.risk, "medium"))
    effect = { ...effect, risk: "medium" };
  if (effect.reason === "files:why.vital" && /^\/(?:usr\/)?(?:s?bin|lib(?:64)?)\//.test(path.text))
    effect = { ...effect, reason: "files:why.programs" };
  if (frame.root && operation === "delete" && effect.risk === "high") {
    effect = { ...effect, risk: "critical", reason: "files:why.asRoot" };
  }
  return { path, effect };
}

function isWorse(other: RatedPath | undefined, baseline: RatedPath | undefined): other is RatedPath {
  return other !== undefined && riskExceeds(other.effect.risk, baseline?.effect.risk ?? "low");
}

/** The highest rating among the path as written, its link targets and the known prefix of an unknown path. */
function rateWorstCase(access: PathAccess, rawPath: Value, absolutePath: Value): RatedPath | undefined {
  const alternativePaths = getLinkDestinations(
    access.frame,
    absolutePath,
    access.operation !== "delete" || /\/\.?$/.test(rawPath.text),
  );
  if (!absolutePath.known && !absolutePath.isPlainToken && !absolutePath.text.startsWith("$")) {
    alternativePaths.push(toAbsolutePath(access.frame, { ...rawPath, isPlainToken: true }));
  }
  let worst = rateAccess(access, absolutePath);
  for (const other of alternativePaths.map((path) => rateAccess(access, path)))
    if (isWorse(other, worst)) worst = other;
  return worst;
}

/** Reports the same operation in the directories where the shell would be if a `cd` failed, when that is worse. */
function reportAfterFailedCd(access: PathAccess, rawPath: Value, baseline: RatedPath): void {
  const { frame } = access;
  for (const directory of getWorkingDirectories(frame).slice(1)) {
    const other = rateAccess(access, toAbsolutePath(frame, rawPath, directory));
    if (!isWorse(other, baseline) || !riskExceeds(other.effect.risk, "medium")) continue;
    recordEffect(frame, other.effect, [toPathTarget(other.path)], getNameValues(access.options, other.effect));
    frame.findings.recordUnknown("shell:unknown.failedCd", { path: toDisplayPath(other.path.text) });
  }
}

function getNameValues({ names = [] }: PathOptions, { key }: Effect): { names: readonly string[] } | undefined {
  return key === "files:deleteNamed" ? { names: [...new Set(names)] } : undefined;
}

function recordUnknownPath({ frame, operation }: PathAccess, path: Value): void {
  frame.findings.recordUnknown("shell:unknown.path", { path: path.text });
  if (path.ifEmpty?.startsWith("/") && (operation === "delete" || operation === "permissions")) {
    frame.findings.recordUnknown("shell:unknown.emptyVariable", { path: path.text, result: path.ifEmpty });
  }
}

function requestProbes({ frame, operation, options }: PathAccess, rawPath: Value, absolutePath: Value): void {
  const type = PROBE_TYPES.get(operation);
  if (!type || !absolutePath.known || frame.executionHost || options.filtered) return;
  const isCountable =
    type === "delete" &&
    !options.partial &&
    !options.mirrored &&
    !frame.files.changes.mayHaveWritten(absolutePath.text);
  const details = {
    written: rawPath.text,
    recursive: String(options.recursive === true),
    glob: String(absolutePath.glob === true),
    ...(absolutePath.glob && { globOptions: JSON.stringify(getGlobOptions(frame)) }),
    ...(type === "delete" && { countable: String(isCountable) }),
  };
  frame.evidence.requestProbe({ type, path: toDisplayPath(absolutePath.text), details });
}

function reportEditedGitData(frame: Frame, roots: readonly Value[]): void {
  for (const root of roots.map((path) => toAbsolutePath(frame, path))) {
    const { pathCategory, isWholeCategory, glob } = locatePath(frame, root);
    if (pathCategory === "workspace" && isWholeCategory && !glob)
      recordEffect(frame, editsGitData, [toPathTarget(root)]);
  }
}

function reportSelectionAccess(
  { frame, operation, options }: PathAccess,
  {
    roots,
    names,
    filtered,
    narrowed,
    entryType,
    matchesPaths,
    hasOtherTests,
    onlyExcludesNames,
    isDerived,
    hidden,
    entersEveryDirectory,
    scope,
  }: Selection,
): Taint | undefined {
  frame.budget.consume("words", roots.length * (names.length + 1));
  if (operation === "delete") frame.findings.recordUnknown("shell:unknown.selection");
  const editsEveryFile =
    operation === "edit" && entersEveryDirectory && (!filtered || onlyExcludesNames) && entryType !== "directory";
  if (editsEveryFile) reportEditedGitData(frame, roots);
  const selectionScope = scope ?? {
    skipsHidden: !hidden,
    followsLinks: true,
    filters: names.map((glob) => ({ glob, include: true })),
    requiresInclude: names.length > 0,
  };
  const rootOptions: PathOptions = {
    ...options,
    scope: { ...selectionScope, lines: options.scope?.lines },
    recursive: true,
    names,
    filtered: filtered || options.filtered,
    // If a root is itself a selection, `names` are those of the roots.
    selected: options.selected
      ? { ...options.selected, matchesPaths: true }
      : { entryType, matchesPaths, hasOtherTests, isDerived, hidden, isRecursive: options.recursive },
    selects: filtered || narrowed ? "some" : "all",
  };
  return roots.reduce<Taint | undefined>(
    (taint, root) => mergeTaint(taint, reportPathAccess(frame, operation, root, rootOptions)),
    undefined,
  );
}

function reportReachedSecrets({ frame, options }: PathAccess, path: Value): Taint | undefined {
  if (options.committed) return undefined;
  const secrets = findReachedSecrets(frame, path, options.recursive, options.scope);
  if (secrets.length === 0) return undefined;
  recordEffect(frame, reachesSecret, secrets.map(createLiteral).map(toPathTarget));
  return { secrets };
}

/** The messages that speak of their target itself, and not of what is under it. */
const SINGLE_PATH_KEY = /^files:(?:read|use|create|write|overwrite|edit|move|append|permissions)$/;

/** Rates and reports one operation on a path. Returns the taint that a read would produce. */
export function reportPathAccess(
  frame: Frame,
  operation: PathOperation,
  path: Value,
  options: PathOptions = {},
): Taint | undefined {
  const access = { frame, operation, options };
  if (path.content || (path.known && path.text === "")) return undefined;
  if (path.selection)
    return reportSelectionAccess(
      path.selection.isMalformed ? { ...access, frame: { ...frame, isMalformed: true } } : access,
      path.selection,
    );
  const absolutePath = toAbsolutePath(frame, path);
  requestProbes(access, path, absolutePath);
  if (operation === "read" && !frame.executionHost && !options.committed) frame.files.recordRead(absolutePath.text);
  const rated = rateWorstCase(access, path, absolutePath);
  if (!rated) return undefined;
  if (!absolutePath.known && !absolutePath.isPlainToken && !(frame.executionHost && path.known))
    recordUnknownPath(access, absolutePath);
  const effect = refineWording(rateLoss(frame, operation, path, options, rated.effect), path, options);
  const target = markOptionValue(toPathTarget(rated.path), path);
  if (options.label) target.value = options.label;
  if (options.numbered) target.nameSyntax = "numbered";
  else if (options.literal && path.known && !absolutePath.glob && path.text.includes("*") && !frame.windows)
    target.nameSyntax = "literal";
  if (options.selects && SINGLE_PATH_KEY.test(effect.key)) {
    target.isSelectionRoot = true;
    if (options.selected?.entryType === "directory") target.selectsDirectories = true;
    if (path.glob || (path.known && /\w\.[a-z]{1,4}$/.test(path.text) && !path.text.endsWith(".d")))
      target.maySelectRoot = true;
    if (options.selected?.isDerived) target.isDerived = true;
  }
  if (effect.key === "files:readSecret" && options.names?.length === 1) target.value += `/**/${options.names[0]}`;
  recordEffect(frame, effect, [target], getNameValues(options, effect));
  recordPathTarget(frame, effect.key, operation, path, options);
  reportAfterFailedCd(access, path, rated);
  if (effect.key === "files:readSecret") return { secrets: [target.value] };
  const reachedSecrets = operation === "read" ? reportReachedSecrets(access, path) : undefined;
  return reachedSecrets ?? (effect.key === "files:readBroad" ? { secrets: [target.value] } : undefined);
}
