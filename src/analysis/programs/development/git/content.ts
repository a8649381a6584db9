import {
  createLiteral,
  createSelection,
  joinValues,
  setSelectionScope,
  sliceValue,
  type Value,
} from "../../../model/value.ts";
import { splitObjectName } from "../../../probes/git-object-name.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { checkSearchedTrees } from "../../core/whole-tree.ts";
import { readsRepository } from "./effects.ts";
import { getPathsAfterSeparator } from "./repository.ts";
import { checkPrintedChanges, recordUnscannedOutput } from "./secrets.ts";
import {
  checkBlamedFile,
  checkGrepMatches,
  checkPrintedObjects,
  checkWorktreeFile,
  describeGrepSearch,
} from "./stored-files.ts";

const STASH = createLiteral("refs/stash");
const PATCH_OPTIONS = "--patch --unified --patch-with-raw --patch-with-stat --binary --word-diff --color-words --check";
const SUMMARY_OPTIONS = "--name-only --name-status --stat --numstat --shortstat --quiet --no-patch";

/** Whether git reads the operands from the file system, because its repository can't track one of them. */
function isDiffWithoutIndex(invocation: ProgramInvocation): boolean {
  const { operands, name, cwd } = invocation;
  if (invocation.hasOption("--no-index")) return true;
  if (name !== "git diff" || operands.length < 2) return false;
  const paths = operands.map((operand) => invocation.resolve(operand)).filter(({ known }) => known);
  if (!cwd.known) return paths.length > 0;
  return (
    invocation.queryProbes("outsideRepository", { path: cwd.text, operands: paths.map(({ text }) => text) }) === true
  );
}

/** Reads the files in `operands`, including those written as `REVISION:PATH`. An operand before `--` may be a revision. */
function readOperandFiles(invocation: ProgramInvocation, operands: readonly Value[], showsContent: boolean): void {
  const paths = new Set(getPathsAfterSeparator(invocation));
  invocation.report(readsRepository);
  for (const operand of operands) {
    if (/^:[!^(]/.test(operand.text)) continue;
    const colonIndex = operand.text.lastIndexOf(":");
    const path = sliceValue(operand, colonIndex + 1);
    const isBlob = colonIndex >= 0 && !operand.text.startsWith("$(");
    const isFile = isBlob || paths.has(operand) || invocation.locate(path).isSecret;
    if (isFile && showsContent) invocation.read(path, { committed: true });
    else if (isFile) invocation.list(path);
  }
}

function hasPatchOption(invocation: ProgramInvocation): boolean {
  const mergeFormat = invocation.getOptionValue("--diff-merges")?.text ?? "off";
  return invocation.hasOption(`${PATCH_OPTIONS} --cc -c --remerge-diff`) || !/^(?:off|none)$/.test(mergeFormat);
}

function checkDiffObjects(invocation: ProgramInvocation, showsPatch: boolean): void {
  const paths = getPathsAfterSeparator(invocation);
  const operands = invocation.operands.filter((operand) => !paths.includes(operand));
  const isObjectName = ({ text }: Value): boolean => splitObjectName(text) !== undefined;
  // `git show` prints a blob whatever its options are.
  if (invocation.name === "git show") checkPrintedObjects(invocation, operands);
  else if (showsPatch && operands.some(isObjectName)) {
    checkPrintedObjects(invocation, operands);
    // A blob can be compared with a file in the worktree.
    for (const operand of invocation.operands) if (!isObjectName(operand)) checkWorktreeFile(invocation, operand);
  }
}

export function analyseDiff(invocation: ProgramInvocation): void {
  const hasBlob = invocation.operands.some(({ text }) => text.includes(":"));
  const showsPatch = hasPatchOption(invocation) || !invocation.hasOption(SUMMARY_OPTIONS);
  if ((showsPatch || invocation.hasOption("--no-index")) && isDiffWithoutIndex(invocation)) {
    invocation.report(readsRepository);
    for (const operand of invocation.operands) {
      if (showsPatch) invocation.read(operand, { recursive: true });
      else invocation.list(operand);
    }
    return;
  }
  readOperandFiles(invocation, invocation.operands, hasBlob || showsPatch);
  checkDiffObjects(invocation, showsPatch);
  if (showsPatch) checkPrintedChanges(invocation);
  if (invocation.hasOption("--name-only")) printFiles(invocation, getPathsAfterSeparator(invocation));
}

export function analyseBlame(invocation: ProgramInvocation): void {
  readOperandFiles(invocation, invocation.operands, true);
  checkBlamedFile(invocation);
}

export function analyseCatFile(invocation: ProgramInvocation): void {
  const showsContent = !invocation.hasOption("-t -s -e");
  readOperandFiles(invocation, invocation.operands, showsContent);
  if (invocation.hasOption("--batch")) recordUnscannedOutput(invocation);
  else if (showsContent) checkPrintedObjects(invocation, invocation.operands.slice(-1));
}

export function analyseArchive(invocation: ProgramInvocation): void {
  readOperandFiles(invocation, invocation.operands, true);
  const output = invocation.getOptionValue("--output")?.text ?? "-";
  if (/^(?:-$|\/dev\/|\/proc\/)/.test(output) && !invocation.hasOption("--list")) recordUnscannedOutput(invocation);
}

export function analyseFormatPatch(invocation: ProgramInvocation): void {
  invocation.report(readsRepository);
  if (invocation.hasOption("--stdout --output")) checkPrintedChanges(invocation);
  else {
    // The names come from the commits' subjects, and git replaces a file that has one of them.
    const directory = invocation.getOptionValue("--output-directory") ?? ".";
    invocation.overwrite({ ...joinValues([directory, "/*.patch"]), glob: true });
  }
}

export function analyseStatus(invocation: ProgramInvocation): void {
  invocation.report(readsRepository);
  if (invocation.hasOption("--verbose"))
    checkPrintedChanges(invocation, [createLiteral("HEAD"), ...invocation.operands]);
}

export function analyseLog(invocation: ProgramInvocation): void {
  const showsPatch = hasPatchOption(invocation) || (invocation.hasOption("-L") && !invocation.hasOption("--no-patch"));
  readOperandFiles(invocation, [...invocation.operands, ...invocation.getOptionValues("-L")], showsPatch);
  if (showsPatch) checkPrintedChanges(invocation, invocation.name === "git stash list" ? [STASH] : undefined);
}

export function analyseStashShow(invocation: ProgramInvocation): void {
  invocation.report(readsRepository);
  const [stash = STASH] = invocation.operands;
  const revision = /^\d+$/.test(stash.text) ? createLiteral(`stash@{${stash.text}}`) : stash;
  const showsUntracked = invocation.args.some(({ text }) => text === "-u" || text === "--only-untracked");
  if (invocation.hasOption(PATCH_OPTIONS))
    checkPrintedChanges(invocation, [
      revision,
      ...(showsUntracked ? [joinValues([revision, createLiteral("^3")])] : []),
    ]);
}

export function printFiles(invocation: ProgramInvocation, pathspecs: readonly Value[]): void {
  const patterns = pathspecs.map(({ text }) => text).filter((text) => /^\*[^/]+$/.test(text));
  const hasOnlyNamePatterns = patterns.length === pathspecs.length;
  const listsIgnored =
    invocation.name === "git ls-files" &&
    invocation.hasOption("-o") &&
    (invocation.hasOption("-i") || !invocation.hasOption("--exclude-standard"));
  const scope = invocation.hasOption("--others --untracked --no-index")
    ? { skipsIgnored: !listsIgnored }
    : { trackedOnly: true, pathspecs: patterns };
  invocation.print(
    setSelectionScope(
      hasOnlyNamePatterns ? createSelection(["."], patterns) : createSelection(pathspecs),
      listsIgnored,
      scope,
    ),
  );
}

export function analyseGrep(invocation: ProgramInvocation): void {
  const paths = invocation.hasOption("-e -f") ? invocation.operands : invocation.operands.slice(1);
  const showsLines = !invocation.hasOption("-l -L --count --quiet");
  readOperandFiles(invocation, invocation.hasOption("--no-index") ? [] : paths, showsLines);
  for (const path of invocation.hasOption("--no-index") ? paths : []) {
    if (showsLines) invocation.read(path, { recursive: true, scope: { lines: describeGrepSearch(invocation) } });
    else invocation.list(path);
  }
  if (showsLines) checkGrepMatches(invocation, paths);
  if (paths.length === 0 && invocation.hasOption("--no-index")) {
    invocation.read(".", { recursive: true, committed: true });
    checkSearchedTrees(
      invocation,
      [createLiteral(".")],
      invocation.hasOption("-e") ? invocation.getOptionValues("-e") : invocation.operands,
      !invocation.hasOption("--exclude-standard"),
    );
  }
  if (invocation.hasOption("-l -L")) printFiles(invocation, getPathsAfterSeparator(invocation));
  for (const pager of invocation.getOptionValues("-O")) invocation.runShell(pager);
}
