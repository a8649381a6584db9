import { relative } from "node:path";
import { join as joinShellWords } from "shlex";
import type { Phrase } from "../../analysis/model/facts.ts";
import { shortenId } from "../../log/entry.ts";
import { isWithinNative } from "../../platform/path-containment.ts";
import { escapeText, formatMessage, getTextWidth } from "../../report/index.ts";
import type { SnapshotSummary } from "../../snapshots/manifest.ts";
import type { RestorePlan } from "../../snapshots/restore.ts";
import { formatLocalTime } from "./log-table.ts";

const VERBS = ["restore", "replace", "delete", "set"] as const;

/** Like every line that this module returns, the result is escaped. */
export function formatUndoMessage(name: string, locale: string, values?: Phrase["values"]): string {
  return formatMessage({ key: `undo:${name}`, values }, locale);
}

export function formatSnapshotLine(
  { id, time, workspace, description, undoes }: SnapshotSummary,
  locale: string,
): string {
  const action = escapeText(undoes ? `preflight undo ${shortenId(undoes)}` : description);
  const identity = escapeText(`${shortenId(id)}  ${formatLocalTime(time)}  ${workspace}`);
  return `${identity}  ${formatMessage({ key: "undo:before" }, locale, { action })}`;
}

/** One line for each change. Those that replace or delete something come first. */
export function formatChanges({ changes, repositories }: RestorePlan, cwd: string, locale: string): string[] {
  const verbWidth = Math.max(...VERBS.map((verb) => getTextWidth(formatUndoMessage(verb, locale))));
  const formatLine = (verb: (typeof VERBS)[number], subject: string): string => {
    const text = formatUndoMessage(verb, locale);
    return `  ${text}${" ".repeat(verbWidth - getTextWidth(text))}  ${subject}`;
  };
  const refLines = repositories.flatMap(({ refs, settings, stash }) => [
    ...refs.map(({ name, value }) =>
      value
        ? formatLine("set", formatUndoMessage("setRef", locale, { name, value }))
        : formatLine("delete", escapeText(name)),
    ),
    ...settings.map(([key]) => formatLine("set", escapeText(key))),
    ...(stash ? [formatLine("set", formatUndoMessage("setStash", locale, { count: stash.length }))] : []),
  ]);
  const fileLines = changes
    .toSorted((first, second) => Number(!first.current) - Number(!second.current))
    .map(({ entry: { type, path }, current }) => {
      const verb = type === "absent" ? "delete" : current ? "replace" : "restore";
      const name = (isWithinNative(path, cwd) && relative(cwd, path)) || path;
      return formatLine(verb, escapeText(type === "directory" ? `${name}/` : name));
    });
  return [...refLines, ...fileLines];
}

/** An undo never contacts a remote. */
export function formatPushCommands({ manifest }: RestorePlan, locale: string): string[] {
  return manifest.repositories.flatMap(({ push }) => {
    if (!push) return [];
    const { directory, remote, branch, commit } = push;
    const words = ["git", "-C", directory, "push", "--force-with-lease", remote, `${commit}:refs/heads/${branch}`];
    return [
      formatUndoMessage("push", locale, { name: `${remote}/${branch}` }),
      `  ${escapeText(joinShellWords(words))}`,
    ];
  });
}
