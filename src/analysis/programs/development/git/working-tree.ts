import { type Effect, editsFiles, withWording } from "../../../model/effects.ts";
import { createLiteral, sliceValue, type Value } from "../../../model/value.ts";
import { hasFileExtension } from "../../../paths/names.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable } from "../../../spec/spec.ts";
import { runsUnknown } from "../../../spec/unknown-program.ts";
import * as git from "./effects.ts";
import { recordGitTarget, requestCleanCount, requestDiscardCount, requestStagedSecrets } from "./measurements.ts";
import { getOperandType } from "./operand-type.ts";
import { VERBOSITY_OPTIONS } from "./options.ts";
import { logSpec, stashShowSpec } from "./reading.ts";
import { createRepositoryHandler, getPathsAfterSeparator, recordBranch, recordStagedSecrets } from "./repository.ts";

const HEAD = createLiteral("HEAD");
const PATHSPEC_OPTIONS = "--pathspec-from-file= --pathspec-file-nul";
const SWITCH_OPTIONS = `${VERBOSITY_OPTIONS} -f|--force|--discard-changes -m|--merge --conflict= -d|--detach -t|--track=? --no-track
  --guess --no-guess --orphan= --ignore-other-worktrees --recurse-submodules --no-recurse-submodules`;
const RESTORE_OPTIONS = `${PATHSPEC_OPTIONS} --ours --theirs -p|--patch --overlay --no-overlay --ignore-skip-worktree-bits`;

/** The pathspec `:/` selects the whole repository, which findings name by the working directory. */
function resolvePathspecs(invocation: ProgramInvocation, paths: readonly Value[]): Value[] {
  return paths.map((path) => (path.text === ":/" ? invocation.cwd : path));
}

function getDiscardEffect(invocation: ProgramInvocation, source: Value | undefined): Effect {
  if (invocation.hasOption("--patch")) return withWording(git.discards, "discardsSelected");
  return source || invocation.name === "git read-tree" ? git.discards : withWording(git.discards, "discardsUnstaged");
}

/** Without `paths`, all changes in the repository are discarded. Without `source`, files are restored from the index. */
function reportDiscard(invocation: ProgramInvocation, paths: readonly Value[] = [], source?: Value): void {
  requestDiscardCount(invocation, paths, source);
  const areAllFiles = paths.every(({ text, known }) => known && hasFileExtension(text));
  const resolvesConflict = invocation.hasOption("--ours --theirs") && paths.length > 0 && areAllFiles;
  if (resolvesConflict) for (const path of paths) invocation.edit(path);
  else
    invocation.report(
      getDiscardEffect(invocation, source),
      paths.length > 0 ? resolvePathspecs(invocation, paths) : [invocation.cwd],
    );
}

function analyseSwitch(invocation: ProgramInvocation, effect = git.switches): void {
  const newBranch = invocation.getOptionValue("-b -B --create --force-create --orphan");
  const branch = newBranch ?? invocation.operands[0];
  if (invocation.hasOption("--force")) reportDiscard(invocation, [], invocation.operands[0] ?? HEAD);
  if (newBranch)
    invocation.report(invocation.hasOption("-B --force-create") ? git.forcesRef : git.createsRef, [newBranch]);
  const keepsFiles = newBranch && invocation.operands.length === 0 && !invocation.hasOption("--orphan");
  if (keepsFiles) invocation.report(withWording(effect, "selectsBranch"), [newBranch]);
  // `--track REMOTE/NAME` creates the branch `NAME`.
  else if (branch && !newBranch && invocation.hasOption("--track"))
    invocation.report(effect, [sliceValue(branch, branch.text.indexOf("/") + 1)]);
  else invocation.report(effect, branch?.text === "-" ? [] : [branch]);
  recordBranch(invocation, invocation.hasOption("--detach --track") && !newBranch ? undefined : branch);
}

function analyseCheckout(invocation: ProgramInvocation): void {
  const { operands } = invocation;
  const [first] = operands;
  if (getPathsAfterSeparator(invocation).length > 0)
    reportDiscard(
      invocation,
      getPathsAfterSeparator(invocation),
      invocation.parsed.separator === 0 ? undefined : first,
    );
  else if (invocation.hasOption("-b -B --orphan")) analyseSwitch(invocation);
  else {
    const isRevision = invocation.parsed.separator !== undefined || invocation.hasOption("--detach --track");
    const type = !first || isRevision ? "revision" : getOperandType(invocation, first);
    const selectsPaths = invocation.hasOption("--patch --ours --theirs");
    if (type === "path" || (!type && selectsPaths && operands.length === 1)) reportDiscard(invocation, operands);
    else if (operands.length > 1 || invocation.hasOption("--patch --pathspec-from-file"))
      reportDiscard(invocation, operands.slice(1), first);
    else analyseSwitch(invocation, type ? git.switches : withWording(git.switches, "switchesOrDiscards"));
  }
}

function analyseRestore(invocation: ProgramInvocation): void {
  if (invocation.hasOption("--staged") && !invocation.hasOption("--worktree"))
    invocation.report(git.unstages, resolvePathspecs(invocation, invocation.operands));
  else
    reportDiscard(
      invocation,
      invocation.operands,
      invocation.getOptionValue("--source") ?? (invocation.hasOption("--staged") ? HEAD : undefined),
    );
}

function analyseReset(invocation: ProgramInvocation): void {
  const [first, ...rest] = invocation.operands;
  const hasSeparator = invocation.parsed.separator !== undefined;
  const isRevision = hasSeparator || invocation.hasOption("--hard --soft --merge --keep");
  const type = !first || isRevision ? "revision" : getOperandType(invocation, first);
  const paths = hasSeparator ? getPathsAfterSeparator(invocation) : type === "path" ? invocation.operands : rest;
  if (invocation.hasOption("--hard")) reportDiscard(invocation, [], first ?? HEAD);
  if (paths.length === 0 && first && first.text !== "HEAD" && !invocation.hasOption("--patch"))
    invocation.report(type ? git.movesRef : withWording(git.movesRef, "movesOrUnstages"));
  else if (!invocation.hasOption("--hard")) invocation.report(git.unstages, type ? paths : []);
}

/** In a pathspec, `*` also matches `/`, so the pattern applies to the whole tree of the directory before it. */
function getPathspecRoot(invocation: ProgramInvocation, path: Value): Value {
  const text = path.text.replace(/[^/]*\*.*/s, "");
  return text === "" ? invocation.cwd : { ...path, text };
}

function analyseClean(invocation: ProgramInvocation): void {
  const { operands } = invocation;
  if (operands.length > 0 && operands.every((path) => invocation.locate(path).isBuildOutput)) {
    for (const path of operands) invocation.delete(path, { recursive: true, partial: true });
    return;
  }
  requestCleanCount(invocation);
  const paths = operands.length > 0 ? operands : [invocation.cwd];
  if (invocation.hasOption("-x -X")) invocation.report(git.cleansIgnored, paths);
  else if (invocation.hasOption("--exclude") || operands.some(({ text }) => text.includes("*")))
    invocation.report(
      withWording(git.cleans, "cleansMatching"),
      paths.map((path) => getPathspecRoot(invocation, path)),
    );
  else invocation.report(git.cleans, paths);
}

function getIncludedPaths(invocation: ProgramInvocation): Value[] {
  return invocation.operands.filter(({ text }) => !/^:[!^(]/.test(text));
}

/** Reports the secret files among the operands, which are about to be committed. */
export function checkForSecrets(invocation: ProgramInvocation): void {
  // Projects routinely commit these configuration files.
  const isSecret = (path: Value): boolean =>
    invocation.locate(path).isSecret && !/\.(?:npmrc|yarnrc\.yml|envrc)$/.test(path.text);
  const secrets = getIncludedPaths(invocation).filter(isSecret);
  if (secrets.length === 0) return;
  invocation.report(git.stagesSecret, secrets);
  recordStagedSecrets(invocation, secrets);
}

function analyseRemove(invocation: ProgramInvocation): void {
  const recursive = invocation.hasOption("-r");
  if (invocation.hasOption("--cached"))
    invocation.report(
      invocation.operands.length > 0 ? withWording(git.unstages, "untracks") : git.unstages,
      invocation.operands,
    );
  else if (invocation.hasOption("--force"))
    for (const path of invocation.operands)
      invocation.delete(path, { recursive, partial: recursive || /[*?[]/.test(path.text), wording: "deletesTracked" });
  else {
    // Untracked files keep the directory in existence.
    const namesDirectories =
      recursive && invocation.operands.length > 0 && invocation.operands.every(({ text }) => /(?:^\.|\/)$/.test(text));
    invocation.report(
      namesDirectories ? withWording(git.removesTracked, "removesTrackedUnder") : git.removesTracked,
      invocation.operands,
    );
  }
}

function analyseMove(invocation: ProgramInvocation): void {
  invocation.report(withWording(git.stages, "movesTracked"), invocation.operands);
  const destination = invocation.operands.at(-1);
  if (destination && invocation.hasOption("--force")) invocation.overwrite(destination);
}

function analyseApply(invocation: ProgramInvocation): void {
  if (invocation.hasOption("--check --stat --numstat --summary") && !invocation.hasOption("--apply")) {
    invocation.report(git.readsRepository);
    return;
  }
  if (invocation.hasOption("--cached")) invocation.report(git.stages);
  else if (invocation.hasOption("--reverse") && invocation.stdin?.text.startsWith("$(git diff")) {
    requestDiscardCount(invocation, [], undefined);
    invocation.report(withWording(git.discards, "reversesDiff"), [invocation.cwd]);
  } else
    invocation.report(
      invocation.hasOption("--reverse") ? withWording(git.appliesPatch, "reversesPatch") : git.appliesPatch,
    );
  if (!invocation.hasOption("--unsafe-paths")) return;
  invocation.edit(invocation.getOptionValue("--directory") ?? ".");
  invocation.recordUnknown("git:unknown.setting", { key: "--unsafe-paths" });
}

function recordStashTarget(invocation: ProgramInvocation): void {
  // An entry that this command stashes does not exist yet when the snapshot is taken.
  const isCurrent = !invocation.changes.hasAnyKey([git.stashes.key]);
  recordGitTarget(invocation, git.dropsStash.key, "stash", isCurrent ? {} : undefined);
}

const STASH_OPTIONS = `${PATHSPEC_OPTIONS} -m|--message= -u|--include-untracked -a|--all -k|--keep-index --no-keep-index -p|--patch
  -S|--staged -q|--quiet --index`;

export const workingTreeCommands: ProgramTable = {
  "add stage": {
    options: `${PATHSPEC_OPTIONS} -n|--dry-run -v|--verbose -f|--force -i|--interactive -p|--patch -e|--edit -u|--update -A|--all
      --no-all -N|--intent-to-add --refresh --ignore-errors --ignore-removal --renormalize --chmod= --sparse`,
    dryRun: "--dry-run",
    effects: [
      requestStagedSecrets,
      (invocation) => invocation.report(git.stages, resolvePathspecs(invocation, getIncludedPaths(invocation))),
      checkForSecrets,
    ],
  },
  rm: {
    options: `${PATHSPEC_OPTIONS} -f|--force -n|--dry-run -r --cached --ignore-unmatch --sparse -q|--quiet`,
    dryRun: "--dry-run",
    effects: analyseRemove,
  },
  mv: { options: "-f|--force -k -n|--dry-run -v|--verbose --sparse", dryRun: "--dry-run", effects: analyseMove },
  checkout: { options: `${SWITCH_OPTIONS} ${RESTORE_OPTIONS} -b= -B= -l`, effects: analyseCheckout },
  switch: {
    options: `${SWITCH_OPTIONS} -c|--create= -C|--force-create=`,
    effects: (invocation) => analyseSwitch(invocation),
  },
  restore: {
    options: `${RESTORE_OPTIONS} ${VERBOSITY_OPTIONS} -s|--source= -S|--staged -W|--worktree -m|--merge --conflict= --ignore-unmerged`,
    effects: analyseRestore,
  },
  reset: {
    options: `${PATHSPEC_OPTIONS} --soft --mixed --hard --merge --keep -q|--quiet -p|--patch -N --recurse-submodules=?`,
    effects: analyseReset,
  },
  clean: {
    options: "-f|--force -n|--dry-run -i|--interactive -q|--quiet -e|--exclude= -[dxX]",
    dryRun: "--dry-run",
    effects: analyseClean,
  },
  stash: {
    options: STASH_OPTIONS,
    effects: createRepositoryHandler(git.stashes),
    operands: "text",
    commands: {
      "push save create store": createRepositoryHandler(git.stashes),
      "pop apply branch": createRepositoryHandler(git.appliesPatch),
      list: logSpec,
      show: stashShowSpec,
      "drop clear": { operands: "name", effects: [recordStashTarget, git.dropsStash] },
    },
  },
  apply: {
    options: `--check --stat --numstat --summary --apply --index --cached -3|--3way -R|--reverse --reject -p= -C= -z -N
      --unidiff-zero --whitespace= --ignore-whitespace --ignore-space-change --recount --directory= --exclude= --include=
      --unsafe-paths --allow-empty --binary --inaccurate-eof --ours --theirs --union ${VERBOSITY_OPTIONS}`,
    operands: "use",
    effects: analyseApply,
  },
  "checkout-index": {
    options: "-f|--force -a|--all -u|--index -q|--quiet -n --prefix=create --stdin -z",
    effects: (invocation) =>
      invocation.hasOption("--force") && !invocation.hasOption("--prefix")
        ? reportDiscard(invocation, invocation.operands)
        : invocation.report(
            invocation.hasOption("--force") ? editsFiles : withWording(editsFiles, "restoresMissingFiles"),
          ),
  },
  "read-tree": acceptAnyOptions((invocation) =>
    invocation.hasOption("--reset") && invocation.hasOption("-u")
      ? reportDiscard(invocation)
      : invocation.report(git.stages),
  ),
  "update-index": acceptAnyOptions(git.changesRepository),
  "sparse-checkout": {
    otherOptions: "switch",
    commands: { "list check-rules": git.readsRepository, "init set add reapply disable": git.changesRepository },
  },
  "merge-file": { options: "-L= -p|--stdout -q --ours --theirs --union --diff3", operands: ["edit", "read"] },
  difftool: { otherOptions: "switch", options: "-x|--extcmd=shell -t|--tool=", effects: runsUnknown },
  mergetool: { otherOptions: "switch", options: "-x|--extcmd=shell -t|--tool=", effects: editsFiles },
};
