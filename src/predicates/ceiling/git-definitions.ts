import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parseGitConfig } from "../../analysis/probes/git-config.ts";

/** The files from which hook managers read the commands to run. */
const HOOK_SETTINGS = [
  ".pre-commit-config.yaml",
  "lefthook.yml",
  "lefthook-local.yml",
  ".lintstagedrc",
  ".lintstagedrc.json",
];

interface GitDirectories {
  worktree: string;
  gitDirectory: string;
  commonDirectory: string;
}

/** The config files, their includes and the hook directories of a repository. Throws if a config can't be parsed. */
export function listGitDefinitions(
  { worktree, gitDirectory, commonDirectory }: GitDirectories,
  home: string,
): string[] {
  const resolveSetting = (base: string, path: string): string =>
    resolve(
      base,
      path.replace(/^~(?=\/)/, () => home),
    );
  const configFiles = new Set([
    join(commonDirectory, "config"),
    join(gitDirectory, "config.worktree"),
    join(home, ".gitconfig"),
    join(process.env.XDG_CONFIG_HOME || join(home, ".config"), "git", "config"),
  ]);
  const hookDirectories = [join(commonDirectory, "hooks")];
  for (const file of configFiles) {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) continue;
    const entries = parseGitConfig(readFileSync(file, "utf8"));
    if (!entries) throw new Error(`${file} is not a valid git config`);
    for (const [key, value] of entries) {
      if (/^include(?:if\..*)?\.path$/s.test(key)) configFiles.add(resolveSetting(dirname(file), value));
      if (key === "core.hookspath") hookDirectories.push(resolveSetting(worktree, value));
    }
  }
  // Husky's hooks in `.husky/_` run the scripts of the parent directory.
  const huskyDirectories = hookDirectories.filter((path) => basename(path) === "_").map((path) => dirname(path));
  return [
    ...configFiles,
    ...hookDirectories,
    ...huskyDirectories,
    ...HOOK_SETTINGS.map((name) => join(worktree, name)),
  ];
}
