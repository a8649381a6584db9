import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type ParseError, parse } from "jsonc-parser";
import { computeDigest } from "../digest.ts";
import { parsePushedBranch } from "./arguments.ts";
import { listGitDefinitions } from "./git-definitions.ts";
import { resolveRealPath, toAbsolutePath } from "./paths.ts";
import type { ResolvedRequest } from "./request.ts";

const MAX_PINNED_BYTES = 2 ** 20;
const MAX_PACKAGE_DIRECTORIES = 64;
const PACKAGE_SETTINGS = [".npmrc", ".yarnrc.yml"];
const INTERPRETER = /^((ba|z|da|k)?sh|source|\.|node|tsx|python[\d.]*|ruby|perl|php|pwsh)$/;
const PACKAGE_MANAGER = /^(npm|npx|pnpm|yarn|bun)$/;
const TASK_FILES = new Map([
  ["make", ["GNUmakefile", "makefile", "Makefile"]],
  ["just", ["justfile", "Justfile"]],
  ["task", ["Taskfile.yml", "Taskfile.yaml"]],
  ["cargo", [".cargo/config.toml", ".cargo/config"]],
]);

/** The part of a file that defines the executed code, so that a new dependency or upstream branch doesn't end a grant. */
function extractPinnedContent(path: string, content: Buffer): string | Buffer {
  if (basename(path) === "package.json") {
    const errors: ParseError[] = [];
    const manifest = parse(content.toString().trim(), errors);
    return errors.length > 0 ? content : JSON.stringify(manifest?.scripts ?? {});
  }
  if (path.endsWith(join(".git", "config"))) {
    return content.toString().replace(/^\[branch "[^"\n]*"\]\n(\t(remote|merge) = .*\n)*/gm, "");
  }
  return content;
}

/** Covers the names, contents and executable bits of the files directly in `directory`. */
function computeHooksPin(directory: string): string {
  const hooks = readdirSync(directory)
    .filter((name) => !name.endsWith(".sample"))
    .toSorted()
    .flatMap((name) => {
      const stats = statSync(join(directory, name), { throwIfNoEntry: false });
      return stats?.isFile() ? [[name, stats.mode & 0o100, computePin(join(directory, name))]] : [];
    });
  return hooks.length === 0 ? "absent" : computeDigest(JSON.stringify(hooks));
}

export function computePin(path: string): string {
  if (!existsSync(path)) return "absent";
  const stats = statSync(path);
  if (stats.isDirectory()) return computeHooksPin(path);
  if (!stats.isFile()) return "no file";
  if (stats.size > MAX_PINNED_BYTES) return computeDigest(`${stats.size} ${stats.ctimeMs}`);
  return computeDigest(extractPinnedContent(path, readFileSync(path)));
}

/** The candidate paths for `name`, from `directory` up to the first ancestor that contains it. */
function listLookupPaths(name: string, directory: string): string[] {
  const path = join(directory, name);
  return existsSync(path) || dirname(directory) === directory
    ? [path]
    : [path, ...listLookupPaths(name, dirname(directory))];
}

function listPackageFiles(directory: string): string[] {
  const manifests = listLookupPaths("package.json", directory);
  const nearest = manifests.at(-1) ?? "";
  const root = existsSync(nearest) ? dirname(nearest) : directory;
  const settings = PACKAGE_SETTINGS.map((name) => join(root, name));
  return [...manifests.filter((path) => path.length >= join(root, "package.json").length), ...settings];
}

/** The files that define what git does: its settings and hooks and, for a push that names no branch, `HEAD`. */
function listRepositoryFiles(operands: string[], cwd: string, home: string, isExact: boolean): string[] {
  const dotGit = listLookupPaths(".git", cwd).at(-1) ?? "";
  if (!existsSync(dotGit)) return [];
  const linked = statSync(dotGit).isFile() && /^gitdir: (.*)/.exec(readFileSync(dotGit, "utf8"))?.[1];
  const gitDirectory = linked ? resolve(dirname(dotGit), linked) : dotGit;
  const commonDirectory = existsSync(join(gitDirectory, "commondir")) ? resolve(gitDirectory, "../..") : gitDirectory;
  const namesBranch = parsePushedBranch(operands[operands.indexOf("push") + 2] ?? "") !== undefined;
  const dependsOnHead = isExact && operands.includes("push") && !namesBranch;
  return [
    ...listGitDefinitions({ worktree: dirname(dotGit), gitDirectory, commonDirectory }, home),
    ...(dependsOnHead ? [join(gitDirectory, "HEAD")] : []),
  ];
}

/** The files that define what these commands do: scripts, task files and git remotes. Tests and sources may change. */
export function computePins({ commandRequest }: ResolvedRequest, isExact: boolean): Record<string, string> {
  const { home } = commandRequest.surroundings;
  const paths = commandRequest.facts.steps.flatMap((step) => {
    const cwd = resolveRealPath(step.cwd ?? commandRequest.surroundings.cwd);
    const [program = "", ...rest] = step.argv.map((word) => word ?? "");
    const name = basename(program);
    const operands = rest.filter((word) => !word.startsWith("-"));
    const existingPaths = rest
      .map((word) => resolve(cwd, word.replace(/^--[\w-]+=/, "")))
      .filter((path) => existsSync(path));
    const directories = [cwd, ...existingPaths.filter((path) => statSync(path).isDirectory())];
    const script = INTERPRETER.test(name) && !rest.some((word) => /^(-m|-c|-e|--test)$/.test(word)) && operands[0];
    const scripts = [program.includes("/") && program, script].flatMap((word) =>
      word && (commandRequest.action.command.includes(basename(word)) || word.endsWith(".sh"))
        ? [toAbsolutePath(word, cwd)]
        : [],
    );
    const taskFiles = TASK_FILES.get(name) ?? [];
    const changesDirectory = rest.some((word) => /^(-C|-w|--(prefix|dir|cwd|workspace|filter|directory))/.test(word));
    const roots = changesDirectory ? directories : [cwd];
    return [
      ...scripts,
      ...(PACKAGE_MANAGER.test(name) ? roots.flatMap(listPackageFiles) : []),
      ...roots.flatMap((directory) => taskFiles.map((file) => join(directory, file))),
      ...(taskFiles.length > 0 ? existingPaths.filter((path) => !directories.includes(path)) : []),
      ...(name === "git" ? roots.flatMap((root) => listRepositoryFiles(operands, root, home, isExact)) : []),
      ...(name === "kubectl" ? [join(home, ".kube", "config")] : []),
    ];
  });
  return Object.fromEntries(paths.map((path) => [path, computePin(path)]));
}

function listSubdirectories(directory: string): string[] {
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(directory, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name))
    .slice(0, MAX_PACKAGE_DIRECTORIES)
    .map(({ name }) => join(directory, name));
}

/** Pins for the manifests and task files of the workspace and its packages, which other checks may depend on. */
export function computeProjectPins(workspace: string): Record<string, string> {
  const parents = [workspace, join(workspace, "packages"), join(workspace, "apps")];
  const names = ["package.json", ...PACKAGE_SETTINGS, ...[...TASK_FILES.values()].flat()];
  const paths = [workspace, ...parents.flatMap(listSubdirectories)]
    .flatMap((directory) => names.map((name) => join(directory, name)))
    .filter((path) => existsSync(path));
  return Object.fromEntries(paths.map((path) => [path, computePin(path)]));
}
