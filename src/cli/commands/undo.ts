import { existsSync, realpathSync } from "node:fs";
import { createInterface } from "node:readline/promises";
import { shortenId } from "../../log/entry.ts";
import { formatMessage } from "../../report/index.ts";
import { getCodexHome } from "../../settings/settings.ts";
import { BlockedPathError } from "../../snapshots/blocked-path-error.ts";
import type { SnapshotSummary } from "../../snapshots/manifest.ts";
import { findDefaultSnapshot, isEmptyPlan, planRestore, restoreSnapshot } from "../../snapshots/restore.ts";
import { getStoreDirectory, listSnapshots, lockStore, pruneStore, purgeStore } from "../../snapshots/store.ts";
import { findTrustedGit } from "../../snapshots/take-snapshot.ts";
import { defineCommand, type OptionValues } from "../support/define-command.ts";
import { formatChanges, formatPushCommands, formatSnapshotLine, formatUndoMessage } from "../support/undo-lines.ts";
import { getUserLocale } from "../support/user-locale.ts";

const USAGE = `Usage: preflight undo [ID] [--yes | --dry-run]   restore what an approved action deleted or overwrote
       preflight undo --list                     list the snapshots, the newest last
       preflight undo --purge [--yes]            delete all snapshots

ID is from --list or from preflight log. Without it, the newest snapshot of this workspace is used.
What an undo replaces goes into a new snapshot, so it can be undone too.

  -y, --yes       don't ask first
  -n, --dry-run   list every change, and make none
`;

const OPTIONS = {
  yes: { type: "boolean", short: "y" },
  "dry-run": { type: "boolean", short: "n" },
  list: { type: "boolean" },
  purge: { type: "boolean" },
} as const;

const MAX_LISTED_CHANGES = 40;

function printLines(lines: readonly string[]): void {
  for (const line of lines) console.log(line);
}

async function askConfirmation(messageName: string, locale: string): Promise<boolean> {
  if (!process.stdin.isTTY) throw new Error(formatUndoMessage("needsYes", locale));
  using terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(`${formatUndoMessage(messageName, locale)} [y/N] `).catch(() => "");
  const isConfirmed = /^y(?:es)?$/i.test(answer.trim());
  if (!isConfirmed) console.log(formatUndoMessage("cancelled", locale));
  return isConfirmed;
}

function findSnapshot(snapshots: readonly SnapshotSummary[], id: string | undefined, locale: string): SnapshotSummary {
  const path = realpathSync(".");
  const matches = id
    ? snapshots.filter((snapshot) => snapshot.id.startsWith(id) || snapshot.id.endsWith(id))
    : [findDefaultSnapshot(snapshots, path)];
  if (matches.length === 1 && matches[0]) return matches[0];
  const messageName = matches.length > 1 ? "ambiguous" : id ? "missingId" : "missingWorkspace";
  throw new Error(
    formatUndoMessage(messageName, locale, { id: JSON.stringify(id ?? ""), path, count: matches.length }),
  );
}

async function runRestore(
  storeDirectory: string,
  snapshot: SnapshotSummary,
  values: OptionValues<typeof OPTIONS>,
  locale: string,
): Promise<number> {
  const git = await findTrustedGit(snapshot.workspace);
  const plan = planRestore(snapshot, git);
  const changes = formatChanges(plan, process.cwd(), locale);
  const listed = values["dry-run"] ? changes : changes.slice(0, MAX_LISTED_CHANGES);
  printLines([formatSnapshotLine(snapshot, locale), ...listed]);
  const count = changes.length - listed.length;
  if (count > 0) console.log(`  ${formatUndoMessage("more", locale, { count })}`);
  if (isEmptyPlan(plan)) console.log(formatUndoMessage("unchanged", locale));
  if (!values["dry-run"]) {
    if (!isEmptyPlan(plan) && !values.yes && !(await askConfirmation("confirm", locale))) return 1;
    const id = await restoreSnapshot(storeDirectory, snapshot, git);
    if (id) console.log(formatUndoMessage("restored", locale, { id: shortenId(id) }));
  }
  printLines(formatPushCommands(plan, locale));
  return 0;
}

async function runUndo(values: OptionValues<typeof OPTIONS>, positionals: string[]): Promise<number> {
  const [id] = positionals;
  if (positionals.length + Number(values.list ?? 0) + Number(values.purge ?? 0) > 1 || id === "")
    throw new Error(`expected at most one of ID, --list and --purge\n\n${USAGE}`);
  const storeDirectory = getStoreDirectory(getCodexHome());
  if (!values["dry-run"] && existsSync(storeDirectory)) {
    using _lock = await lockStore(storeDirectory);
    pruneStore(storeDirectory, Number.POSITIVE_INFINITY);
  }
  const skippedNames: string[] = [];
  const snapshots = listSnapshots(storeDirectory, (name) => skippedNames.push(name));
  const locale = getUserLocale(snapshots[0]?.locale);
  for (const name of skippedNames) console.error(`preflight: ${formatUndoMessage("skipped", locale, { name })}`);
  if (values.list || (values.purge && values["dry-run"])) {
    if (snapshots.length === 0) console.error(formatUndoMessage("empty", locale, { path: storeDirectory }));
    printLines(snapshots.toReversed().map((snapshot) => formatSnapshotLine(snapshot, locale)));
  } else if (values.purge) {
    if (!values.yes && !(await askConfirmation("confirmPurge", locale))) return 1;
    console.log(formatUndoMessage("purged", locale, { count: await purgeStore(storeDirectory) }));
  } else {
    return runRestore(storeDirectory, findSnapshot(snapshots, id, locale), values, locale).catch((error) => {
      throw error instanceof BlockedPathError ? new Error(formatMessage(error.phrase, locale)) : error;
    });
  }
  return 0;
}

export const run = defineCommand({ usage: USAGE, options: OPTIONS, allowPositionals: true }, runUndo);
