/**
 * Runs the official TUI behind the gate:
 * 1. Choose the transport: the control socket of a local session if possible, else a loopback port with a token.
 * 2. Create the TUI's CODEX_HOME, a mirror of the real one.
 * 3. Run the TUI. If a local one tried to start an embedded engine, run it again over loopback.
 * 4. Correct its exit message, and save what it changed in the mirror.
 */
import { overridesPath } from "../../../codex/config/precedence.ts";
import { readProjectConfigs } from "../../../codex/config/project.ts";
import { listLeaves } from "../../../codex/config/tables.ts";
import type { ProcessExit } from "../../../platform/signals.ts";
import type { Relay } from "../../relay/relay.ts";
import { THREAD_OPEN_METHODS } from "../../session/threads.ts";
import { runClient } from "../client.ts";
import { createControlSocketListener, createTokenListener } from "../client-listener.ts";
import { UsageError } from "../invocation.ts";
import { type LaunchContext, prepareSessions } from "../launch.ts";
import { addWorkspaceRoots } from "../thread-flags.ts";
import { inheritTrust } from "../trust.ts";
import { ClientHome } from "./client-home.ts";
import { buildLocalCommand, buildRemoteCommand } from "./command.ts";
import { ExitMessageRewriter } from "./exit-message-rewriter.ts";
import { hideHeadlessThreads } from "./interactive-sessions.ts";
import { findMirrorLocation } from "./mirror-location.ts";
import { overrideSavedThreads } from "./reopen.ts";

/**
 * A local TUI reads the overrides from its config, where a project would outrank them. `agents` accepts no background
 * server but one that it manages.
 */
function canAttachLocally({ invocation, layers, cwd }: LaunchContext): boolean {
  const overridden = listLeaves(layers.flags).filter(({ path }) => path[0] !== "sandbox_mode");
  const hasConflict = readProjectConfigs(cwd, layers.home).some(
    (project) =>
      project.approvals_reviewer === "command" || overridden.some(({ path }) => overridesPath(project, path)),
  );
  return process.platform === "linux" && invocation.name !== "agents" && !hasConflict;
}

/**
 * If `isLocal`, the gate acts as the TUI's background server, so `/cd` and worktrees work. Undefined if the TUI
 * rejected it.
 */
async function runAttachedTui(
  launch: LaunchContext,
  isLocal: boolean,
  externalParent?: string,
): Promise<ProcessExit | undefined> {
  const exitMessageRewriter = new ExitMessageRewriter();
  let clientHome: ClientHome | undefined;
  const syncClientHome = async (): Promise<void> => clientHome?.sync();
  function adapt(relay: Relay): void {
    relay.onRequest([...THREAD_OPEN_METHODS, "config/read", "turn/start"], syncClientHome);
    overrideSavedThreads(relay, launch);
    if (!isLocal) {
      addWorkspaceRoots(relay, launch);
      inheritTrust(relay);
    }
    hideHeadlessThreads(relay);
    exitMessageRewriter.trackThreads(relay);
  }
  const startSession = await prepareSessions(launch, "tui", { installHooks: adapt, afterConfigSave: syncClientHome });

  clientHome = new ClientHome(launch, isLocal, externalParent);
  const home = clientHome.path;
  try {
    const listener = await (isLocal ? createControlSocketListener(home) : createTokenListener());
    const exit = await runClient(
      { ...(isLocal ? buildLocalCommand : buildRemoteCommand)(launch), home },
      listener,
      startSession,
    );
    if (isLocal && exit.code === 1 && clientHome.hasAttemptedEmbeddedEngine) {
      console.error(
        "codex-preflight: that error kept Codex from bypassing Preflight. Restarting without /cd and worktrees.",
      );
      return undefined;
    }
    if (exit.code === 0)
      exitMessageRewriter.printExitMessage(["codex", ...listener.args].join(" "), launch.invocation.name !== "agents");
    return exit;
  } finally {
    await clientHome.close();
  }
}

export async function runTui(launch: LaunchContext): Promise<ProcessExit> {
  const location = canAttachLocally(launch) && findMirrorLocation(launch);
  const exit = location && (await runAttachedTui(launch, true, location.externalParent));
  if (exit) return exit;
  if (launch.invocation.hasOption("worktree")) {
    throw new UsageError(
      "--worktree needs a local session: Linux, and no -c override of a key that the project's config sets",
    );
  }
  return (await runAttachedTui(launch, false)) as ProcessExit;
}
