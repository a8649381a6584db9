import { withWording } from "../../../model/effects.ts";
import { createToken, joinValues } from "../../../model/value.ts";
import { isUnrecoverableLoss } from "../../../paths/unrecoverable.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable } from "../../../spec/spec.ts";
import { configures } from "../packages/effects.ts";
import * as git from "./effects.ts";
import { analyseRemovalFilters, filterRepoSpec, reportFilteredPaths } from "./filter-repo.ts";
import { recordGitTarget, reportRefChange } from "./measurements.ts";
import { MERGE_OPTIONS, REF_FILTER_OPTIONS, SIGNING_OPTIONS, VERBOSITY_OPTIONS } from "./options.ts";
import { logSpec } from "./reading.ts";
import { createRepositoryHandler, recordBranch } from "./repository.ts";
import { checkForSecrets } from "./working-tree.ts";

const abortsOperation = withWording(git.changesRepository, "abortsOperation");
const skipsCommit = withWording(git.changesRepository, "skipsCommit");

const LIST_OPTIONS = "--list --contains --no-contains --merged --no-merged --points-at";

function analyseBranch(invocation: ProgramInvocation): void {
  const { operands } = invocation;
  // Git itself has a `-C` too, which takes a directory.
  const forcesCopy = invocation.parsed.parsedOptions.some(
    ({ option }) => option.spellings.includes("-C") && option.arity === "none",
  );
  const isForced = (forcesCopy || invocation.hasOption("--force -D -M")) && !invocation.hasOption("--remotes");
  const prefix = invocation.hasOption("--remotes") ? "refs/remotes/" : "refs/heads/";
  if (invocation.hasOption("--delete -D"))
    reportRefChange(invocation, isForced ? git.dropsBranch : git.deletesRef, prefix, operands);
  else if (forcesCopy || invocation.hasOption("--move -M --copy")) {
    const isRename = invocation.hasOption("--move -M") && operands.length > 0;
    invocation.report(isRename ? withWording(git.createsRef, "renamesBranch") : git.createsRef, [operands.at(-1)]);
    if (operands.length === 1 && invocation.hasOption("--move -M")) recordBranch(invocation, operands[0]);
  } else if (invocation.hasOption("--set-upstream-to --unset-upstream --edit-description"))
    invocation.report(git.changesRepository);
  else if (operands.length > 0 && !invocation.hasOption(LIST_OPTIONS))
    invocation.report(isForced ? git.forcesRef : git.createsRef, [operands[0]]);
  else invocation.report(git.readsRepository);
  if (invocation.hasOption("--show-current")) invocation.print(createToken("$(git branch --show-current)"));
}

function analyseTag(invocation: ProgramInvocation): void {
  const [name] = invocation.operands;
  if (invocation.hasOption("--delete")) reportRefChange(invocation, git.deletesRef, "refs/tags/", invocation.operands);
  else if (!name || invocation.hasOption(`${LIST_OPTIONS} --verify -n`)) invocation.report(git.readsRepository);
  else invocation.report(invocation.hasOption("--force") ? git.forcesRef : git.createsRef, [name]);
}

function analyseGc(invocation: ProgramInvocation): void {
  const prunesRecent = invocation.getOptionValues("--prune").some(({ text }) => text !== "never");
  invocation.report(prunesRecent ? git.prunesHistory : git.changesRepository);
}

function analyseWorktreeRemove(invocation: ProgramInvocation): void {
  const isTemporary = invocation.operands.every((path) => invocation.locate(path).pathCategory === "temp");
  // Even without `--force`, git deletes the ignored files.
  const unrecoverablePaths = invocation.hasOption("--force")
    ? []
    : invocation.operands.filter((path) => isUnrecoverableLoss(invocation.frame, "delete", path, { recursive: true }));
  const dropsChanges = unrecoverablePaths.length > 0 || (invocation.hasOption("--force") && !isTemporary);
  const { key } = dropsChanges ? git.dropsCheckout : git.removesTracked;
  for (const path of invocation.operands)
    recordGitTarget(invocation, key, "worktree", {}, { directory: invocation.resolve(path) });
  if (unrecoverablePaths.length > 0)
    invocation.report({ ...git.dropsCheckout, reason: "files:why.unrecoverable" }, unrecoverablePaths);
  else invocation.report(dropsChanges ? git.dropsCheckout : git.removesTracked, invocation.operands);
}

function analyseSymbolicRef(invocation: ProgramInvocation): void {
  const changesRef = invocation.operands.length > 1 || invocation.hasOption("--delete");
  invocation.report(changesRef ? git.changesRepository : git.readsRepository);
  if (changesRef) recordBranch(invocation, undefined);
  else invocation.print(createToken("$(git symbolic-ref)"));
}

export const historyCommands: ProgramTable = {
  init: {
    options:
      "-b|--initial-branch= -q|--quiet --bare --template=use --separate-git-dir=create --object-format= --shared=?",
    effects: (invocation) => {
      invocation.create(
        invocation.operands[0] ?? (invocation.hasOption("--bare") ? joinValues(["./", createToken("…")]) : ".git"),
      );
      if (invocation.operands.length === 0 && invocation.hasOption("-b"))
        recordBranch(invocation, invocation.getOptionValue("-b"));
    },
  },
  commit: {
    options: `${VERBOSITY_OPTIONS} ${SIGNING_OPTIONS} -m|--message= -F|--file=read -a|--all -p|--patch --amend --no-edit -e|--edit -[sz]
      -C|--reuse-message= -c|--reedit-message= --fixup= --squash= --reset-author --author= --date= -t|--template=use
      -n|--no-verify --verify --allow-empty --allow-empty-message --cleanup= -i|--include -o|--only --trailer= --dry-run
      -u|--untracked-files=? --short --porcelain --status --no-status --no-post-rewrite --pathspec-from-file=`,
    dryRun: "--dry-run",
    effects: [
      (invocation) => createRepositoryHandler(invocation.hasOption("--amend") ? git.amends : git.commits)(invocation),
      checkForSecrets,
    ],
    also: { "--no-verify": git.skipsHooks },
  },
  branch: {
    options: `${REF_FILTER_OPTIONS} ${VERBOSITY_OPTIONS} -a|--all -r|--remotes -l|--list --show-current -d|--delete -D -f|--force -M -C
      -m|--move -c|--copy -u|--set-upstream-to= --unset-upstream -t|--track=? --no-track --edit-description --abbrev=?`,
    effects: analyseBranch,
  },
  tag: {
    options: `${REF_FILTER_OPTIONS} -a|--annotate -s|--sign --no-sign -u|--local-user= -f|--force -d|--delete -v|--verify -n=?
      -l|--list -m|--message= -F|--file=read -e|--edit --cleanup=`,
    effects: analyseTag,
  },
  merge: {
    options: `${MERGE_OPTIONS} -m|--message= -F|--file=read --into-name=`,
    operands: "branch",
    effects: git.merges,
    when: {
      "--abort": abortsOperation,
      "--quit --continue": git.changesRepository,
      "--squash": withWording(git.merges, "squashesChanges"),
    },
  },
  "cherry-pick revert": {
    options: `${MERGE_OPTIONS} -m|--mainline= -[xs]`,
    effects: (invocation) =>
      invocation.report(
        invocation.name === "git revert" ? withWording(git.appliesPatch, "revertsCommit") : git.appliesPatch,
      ),
    when: { "--abort": abortsOperation, "--skip": skipsCommit, "--quit": git.changesRepository },
  },
  am: {
    options: `${MERGE_OPTIONS} -3|--3way -[sik] -p= --keep-cr --reject --whitespace= --show-current-patch=?`,
    effects: git.appliesPatch,
    when: { "--abort": abortsOperation, "--skip": skipsCommit, "--quit": git.changesRepository },
  },
  rebase: {
    options: `${MERGE_OPTIONS} -i|--interactive --onto= --root -x|--exec=shell --autosquash --no-autosquash --keep-base -m|--merge
      -r|--rebase-merges=? --update-refs --fork-point --no-fork-point -f|--force-rebase --edit-todo --show-current-patch
      --committer-date-is-author-date --reset-author-date --ignore-date --keep-empty --reapply-cherry-picks --whitespace=`,
    operands: "branch",
    effects: (invocation) =>
      invocation.report(invocation.hasOption("--interactive") ? withWording(git.rebases, "editsCommits") : git.rebases),
    when: {
      "--abort": abortsOperation,
      "--skip": skipsCommit,
      "--quit --edit-todo": git.changesRepository,
      "--show-current-patch": git.readsRepository,
    },
  },
  bisect: {
    otherOptions: "switch",
    commands: {
      "start good bad new old skip reset replay": git.changesRepository,
      "log terms": git.readsRepository,
      run: {
        raw: true,
        effects: [git.changesRepository, (invocation) => invocation.run(invocation.operands)],
      },
    },
  },
  worktree: {
    options: `${VERBOSITY_OPTIONS} -f|--force -n|--dry-run --expire= --reason=`,
    dryRun: "--dry-run",
    commands: {
      add: {
        options:
          "-b=branch -B=branch -d|--detach --checkout --no-checkout --lock --orphan --track --no-track --guess-remote",
        operands: ["create", "text"],
        effects: git.changesRepository,
      },
      list: { options: "--porcelain -z", effects: git.readsRepository },
      remove: analyseWorktreeRemove,
      "prune lock unlock repair move": { operands: "path", effects: git.changesRepository },
    },
  },
  reflog: {
    ...logSpec,
    operands: "text",
    commands: {
      "show list exists": git.readsRepository,
      "expire delete drop": {
        options: "--expire= --expire-unreachable= --rewrite --updateref --stale-fix -n|--dry-run --verbose",
        dryRun: "--dry-run",
        effects: git.prunesHistory,
      },
    },
  },
  gc: {
    options: "--aggressive --auto --prune=? --no-prune --quiet --force --cruft --keep-largest-pack",
    effects: analyseGc,
  },
  prune: { options: `${VERBOSITY_OPTIONS} -n|--dry-run --expire=`, dryRun: "--dry-run", effects: git.prunesHistory },
  "filter-branch": {
    options: `--setup=shell --env-filter=shell --tree-filter= --index-filter= --parent-filter=shell --all
      --msg-filter=shell --commit-filter=shell --tag-name-filter=shell --subdirectory-filter= --prune-empty -f|--force -d=`,
    effects: [reportFilteredPaths, analyseRemovalFilters, createRepositoryHandler(git.rewritesHistory)],
  },
  "filter-repo": filterRepoSpec,
  "update-ref": {
    options: "-d -m= --no-deref --create-reflog --stdin -z",
    effects: (invocation) =>
      invocation.report(
        invocation.hasOption("-d --stdin") ? git.dropsBranch : { ...git.forcesRef, risk: "high" },
        // `HEAD` stands for the current branch.
        invocation.operands.slice(0, 1).filter(({ text }) => text !== "HEAD"),
      ),
  },
  "symbolic-ref": { options: "-q|--quiet --short -d|--delete -m=", effects: analyseSymbolicRef },
  notes: {
    otherOptions: "value",
    effects: git.readsRepository,
    commands: {
      "list show get-ref": git.readsRepository,
      "add append edit copy merge remove prune": git.changesRepository,
    },
  },
  maintenance: {
    otherOptions: "switch",
    commands: { run: git.changesRepository, "stop unregister": configures, "start register": git.setsProgram },
  },
  rerere: { ...acceptAnyOptions(git.changesRepository, "text"), commands: { "status remaining": git.readsRepository } },
  "repack pack-refs prune-packed commit-graph multi-pack-index replace write-tree commit-tree mktree fast-import":
    acceptAnyOptions(git.changesRepository),
};
