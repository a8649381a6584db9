import type { TomlTable } from "../../platform/toml-file.ts";
import { getValueAt, mergeTables, omitKeys } from "./tables.ts";

/** Two ways to choose the sandbox. The highest layer that has either decides. */
export const SANDBOX_SELECTORS = ["sandbox_mode", "default_permissions"];

export function hasSandboxSelector(layer: TomlTable): boolean {
  return SANDBOX_SELECTORS.some((key) => key in layer);
}

/** Whether `layer` overrides a lower layer's value at `path`. */
export function overridesPath(layer: TomlTable, path: readonly string[]): boolean {
  return SANDBOX_SELECTORS.includes(path[0] ?? "") ? hasSandboxSelector(layer) : getValueAt(layer, path) !== undefined;
}

/** Merges `layers`, lowest first, into one equivalent layer. */
export function flattenLayers(...layers: TomlTable[]): TomlTable {
  return layers.reduce(
    (lower, layer) => mergeTables(hasSandboxSelector(layer) ? omitKeys(lower, SANDBOX_SELECTORS) : lower, layer),
    {},
  );
}
