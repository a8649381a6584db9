import { resolve } from "node:path";
import { hasSandboxSelector, SANDBOX_SELECTORS } from "../../codex/config/precedence.ts";
import type * as Codex from "../../codex/generated/protocol.d.ts";
import type { Relay } from "../relay/relay.ts";
import type { LaunchContext } from "./launch.ts";
import { getTrustLevel } from "./trust.ts";

/** `default_permissions` names a permission profile. The generated type has it only as an arbitrary key. */
type EngineConfig = Codex.Config & { default_permissions?: string };

/** The engine's config for `cwd`. Of `sandbox_mode` and `default_permissions`, only the one in effect is set. */
export async function readConfig(relay: Relay, cwd: string): Promise<EngineConfig> {
  const { config, layers }: Codex.ConfigReadResponse = await relay.call("config/read", { cwd, includeLayers: true });
  // The engine lists the highest layer first.
  const enabledLayers = (layers ?? [])
    .filter((layer) => !layer.disabledReason)
    .map((layer) => layer.config as EngineConfig);
  const { default_permissions, sandbox_mode = null } = enabledLayers.find(hasSandboxSelector) ?? {};
  return { ...config, default_permissions, sandbox_mode: default_permissions ? null : sandbox_mode };
}

export const SANDBOX_KEYS = [...SANDBOX_SELECTORS, "sandbox_workspace_write", "permissions"];

/** The sandbox of a new thread, for a request that would otherwise restore a saved one. */
export function getConfiguredSandbox(
  config: EngineConfig,
  cwd: string,
): Pick<Codex.ThreadStartParams, "permissions" | "sandbox"> {
  if (config.default_permissions) return { permissions: config.default_permissions };
  const defaultMode = getTrustLevel(config, cwd) === "trusted" ? "workspace-write" : "read-only";
  return { sandbox: config.sandbox_mode ?? defaultMode };
}

export function getAddedDirectories({ invocation, cwd }: LaunchContext): string[] {
  return invocation.getValues("add-dir").map((directory) => resolve(cwd, directory));
}

/** A remote client refuses `--add-dir`, so the directories are added to each thread that it opens. */
export function addWorkspaceRoots(relay: Relay, launch: LaunchContext): void {
  const addedDirectories = getAddedDirectories(launch);
  if (addedDirectories.length === 0) return;
  relay.onRequest(["thread/start", "thread/fork"], async (request) => {
    const { runtimeWorkspaceRoots: roots, permissions, sandbox } = request.params;
    // The TUI's own side threads, such as the one that writes a title, get no directories.
    if (permissions === ":read-only") return;
    const config = await readConfig(relay, launch.cwd);
    const usesProfile = permissions || (!sandbox && config.default_permissions);
    const configuredRoots: string[] = (!usesProfile && config.sandbox_workspace_write?.writable_roots) || [];
    const [primaryRoot = launch.cwd, ...otherRoots] = roots?.length ? roots : [launch.cwd, ...configuredRoots];
    request.updateParams({ runtimeWorkspaceRoots: [...new Set([primaryRoot, ...addedDirectories, ...otherRoots])] });
  });

  // A resumed thread keeps its own directories, which are not known until it is open.
  const rootsByResumedThread = new Map<string, string[]>();
  relay.onRequest(["thread/resume"], (request) =>
    request.onResult(
      ({ thread, runtimeWorkspaceRoots }) => void rootsByResumedThread.set(thread.id, runtimeWorkspaceRoots),
    ),
  );
  relay.onRequest(["turn/start"], (request) => {
    const { threadId } = request.params;
    const roots = rootsByResumedThread.get(threadId);
    if (roots) request.updateParams({ runtimeWorkspaceRoots: [...new Set([...roots, ...addedDirectories])] });
    rootsByResumedThread.delete(threadId);
  });
}
