import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { en } from "zod/locales";
import type * as z from "zod/mini";
import { type Scenario, scenarioSchema } from "./schema.ts";
import { findUnknownVariables } from "./variables.ts";

function describeIssue(issue: z.core.$ZodIssue, parentPath: PropertyKey[] = []): string[] {
  const path = [...parentPath, ...issue.path];
  if (issue.code === "invalid_union") {
    // Of the forms that a value may take, one of the right type explains the fault best.
    const hasRightType = (issues: z.core.$ZodIssue[]): boolean =>
      issues.every((inner) => inner.path.length > 0 || inner.code === "unrecognized_keys");
    const closest = issue.errors.filter(hasRightType).sort((first, second) => first.length - second.length)[0];
    return (closest ?? issue.errors[0] ?? []).flatMap((inner) => describeIssue(inner, path));
  }
  const field = path.map((key) => (typeof key === "number" ? `[${key + 1}]` : `.${String(key)}`)).join("");
  return [`${field.slice(1) || "top level"}: ${issue.message}`];
}

function readScenario(path: string, name: string): Scenario {
  try {
    const source = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
    const parsed = scenarioSchema.safeParse(parse(source.replaceAll("\r\n", "\n")), { error: en().localeError });
    if (!parsed.success) throw new Error(parsed.error.issues.flatMap((issue) => describeIssue(issue)).join("; "));
    const [unknown] = findUnknownVariables(parsed.data);
    if (unknown) throw new Error(`there is no variable {{${unknown}}}`);
    return { ...parsed.data, name };
  } catch (error) {
    throw new Error(`${path}: ${(error as Error).message}`);
  }
}

/** Reads every .toml file under `directory`. A scenario's name is its path there. */
export function loadScenarios(directory: string): Scenario[] {
  const files = readdirSync(directory, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".toml"));
  if (files.length === 0) throw new Error(`${directory} holds no .toml scenario`);
  return files.sort().map((file) => readScenario(join(directory, file), file.slice(0, -".toml".length)));
}
