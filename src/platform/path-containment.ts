/** Lexical containment checks, one for each form of path. A directory contains itself; no symlink is resolved. */
import { resolve, sep } from "node:path";

function hasSegmentPrefix(path: string, prefix: string, separator: string): boolean {
  return path === prefix || (path.startsWith(prefix) && path[prefix.length] === separator);
}

/**
 * For the analysis's canonical paths: `/` separates on every platform, and the root contains even an unresolved path.
 */
export function isWithin(path: string, directory: string): boolean {
  return directory === "/" || hasSegmentPrefix(path, directory, "/");
}

/** For native paths, compared as written: `..` is not collapsed, because it may follow a symlink. */
export function isWithinNative(path: string, directory: string): boolean {
  return directory.endsWith(sep) ? path.startsWith(directory) : hasSegmentPrefix(path, directory, sep);
}

function toComparablePath(path: string): string {
  return process.platform === "win32" ? resolve(path).toLowerCase() : resolve(path);
}

/** For native paths in any spelling: both are made absolute and normalised first, and Windows ignores case. */
export function isWithinNormalised(path: string, directory: string): boolean {
  return isWithinNative(toComparablePath(path), toComparablePath(directory));
}
