import { posix } from "node:path";
import type { Disk } from "./disk.ts";

const MAX_CONFIG_BYTES = 1 << 20;
/** Git's own limit. */
const MAX_INCLUDE_DEPTH = 10;
const HEAD_CONTENT = /^(?:ref:[ \t]*refs\/|[\da-f]{40})/;
const CONFIG_TOKEN =
  /[ \t\r\n]+|[#;][^\n]*|\[([\w.-]+)(?:[ \t]+"((?:[^"\\\n]|\\[^\n])*)")?\]|([a-z][a-z\d-]*)[ \t]*(?:=((?:[^\n"\\;#]|\\.|"(?:[^\n"\\]|\\.)*")*)|(?=\n|$))/gisy;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", b: "\b", "\n": "" };

/** `key` is spelled as by `git config --list`: in lower case, except for the subsection. */
export type ConfigEntry = readonly [key: string, value: string];

/** All paths are real. */
export interface RepositoryLocation {
  /** The directory that holds `.git`; absent for a bare repository. */
  worktree?: string;
  gitDirectory: string;
  /** Holds the config and the hooks. It differs from `gitDirectory` in a linked worktree. */
  commonDirectory: string;
}

/** Returns `undefined` for text that is not a valid config file. */
export function parseGitConfig(source: string): ConfigEntry[] | undefined {
  const text = source.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const entries: ConfigEntry[] = [];
  let prefix = "";
  let parsedLength = 0;
  for (const [token, section, subsection, name, rawValue = "true"] of text.matchAll(CONFIG_TOKEN)) {
    parsedLength += token.length;
    if (section) {
      prefix = `${section.toLowerCase()}.${subsection === undefined ? "" : `${subsection.replace(/\\(.)/gs, "$1")}.`}`;
    } else if (name) {
      const value = rawValue
        .replace(/^[ \t\r]+|(?<![ \t\r])[ \t\r]+$/g, "")
        .replace(/\\(.)|"/gs, (_, escaped = "") => ESCAPES[escaped] ?? escaped);
      entries.push([prefix + name.toLowerCase(), value]);
    }
  }
  return parsedLength === text.length && !text.includes("\0") ? entries : undefined;
}

/** The text of a file, following links; `null` if it does not exist. */
export async function readTextFile(disk: Disk, path: string): Promise<string | null | undefined> {
  const real = await disk.resolvePath(path);
  if (real === undefined) return undefined;
  return (await disk.getStats(real)) === null ? null : (await disk.readFile(real, MAX_CONFIG_BYTES))?.toString();
}

/** Unlike `posix.resolve`, this leaves `..` to be applied after links. */
export function joinUnnormalised(directory: string, path: string): string {
  return path.startsWith("/") ? path : `${directory}/${path}`;
}

/** Returns `null` if git would not take `path` for a git directory. */
export async function openGitDirectory(disk: Disk, path: string): Promise<RepositoryLocation | null | undefined> {
  const gitDirectory = await disk.resolvePath(path);
  const head = gitDirectory === undefined ? undefined : await disk.getStats(posix.join(gitDirectory, "HEAD"));
  if (!gitDirectory || !head) return head === null ? null : undefined;
  const pointer = await readTextFile(disk, `${gitDirectory}/commondir`);
  if (pointer === undefined) return undefined;
  const commonDirectory = await disk.resolvePath(
    joinUnnormalised(gitDirectory, pointer?.replace(/[\r\n]+$/, "") ?? "."),
  );
  if (!commonDirectory) return undefined;
  for (const name of ["objects", "refs"]) {
    const real = await disk.resolvePath(`${commonDirectory}/${name}`);
    const entry = real === undefined ? undefined : await disk.getStats(real);
    if (!entry?.isDirectory()) return entry === null ? null : undefined;
  }
  const isValid = head.isFile() && HEAD_CONTENT.test((await readTextFile(disk, `${gitDirectory}/HEAD`)) ?? "");
  return isValid ? { gitDirectory, commonDirectory } : undefined;
}

/** The repository whose `.git` directory or file lies in the real directory `worktree`. */
export async function openWorktree(disk: Disk, worktree: string): Promise<RepositoryLocation | null | undefined> {
  let path = await disk.resolvePath(posix.join(worktree, ".git"));
  const entry = path === undefined ? undefined : await disk.getStats(path);
  if (!path || !entry) return entry === null ? null : undefined;
  if (entry.isFile()) {
    const pointer = /^gitdir: (.*?)[\r\n]*$/s.exec((await readTextFile(disk, path)) ?? "")?.[1];
    if (!pointer) return undefined;
    path = joinUnnormalised(worktree, pointer);
  }
  const location = await openGitDirectory(disk, path);
  return location && { ...location, worktree };
}

/** The repository that git discovers from `path`; `null` if there is none. */
export async function locateRepository(disk: Disk, path: string): Promise<RepositoryLocation | null | undefined> {
  for (let directory = await disk.resolvePath(path); directory; directory = posix.dirname(directory)) {
    let location = await openWorktree(disk, directory);
    if (location === null) location = await openGitDirectory(disk, directory);
    if (location !== null || directory === "/") return location;
  }
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=\/)/, () => process.env.HOME ?? "~");
}

async function readConfigFile(disk: Disk, path: string, depth: number): Promise<ConfigEntry[] | undefined> {
  const text = await readTextFile(disk, path);
  if (text === null) return [];
  const entries = text === undefined || depth > MAX_INCLUDE_DEPTH ? undefined : parseGitConfig(text);
  if (!entries) return undefined;
  const expanded: ConfigEntry[][] = [];
  for (const [key, value] of entries) {
    if (!/^include(?:if\..*)?\.path$/s.test(key)) {
      expanded.push([[key, value]]);
      continue;
    }
    if (/^[~%:]/.test(expandHome(value))) return undefined;
    const includedPath = joinUnnormalised(posix.dirname(path), expandHome(value));
    const included = await readConfigFile(disk, includedPath, depth + 1);
    if (!included) return undefined;
    expanded.push([["include.path", includedPath]], included);
  }
  return expanded.flat();
}

/**
 * The repository's own settings, read without running git. Every conditional include is taken to apply, and each
 * included file is listed as an absolute `include.path`.
 */
export async function readRepositoryConfig(
  disk: Disk,
  { gitDirectory, commonDirectory }: RepositoryLocation,
): Promise<ConfigEntry[] | undefined> {
  const commonEntries = await readConfigFile(disk, `${commonDirectory}/config`, 0);
  const worktreeEntries = await readConfigFile(disk, `${gitDirectory}/config.worktree`, 0);
  return commonEntries && worktreeEntries && [...commonEntries, ...worktreeEntries];
}
