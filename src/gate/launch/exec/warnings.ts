import type * as Codex from "../../../codex/generated/protocol.d.ts";
import type { Relay } from "../../relay/relay.ts";
import { removeReviewerKeyWarnings } from "../../session/config-warnings.ts";
import { THREAD_OPEN_METHODS } from "../../session/threads.ts";
import type { LaunchContext } from "../launch.ts";

const NON_INTERACTIVE_WARNING = `WARNING: This thread is configured to ask a human for approval. \`codex exec\` runs non-interactively and immediately rejects approval requests it receives.
- To review requests yourself, run this turn from the TUI.
- To change the thread's saved reviewer, pass \`--config 'approvals_reviewer="auto_review"'\` to \`codex exec resume\`.
- To disable approval prompts for this and future turns, pass \`--config 'approval_policy="never"'\` to \`codex exec resume\`.`;

const UNTRUSTED_PROJECT_WARNING =
  "Untrusted project-local configuration is disabled. Run `codex exec --trust` to allow project configuration and MCP servers for this and future chats in the project, including MCP commands outside the sandbox. Explicitly untrusted projects must have their trust setting updated first.";

/** Gives the warnings of a local `exec` in place of those that a remote one and its engine would give. */
export function emulateLocalExecWarnings(relay: Relay, { invocation, layers }: LaunchContext): void {
  const canApprove = layers.effective.approvals_reviewer === "command" || invocation.hasOption("approval-predicate");
  let sandbox: Codex.SandboxPolicy | undefined;
  const deferredWarnings: Codex.ConfigWarningNotification[] = [];
  relay.onNotification("configWarning", (params) => {
    if (sandbox) return undefined;
    deferredWarnings.push(params);
    return false;
  });
  relay.onRequest(THREAD_OPEN_METHODS, (request) =>
    request.onResult((result) => {
      sandbox = result.sandbox;
      const promptsUser = result.approvalsReviewer === "user" && result.approvalPolicy !== "never";
      if (promptsUser && !canApprove) console.error(NON_INTERACTIVE_WARNING);
      // Keeps the client from giving its own, shorter form of that warning.
      return { ...result, approvalsReviewer: "auto_review" };
    }),
  );
  relay.onRequest(["turn/start", "review/start"], () => {
    for (const warning of deferredWarnings.splice(0)) {
      // A local `exec` gives this one only to a person, and only if the thread has a sandbox.
      const hidesSandboxWarning = invocation.hasOption("json") || sandbox?.type === "dangerFullAccess";
      if (hidesSandboxWarning && warning.summary.includes("bubblewrap")) continue;
      const isAboutTrust = warning.summary.startsWith("Project-local config, hooks");
      const summary = isAboutTrust ? UNTRUSTED_PROJECT_WARNING : removeReviewerKeyWarnings(warning.summary);
      if (isAboutTrust && invocation.hasOption("json")) console.error(`warning: ${summary}`);
      else if (summary) relay.notify("configWarning", { ...warning, summary });
    }
  });
}
