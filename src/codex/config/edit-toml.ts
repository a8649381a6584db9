import { patch } from "@decimalturn/toml-patch";
import { stringify } from "smol-toml";
import { parseToml, type TomlTable } from "../../platform/toml-file.ts";
import { diffTables, mergeTables } from "./tables.ts";

/** A number is an array index. */
export type KeyPath = (string | number)[];
type Container = Record<string | number, unknown>;

/** A group of hooks is one table and a table for each handler. */
const MAX_TABLES_PER_VALUE = 2;

export function getLineEnding(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

/** Splits off a byte order mark. */
export function splitBom(text: string): [bom: string, content: string] {
  return text.startsWith("\uFEFF") ? ["\uFEFF", text.slice(1)] : ["", text];
}

/** Changes `root` in place, and returns the previous value. */
function assignValue(root: TomlTable, keys: KeyPath, value: unknown): unknown {
  let parent: Container = root;
  for (const [depth, key] of keys.slice(0, -1).entries()) {
    parent[key] ??= typeof keys[depth + 1] === "number" ? [] : Object.create(null);
    parent = parent[key] as Container;
  }
  const lastKey = keys.at(-1) ?? "";
  const previous = parent[lastKey];
  if (value !== undefined) parent[lastKey] = value;
  else if (Array.isArray(parent)) parent.splice(Number(lastKey), 1);
  else delete parent[lastKey];
  return previous;
}

function appendTable(text: string, keys: KeyPath, value: unknown): string {
  const nested = keys.reduceRight((inner, key) => (typeof key === "number" ? [inner] : { [key]: inner }), value);
  const separator = text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
  return text + `${separator}${stringify(nested).trimEnd()}\n`.replaceAll("\n", getLineEnding(text));
}

/**
 * Splits before each line that looks like a table header. The first section holds the top-level keys, and may be empty.
 */
function splitSections(text: string): string[] {
  const sections = text.split(/^(?=[ \t]*\[)/m);
  return /^[ \t]*\[/.test(text) ? ["", ...sections] : sections;
}

function headerIncludes(section: string, keys: KeyPath): boolean {
  const [header = ""] = section.split("\n", 1);
  return keys.every((key) => typeof key === "number" || header.includes(key));
}

/** toml-patch takes 100 ms for a config with 300 projects, so it is first given only the section that holds `keys`. */
function patchSection(text: string, keys: KeyPath, value: unknown): string {
  const sections = splitSections(text);
  const index = sections.findIndex((section) => headerIncludes(section, keys.slice(0, -1)));
  const lines = sections[index]?.split(/(?<=\n)/) ?? [];
  // Comments and blank lines at the end belong to the next header.
  const lineCount = lines.findLastIndex((line) => /^\s*[^#\s]/.test(line)) + 1;
  const body = lines.slice(0, lineCount).join("");
  if (!body.endsWith("\n")) return text;
  const table = parseToml(body);
  assignValue(table, keys, value);
  return sections.with(index, patch(body, table) + lines.slice(lineCount).join("")).join("");
}

/** Yields `text` without each short run of tables whose first header has `keys`. Comments between them stay. */
function* generateTableRemovals(text: string, keys: KeyPath): Generator<string> {
  const sections = splitSections(text);
  for (const [start, section] of sections.entries()) {
    if (!headerIncludes(section, keys)) continue;
    for (let end = start + 1; end <= start + MAX_TABLES_PER_VALUE; end++) {
      const removed = sections.slice(start, end).join("");
      const comments = removed.match(/^[ \t]*#.*\r?\n?/gm) ?? [];
      yield [...sections.slice(0, start), ...comments, ...sections.slice(end)].join("");
    }
  }
}

function isSameTable(first: TomlTable, second: TomlTable): boolean {
  return diffTables(mergeTables(first), mergeTables(second)).length === 0;
}

/**
 * Sets the value at `keys`, or removes it if `value` is undefined, and keeps comments, layout and line endings. An
 * index one past an array's end appends. Throws unless the result parses to the expected table, as `isEquivalent`
 * compares them.
 */
export function editToml(
  source: string,
  keys: KeyPath,
  value: unknown,
  isEquivalent: (first: TomlTable, second: TomlTable) => boolean = isSameTable,
): string {
  const [bom, text] = splitBom(source);
  const expected = parseToml(text);
  const previous = assignValue(expected, keys, value);

  const isNewTable = previous === undefined && value !== undefined && (keys.length > 1 || typeof value === "object");
  // Whole tables are added and removed here: toml-patch would put a new one between a comment and its table.
  const candidates = [
    ...(value === undefined ? generateTableRemovals(text, keys).map((candidate) => () => candidate) : []),
    ...(isNewTable ? [() => appendTable(text, keys, value)] : []),
    () => patchSection(text, keys, value),
    () => patch(text, expected),
  ];
  for (const createCandidate of candidates) {
    try {
      const candidate = createCandidate();
      if (isEquivalent(expected, parseToml(candidate))) return bom + candidate;
    } catch {
      // A table that is already defined cannot be appended, and a section may end inside a multi-line value.
    }
  }
  throw new Error(`cannot change ${keys.join(".")} without altering other settings; edit it by hand`);
}
