import type { Dirent, Stats } from "node:fs";
import { posix } from "node:path";
import { isWithin } from "../../platform/path-containment.ts";
import type { GlobOptions } from "../languages/shell/options.ts";
import type { Disk } from "./disk.ts";
import { compileGlob } from "./glob-pattern.ts";
import { listDirectory } from "./walk.ts";

const WILDCARD = /[*?[]/;

export interface GlobExpansion {
  /** The pattern with its base directory resolved or, if a followed link leaves that directory, its destination. */
  pattern?: string;
  paths: string[];
  /** The matches that were reached through a link. */
  linkedPaths: string[];
  complete: boolean;
}

/** Expands one pattern, a component at a time. Every path that it handles is real. */
class GlobExpander {
  complete = true;
  readonly linkTargets = new Set<string>();
  private readonly disk: Disk;
  private readonly options: Partial<GlobOptions>;

  constructor(disk: Disk, options: Partial<GlobOptions>) {
    this.disk = disk;
    this.options = options;
  }

  async matchComponent(directories: readonly string[], component: string, followsLinks: boolean): Promise<string[]> {
    const isMatch = await compileGlob(component, { ignoreCase: this.options.nocaseglob }).catch(() => undefined);
    this.complete &&= isMatch !== undefined;
    const paths: string[] = [];
    for (const directory of isMatch ? directories : []) {
      if (!WILDCARD.test(component)) {
        const path = await this.resolveMatch(posix.join(directory, component), followsLinks);
        if (path && (await this.statPath(path))) paths.push(path);
        continue;
      }
      for (const entry of await this.listVisible(directory, component.startsWith("."))) {
        if (!isMatch?.(entry.name)) continue;
        const path = await this.resolveMatch(posix.join(directory, entry.name), followsLinks && entry.isSymbolicLink());
        if (path) paths.push(path);
      }
    }
    return paths;
  }

  /** `roots` and the directories below them, not through links. */
  async listDirectories(roots: readonly string[]): Promise<string[]> {
    const directories = new Set(roots);
    for (const directory of directories) {
      for (const entry of await this.listVisible(directory, false)) {
        if (entry.isDirectory()) directories.add(posix.join(directory, entry.name));
      }
    }
    return [...directories];
  }

  async statPath(path: string): Promise<Stats | null | undefined> {
    const stats = await this.disk.getStats(path);
    this.complete &&= stats !== undefined;
    return stats;
  }

  private async resolveMatch(path: string, followsLinks: boolean): Promise<string | undefined> {
    if (!followsLinks || !(await this.statPath(path))?.isSymbolicLink()) return path;
    const real = await this.disk.resolvePath(path);
    if (real === undefined) this.complete = false;
    else this.linkTargets.add(real);
    return real;
  }

  private async listVisible(directory: string, includesHidden: boolean): Promise<Dirent[]> {
    if (!(await this.statPath(directory))?.isDirectory()) return [];
    const { items, complete } = await listDirectory(this.disk, directory);
    this.complete &&= complete;
    return includesHidden || this.options.dotglob ? items : items.filter(({ name }) => !name.startsWith("."));
  }
}

/** The current matches of the glob `path`. */
export async function expandGlob(
  disk: Disk,
  path: string,
  followsLast: boolean,
  options: Partial<GlobOptions> = {},
): Promise<GlobExpansion> {
  const names = path.split("/").filter(Boolean);
  const firstWildcardIndex = Math.max(
    names.findIndex((name) => WILDCARD.test(name)),
    0,
  );
  const baseDirectory = await disk.resolvePath(`/${names.slice(0, firstWildcardIndex).join("/")}`);
  if (!baseDirectory) return { paths: [], linkedPaths: [], complete: false };
  const rest = names.slice(firstWildcardIndex);
  const expander = new GlobExpander(disk, options);
  let paths = [baseDirectory];
  for (const [index, name] of rest.entries()) {
    const isLast = index === rest.length - 1;
    const matchesDirectories = !isLast || path.endsWith("/");
    const isGlobstar = name === "**" && (matchesDirectories ? options.globstar : options.trailingGlobstar);
    if (isGlobstar) paths = await expander.listDirectories(paths);
    if (!isGlobstar || isLast) paths = await expander.matchComponent(paths, name, followsLast || !isLast);
  }
  const matches: string[] = [];
  for (const match of new Set(paths)) {
    if (!path.endsWith("/") || (await expander.statPath(match))?.isDirectory()) matches.push(match);
  }
  const isLinked = (match: string): boolean => expander.linkTargets.has(match) || !isWithin(match, baseDirectory);
  const outsideMatch = rest.includes("..") ? undefined : matches.find((match) => !isWithin(match, baseDirectory));
  return {
    pattern: outsideMatch ?? posix.join(baseDirectory, rest.join("/")),
    paths: matches,
    linkedPaths: matches.filter(isLinked),
    complete: expander.complete,
  };
}
