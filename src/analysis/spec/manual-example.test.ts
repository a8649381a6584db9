import { stripTypeScriptTypes } from "node:module";
import { expect, test, vi } from "vitest";
import { readExamples } from "../../../tests/manual-pages.ts";
import { analyse } from "../analyse.ts";
import { deletesRemote, destroysRemote } from "../model/effects.ts";
import { findProgram } from "../programs/registry.ts";
import { defineRead, indexTable } from "./spec.ts";

vi.mock("../programs/registry.ts", { spy: true });

const source = stripTypeScriptTypes(readExamples("docs/adding-programs.md", "ts")[0]).replace(
  /export const \w+ *=/,
  "return",
);
const table = new Function("defineRead", "deletesRemote", "destroysRemote", source)(
  defineRead,
  deletesRemote,
  destroysRemote,
);

test.each([
  ["widget ls --all", "low"],
  ["widgetctl cp a.txt ~/.bashrc", "high"],
  ["widget rm --all", "critical"],
  ["widget exec widget rm one", "high"],
])("the manual's table rates %s %s", (command, risk) => {
  findProgram.mockImplementation((name) => indexTable(table).get(name));
  const surroundings = { cwd: "/home/dev/project", workspace: "/home/dev/project", home: "/home/dev" };
  expect(analyse({ type: "command", shell: "bash", command }, surroundings)).toMatchObject({ risk, unknowns: [] });
});
