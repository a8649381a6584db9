import type * as Codex from "../../../codex/generated/protocol.d.ts";
import type { Relay } from "../../relay/relay.ts";
import { getPermissionFlags } from "../flag-overrides.ts";
import type { LaunchContext } from "../launch.ts";
import { getConfiguredSandbox, readConfig, SANDBOX_KEYS } from "../thread-flags.ts";

const SAVED_MODEL_KEYS = ["model_reasoning_effort", "model_reasoning_summary"];

/**
 * The engine restores whatever a request leaves out from the saved thread, full access included. Like a local `exec`,
 * this lets the run's own options and profile outrank that, and gives a fork the current directory and sandbox.
 */
export async function buildReopenParams(
  relay: Relay,
  launch: LaunchContext,
  threadId: string,
  isFork: boolean,
): Promise<Codex.ThreadResumeParams & Codex.ThreadForkParams> {
  const { invocation, layers } = launch;
  const changesDirectory = isFork || invocation.hasOption("cd");
  const cwd: string = changesDirectory ? launch.cwd : (await relay.call("thread/read", { threadId })).thread.cwd;
  const config = await readConfig(relay, launch.cwd);
  const { explicit } = layers;
  const { sandbox, approvalPolicy } = getPermissionFlags(invocation);
  const resetsSandbox = isFork || SANDBOX_KEYS.some((key) => key in explicit);
  const roots = config.default_permissions && !sandbox ? [] : (config.sandbox_workspace_write?.writable_roots ?? []);
  return {
    threadId,
    excludeTurns: true,
    cwd,
    model: invocation.getLastValue("model") ?? (isFork || explicit.model ? config.model : undefined),
    modelProvider: isFork || explicit.model_provider ? (config.model_provider ?? "openai") : undefined,
    config: Object.fromEntries(SAVED_MODEL_KEYS.filter((key) => key in explicit).map((key) => [key, config[key]])),
    approvalPolicy: approvalPolicy ?? (explicit.approval_policy ? config.approval_policy : undefined),
    approvalsReviewer: explicit.approvals_reviewer ? config.approvals_reviewer : undefined,
    ...(sandbox ? { sandbox } : resetsSandbox && getConfiguredSandbox(config, launch.cwd)),
    ...(isFork && { runtimeWorkspaceRoots: [cwd, ...roots] }),
  };
}
