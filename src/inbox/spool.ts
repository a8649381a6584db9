/**
 * The spool is a private directory through which reviewers and inboxes meet, with no daemon and no socket.
 *
 * | File | Meaning |
 * | --- | --- |
 * | `UUID.inbox.lock` | An open inbox holds its lock. |
 * | `UUID.request` | A pending request; see entry-file.ts. |
 * | `UUID.request.lock` | The reviewer that waits for the request holds its lock. |
 *
 * The kernel releases the lock of a dead process, and whoever next lists the spool removes its files.
 */
import { randomUUID } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { acquireLock, tryAcquireLock } from "../platform/file-lock.ts";
import { isWithinNormalised } from "../platform/path-containment.ts";

type MemberKind = "inbox" | "request";

const LOCK_SUFFIX = ".lock";

export function getSpoolPath(codexHome: string): string {
  return join(codexHome, "preflight-inbox");
}

/** Creates the spool if necessary, and returns its path. */
export function openSpool(codexHome: string): string {
  const directory = getSpoolPath(codexHome);
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  chmodSync(directory, 0o700);
  return directory;
}

function listSpellings(path: string): string[] {
  try {
    return [path, realpathSync.native(path)];
  } catch {
    return [path];
  }
}

/** The first of `writableRoots` through which a sandboxed command could write to the spool, and so answer. */
export function findOverlappingRoot(directory: string, writableRoots: readonly string[]): string | undefined {
  const spoolPaths = listSpellings(directory);
  const overlapsSpool = (root: string): boolean =>
    spoolPaths.some((path) => isWithinNormalised(path, root) || isWithinNormalised(root, path));
  return writableRoots.find((root) => listSpellings(root).some(overlapsSpool));
}

export interface SpoolMember extends Disposable {
  /** Reserved for the member's own file. */
  path: string;
  lockPath: string;
}

/** Registers this process until the result is disposed of. */
export async function joinSpool(directory: string, kind: MemberKind): Promise<SpoolMember> {
  const path = join(directory, `${randomUUID()}.${kind}`);
  const lockPath = path + LOCK_SUFFIX;
  const lock = await acquireLock(lockPath);
  return {
    path,
    lockPath,
    [Symbol.dispose](): void {
      rmSync(path, { force: true });
      lock[Symbol.dispose]();
    },
  };
}

/** Whether the process that registered `path` is alive. If it is not, its files are removed. */
export function checkMember(path: string): boolean {
  using lock = tryAcquireLock(path + LOCK_SUFFIX);
  if (lock) rmSync(path, { force: true });
  return lock === undefined;
}

/** The paths of the registered members, dead ones included. */
export function listMembers(directory: string, kind: MemberKind): string[] {
  return (existsSync(directory) ? readdirSync(directory) : [])
    .filter((name) => name.endsWith(`.${kind}${LOCK_SUFFIX}`))
    .map((name) => join(directory, name.slice(0, -LOCK_SUFFIX.length)));
}

/** The path of an open inbox. While `previousPath` is one, the directory is not listed, so the cost is constant. */
export function findOpenInbox(directory: string, previousPath?: string): string | undefined {
  if (previousPath && existsSync(previousPath + LOCK_SUFFIX) && checkMember(previousPath)) return previousPath;
  return listMembers(directory, "inbox").find(checkMember);
}
