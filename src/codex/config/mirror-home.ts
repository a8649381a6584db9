import { linkSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { HISTORY_FILE, UNSHARED_NAME } from "./recover-files.ts";

/** Windows lets anyone link a directory, but a file only by a hard link. */
function createLink(target: string, path: string): void {
  const stats = process.platform === "win32" ? statSync(target, { throwIfNoEntry: false }) : "any";
  if (stats === "any" || stats?.isDirectory()) symlinkSync(target, path, "junction");
  else if (stats) linkSync(target, path);
}

/** Makes `mirror` a mirror of `codexHome`: each shared name that it lacks becomes a link to the real entry. */
export function linkHomeEntries(mirror: string, codexHome: string): void {
  const existingNames = new Set(readdirSync(mirror));
  // The history is linked even before it exists, so that other sessions see it grow.
  for (const name of new Set([...readdirSync(codexHome), HISTORY_FILE])) {
    if (UNSHARED_NAME.test(name) || existingNames.has(name)) continue;
    try {
      createLink(join(codexHome, name), join(mirror, name));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}
