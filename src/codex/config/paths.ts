import { isAbsolute, resolve } from "node:path";
import type { TomlTable } from "../../platform/toml-file.ts";
import { isTable } from "./tables.ts";

const PATH_KEY = /_(file|dir|dirs|json|path|home|roots)$|^path$|-certificate$|-private-key$/;
/** Tables with user-defined keys, which `PATH_KEY` must not match. */
const FREE_FORM_TABLE = /^(env|set|query_params|desktop)$|headers$/;

function resolveValuePaths(value: unknown, baseDirectory: string, isPath: boolean): unknown {
  if (Array.isArray(value)) return value.map((item) => resolveValuePaths(item, baseDirectory, isPath));
  if (isTable(value)) return resolveRelativePaths(value, baseDirectory);
  const isRelative = isPath && typeof value === "string" && !value.startsWith("~") && !isAbsolute(value);
  return isRelative ? resolve(baseDirectory, value) : value;
}

function collectStrings(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return Array.isArray(value) || isTable(value) ? Object.values(value).flatMap(collectStrings) : [];
}

/** Undoes, in `value`, the resolution of each relative path in `original` against any of `baseDirectories`. */
export function restoreRelativePaths(value: unknown, original: unknown, baseDirectories: string[]): unknown {
  const originalStrings = new Set(collectStrings(original));
  const spellings = new Map(
    [...originalStrings].flatMap((text) =>
      baseDirectories.map((baseDirectory) => [resolve(baseDirectory, text), text] as const),
    ),
  );
  function restoreValue(item: unknown): unknown {
    if (typeof item === "string") return originalStrings.has(item) ? item : (spellings.get(item) ?? item);
    if (Array.isArray(item)) return item.map(restoreValue);
    if (!isTable(item)) return item;
    return Object.fromEntries(Object.entries(item).map(([key, inner]) => [key, restoreValue(inner)]));
  }
  return restoreValue(value);
}

/** A path is relative to its file's directory, so it must be resolved before it moves to another file or to `-c`. */
export function resolveRelativePaths(config: TomlTable, baseDirectory: string): TomlTable {
  return Object.fromEntries(
    Object.entries(config).map(([key, value]) => [
      key,
      FREE_FORM_TABLE.test(key) ? value : resolveValuePaths(value, baseDirectory, PATH_KEY.test(key)),
    ]),
  );
}
