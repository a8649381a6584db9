import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, relative, resolve, sep } from "node:path";
import { createScanner, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import type * as z from "zod/mini";
import { isWithinNative } from "../platform/path-containment.ts";
import { type Ceiling, type Predicate, predicateSchema } from "../protocol/predicate.ts";
import { resolveRealPath } from "./ceiling/paths.ts";
import { computePin } from "./ceiling/pins.ts";
import { findSubsetViolation } from "./python/subset.ts";

const MAX_FILE_LENGTH = 2 ** 20;
const MAX_PREDICATES = 100;
const MAX_DEPTH = 32;
/** In place of a digest: pins the file as it is when the predicate is loaded. */
const PIN_ON_LOAD = "on-load";

/** Each top-level JSON value of a text, so that JSON lines and one document read alike. */
function parseJsonDocuments(text: string): unknown[] {
  const scanner = createScanner(text, true);
  const values = [];
  let [start, depth] = [0, 0];
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const token = text.charAt(scanner.getTokenOffset());
    depth += "{[".includes(token) ? 1 : "}]".includes(token) ? -1 : 0;
    if (depth > MAX_DEPTH) throw new Error(`nested more than ${MAX_DEPTH} deep`);
    if (depth > 0) continue;
    const errors: ParseError[] = [];
    values.push(parse(text.slice(start, scanner.getPosition()), errors, { allowTrailingComma: true }));
    if (errors[0]) {
      const line = text.slice(0, start + errors[0].offset).split("\n").length;
      throw new Error(`line ${line} is not valid JSON (${printParseErrorCode(errors[0].error)})`);
    }
    start = scanner.getPosition();
  }
  if (depth > 0) throw new Error("the JSON ends before its last bracket is closed");
  return values;
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const field = issue.path.join(".") || "it";
  if (issue.code === "unrecognized_keys") return `${field} has the unknown field ${issue.keys.join(", ")}`;
  if (issue.input === undefined) return `${field} is required`;
  if (issue.code === "invalid_value") return `${field} must be one of ${issue.values.join(", ")}`;
  if (issue.code === "invalid_type") return `${field} must be of type ${issue.expected}`;
  return field === "ttl_seconds" ? `${field} must be above 0` : `${field} must not be empty`;
}

/** Resolves links only in `cwd`: a directory that has since become a link must not redirect the grant. */
function resolveCeilingPaths(ceiling: Ceiling, workspace: string): Ceiling {
  const declaredCwd = resolve(workspace, ceiling.cwd);
  const cwd = resolveRealPath(declaredCwd);
  const resolveCeilingPath = (path: string): string => {
    const absolutePath = resolve(declaredCwd, path);
    return isWithinNative(absolutePath, declaredCwd) ? resolve(cwd, relative(declaredCwd, absolutePath)) : absolutePath;
  };
  const pins = Object.entries(ceiling.pins ?? {}).map(([declaredPath, pin]) => {
    const path = resolveCeilingPath(declaredPath.replace(/^~(?=\/)/, homedir));
    return [path, pin === PIN_ON_LOAD ? computePin(path) : pin];
  });
  return {
    ...ceiling,
    ...(ceiling.pins && { pins: Object.fromEntries(pins) }),
    cwd,
    folders: ceiling.folders.map(resolveCeilingPath),
    hosts: ceiling.hosts.map((host) => host.toLowerCase()),
    ...(ceiling.paths && { paths: ceiling.paths.map(resolveCeilingPath) }),
    ...(ceiling.workdir !== undefined && { workdir: resolveCeilingPath(ceiling.workdir) }),
  };
}

/** The form of `ceiling` that another clone can load: paths in `workspace` are relative, and local settings are pinned on load. */
export function toPortableCeiling(ceiling: Ceiling, workspace: string): Ceiling {
  const toPortablePath = (path: string): string =>
    isWithinNative(path, workspace) ? relative(ceiling.cwd, path) || "." : path;
  const pins = Object.entries(ceiling.pins ?? {}).map(([path, pin]) => {
    if (isWithinNative(path, workspace))
      return [
        toPortablePath(path),
        path.includes(`${sep}.git${sep}`) && basename(path) !== "hooks" ? PIN_ON_LOAD : pin,
      ];
    return isWithinNative(path, homedir()) ? [`~/${relative(homedir(), path)}`, PIN_ON_LOAD] : [path, pin];
  });
  return {
    ...ceiling,
    cwd: relative(workspace, ceiling.cwd) || ".",
    folders: ceiling.folders.map(toPortablePath),
    ...(ceiling.paths && { paths: ceiling.paths.map(toPortablePath) }),
    ...(ceiling.workdir !== undefined && { workdir: toPortablePath(ceiling.workdir) }),
    ...(ceiling.pins && { pins: Object.fromEntries(pins) }),
  };
}

function readPredicate(value: unknown, workspace: string): Predicate {
  const parsed = predicateSchema.safeParse(value, { reportInput: true });
  if (!parsed.success) throw new Error(parsed.error.issues.map(describeIssue).join("; "));
  const reason = findSubsetViolation(parsed.data.code);
  if (reason) throw new Error(`code is refused: ${reason}`);
  return { ...parsed.data, ceiling: resolveCeilingPaths(parsed.data.ceiling, workspace) };
}

function withErrorPrefix<Result>(prefix: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw new Error(`${prefix}: ${(error as Error).message}`);
  }
}

/** Reads one predicate, an array of them or JSON lines. Throws an error that names the file and the field. */
export function loadPredicateFile(path: string, workspace: string = process.cwd()): Predicate[] {
  return withErrorPrefix(path, () => {
    const text = new TextDecoder().decode(readFileSync(path));
    if (text.length > MAX_FILE_LENGTH) throw new Error("it is larger than 1 MiB");
    const values = parseJsonDocuments(text).flat();
    if (values.length === 0) throw new Error("it holds no predicate");
    if (values.length > MAX_PREDICATES) throw new Error(`it holds more than ${MAX_PREDICATES} predicates`);
    return values.map((value, index) =>
      withErrorPrefix(`predicate ${index + 1}`, () => readPredicate(value, workspace)),
    );
  });
}
