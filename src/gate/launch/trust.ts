import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { ConfigLayers } from "../../codex/config/layers.ts";
import { applyEdits, getValueAt } from "../../codex/config/tables.ts";
import type * as Codex from "../../codex/generated/protocol.d.ts";
import { acquireWriteLock } from "../../platform/file-lock.ts";
import { findGitRoot, findProjectRoot } from "../../platform/project-root.ts";
import type { TomlTable } from "../../platform/toml-file.ts";
import type { Relay } from "../relay/relay.ts";

/** A linked worktree has the trust of its main checkout. */
function findTrustRoot(cwd: string): string {
  const root = findGitRoot(cwd);
  if (!root || !statSync(join(root, ".git")).isFile()) return root ?? cwd;
  const mainCheckout = /^gitdir: (.*)[\\/]\.git[\\/]worktrees[\\/]/.exec(readFileSync(join(root, ".git"), "utf8"))?.[1];
  return mainCheckout ? resolve(root, mainCheckout) : root;
}

const getTrustKeyPath = (directory: string): string[] => ["projects", directory, "trust_level"];

export function getTrustLevel(config: TomlTable, cwd: string): unknown {
  return [cwd, findProjectRoot(cwd), findTrustRoot(cwd)]
    .map((directory) => getValueAt(config, getTrustKeyPath(directory)))
    .find(Boolean);
}

/** `--trust` never overrides a project that the user marked as untrusted. */
export async function saveTrust(layers: ConfigLayers, cwd: string): Promise<void> {
  const level = getTrustLevel(layers.effective, cwd);
  if (level === "untrusted")
    throw new Error(`${findTrustRoot(cwd)} is marked as untrusted. Update its trust setting first.`);
  if (level) return;
  const { saveSettings } = await import("../../codex/config/save-edits.ts");
  using _lock = await acquireWriteLock(layers.userFile);
  saveSettings(layers.userFile, [{ path: getTrustKeyPath(findTrustRoot(cwd)), value: "trusted" }]);
}

/**
 * A remote TUI looks up the directory's own trust alone, and would ask again in every subdirectory of a trusted
 * repository.
 */
export function inheritTrust(relay: Relay): void {
  relay.onRequest(["config/read"], (request) => {
    const { cwd } = request.params;
    request.onResult((result) => {
      const value = cwd && getTrustLevel(result.config, cwd);
      if (!cwd || !value) return undefined;
      return { ...result, config: applyEdits(result.config, [{ path: getTrustKeyPath(cwd), value }]) as Codex.Config };
    });
  });
}
