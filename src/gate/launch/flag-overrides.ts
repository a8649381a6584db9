import { parseOverrides } from "../../codex/config/overrides.ts";
import { REVIEWER_KEYS } from "../../codex/config/reviewer.ts";
import type * as Codex from "../../codex/generated/protocol.d.ts";
import type { TomlTable } from "../../platform/toml-file.ts";
import { type CodexInvocation, type CodexOption, UsageError } from "./invocation.ts";

/** Options of `exec` that each set one config key, to their own value or to a fixed one. They outrank `-c`. */
const SETTING_OPTIONS = new Map<string, { key: string; value?: boolean }>([
  ["web-search", { key: "web_search" }],
  ["approvals-reviewer", { key: "approvals_reviewer" }],
  ["service-tier", { key: "service_tier" }],
  ["reasoning-summary", { key: "model_reasoning_summary" }],
  ["verbosity", { key: "model_verbosity" }],
  ["effort", { key: "model_reasoning_effort" }],
  ["read-memories", { key: "memories.use_memories", value: true }],
  ["no-read-memories", { key: "memories.use_memories", value: false }],
  ["subagents", { key: "agents.enabled", value: true }],
  ["no-subagents", { key: "agents.enabled", value: false }],
]);

function toAssignments({ name, value }: CodexOption): string[] {
  const setting = SETTING_OPTIONS.get(name);
  const text = name === "approvals-reviewer" ? value?.replace("-", "_") : value;
  return setting ? [`${setting.key}=${JSON.stringify(setting.value ?? text)}`] : [];
}

/** The options that become config overrides, and so never reach a client. */
export const OVERRIDE_OPTIONS = [
  ...SETTING_OPTIONS.keys(),
  "config",
  "enable",
  "disable",
  "profile",
  "strict-config",
  "approval-predicate",
  "fail-on-denial",
  "oss",
  "local-provider",
  "approve-for-me",
  "dangerously-bypass-hook-trust",
];

export const BYPASS_OPTION = "dangerously-bypass-approvals-and-sandbox";

/** An option that stock Codex would reject, and only the gate reads. */
export function isPreflightOption({ name, value = "" }: CodexOption): boolean {
  if (name !== "config") return name === "approval-predicate" || name === "fail-on-denial";
  const [key = "", setting = ""] = value.split("=").map((part) => part.trim());
  if (key === "approvals_reviewer") return /^["']?command["']?$/.test(setting);
  return REVIEWER_KEYS.some((reviewerKey) => reviewerKey === key);
}

export function parseFlagOverrides(invocation: CodexInvocation): TomlTable {
  return parseOverrides([
    ...invocation.getValues("config"),
    ...invocation.getValues("enable").map((feature) => `features.${feature}=true`),
    ...invocation.getValues("disable").map((feature) => `features.${feature}=false`),
    ...invocation.options.flatMap(toAssignments),
  ]);
}

const DEFAULT_LOCAL_MODELS = new Map([
  ["ollama", "gpt-oss:20b"],
  ["lmstudio", "openai/gpt-oss-20b"],
]);

/** The config overrides that `--oss` implies. */
export function getLocalModelOverrides(invocation: CodexInvocation, config: TomlTable): TomlTable {
  const provider = invocation.getLastValue("local-provider") ?? config.oss_provider;
  if (typeof provider !== "string")
    throw new UsageError("--oss needs --local-provider, or oss_provider in config.toml");
  const model = invocation.getLastValue("model") ?? DEFAULT_LOCAL_MODELS.get(provider);
  return { model_provider: provider, show_raw_agent_reasoning: true, ...(model && { model }) };
}

/** The sandbox and approval policy that dedicated flags ask for. They outrank all config. */
export function getPermissionFlags(invocation: CodexInvocation): {
  sandbox?: Codex.SandboxMode;
  approvalPolicy?: "never" | "on-request";
} {
  if (invocation.hasOption(BYPASS_OPTION)) return { sandbox: "danger-full-access", approvalPolicy: "never" };
  if (invocation.hasOption("approve-for-me")) return { sandbox: "workspace-write", approvalPolicy: "on-request" };
  // Codex has already validated the value.
  return { sandbox: invocation.getLastValue("sandbox") as Codex.SandboxMode | undefined };
}
