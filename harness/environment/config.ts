export type ConfigTable = { [key: string]: unknown };

function isTable(value: unknown): value is ConfigTable {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function mergeTables(base: ConfigTable, overrides: ConfigTable): ConfigTable {
  const merged = Object.entries(overrides).map(([key, value]) => {
    const baseValue = base[key];
    return [key, isTable(baseValue) && isTable(value) ? mergeTables(baseValue, value) : value];
  });
  return { ...base, ...Object.fromEntries(merged) };
}

/** The pinned release's default model, which calls tools from JavaScript. */
const DEFAULT_MODEL = "gpt-6.3-astra";
/** A slug that Codex doesn't know gets direct function calls. */
export const DIRECT_CALL_MODEL = "scripted";

/** A config.toml that needs no account and talks to loopback only. */
export function createBaseConfig(modelUrl: string, workspace: string): ConfigTable {
  return {
    model: DEFAULT_MODEL,
    model_provider: "scripted",
    approval_policy: "on-request",
    sandbox_mode: "workspace-write",
    check_for_update_on_startup: false,
    chatgpt_base_url: `${modelUrl}/`,
    analytics: { enabled: false },
    // Unpacking skills and snapshotting the shell take time at every start, and bear on no approval.
    skills: { bundled: { enabled: false } },
    tui: { animations: false, show_tooltips: false },
    features: {
      shell_snapshot: false,
      plugins: false,
      apps: false,
      remote_plugin: false,
      daemon_auto_start: false,
      daemon_updates: false,
    },
    model_providers: {
      scripted: {
        name: "scripted",
        base_url: `${modelUrl}/v1`,
        wire_api: "responses",
        request_max_retries: 0,
        stream_max_retries: 0,
      },
    },
    projects: { [workspace]: { trust_level: "trusted" } },
  };
}
