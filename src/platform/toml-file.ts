import { readFileSync } from "node:fs";
import { parse } from "smol-toml";

export type TomlTable = Record<string, unknown>;

/** Keeps a byte order mark, and returns undefined for a missing file. */
export function readExactText(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

/** A missing file reads as empty. */
export function readText(path: string): string {
  return readExactText(path)?.replace(/^\uFEFF/, "") ?? "";
}

export function parseToml(text: string): TomlTable {
  return parse(text, { integersAsBigInt: "asNeeded" });
}

export function readToml(path: string): TomlTable {
  try {
    return parseToml(readText(path));
  } catch (error) {
    throw new Error(`${path}: ${(error as Error).message}`, { cause: error });
  }
}
