import { parse, stringify } from "smol-toml";
import type { TomlTable } from "../../platform/toml-file.ts";
import { applyEdits, isTable } from "./tables.ts";

/** Like Codex: TOML if it parses, else the text itself. */
function parseValue(text: string): unknown {
  try {
    return parse(`value = ${text}`, { integersAsBigInt: "asNeeded" }).value;
  } catch {
    return text.replace(/^["']+|["']+$/g, "");
  }
}

/** The values of `-c`, as one table. */
export function parseOverrides(assignments: readonly string[]): TomlTable {
  const edits = assignments.map((assignment) => {
    const separatorIndex = assignment.indexOf("=");
    if (separatorIndex < 1) throw new Error(`invalid override ${JSON.stringify(assignment)}: expected key=value`);
    return {
      path: assignment.slice(0, separatorIndex).trim().split("."),
      value: parseValue(assignment.slice(separatorIndex + 1).trim()),
    };
  });
  return applyEdits({}, edits);
}

function formatInlineValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatInlineValue).join(",")}]`;
  if (!isTable(value)) return stringify({ v: value }).slice("v = ".length).trimEnd();
  return `{${Object.entries(value).map(([key, inner]) => `${formatInlineValue(key)}=${formatInlineValue(inner)}`)}}`;
}

/** One `-c` per top-level key, as a dotted path can't hold a key with a dot in it. */
export function toOverrideArguments(table: TomlTable): string[] {
  return Object.entries(table).map(([key, value]) => `--config=${key}=${formatInlineValue(value)}`);
}
