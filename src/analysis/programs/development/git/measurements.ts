import type { Effect } from "../../../model/effects.ts";
import type { ProbeRequest } from "../../../model/facts.ts";
import type { GitTarget } from "../../../model/recovery.ts";
import type { Value } from "../../../model/value.ts";
import { createWordSet, hasFileExtension } from "../../../paths/names.ts";
import { recordRecoveryTarget } from "../../../recovery/record.ts";
import { getHomeDirectory } from "../../../runtime/frame.ts";
import { INHERITED } from "../../../runtime/scope.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import * as git from "./effects.ts";

// A count is requested only if the probes see the same repository state as the command will.
// Call these functions before `report`, which records the command's own change.

const RELOCATING_VARIABLES = createWordSet(`
  GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_NAMESPACE GIT_OBJECT_DIRECTORY GIT_CEILING_DIRECTORIES HOME
  XDG_CONFIG_HOME GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_CONFIG_NOSYSTEM GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS
  GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS`);
const DISPLAY_SETTING = /^(?:color\.|advice\.|user\.|core\.(?:pager|quotepath)=)/i;
const MEASURED_DISCARDS = createWordSet("reset checkout switch restore");

/** Whether an option or a variable gives git another repository or other settings than the probes see. */
export function isRelocated(invocation: ProgramInvocation): boolean {
  return (
    invocation.hasOption(
      "--git-dir --work-tree --namespace --bare --literal-pathspecs --no-replace-objects --config-env",
    ) ||
    !invocation.getOptionValues("--config").every(({ text }) => DISPLAY_SETTING.test(text)) ||
    RELOCATING_VARIABLES.values().some((name) =>
      invocation.frame.scope.get(name).some((binding) => binding !== INHERITED),
    )
  );
}

export function mayHaveChangedSettings(invocation: ProgramInvocation): boolean {
  return invocation.changes.hasAnyKey([git.setsOption.key, git.setsGlobalOption.key, git.setsRemote.key]);
}

function isStateCurrent({ changes, frame }: ProgramInvocation, harmlessKeys: readonly string[]): boolean {
  return !changes.hasUnboundedChange(harmlessKeys) && !changes.hasChangedPaths() && !frame.inLoop;
}

/** Records what a finding with this `key` changes, for a snapshot. Without `details`, that is not known. */
export function recordGitTarget(
  invocation: ProgramInvocation,
  key: string,
  type: GitTarget["type"],
  details: GitTarget["details"] | undefined,
  { directory = invocation.cwd, harmlessKeys = [] }: { directory?: Value; harmlessKeys?: readonly string[] } = {},
): void {
  const isCurrent = isStateCurrent(invocation, harmlessKeys);
  const isKnown = details && directory.known && !directory.glob && !isRelocated(invocation);
  recordRecoveryTarget(
    invocation.frame,
    isKnown ? { key, type, path: directory.text, details, isCurrent } : { key, type: "unknown" },
  );
}

/** Reports `effect` on the refs `names`, whose full names start with `prefix`. */
export function reportRefChange(
  invocation: ProgramInvocation,
  effect: Effect,
  prefix: string,
  names: readonly Value[],
): void {
  const refs = joinPathspecs(names.map((name) => ({ ...name, text: prefix + name.text })));
  // A name such as `@{-1}` is not a ref's own.
  recordGitTarget(
    invocation,
    effect.key,
    "refs",
    refs === undefined || /@\{|\/-(?:\0|$)/.test(refs) ? undefined : { refs },
  );
  invocation.report(effect, names);
}

/** Without `details`, the step is not countable. `harmlessKeys` are earlier findings that do not invalidate the count. */
function requestCount(
  invocation: ProgramInvocation,
  type: string,
  details: ProbeRequest["details"],
  harmlessKeys: readonly string[],
): void {
  const isCurrent = isStateCurrent(invocation, harmlessKeys);
  const isCountable = details !== undefined && isCurrent && invocation.cwd.known && !isRelocated(invocation);
  invocation.requestProbe({ type, path: invocation.cwd.text, details: isCountable ? details : { countable: "false" } });
}

/** A wildcard that the shell expands matches other files than git's own would. */
function joinPathspecs(values: readonly Value[]): string | undefined {
  return values.every(({ known, glob }) => known && !glob) ? values.map(({ text }) => text).join("\0") : undefined;
}

/** Without `paths`, for the whole repository. Without `source`, files are restored from the index. */
export function requestDiscardCount(
  invocation: ProgramInvocation,
  paths: readonly Value[],
  source: Value | undefined,
): void {
  const [subcommand = ""] = invocation.parsed.subcommands;
  const pathspecs = joinPathspecs(paths);
  const isModelled =
    MEASURED_DISCARDS.has(subcommand) &&
    !invocation.hasOption(
      "--patch --pathspec-from-file --merge --conflict --ours --theirs --orphan --overlay --no-overlay",
    ) &&
    !invocation.hasOption("--ignore-skip-worktree-bits --soft --mixed --keep") &&
    pathspecs !== undefined &&
    source?.known !== false;
  // A fetch leaves the worktree as it is, but `source` may then be another commit.
  const isSourceCurrent = !invocation.changes.hasAnyKey([git.fetches.key]);
  const details = {
    paths: pathspecs ?? "",
    source: isSourceCurrent ? (source?.text ?? "") : "",
    staged: String(subcommand === "restore" ? invocation.hasOption("--staged") : source !== undefined),
    overlay: String(subcommand === "checkout" && paths.length > 0),
    rewinds: String(subcommand === "reset" && isSourceCurrent && source?.text !== "HEAD"),
    exact: String(isSourceCurrent),
  };
  // Git's wildcards match every file that the shell's do, and conflict options only select among those files.
  const superset = joinPathspecs(paths.map((path) => ({ ...path, glob: false })));
  const isBounded =
    MEASURED_DISCARDS.has(subcommand) && !invocation.hasOption("--pathspec-from-file --recurse-submodules");
  const knownSource = source?.known === false ? "" : (source?.text ?? "");
  const exact = String(isModelled && isSourceCurrent);
  const targetDetails = { ...details, paths: superset ?? "", source: knownSource, exact };
  if (!invocation.hasOption("--ours --theirs"))
    recordGitTarget(invocation, git.discards.key, "discard", isBounded ? targetDetails : undefined);
  requestCount(
    invocation,
    "discard",
    isModelled ? details : undefined,
    subcommand === "reset" ? [git.fetches.key] : [],
  );
}

export function requestCleanCount(invocation: ProgramInvocation): void {
  const paths = joinPathspecs(invocation.operands);
  const exclude = joinPathspecs(invocation.getOptionValues("--exclude"));
  const forceCount = invocation.parsed.parsedOptions.filter(({ option }) =>
    option.spellings.includes("--force"),
  ).length;
  // With -X, git deletes all of an ignored directory in which a wildcard could match.
  const isUnlisted = invocation.hasOption("--interactive") || (invocation.hasOption("-X") && /[*?[]/.test(paths ?? ""));
  const isModelled = paths !== undefined && exclude !== undefined && forceCount > 0 && !isUnlisted;
  const details = {
    paths: paths ?? "",
    exclude: exclude ?? "",
    folders: String(invocation.hasOption("-d")),
    ignored: invocation.hasOption("-X") ? "only" : invocation.hasOption("-x") ? "too" : "no",
    forces: String(forceCount),
    afterDiscard: String(invocation.changes.hasAnyKey([git.discards.key])),
  };
  const { key } = invocation.hasOption("-x -X") ? git.cleansIgnored : git.cleans;
  recordGitTarget(invocation, key, "clean", isModelled ? details : undefined, { harmlessKeys: [git.discards.key] });
  requestCount(invocation, "clean", isModelled ? details : undefined, [git.discards.key]);
}

/** Asks for the secrets among the files that `git add` selects without naming them. */
export function requestStagedSecrets(invocation: ProgramInvocation): void {
  const { operands, cwd } = invocation;
  const selectsAll = operands.length === 0 && invocation.hasOption("--all --update");
  const selectsFiles = selectsAll || operands.some(({ text, glob }) => glob || !hasFileExtension(text));
  const paths = selectsAll ? ":/" : joinPathspecs(operands);
  if (!selectsFiles || !paths || !cwd.known) return;
  if (!isStateCurrent(invocation, []) || isRelocated(invocation)) return;
  invocation.requestProbe({
    type: "stage",
    path: cwd.text,
    details: { paths, home: getHomeDirectory(invocation.frame), untracked: String(!invocation.hasOption("--update")) },
  });
}

export function requestDropCount(
  invocation: ProgramInvocation,
  update?: { remote: string; branch: string; source: string },
): void {
  // A new commit does not change the dropped commits, unless `source` is relative to it (`HEAD~1`).
  const harmlessKeys = /[~^@]/.test(update?.source ?? "") ? [] : [git.stages.key, git.commits.key];
  // Only a fetch or a change of settings makes the remote-tracking ref another than the one that is read now.
  const isTipCurrent = !invocation.changes.hasAnyKey([git.fetches.key]) && !mayHaveChangedSettings(invocation);
  if (update && isTipCurrent) recordGitTarget(invocation, "git:remoteTip", "force-push", update);
  requestCount(invocation, "force-push", update, harmlessKeys);
}
