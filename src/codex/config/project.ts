import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { listAncestors } from "../../platform/project-root.ts";
import { readToml, type TomlTable } from "../../platform/toml-file.ts";

/** The `.codex` directories that may hold project settings. Only the engine knows which of them are trusted. */
export function findProjectConfigDirectories(cwd: string, home: string): string[] {
  // ~/.codex may be a symlink, as with a dotfiles repository.
  const isHome = (directory: string): boolean =>
    directory === home || (existsSync(home) && realpathSync.native(directory) === realpathSync.native(home));
  return listAncestors(cwd)
    .map((directory) => join(directory, ".codex"))
    .filter((directory) => existsSync(directory) && !isHome(directory));
}

export function readProjectConfigs(cwd: string, home: string): TomlTable[] {
  return findProjectConfigDirectories(cwd, home).flatMap((directory) => {
    try {
      return [readToml(join(directory, "config.toml"))];
    } catch {
      // The engine reports a broken file if the project is trusted; otherwise it must not stop Codex.
      return [];
    }
  });
}
