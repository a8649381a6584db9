import { randomUUID } from "node:crypto";
import { chmodSync, lstatSync, readlinkSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

/** The file that a write to `path` changes or creates: symlinks are followed, dangling ones included. */
export function resolveWriteTarget(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  if (!lstatSync(path, { throwIfNoEntry: false })) return path;
  return resolveWriteTarget(resolve(realpathSync.native(dirname(path)), readlinkSync(path)));
}

/** Replaces a file in one step. A symlink stays a symlink, the mode is kept, and a new file has mode 0600. */
export function writeAtomically(path: string, text: string): void {
  const target = resolveWriteTarget(path);
  const mode = statSync(target, { throwIfNoEntry: false })?.mode;
  const temporaryPath = `${target}.${randomUUID()}.tmp`;
  try {
    writeFileSync(temporaryPath, text, { mode: 0o600, flush: true });
    if (mode !== undefined) chmodSync(temporaryPath, mode);
    renameSync(temporaryPath, target);
  } catch (error) {
    rmSync(temporaryPath, { force: true });
    throw error;
  }
}
