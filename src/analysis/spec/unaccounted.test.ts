import { expect, test } from "vitest";
import { analyse } from "../analyse.ts";
import { loadAllTables } from "../programs/tables.ts";
import { indexTable, type ProgramTable, type Spec } from "./spec.ts";

const surroundings = { cwd: "/home/dev/project", workspace: "/home/dev/project", home: "/home/dev" };

function isLow(command: string): boolean {
  return analyse({ type: "command", command, shell: "bash" }, surroundings).risk === "low";
}

/** Each program and subcommand, under the first of its names. */
function* listEntries(table: ProgramTable, path: string[] = [], root?: Spec): Generator<[string, Spec, Spec]> {
  const visited = new Set<Spec>();
  for (const [name, spec] of indexTable(table)) {
    if (name === "*" || visited.has(spec)) continue;
    visited.add(spec);
    yield [[...path, name].join(" "), spec, root ?? spec];
    if (spec.commands) yield* listEntries(spec.commands, [...path, name], root ?? spec);
  }
}

const entries = loadAllTables().flatMap((table) => [...listEntries(table)]);

test("an unlisted option is low only for a program that cannot change anything", () => {
  const checked = entries.filter(([, , root]) => !root.readOnly && !(root.raw && root.operandsAreData));
  const commands = checked.flatMap(([name]) => [`${name} --unlisted-option`, `${name} --unlisted-option=1 operand`]);
  expect(commands.length).toBeGreaterThan(2000);
  expect(commands.filter(isLow)).toEqual([]);
});

test("an unlisted subcommand is never low", () => {
  // With `operands`, any other word is a key or a ref, as in `git config KEY`.
  const commands = entries
    .filter(([, spec]) => spec.commands && !spec.operands)
    .map(([name]) => `${name} unlisted-subcommand`);
  expect(commands.length).toBeGreaterThan(200);
  expect(commands.filter(isLow)).toEqual([]);
});
