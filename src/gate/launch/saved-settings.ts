import { type ConfigLayers, toStockConfig } from "../../codex/config/layers.ts";
import { overridesPath } from "../../codex/config/precedence.ts";
import { applyEdits, diffTables, getValueAt, mergeTables, type TomlEdit } from "../../codex/config/tables.ts";
import type * as Codex from "../../codex/generated/protocol.d.ts";
import type { TomlTable } from "../../platform/toml-file.ts";
import type { Relay } from "../relay/relay.ts";
import { THREAD_OPEN_METHODS } from "../session/threads.ts";

/**
 * The engine got the profile and the reviewer mask as overrides, which would outrank what is saved later. So such
 * changes are added to what it reports and to each new thread.
 */
export function propagateSavedSettings(relay: Relay, layers: ConfigLayers, overridden: TomlTable): void {
  if (Object.keys(overridden).length === 0 && !layers.profileFile) return;
  const initialConfig = toStockConfig(layers.readFiles());
  const isShadowed = ({ path }: TomlEdit): boolean =>
    !overridesPath(layers.flags, path) &&
    (layers.profileFile !== undefined || getValueAt(overridden, path) !== undefined);
  const getShadowedEdits = (): TomlEdit[] =>
    diffTables(initialConfig, toStockConfig(layers.readFiles())).filter(isShadowed);

  relay.onRequest(["config/read"], (request) => {
    const edits = getShadowedEdits();
    if (edits.length > 0)
      request.onResult((result) => ({ ...result, config: applyEdits(result.config, edits) as Codex.Config }));
  });
  relay.onRequest(THREAD_OPEN_METHODS, (request) => {
    const edits = getShadowedEdits();
    if (edits.length > 0) request.addConfigOverrides(mergeTables(applyEdits({}, edits), request.params.config ?? {}));
  });
}
