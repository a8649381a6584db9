import { createLinePeer } from "../../codex/engine/line-peer.ts";
import type { ProcessExit } from "../../platform/signals.ts";
import { forwardSignals } from "../../platform/signals.ts";
import { forwardEngineLog } from "./engine-log.ts";
import { BYPASS_OPTION, OVERRIDE_OPTIONS } from "./flag-overrides.ts";
import { type LaunchContext, prepareSessions } from "./launch.ts";
import { validateConfig } from "./stock-validation.ts";

/** `codex app-server` on stdio, as IDE extensions and the desktop app start it. */
export async function runAppServer(launch: LaunchContext): Promise<ProcessExit> {
  const { invocation } = launch;
  // Stock Codex accepts the TUI's options in front of `app-server` and makes no use of them.
  const tuiOptions = [
    "model",
    "sandbox",
    "cd",
    "ask-for-approval",
    "search",
    "add-dir",
    "image",
    "no-alt-screen",
    "no-daemon",
    BYPASS_OPTION,
  ];
  const engineArguments = [
    ...invocation.formatOptionsExcept([...OVERRIDE_OPTIONS, ...tuiOptions]),
    ...invocation.operands,
  ];
  const startSession = await prepareSessions({ ...launch, cwd: process.cwd() }, "app-server", { engineArguments });
  const session = await startSession();
  const { engine, relay } = session;
  forwardEngineLog(engine.child.stderr, launch.layers.flags);
  forwardSignals(engine.child);
  relay.attachClient(createLinePeer(process.stdin, process.stdout));
  process.stdin.on("end", () => relay.waitForClientQueue().then(() => engine.child.stdin.end()));
  process.stdout.on("error", () => engine.stop());
  const exit = await engine.exited;
  await session.close();
  await new Promise((resolve) => process.stdout.write("", resolve));
  // The engine attributes any config error to "command". This throws the underlying error.
  if (exit.code === 1 && !session.threads.hasOpenedThread) validateConfig(launch);
  return exit;
}
