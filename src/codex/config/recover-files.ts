/**
 * Moves what the TUI wrote in a mirror, rather than through a symlink, to the real CODEX_HOME. Nothing there is
 * overwritten: the history is appended to, recency lists are merged, and any other file is created exclusively.
 */
import { randomUUID } from "node:crypto";
import {
  appendFileSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { join } from "node:path";
import { readText } from "../../platform/toml-file.ts";
import { writeAtomically } from "../../platform/write-atomically.ts";

export const HISTORY_FILE = "history.jsonl";
/** The TUI replaces these by rename, which replaces the symlink and not its target. */
const RECENCY_LISTS = ["slash_command_usage.json", "mention_usage.json"];
/** What belongs to the mirror alone. */
export const UNSHARED_NAME = /^(config\.toml(\.new)?|tmp|\.preflight|app-server-(control|daemon)|installation_id)$/;
/** Only an engine that failed to start creates a database in a mirror. */
const DATABASE_NAME = /\.sqlite/;
const CLAIM_SUFFIX = /\.claimed-[\da-f-]{36}$/;

function parseList(path: string): unknown[] | undefined {
  try {
    const list = JSON.parse(readText(path) || "[]");
    return Array.isArray(list) ? list : undefined;
  } catch {
    return undefined;
  }
}

/** The most recent entry is last. Returns false if either file has another format. */
function mergeRecencyList(source: string, target: string): boolean {
  const [recent, stored] = [parseList(source), parseList(target)];
  if (!recent || !stored) return false;
  const recentKeys = new Set(recent.map((entry) => JSON.stringify(entry)));
  const older = stored.filter((entry) => !recentKeys.has(JSON.stringify(entry)));
  writeAtomically(target, JSON.stringify([...older, ...recent]));
  return true;
}

function copyExclusively(source: string, target: string): void {
  try {
    copyFileSync(source, target, constants.COPYFILE_EXCL);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    const isFile = statSync(target, { throwIfNoEntry: false })?.isFile();
    if (isFile && readFileSync(source).equals(readFileSync(target))) return;
    const conflictPath = `${target}.conflict-${randomUUID().slice(0, 8)}`;
    copyFileSync(source, conflictPath, constants.COPYFILE_EXCL);
    console.error("%s", `codex-preflight: ${target} exists, so this session's version is in ${conflictPath}`);
  }
}

function recoverFile(directory: string, name: string, targetDirectory: string): void {
  const targetName = name.replace(CLAIM_SUFFIX, "");
  const target = join(targetDirectory, targetName);
  // After the rename a running TUI writes to a new file, which the unlink below cannot take.
  const source = join(directory, `${targetName}.claimed-${randomUUID()}`);
  renameSync(join(directory, name), source);
  if (targetName === HISTORY_FILE) appendFileSync(target, readFileSync(source), { mode: 0o600 });
  else if (!RECENCY_LISTS.includes(targetName) || !mergeRecencyList(source, target)) copyExclusively(source, target);
  rmSync(source);
}

function recoverDirectory(directory: string, targetDirectory: string): void {
  mkdirSync(targetDirectory, { recursive: true, mode: statSync(directory).mode });
  for (const name of readdirSync(directory)) recoverEntry(directory, name, targetDirectory);
  rmdirSync(directory);
}

function recoverEntry(directory: string, name: string, targetDirectory: string): void {
  const path = join(directory, name);
  const stats = lstatSync(path);
  if (stats.isDirectory()) recoverDirectory(path, join(targetDirectory, name));
  // On Windows a shared file is a hard link.
  else if (stats.isFile() && stats.nlink === 1) recoverFile(directory, name, targetDirectory);
  else rmSync(path);
}

/** For a mirror in use: recovers the files that belong at a symlink's target. */
export function recoverUnlinkedFiles(mirror: string, codexHome: string): void {
  for (const name of [HISTORY_FILE, ...RECENCY_LISTS]) {
    const stats = lstatSync(join(mirror, name), { throwIfNoEntry: false });
    if (stats?.isFile() && stats.nlink === 1) recoverFile(mirror, name, codexHome);
  }
}

/**
 * Empties and removes a mirror. Its removal is not recursive, so it throws rather than delete a file not yet recovered.
 */
export function recoverFiles(mirror: string, codexHome: string): void {
  for (const name of readdirSync(mirror)) {
    if (UNSHARED_NAME.test(name) || DATABASE_NAME.test(name))
      rmSync(join(mirror, name), { recursive: true, force: true });
    else recoverEntry(mirror, name, codexHome);
  }
  rmdirSync(mirror);
}
