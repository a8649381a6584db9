/**
 * An exclusive lock between processes. It is the kernel's file lock, which Node exposes only through SQLite, so it is
 * released when its holder dies and needs no pid, clock or staleness timeout. The lock file exists while it is held.
 */
import { closeSync, fstatSync, openSync, realpathSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { resolveWriteTarget } from "./write-atomically.ts";

const SQLITE_BUSY = 5;
const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_RETRY_DELAY_MS = 6;

/** POSIX drops a process's lock when it closes any descriptor of the file, so a held file is never opened again. */
const heldPaths = new Set<string>();

function isOpenFile(path: string, descriptor: number): boolean {
  return statSync(path, { bigint: true, throwIfNoEntry: false })?.ino === fstatSync(descriptor, { bigint: true }).ino;
}

/** Returns undefined if the lock is held, by this process or another. The directory of `lockPath` must exist. */
export function tryAcquireLock(lockPath: string): Disposable | undefined {
  const path = join(realpathSync.native(dirname(lockPath)), basename(lockPath));
  if (heldPaths.has(path)) return undefined;
  using resources = new DisposableStack();
  // The descriptor pins the inode number, which shows whether the last holder unlinked the file in the meantime.
  const descriptor = resources.adopt(openSync(path, "a", 0o600), closeSync);
  try {
    // If the file has just been unlinked, SQLite must not create another with its own permissions.
    resources
      .use(new DatabaseSync(`${pathToFileURL(path)}?mode=rw`))
      .exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY || !isOpenFile(path, descriptor)) return undefined;
    throw new Error(`Cannot lock ${path}: ${(error as Error).message}`, { cause: error });
  }
  if (!isOpenFile(path, descriptor)) return undefined;
  heldPaths.add(path);
  resources.defer(() => {
    heldPaths.delete(path);
    // Windows cannot unlink a file that SQLite has open.
    if (process.platform !== "win32" && isOpenFile(path, descriptor)) rmSync(path, { force: true });
  });
  return resources.move();
}

/** Waits for the lock, and throws after `timeoutMs`. It is not reentrant. */
export async function acquireLock(lockPath: string, timeoutMs: number = DEFAULT_TIMEOUT_MS): Promise<Disposable> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const lock = tryAcquireLock(lockPath);
    if (lock) return lock;
    if (performance.now() >= deadline)
      throw new Error(`Timed out after ${timeoutMs} ms waiting for the lock ${lockPath}`);
    await sleep(1 + Math.random() * MAX_RETRY_DELAY_MS);
  }
}

/** The lock for a read-modify-write of the file at `path`. Every symlink to one file shares it. */
export function acquireWriteLock(path: string): Promise<Disposable> {
  return acquireLock(`${resolveWriteTarget(path)}.preflight-lock`);
}
