import { indexTable } from "../spec/spec.ts";
import { loadAllTables } from "./tables.ts";

/**
 * For each table, the names of its programs, each between two spaces. The bundles hold the value, so that a lookup
 * loads one table alone: see scripts/build/precomputed-modules.ts.
 */
export const PROGRAM_NAMES: readonly string[] = loadAllTables().map(
  (table) => ` ${[...indexTable(table).keys()].join(" ")} `,
);
