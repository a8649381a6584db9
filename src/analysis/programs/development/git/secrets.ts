import { showsSecret } from "../../../model/effects.ts";
import { sliceValue, type Value } from "../../../model/value.ts";
import { reachesSecret } from "../../../paths/reach.ts";
import { splitObjectName } from "../../../probes/git-object-name.ts";
import type { CommitSelection, PatchQuery } from "../../../probes/git-patch.ts";
import { getHomeDirectory } from "../../../runtime/frame.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { amends, commits, stages, stagesSecret, stashes } from "./effects.ts";
import { getPathsAfterSeparator } from "./repository.ts";

/** For a form that prints stored content that no prober scans. */
export function recordUnscannedOutput(invocation: ProgramInvocation): void {
  invocation.recordUnknown("probes:unscannedOutput");
}

/** Probers find the repository from the working directory. If an option selects another, that is recorded as unknown. */
export function canProbeRepository(invocation: ProgramInvocation): boolean {
  if (!invocation.hasOption("--git-dir --work-tree")) return invocation.cwd.known;
  recordUnscannedOutput(invocation);
  return false;
}

/** Whether an earlier step may have staged or committed files of the worktree. */
export function followsStaging({ changes }: ProgramInvocation): boolean {
  return changes.hasAnyKey([stages.key, stagesSecret.key, commits.key, amends.key, stashes.key]);
}

/** Empty if any of `values` is unknown. */
export function listKnownTexts(values: readonly Value[]): string[] {
  return values.every(({ known }) => known) ? values.map(({ text }) => text) : [];
}

/** Reports the secrets in the settings that `invocation` prints. */
export function checkPrintedSettings(invocation: ProgramInvocation, keyPattern: string): void {
  const scopeOptions = ["--global", "--system", "--local", "--worktree"].filter((option) =>
    invocation.hasOption(option),
  );
  const keys =
    canProbeRepository(invocation) &&
    invocation.queryProbes("gitConfigSecrets", { path: invocation.cwd.text, keyPattern, scopeOptions });
  if (keys) invocation.report(showsSecret, keys);
}

export function checkPrintedRemotes(invocation: ProgramInvocation): void {
  const [remote] = invocation.operands;
  const name = remote?.known && /^[\w.-]+$/.test(remote.text) ? remote.text : ".*";
  checkPrintedSettings(invocation, `^remote\\.${name}\\.(push)?url$|^url\\.`);
}

/** Options that select or order commits. The prober does not apply them, so it scans all that they could select. */
const COMMIT_FILTERS = `-L -S -G --grep --grep-reflog --author --committer --skip --until --merges --no-merges --min-parents
  --max-parents --diff-filter --find-object --follow --cherry --cherry-pick --left-only --right-only --ancestry-path
  --first-parent --topo-order --date-order --author-date-order --graph --full-history --simplify-merges --simplify-by-decoration`;
const ALL_REFS_OPTIONS = "--all --branches --tags --remotes --glob --stdin --not";

/** `undefined` if the patch compares two versions. */
function selectCommits(invocation: ProgramInvocation, revisions: readonly Value[]): CommitSelection | undefined {
  const { name } = invocation;
  if (name === "git stash list") return { options: ["--walk-reflogs"] };
  if (revisions.some(({ known }) => !known) || invocation.hasOption(ALL_REFS_OPTIONS)) return { options: ["--all"] };
  if (invocation.hasOption("--reflog --walk-reflogs")) return { options: ["--reflog"] };
  if (/^git (?:diff(?:-index|-files)?|status)$/.test(name) || (name === "git diff-tree" && revisions.length > 1))
    return undefined;
  const count = Math.abs(Number(invocation.getOptionValue("--max-count -#")?.text)) || undefined;
  const options = !count && /^git (?:show|diff-tree|stash show)$/.test(name) ? ["--no-walk"] : [];
  return invocation.hasOption(COMMIT_FILTERS) ? { options: [...options, "--full-history"] } : { options, count };
}

function listDiffOptions(invocation: ProgramInvocation): string[] {
  const contextLines = invocation.getOptionValue("--unified")?.text || "3";
  const isWide = !/^\d+$/.test(contextLines) || invocation.hasOption("--function-context --inter-hunk-context -L");
  return [
    `--unified=${isWide ? 1_000_000 : contextLines}`,
    // The other parents of a stash are its index and its untracked files.
    ...(invocation.name.startsWith("git stash") ? ["--first-parent"] : []),
    ...(invocation.hasOption("--text --binary -L") ? ["--text"] : []),
    ...(invocation.hasOption("--no-renames") || /^git diff-/.test(invocation.name) ? [] : ["--find-renames"]),
  ];
}

function listLineRangeFiles(invocation: ProgramInvocation): Value[] {
  return invocation.getOptionValues("-L").map((range) => sliceValue(range, range.text.lastIndexOf(":") + 1));
}

export function queryPatchSecrets(invocation: ProgramInvocation, query: PatchQuery): void {
  if (!canProbeRepository(invocation)) return;
  const answer = invocation.queryProbes("gitPatchSecrets", {
    path: invocation.cwd.text,
    home: getHomeDirectory(invocation.frame),
    followsStaging: followsStaging(invocation),
    ...query,
  });
  if (answer?.paths.length) invocation.report(reachesSecret, answer.paths);
}

/** Reports the secrets in the patch that `invocation` prints. `operands` are its revisions and paths. */
export function checkPrintedChanges(invocation: ProgramInvocation, operands = invocation.operands): void {
  const submoduleFormat = invocation.getOptionValue("--submodule");
  if (submoduleFormat && !/^(?:short|log|)$/.test(submoduleFormat.text)) recordUnscannedOutput(invocation);
  const paths = getPathsAfterSeparator(invocation);
  // `checkPrintedObjects` covers `REVISION:PATH`.
  const isObject = (operand: Value): boolean => !paths.includes(operand) && splitObjectName(operand.text) !== undefined;
  if (operands.length > 0 && operands.every(isObject)) return;
  const revisions = operands.filter((operand) => !paths.includes(operand) && !isObject(operand));
  const isSince = invocation.name === "git format-patch" && !invocation.hasOption("-# --root");
  const lineRangeFiles = listLineRangeFiles(invocation);
  const isUnlimited = invocation.hasOption("--full-diff");
  queryPatchSecrets(invocation, {
    // A single revision makes `format-patch` start after it.
    operands: listKnownTexts(revisions).map((text) => (isSince && !text.includes("..") ? `${text}..` : text)),
    pathspecs: isUnlimited ? [] : listKnownTexts([...paths, ...lineRangeFiles]),
    followsRenames: invocation.hasOption("--follow -L"),
    diffOptions: listDiffOptions(invocation),
    history: selectCommits(invocation, revisions),
    isStaged: invocation.hasOption("--cached"),
  });
}
