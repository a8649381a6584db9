import type { ProgramTable } from "../spec/spec.ts";
import { core } from "./core/index.ts";
import { development } from "./development/index.ts";
import { infrastructure } from "./infrastructure/index.ts";
import { interpreters } from "./interpreters/index.ts";
import { system } from "./system/index.ts";

/** In lookup order. The bundles load a table when its loader is first called. */
export const TABLE_LOADERS = [...core, ...development, ...interpreters, ...system, ...infrastructure];

export function loadAllTables(): ProgramTable[] {
  return TABLE_LOADERS.map((loadTable) => loadTable());
}
