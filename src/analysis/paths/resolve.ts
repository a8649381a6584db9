import { posix } from "node:path";
import type { Target } from "../model/facts.ts";
import type { Value } from "../model/value.ts";
import { FOREIGN_HOME, type Frame, getWorkingDirectories } from "../runtime/frame.ts";

const DRIVE = /^(?:\\\\\?\\)?([a-z]):(?=[\\/]|$)/i;
const WINDOWS_PATH = /^(?:[a-z]:\\|\\\\[\w?])/i;
const UNNORMALISED_PATH = /\/\.{0,2}(?:\/|$)|^\/proc\//;
const PROCESS_ROOT = /^(?:\/proc\/[^/]+\/root(?=\/|$))+\/?/;

/** Paths are compared in one form, in which `D:\Work` is `/D:/Work` and `\\host\share` is `/UNC:/host/share`. */
export function toCanonicalPath(path: string, windows = false): string {
  if (!windows && !WINDOWS_PATH.test(path) && !/^[a-z]:\//i.test(path)) return path;
  return path
    .replace(DRIVE, (_, letter: string) => `/${letter.toUpperCase()}:`)
    .replace(/^\\\\/, "/UNC:/")
    .replaceAll("\\", "/");
}

export function toDisplayPath(path: string): string {
  if (path.startsWith(FOREIGN_HOME)) return path.slice(1);
  if (path.startsWith("/UNC:/")) return `\\${path.slice(5).replaceAll("/", "\\")}`;
  if (!/^\/[A-Z]:(?:\/|$)/.test(path)) return path;
  return `${path.slice(1, 3)}\\${path.slice(4).replaceAll("/", "\\")}`;
}

function normalisePath(path: string): string {
  if (!UNNORMALISED_PATH.test(path)) return path;
  const normalised = posix.normalize(path).replace(PROCESS_ROOT, "/");
  return normalised.length > 1 && normalised.endsWith("/") ? normalised.slice(0, -1) : normalised;
}

/** The canonical, absolute form of a path. If it or the working directory is unknown, the result is too. */
export function toAbsolutePath(
  frame: Frame,
  path: Value,
  cwd: Value = getWorkingDirectories(frame)[0] as Value,
): Value {
  const text = toCanonicalPath(path.text, frame.windows);
  const isLocatable = path.known || path.isPlainToken;
  if (text.startsWith("/")) return isLocatable ? { ...path, text: normalisePath(text) } : path;
  if (!isLocatable) return path;
  const directory = toCanonicalPath(cwd.text);
  if (!cwd.known && !cwd.isPlainToken) {
    const ifEmpty = cwd.ifEmpty === undefined ? undefined : `${cwd.ifEmpty || "."}/${text}`;
    return {
      ...path,
      text: directory === "." ? text : text === "." ? directory : `${directory}/${text.replace(/^\.\/+(?=.)/, "")}`,
      known: false,
      isPlainToken: false,
      ifEmpty,
    };
  }
  const known = path.known && cwd.known;
  const { template, ifEmpty, taint, selection, content } = path;
  const glob = path.glob || cwd.glob;
  // The fields are listed, because spreading values of many shapes is slow, and every path comes through here.
  return {
    text: normalisePath(`${directory}/${text}`),
    known,
    isPlainToken: !known,
    glob,
    template,
    ifEmpty,
    taint,
    selection,
    content,
  };
}

export function toPathTarget(path: Value): Target {
  return { type: "path", value: toDisplayPath(path.text), resolved: path.known };
}

/** Copies `word.optionValue` to `target`, unless `word` has the form of a path or address . */
export function markOptionValue(target: Target, { optionValue, text }: Value): Target {
  if (!optionValue || (/^(?:path|host)$/.test(target.type) && /[./]/.test(text))) return target;
  return { ...target, optionValue };
}

/** `path` up to and including its last slash. */
export function getDirectoryPrefix(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function getBaseName(path: string): string {
  return posix.basename(path);
}
