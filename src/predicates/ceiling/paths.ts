import { lstatSync, opendirSync, readlinkSync } from "node:fs";
import { basename, dirname, isAbsolute, join, parse, relative, sep } from "node:path";
import { isWithinNative } from "../../platform/path-containment.ts";

const MAX_LINKS = 40;
const MAX_ENTRIES = 5000;
const GLOB = /[*?[\]]/;

/** Joins without normalising, because `..` applies after a link is resolved. */
export function toAbsolutePath(path: string, cwd: string): string {
  return isAbsolute(path) ? path : `${cwd}${sep}${path}`;
}

/** Whether `error` means that the path does not exist or can't exist. */
function isAbsent(error: unknown): boolean {
  return ["ENOENT", "ENOTDIR", "ENAMETOOLONG"].includes((error as NodeJS.ErrnoException).code ?? "");
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  } catch (error) {
    if (isAbsent(error)) return false;
    throw error;
  }
}

/** Resolves the links in `path`, even if it does not exist or ends in a dangling link. Throws if resolution fails. */
export function resolveRealPath(path: string): string {
  // These resolve to the streams of the calling process.
  if (/^\/dev\/(null|stdin|stdout|stderr|fd\/\d)$/.test(path)) return path;
  let real = parse(path).root;
  const pending = path.slice(real.length).split(sep).reverse();
  let linkCount = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    const next = join(real, name);
    if (name === "" || name === "." || name === ".." || !isLink(next)) {
      real = next;
      continue;
    }
    if (++linkCount > MAX_LINKS) throw new Error(`more than ${MAX_LINKS} symbolic links in ${path}`);
    const target = readlinkSync(next);
    const { root } = parse(target);
    real = root || real;
    pending.push(...target.slice(root.length).split(sep).reverse());
  }
  return real;
}

/** Resolves the parent of `path`, but not its last component. */
export function resolveEntryPath(path: string): string {
  return join(resolveRealPath(dirname(path)), basename(path));
}

/** The entries that a glob could match in any shell: all between its first and last wildcard is taken as `*`. */
function* listGlobCandidates(directory: string, pattern: string): Generator<string> {
  const parts = pattern.toLowerCase().split(GLOB);
  const [head = "", tail = ""] = [parts[0], parts.at(-1)];
  const isMatch = (name: string): boolean => name.startsWith(head) && name.endsWith(tail);
  if (head.startsWith(".") && isMatch("..")) yield "..";
  let listing: ReturnType<typeof opendirSync>;
  try {
    listing = opendirSync(directory);
  } catch (error) {
    if (isAbsent(error)) return;
    throw error;
  }
  try {
    for (let entry = listing.readSync(); entry; entry = listing.readSync()) {
      if (isMatch(entry.name.toLowerCase())) yield entry.name;
    }
  } finally {
    listing.closeSync();
  }
}

function expandGlob(path: string): string[] {
  const { root } = parse(path);
  let paths = [root];
  for (const name of path.slice(root.length).split(sep)) {
    const next = paths.map((directory) => toAbsolutePath(name, directory));
    for (const directory of GLOB.test(name) ? paths : []) {
      for (const match of listGlobCandidates(directory, name)) {
        if (next.push(toAbsolutePath(match, directory)) > MAX_ENTRIES)
          throw new Error(`more than ${MAX_ENTRIES} matches for ${path}`);
      }
    }
    paths = next;
  }
  return paths;
}

/** Every path that the absolute path or glob `path` may affect, including both each link and its destination. */
export function resolveAffectedPaths(path: string): string[] {
  const matches = GLOB.test(path) ? expandGlob(path) : [path];
  return [...new Set(matches.flatMap((match) => [resolveEntryPath(match), resolveRealPath(match)]))];
}

/** The part of a path before its first glob. */
export function getGlobBase(path: string): string {
  const wildcard = path.search(GLOB);
  return wildcard < 0 ? path : dirname(`${path.slice(0, wildcard)}x`);
}

/** Codex's sandbox protects these even inside the workspace. */
const PROTECTED_DIRECTORIES = new Set([".git", ".codex", ".agents"]);

/** Whether all that the operand `word` may name is in `directories`, and unprotected. */
export function isInDirectories(word: string, cwd: string, directories: readonly string[]): boolean {
  // A leading wildcard could expand to an option, and `mkdir -p a/../b` makes `a` too.
  if (/^$|^[~=:*?[]/.test(word) || /(^|\/)\.\.(\/|$)/.test(word.replace(/^(\.\.\/)+/, ""))) return false;
  const isUnprotectedIn = (path: string, directory: string): boolean =>
    isWithinNative(path, directory) &&
    !relative(directory, path)
      .split(sep)
      .some((name) => PROTECTED_DIRECTORIES.has(name.toLowerCase()));
  return resolveAffectedPaths(toAbsolutePath(word, cwd)).every((path) =>
    directories.some((directory) => isUnprotectedIn(path, directory)),
  );
}
