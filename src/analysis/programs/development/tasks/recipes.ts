import { createLiteral, type Value } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { reportUnreadTask, runsTask, runTaskSource } from "./task.ts";

export interface Recipe {
  prerequisites: string[];
  /** Shell commands, each run in a separate shell. `undefined` is a line that could not be expanded. */
  getCommands(args: readonly Value[]): (string | undefined)[];
}

/** A Makefile or a justfile. */
export interface RecipeFile {
  byName: ReadonlyMap<string, Recipe>;
  defaultGoal: string | undefined;
  /** Shell text that runs when the file is loaded. */
  loadCommands: readonly string[];
  /** Whether some parts were not parsed, such as included files or pattern rules. */
  isPartial: boolean;
}

/** The file's lines, with those that end in a backslash joined to the next. */
export function splitLogicalLines(text: string): string[] {
  return text
    .replace(/^\uFEFF/, "")
    .replaceAll("\r\n", "\n")
    .replace(/\\\n[ \t]*/g, " ")
    .split("\n");
}

export function readFirstFile(invocation: ProgramInvocation, paths: readonly (Value | string)[]): string | undefined {
  return paths.map((path) => invocation.getFileText(path)).find((text) => text !== undefined);
}

/** Analyses a recipe and its transitive prerequisites. Without `goal`, the default goal runs. */
export function runRecipe(
  invocation: ProgramInvocation,
  recipes: RecipeFile | undefined,
  goal?: Value,
  args: readonly Value[] = [],
): void {
  const name = goal ?? createLiteral(recipes?.defaultGoal ?? "default");
  if (!recipes?.byName.has(name.text) || !name.known) {
    reportUnreadTask(invocation, name, args);
    return;
  }
  invocation.report(runsTask, [name]);
  let hasUnknownCommand = false;
  const reachableNames = new Set([name.text]);
  for (const recipeName of reachableNames)
    for (const prerequisite of recipes.byName.get(recipeName)?.prerequisites ?? []) reachableNames.add(prerequisite);
  for (const command of recipes.loadCommands) runTaskSource(invocation, name.text, command);
  for (const recipeName of [...reachableNames].reverse()) {
    for (const command of recipes.byName.get(recipeName)?.getCommands(recipeName === name.text ? args : []) ?? []) {
      if (command === undefined) hasUnknownCommand = true;
      else runTaskSource(invocation, recipeName, command);
    }
  }
  if (hasUnknownCommand || recipes.isPartial)
    invocation.recordUnknown("development:unknown.partOfTask", { name: name.text });
}
