import type * as Codex from "../../../codex/generated/protocol.d.ts";
import type { Relay } from "../../relay/relay.ts";
import { THREAD_OPEN_METHODS } from "../../session/threads.ts";
import { getPermissionFlags } from "../flag-overrides.ts";
import type { LaunchContext } from "../launch.ts";
import { getConfiguredSandbox, readConfig, SANDBOX_KEYS } from "../thread-flags.ts";

/** The TUI can't tell overrides in its config from settings, so it would let a saved thread's values outrank them. */
export function overrideSavedThreads(relay: Relay, { invocation, layers, cwd }: LaunchContext): void {
  let isFirstThread = true;
  relay.onRequest(THREAD_OPEN_METHODS, async (request) => {
    const { params } = request;
    request.onResult(() => {
      isFirstThread = false;
    });
    // As in stock Codex, a thread that is resumed later in the session keeps its own values.
    if (request.method === "thread/start" || !isFirstThread) return;
    const { flags, explicit } = layers;
    const config = await readConfig(relay, params.cwd ?? cwd);
    const permissionFlags = getPermissionFlags(invocation);
    const requestedPolicy = (invocation.getLastValue("ask-for-approval") ?? flags.approval_policy) as
      | Codex.AskForApproval
      | undefined;
    const overriddenSandbox =
      SANDBOX_KEYS.some((key) => key in flags) && getConfiguredSandbox(config, params.cwd ?? cwd);
    const hasSandbox = params.sandbox || params.permissions;
    request.updateParams({
      model: params.model ?? (explicit.model ? config.model : undefined),
      approvalPolicy: params.approvalPolicy ?? permissionFlags.approvalPolicy ?? requestedPolicy,
      ...(!hasSandbox && (permissionFlags.sandbox ? { sandbox: permissionFlags.sandbox } : overriddenSandbox)),
    });
  });
}
