import { isDeepStrictEqual } from "node:util";
import type { TomlTable } from "../../platform/toml-file.ts";

/** A value at a key path; `undefined` removes the key. */
export interface TomlEdit {
  path: string[];
  value: unknown;
}

export function isTable(value: unknown): value is TomlTable {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

function getOwnValue(table: TomlTable, key: string): unknown {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

/** The parser's tables have no prototype, and so would never be deeply equal to ours. */
function toPlainValue(value: unknown): unknown {
  return Array.isArray(value) ? value.map(toPlainValue) : isTable(value) ? mergeTables(value) : value;
}

/** Later layers win, and tables merge key by key, as in Codex. */
export function mergeTables(...layers: TomlTable[]): TomlTable {
  const merged = new Map<string, unknown>();
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer))) {
    const earlier = merged.get(key);
    merged.set(key, isTable(value) ? mergeTables(isTable(earlier) ? earlier : {}, value) : toPlainValue(value));
  }
  return Object.fromEntries(merged);
}

export function listLeaves(table: TomlTable, prefix: string[] = []): TomlEdit[] {
  return Object.entries(table).flatMap(([key, value]) =>
    isTable(value) && Object.keys(value).length > 0
      ? listLeaves(value, [...prefix, key])
      : [{ path: [...prefix, key], value }],
  );
}

export function getValueAt(table: TomlTable, path: readonly string[]): unknown {
  return path.reduce<unknown>((current, key) => (isTable(current) ? getOwnValue(current, key) : undefined), table);
}

function applyEdit(table: TomlTable, [key = "", ...rest]: string[], value: unknown): TomlTable {
  const inner = getOwnValue(table, key);
  if (value === undefined && inner === undefined) return table;
  const next = rest.length > 0 ? applyEdit(isTable(inner) ? inner : {}, rest, value) : value;
  return Object.fromEntries(Object.entries({ ...table, [key]: next }).filter(([, kept]) => kept !== undefined));
}

export function applyEdits(table: TomlTable, edits: readonly TomlEdit[]): TomlTable {
  return edits.reduce((current, { path, value }) => applyEdit(current, path, value), table);
}

export function diffTables(before: TomlTable, after: TomlTable, prefix: string[] = []): TomlEdit[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) => {
    const [previous, value] = [getOwnValue(before, key), getOwnValue(after, key)];
    if (isTable(previous) && isTable(value)) return diffTables(previous, value, [...prefix, key]);
    return isDeepStrictEqual(previous, value) ? [] : [{ path: [...prefix, key], value }];
  });
}

export function omitKeys(table: TomlTable, keys: readonly string[]): TomlTable {
  return Object.fromEntries(Object.entries(table).filter(([key]) => !keys.includes(key)));
}
