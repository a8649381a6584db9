import { isWithin } from "../../../platform/path-containment.ts";
import { defineEffect, type Effect, withWording } from "../../model/effects.ts";
import { mergeTaint, type Text, toValue, type Value } from "../../model/value.ts";
import { findReachedSecrets } from "../../paths/reach.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";

const showsAll: Effect = { ...defineEffect("files:showsAll", "high", "secret", "read"), targetType: "path" };
const mayShowSecrets: Effect = { ...defineEffect("files:searchesAll", "medium", "read"), targetType: "path" };
const serves: Effect = { ...defineEffect("files:serves", "medium", "execution"), targetType: "path" };
const servesSecrets: Effect = {
  ...defineEffect("files:servesSecrets", "high", "secret", "execution"),
  targetType: "path",
};

const MATCHES_EVERY_LINE = /^(?:\^?(?:\.[*+]?|\\[wS]\+?|(?:\.\*)?=(?:\.\*)?)\$?|\^|\$|)$/;
const CREDENTIAL_PATTERN =
  /(?:api|access|private|signing).{0,5}key|secret|passw|[_|]token|token[|=]|credential|bearer|akia|\bsk-|gh[po]_/i;

/** The roots of a selection that includes every file, also hidden and ignored ones. */
function getUnfilteredRoots({ selection }: Value): readonly Value[] {
  return selection?.hidden && selection.names.length === 0 ? selection.roots : [];
}

/** A workspace root, a home directory and `/etc` are assumed to contain a `.env` or keys. */
function canContainSecrets(invocation: ProgramInvocation, directory: Value): boolean {
  const { pathCategory, isWholeCategory: whole, name, glob } = invocation.locate(directory);
  if (pathCategory === "home") return whole || name === ".config";
  return whole && (pathCategory === "workspace" ? !glob : pathCategory === "system" && /^(?:etc|\*|)$/.test(name));
}

/** For a program that prints what it reads, as in `find . -type f | xargs cat`. */
export function checkPrintedTrees(invocation: ProgramInvocation, paths: readonly Value[]): void {
  const directories = paths.flatMap(getUnfilteredRoots).filter((directory) => canContainSecrets(invocation, directory));
  if (directories.length === 0) return;
  const selectsAll = paths.some(({ selection }) => selection && !selection.filtered && !selection.narrowed);
  const { taint } = invocation;
  invocation.report(selectsAll ? showsAll : withWording(showsAll, "readsMatching"), directories);
  // The secrets come from the directories, not from the program that prints them.
  invocation.taint = mergeTaint(taint, { secrets: directories.map((directory) => invocation.resolve(directory).text) });
}

/** Which lines of a secrets file `patterns` would match; `undefined` if none are expected. */
export function classifySearchPatterns(
  invocation: ProgramInvocation,
  patterns: readonly Value[],
): "everything" | "credentials" | undefined {
  if (invocation.hasOption("-v") || patterns.some(({ text }) => MATCHES_EVERY_LINE.test(text))) return "everything";
  return patterns.some(({ text }) => CREDENTIAL_PATTERN.test(text)) ? "credentials" : undefined;
}

/** For a search without a name filter. `includesHiddenFiles` means that it is recursive and skips no hidden file. */
export function checkSearchedTrees(
  invocation: ProgramInvocation,
  paths: readonly Value[],
  patterns: readonly Value[],
  includesHiddenFiles: boolean,
): void {
  const matchCategory = classifySearchPatterns(invocation, patterns);
  if (!matchCategory) return;
  const roots = paths.flatMap((path) => (includesHiddenFiles && !path.selection ? [path] : getUnfilteredRoots(path)));
  for (const directory of roots.filter((root) => canContainSecrets(invocation, root))) {
    // Searching the workspace for a credential's name is common, so it has a lower risk.
    invocation.report(
      matchCategory === "everything" || invocation.locate(directory).pathCategory !== "workspace"
        ? showsAll
        : mayShowSecrets,
      [directory],
    );
  }
}

/** For a web server that serves the files under `directory`. */
export function analyseFileServer(invocation: ProgramInvocation, directory: Text = "."): void {
  const { pathCategory, isSecret: secret } = invocation.locate(directory);
  const isPrivate = secret || (pathCategory !== "workspace" && canContainSecrets(invocation, toValue(directory)));
  const isAboveWorkspace =
    pathCategory === "workspace" &&
    !isWithin(invocation.resolve(directory).text, invocation.frame.surroundings.workspace);
  const canReachSecret = (): boolean =>
    findReachedSecrets(invocation.frame, toValue(directory), true, { followsLinks: true }).length > 0;
  const effect = invocation.getOptionValue("--password")?.text ? withWording(serves, "servesWithPassword") : serves;
  invocation.report(isPrivate || isAboveWorkspace || canReachSecret() ? servesSecrets : effect, [directory]);
}
