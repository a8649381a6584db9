// Checks the commands that print or search a stored version of a file, which may differ from the worktree's.

import { posix } from "node:path";
import { createLiteral, type Value } from "../../../model/value.ts";
import { findReachedSecrets, reachesSecret } from "../../../paths/reach.ts";
import type { BlobQuery } from "../../../probes/git-blobs.ts";
import { splitObjectName } from "../../../probes/git-object-name.ts";
import { getHomeDirectory } from "../../../runtime/frame.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { describeSearch } from "../../core/search-scope.ts";
import { getPathsAfterSeparator } from "./repository.ts";
import {
  canProbeRepository,
  followsStaging,
  listKnownTexts,
  queryPatchSecrets,
  recordUnscannedOutput,
} from "./secrets.ts";

/** These name a commit, so no git process is needed to rule out a blob. */
const HEAD_ANCESTOR = /^HEAD[~^\d]*$/;
const MAX_BLAME_OPERANDS = 4;

function checkBlobs(invocation: ProgramInvocation, query: BlobQuery): void {
  if ((query.names.length === 0 && !query.search?.isStaged) || !canProbeRepository(invocation)) return;
  const answer = invocation.queryProbes("gitBlobSecrets", {
    path: invocation.cwd.text,
    home: getHomeDirectory(invocation.frame),
    followsStaging: followsStaging(invocation),
    ...query,
  });
  if (answer?.paths.length) invocation.report(reachesSecret, answer.paths);
}

/** For an unknown revision. Each line of each version of `pathspec` is in the patch of some commit. */
function checkAllVersions(invocation: ProgramInvocation, pathspec: string): void {
  queryPatchSecrets(invocation, {
    operands: [],
    pathspecs: [pathspec],
    diffOptions: ["--text"],
    history: { options: ["--all", "--full-history"] },
  });
}

/** Reports a secret in the worktree's version of a file that is printed whole. */
export function checkWorktreeFile(invocation: ProgramInvocation, path: Value): void {
  if (invocation.locate(path).isSecret) return;
  const files = findReachedSecrets(invocation.frame, path);
  if (files.length > 0) invocation.report(reachesSecret, files);
}

/** Reports the secrets in the blobs that `operands` name. A file with a secret's name is already reported as read. */
export function checkPrintedObjects(invocation: ProgramInvocation, operands: readonly Value[]): void {
  const names: string[] = [];
  for (const { text, known } of operands) {
    const path = splitObjectName(text)?.path;
    if (HEAD_ANCESTOR.test(text) || (path && invocation.locate(path).isSecret)) continue;
    if (known) names.push(text);
    else if (path && !/[$`…{]/.test(path))
      checkAllVersions(invocation, `:(${/^\.\.?\//.test(path) ? "" : "top,"}literal)${path}`);
    else if (path !== undefined || invocation.name === "git cat-file") recordUnscannedOutput(invocation);
  }
  checkBlobs(invocation, { names, comparesTrees: invocation.name.startsWith("git diff") });
}

/** Git accepts the revision before or after the file, so each operand is tried as both. */
export function checkBlamedFile(invocation: ProgramInvocation): void {
  const { operands, cwd } = invocation;
  if (operands.length > MAX_BLAME_OPERANDS) {
    recordUnscannedOutput(invocation);
    return;
  }
  const separatedPaths = getPathsAfterSeparator(invocation);
  const names: string[] = [];
  for (const file of separatedPaths.length > 0 ? separatedPaths : operands) {
    const revisions = operands.filter((operand) => operand !== file);
    if (revisions.every(({ text, known }) => !known || text.startsWith("^"))) checkWorktreeFile(invocation, file);
    if (!file.known || file.glob) {
      if (revisions.length > 0 && file === operands.at(-1)) recordUnscannedOutput(invocation);
      continue;
    }
    const path = `./${posix.relative(cwd.text, posix.resolve(cwd.text, file.text))}`;
    for (const { text, known } of revisions) {
      if (!known) checkAllVersions(invocation, `:(literal)${path}`);
      else names.push(...text.split(/\.{2,3}/).map((end) => `${end.replace(/^\^|\^[!@-]$/, "") || "HEAD"}:${path}`));
    }
  }
  checkBlobs(invocation, { names });
}

export function describeGrepSearch(invocation: ProgramInvocation): ReturnType<typeof describeSearch> {
  return describeSearch(
    invocation,
    invocation.hasOption("-e -f") ? invocation.getOptionValues("-e") : invocation.operands.slice(0, 1),
  );
}

/** Reports the secrets that `git grep` prints. `operands` are its revisions and paths. */
export function checkGrepMatches(invocation: ProgramInvocation, operands: readonly Value[]): void {
  const lines = describeGrepSearch(invocation);
  const trackedOnly = !invocation.hasOption("--no-index --untracked");
  const separatedPaths = getPathsAfterSeparator(invocation);
  // A `--` before the pattern only ends the options.
  const paths = separatedPaths.length > operands.length ? [] : separatedPaths;
  const ambiguousOperands = operands.slice(0, operands.length - paths.length);
  const outerPaths = ambiguousOperands.filter(({ text, known }) => known && /^(?:\.\.(?:\/|$)|\/|:[/(])/.test(text));
  const selectedPathspecs = listKnownTexts(paths);
  const pathspecs = selectedPathspecs.length > 0 ? selectedPathspecs : [".", ...listKnownTexts(outerPaths)];
  const isStaged = invocation.hasOption("--cached");
  if (trackedOnly) {
    const revisions = ambiguousOperands.filter(({ text, glob }) => !glob && !text.startsWith("/"));
    if (invocation.hasOption("--recurse-submodules") || revisions.some(({ known }) => !known))
      recordUnscannedOutput(invocation);
    checkBlobs(invocation, { names: listKnownTexts(revisions), search: { pathspecs, lines, isStaged } });
    const skipsWorktree = isStaged || (paths.length > 0 && revisions.length > 0);
    if (!canProbeRepository(invocation) || (skipsWorktree && !followsStaging(invocation))) return;
  }
  const skipsIgnored =
    invocation.hasOption("--exclude-standard") ||
    (invocation.hasOption("--untracked") && !invocation.hasOption("--no-exclude-standard"));
  const scope = { trackedOnly, skipsIgnored, lines, pathspecs };
  const files = findReachedSecrets(invocation.frame, createLiteral("."), true, scope);
  if (files.length > 0) invocation.report(reachesSecret, files);
}
