import { randomBytes } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { tryAcquireLock } from "../../platform/file-lock.ts";
import { recoverFiles } from "./recover-files.ts";

/** Under CODEX_HOME, which a sandboxed command cannot write, and not under its `tmp`, which people delete. */
export const PRIVATE_HOMES = ".preflight";

/** A mirror may hold the user's data. A copy holds nothing that has to be kept. */
const PREFIXES = { mirror: "m", copy: "c" } as const;
const NAME_PATTERN = /^[mc][\w-]{6}$/;

function isOwnDirectory(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats?.isDirectory() === true && stats.uid === (process.getuid?.() ?? stats.uid);
}

function removePrivateHome(codexHome: string, name: string): void {
  const entry = join(codexHome, PRIVATE_HOMES, name);
  const isSymlink = lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink();
  const directory = isSymlink ? readlinkSync(entry) : entry;
  // The target of a dangling symlink may exist in another container.
  if (!isOwnDirectory(directory)) return;
  if (name.startsWith(PREFIXES.mirror)) recoverFiles(directory, codexHome);
  else rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  if (isSymlink) rmSync(entry, { force: true });
}

/** A private home is abandoned when nothing holds its lock, which is acquired before the directory is created. */
function removeAbandonedHomes(codexHome: string): void {
  const parent = join(codexHome, PRIVATE_HOMES);
  for (const name of readdirSync(parent).filter((entry) => NAME_PATTERN.test(entry))) {
    try {
      using lock = tryAcquireLock(join(parent, `${name}.lock`));
      if (lock) removePrivateHome(codexHome, name);
    } catch {
      // It may belong to another user of this CODEX_HOME. It is left for a later run.
    }
  }
}

/** A directory that stands in for CODEX_HOME in one Codex process. */
export class PrivateHome {
  readonly path: string;
  private readonly codexHome: string;
  private readonly name: string;
  private readonly entry: string;
  private lock?: Disposable;

  /** With `externalParent` the directory is created there, and CODEX_HOME gets a symlink to it. */
  constructor(codexHome: string, kind: keyof typeof PREFIXES, externalParent?: string) {
    this.codexHome = codexHome;
    this.name = PREFIXES[kind] + randomBytes(6).toString("base64url").slice(0, 6);
    this.entry = join(codexHome, PRIVATE_HOMES, this.name);
    this.path = externalParent ? join(externalParent, `preflight-${this.name}`) : this.entry;
    this.ensureExists();
    removeAbandonedHomes(codexHome);
  }

  /** Creates the directory and its lock, again if another process deleted them. */
  ensureExists(): void {
    const lockPath = `${this.entry}.lock`;
    if (!this.lock || !lstatSync(lockPath, { throwIfNoEntry: false })) {
      this.lock?.[Symbol.dispose]();
      mkdirSync(join(this.codexHome, PRIVATE_HOMES), { recursive: true, mode: 0o700 });
      this.lock = tryAcquireLock(lockPath);
    }
    if (this.path !== this.entry && !lstatSync(this.entry, { throwIfNoEntry: false })) {
      symlinkSync(this.path, this.entry);
    }
    mkdirSync(this.path, { recursive: true, mode: 0o700 });
    if (!isOwnDirectory(this.path)) throw new Error(`${this.path} is not a directory that the current user owns`);
  }

  /** If this fails, the directory stays and the next run tries again. */
  remove(): void {
    try {
      this.ensureExists();
      removePrivateHome(this.codexHome, this.name);
    } catch (error) {
      console.error("%s", `codex-preflight: ${this.path} was kept: ${(error as Error).message}`);
    }
    this.lock?.[Symbol.dispose]();
  }
}
