import { createLiteral, type Value } from "../model/value.ts";
import type { Context } from "../runtime/context.ts";

/** A permission profile, in the app-server's camelCase or the tool call's snake_case. */
export interface PermissionProfile {
  network: boolean;
  read: Value[];
  write: Value[];
  /** The parts that have no known meaning. */
  unknown: string[];
}

function toRecord(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

function resolveSpecialPath(context: Context, special: unknown): string | undefined {
  const { kind = special, subpath } = toRecord(special);
  const suffix = typeof subpath === "string" ? `/${subpath}` : "";
  if (kind === "root") return "/";
  if (kind === "tmpdir" || kind === "slash_tmp") return "/tmp";
  return kind === "project_roots" ? context.frame.surroundings.workspace + suffix : undefined;
}

function parsePath(context: Context, input: unknown): Value | undefined {
  const { path = input, pattern, value } = toRecord(input);
  const text = pattern ?? (value === undefined ? path : resolveSpecialPath(context, value));
  if (typeof text !== "string") return undefined;
  const expanded = text.replace(/^file:\/\//, "").replace(/^~(?=\/|$)/, () => context.getVariable("HOME").text);
  return { ...createLiteral(expanded), glob: pattern !== undefined };
}

function readFileSystem(context: Context, fileSystem: unknown, profile: PermissionProfile): void {
  const addEntry = (access: unknown, input: unknown): void => {
    if (access === "deny" || access === "none") return;
    const path = parsePath(context, input);
    if (path && (access === "read" || access === "write")) profile[access].push(path);
    else profile.unknown.push(JSON.stringify([access, input]));
  };
  for (const [name, value] of Object.entries(toRecord(fileSystem))) {
    if (/^glob_?scan_?max_?depth$/i.test(name)) continue;
    for (const entry of [value ?? []].flat()) {
      if (name === "entries") addEntry(toRecord(entry).access, toRecord(entry).path);
      else addEntry(name, entry);
    }
  }
}

export function readProfile(context: Context, permissions: Record<string, unknown>): PermissionProfile {
  const profile: PermissionProfile = { network: false, read: [], write: [], unknown: [] };
  for (const [name, value] of Object.entries(permissions)) {
    if (value === null || value === undefined) continue;
    if (name === "network") {
      const { enabled, ...rest } = toRecord(value);
      profile.network = Boolean(enabled) || value === true;
      for (const field of Object.keys(rest)) profile.unknown.push(`network.${field}`);
    } else if (/^file_?system$/i.test(name) && typeof value === "object") readFileSystem(context, value, profile);
    else profile.unknown.push(name);
  }
  return profile;
}
