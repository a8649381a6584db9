import { processesText, showsHelp, withWording } from "../../../model/effects.ts";
import { createToken } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { ProgramTable, Spec } from "../../../spec/spec.ts";
import {
  analyseArchive,
  analyseBlame,
  analyseCatFile,
  analyseDiff,
  analyseFormatPatch,
  analyseGrep,
  analyseLog,
  analyseStashShow,
  analyseStatus,
  printFiles,
} from "./content.ts";
import { changesRepository, readsRepository } from "./effects.ts";
import { DIFF_OPTIONS, REF_FILTER_OPTIONS, REVISION_OPTIONS, VERBOSITY_OPTIONS } from "./options.ts";
import { checkPrintedSettings, recordUnscannedOutput } from "./secrets.ts";

function analyseNameQuery(invocation: ProgramInvocation): void {
  invocation.report(readsRepository);
  // The repository root is assumed to be the workspace if the command runs inside it.
  const printsWorkspace =
    invocation.hasOption("--show-toplevel") && invocation.locate(".").pathCategory === "workspace";
  if (printsWorkspace) invocation.print(createToken(invocation.frame.surroundings.workspace));
  else if (
    !invocation.hasOption("--show-toplevel --git-dir --git-common-dir --absolute-git-dir --git-path --show-cdup")
  ) {
    invocation.print(createToken(`$(${invocation.name})`));
  }
}

const defineRepositoryRead = (options: string): Spec => ({ options, effects: readsRepository });
const defineNameQuery = (options: string): Spec => ({ options, effects: analyseNameQuery });

export const logSpec: Spec = { options: `${DIFF_OPTIONS} ${REVISION_OPTIONS}`, effects: analyseLog };
export const stashShowSpec: Spec = { options: `${DIFF_OPTIONS} --only-untracked`, effects: analyseStashShow };
const diffSpec: Spec = { options: `${DIFF_OPTIONS} ${REVISION_OPTIONS}`, effects: analyseDiff };

export const readCommands: ProgramTable = {
  status: {
    options: `-s|--short -b|--branch --show-stash --porcelain=? --long -v|--verbose -u|--untracked-files=? -z
    --ignore-submodules=? --ignored=? --column=? --no-column --ahead-behind --no-ahead-behind --renames --no-renames`,
    effects: analyseStatus,
  },
  "log whatchanged rev-list": logSpec,
  "show diff diff-tree diff-index diff-files": diffSpec,
  "range-diff": {
    options: `${DIFF_OPTIONS} ${REVISION_OPTIONS}`,
    operands: "text",
    effects: (invocation) => {
      invocation.report(readsRepository);
      if (!invocation.hasOption("--no-patch")) recordUnscannedOutput(invocation);
    },
  },
  shortlog: defineRepositoryRead(`${REVISION_OPTIONS} -n|--numbered -s|--summary -e|--email --group= -w=?`),
  "blame annotate": {
    options: `-L= -[bltpcfnsew] -M=? -C=? --porcelain --line-porcelain --incremental --date= --since= --root --reverse
      --show-email --show-name --show-number --show-stats --abbrev=? --ignore-rev= --ignore-revs-file=use --contents=read
      --first-parent --color-lines --color-by-age`,
    effects: analyseBlame,
  },
  grep: {
    options: `-e= -f=use -[ABm]= -C|--context= -# -[aIrwvhHEGPFnzopWi] -l|--files-with-matches|--name-only -c|--count
      -L|--files-without-match -q|--quiet -O|--open-files-in-pager=? --cached --untracked --no-index --exclude-standard
      --no-exclude-standard --recurse-submodules --ignore-case --word-regexp --invert-match --full-name --line-number
      --extended-regexp --perl-regexp --fixed-strings --column --only-matching --color=? --no-color --break --heading
      --show-function --function-context --after-context= --before-context= --max-count= --max-depth= --threads= --and
      --or --not --all-match --null --text`,
    effects: analyseGrep,
  },
  "ls-files": {
    options: `-c|--cached -d|--deleted -m|--modified -o|--others -i|--ignored -s|--stage -u|--unmerged -k|--killed -[ztvf]
      --directory --no-empty-directory --eol --deduplicate -x|--exclude= -X|--exclude-from=use --exclude-standard
      --error-unmatch --with-tree= --full-name --recurse-submodules --abbrev=? --format= --sparse`,
    effects: [readsRepository, (invocation) => printFiles(invocation, invocation.operands)],
  },
  "ls-tree": defineRepositoryRead(
    "-[drtlz] --long --name-only --name-status --object-only --full-name --full-tree --abbrev=? --format=",
  ),
  "cat-file": {
    options: "-[ptsezZ] --batch=? --batch-check=? --batch-all-objects --buffer --unordered --textconv --filters",
    effects: analyseCatFile,
  },
  "rev-parse":
    defineNameQuery(`--verify -q|--quiet --short=? --abbrev-ref=? --symbolic --symbolic-full-name --all --branches=?
    --tags=? --remotes=? --show-toplevel --show-prefix --show-cdup --git-dir --git-common-dir --absolute-git-dir
    --git-path= --is-inside-work-tree --is-inside-git-dir --is-bare-repository --is-shallow-repository --path-format=
    --show-superproject-working-tree --show-object-format=? --end-of-options`),
  describe:
    defineNameQuery(`--all --tags --contains --abbrev=? --candidates= --exact-match --long --match= --exclude= --always
    --first-parent --dirty=? --broken=?`),
  "merge-base": defineNameQuery("-a|--all --octopus --independent --is-ancestor --fork-point"),
  "name-rev": defineNameQuery("--tags --refs= --exclude= --all --annotate-stdin --name-only --no-undefined --always"),
  "for-each-ref": defineRepositoryRead(`${REF_FILTER_OPTIONS} --count= --shell --exclude=`),
  "show-ref": defineRepositoryRead(
    "--head --heads --branches --tags -d|--dereference -s|--hash=? --verify --exists --abbrev=? -q|--quiet",
  ),
  "show-branch": defineRepositoryRead(
    "-a|--all -r|--remotes --current --more=? --list --merge-base --independent --topics --sha1-name",
  ),
  "check-ref-format": {
    options: "--branch --normalize --allow-onelevel --refspec-pattern",
    operands: "text",
    effects: processesText,
  },
  "check-ignore check-attr check-mailmap": defineRepositoryRead(
    `${VERBOSITY_OPTIONS} --stdin -z -n|--non-matching --no-index -a|--all --cached`,
  ),
  "count-objects cherry verify-commit verify-tag verify-pack patch-id version": defineRepositoryRead(
    `${VERBOSITY_OPTIONS} -H|--human-readable --raw --stable --build-options -[ls]`,
  ),
  var: {
    options: "-l",
    operands: "text",
    effects: (invocation) => {
      invocation.report(readsRepository);
      if (invocation.hasOption("-l")) checkPrintedSettings(invocation, ".");
    },
  },
  stripspace: { options: "-s|--strip-comments -c|--comment-lines", effects: processesText },
  "merge-tree": {
    options: "--write-tree --trivial-merge --name-only --messages --no-messages --merge-base= -z --quiet",
    operands: "text",
    effects: (invocation) => {
      invocation.report({ ...withWording(readsRepository, "computesMerge"), kinds: ["read", "creation"] });
      // With a base as its first operand, it prints a patch. Otherwise it prints the names of conflicted files.
      if (invocation.operands.length !== 2) recordUnscannedOutput(invocation);
    },
  },
  help: { options: "-a|--all -g|--guides --config -m|--man", effects: showsHelp },
  fsck: {
    ...defineRepositoryRead(`${VERBOSITY_OPTIONS} --full --unreachable --dangling --no-dangling --no-reflogs --strict --connectivity-only
      --lost-found --name-objects --tags --root`),
    when: { "--lost-found": changesRepository },
  },
  "hash-object": {
    ...defineNameQuery("-w -t= --stdin --stdin-paths --path= --no-filters"),
    operands: "list",
    when: { "-w": changesRepository },
  },
  archive: {
    ...defineRepositoryRead(
      "--format= --prefix= -o|--output=overwrite -l|--list -v -# --add-file=read --remote=download --exec=shell",
    ),
    effects: analyseArchive,
  },
  "format-patch": {
    options: `${DIFF_OPTIONS} ${REVISION_OPTIONS} -o|--output-directory= --stdout -n|--numbered -N -k --signoff --cover-letter --base=
      --subject-prefix= -v|--reroll-count= --no-signature --no-stat --zero-commit`,
    effects: analyseFormatPatch,
  },
  bundle: {
    options: `${REVISION_OPTIONS} ${VERBOSITY_OPTIONS}`,
    commands: {
      create: { operands: ["overwrite", "text"], effects: readsRepository },
      "verify list-heads": readsRepository,
      unbundle: changesRepository,
    },
  },
};
