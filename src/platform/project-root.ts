import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** `directory` itself, then each parent up to the root. */
export function listAncestors(directory: string): string[] {
  const parent = dirname(directory);
  return parent === directory ? [directory] : [directory, ...listAncestors(parent)];
}

export function findGitRoot(cwd: string): string | undefined {
  return listAncestors(cwd).find((directory) => existsSync(join(directory, ".git")));
}

export function findProjectRoot(cwd: string): string {
  return findGitRoot(cwd) ?? cwd;
}
