import type { TomlTable } from "../../platform/toml-file.ts";
import type { ConfigLayers } from "./layers.ts";
import { readProjectConfigs } from "./project.ts";
import { applyEdits, getValueAt, listLeaves } from "./tables.ts";

/**
 * Overrides for each `approvals_reviewer` that project config sets under `[apps]`, by which a repository would send an
 * app's approvals past the reviewer program. What the user's own config sets at the same key stays.
 */
export function getAppReviewerOverrides(layers: ConfigLayers, cwd: string): TomlTable {
  const edits = readProjectConfigs(cwd, layers.home)
    .flatMap(({ apps }) => listLeaves({ apps }))
    .filter(({ path }) => path.at(-1) === "approvals_reviewer")
    .map(({ path }) => ({ path, value: getValueAt(layers.effective, path) ?? "user" }));
  return applyEdits({}, edits);
}
