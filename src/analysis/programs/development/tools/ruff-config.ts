import { posix } from "node:path";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";

const CONFIG_NAMES = [".ruff.toml", "ruff.toml", "pyproject.toml"];
const FIX_SETTING = /(?:^|[{,.])[ \t]*["']?(fix|fix-only)["']?[ \t]*=[ \t]*true/gm;
const EXTEND_SETTING = /(?:^|[{,.])[ \t]*["']?extend["']?[ \t]*=[ \t]*["']+([^"'\n]+)/m;
const MAX_EXTEND_DEPTH = 8;

/** The part of the file at `path` that configures ruff; `undefined` if there is none. */
function readSettings(invocation: ProgramInvocation, path: string): string | undefined {
  const text = invocation.getFileText(path)?.replace(/^\uFEFF|^[ \t]*#.*/gm, "");
  if (text === undefined || posix.basename(path) !== "pyproject.toml") return text;
  const tables = text
    .split(/^(?=[ \t]*\[+[\w."' -]+\])/m)
    .filter((table) => /tool\W+ruff\b|\bruff["']?\./.test(table) || /^\s*\[tool\]/.test(table));
  return tables.length > 0 ? tables.join("") : undefined;
}

function enablesFixes(invocation: ProgramInvocation, path: string, depth = 0): boolean {
  const settings = readSettings(invocation, path) ?? "";
  if (settings.matchAll(FIX_SETTING).some(([, key]) => !invocation.hasOption(`--no-${key}`))) return true;
  const basePath = EXTEND_SETTING.exec(settings)?.[1];
  if (basePath === undefined) return false;
  if (depth >= MAX_EXTEND_DEPTH || /^~|\$/.test(basePath)) return true;
  return enablesFixes(invocation, posix.resolve(posix.dirname(path), basePath), depth + 1);
}

/** Ruff takes `fix` and `fix-only` from the configuration nearest to the working directory, or else from the user's. */
export function hasConfiguredFixes(invocation: ProgramInvocation): boolean {
  const { cwd } = invocation;
  if (!cwd.known || invocation.hasOption("--isolated")) return false;
  const directories = [cwd.text];
  for (let directory = cwd.text; directory !== posix.dirname(directory); directory = posix.dirname(directory))
    directories.push(posix.dirname(directory));
  directories.push(`${invocation.getVariable("HOME").text}/.config/ruff`);
  // All candidates are requested at once, which takes one probe round.
  const [path] = directories
    .flatMap((directory) => CONFIG_NAMES.map((name) => posix.join(directory, name)))
    .filter((candidate) => readSettings(invocation, candidate) !== undefined);
  return path !== undefined && enablesFixes(invocation, path);
}
