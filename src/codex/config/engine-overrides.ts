import type { TomlTable } from "../../platform/toml-file.ts";
import { withEngine } from "../engine/engine.ts";
import type * as Codex from "../generated/protocol.d.ts";
import { type ConfigLayers, toStockConfig } from "./layers.ts";
import { toOverrideArguments } from "./overrides.ts";
import { resolveRelativePaths } from "./paths.ts";
import { flattenLayers, overridesPath } from "./precedence.ts";
import { readProjectConfigs } from "./project.ts";
import { applyEdits, listLeaves, mergeTables, type TomlEdit } from "./tables.ts";

interface EngineOverrides {
  /** For the engine's command line. */
  arguments: string[];
  /** For each thread's `config`: what other users of the machine must not see in a process list. */
  threadConfig: TomlTable;
}

const SECRET_KEY = /^(env|set|args|url|query_params)$|token$|secret|headers$/;

/**
 * `app-server` takes no `--profile`. As overrides its values would outrank a trusted project's, so those are left out.
 */
async function resolveProfileValues(binary: string, layers: ConfigLayers, cwd: string): Promise<TomlEdit[]> {
  const profile = resolveRelativePaths(toStockConfig(layers.profile), layers.home);
  const values = listLeaves(mergeTables(layers.unresolvedPaths, profile));
  const isSetBy = (projects: TomlTable[], { path }: TomlEdit): boolean =>
    projects.some((project) => overridesPath(project, path));
  const candidates = values.length > 0 ? readProjectConfigs(cwd, layers.home) : [];
  if (!values.some((value) => isSetBy(candidates, value))) return values;

  const trust = { projects: mergeTables(layers.profile, layers.flags).projects ?? {} };
  const args = toOverrideArguments({ ...layers.unresolvedPaths, ...trust, ...layers.getReviewerMask(cwd) });
  const response: Codex.ConfigReadResponse = await withEngine({ binary, args, cwd }, (call) =>
    call("config/read", { includeLayers: true, cwd }),
  );
  const trustedProjects = (response.layers ?? [])
    .filter(({ name, disabledReason }) => name.type === "project" && !disabledReason)
    .map(({ config }) => config as TomlTable);
  return values.filter((value) => !isSetBy(trustedProjects, value));
}

export async function resolveEngineOverrides(
  binary: string,
  layers: ConfigLayers,
  cwd: string,
): Promise<EngineOverrides> {
  const profile = await resolveProfileValues(binary, layers, cwd);
  const flags = mergeTables(toStockConfig(layers.flags), layers.getReviewerMask(cwd));
  // A server without its address is invalid, so its whole table goes to the thread.
  const isPrivate = ({ path }: TomlEdit): boolean =>
    path[0] === "mcp_servers" || (path.length > 1 && path.some((key) => SECRET_KEY.test(key)));
  const allOverrides = mergeTables(applyEdits({}, profile), flags);
  const privateKeys = new Set(profile.filter(isPrivate).map(({ path }) => path[0]));
  const publicValues = profile.filter((value) => !isPrivate(value));
  return {
    arguments: toOverrideArguments(flattenLayers(applyEdits({}, publicValues), flags)),
    threadConfig: Object.fromEntries(Object.entries(allOverrides).filter(([key]) => privateKeys.has(key))),
  };
}
