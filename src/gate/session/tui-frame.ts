import { setTimeout as sleep } from "node:timers/promises";
import type { MethodParams } from "../../codex/engine/methods.ts";
import type { Relay } from "../relay/relay.ts";

/** Longer than the TUI's minimum frame interval. */
const FRAME_MS = 20;
const TIMEOUT_MS = 2000;

/** The TUI's main loop silently declines a URL that it can't open. Its response proves that earlier messages were read. */
function pingTui(relay: Relay, threadId: string): Promise<unknown> {
  const urlElicitation = {
    mode: "url",
    url: "about:blank",
    elicitationId: "preflight",
    message: "",
    _meta: null,
  } as const;
  return relay.callClient("mcpServer/elicitation/request", {
    threadId,
    turnId: null,
    serverName: "preflight",
    ...urlElicitation,
  } as MethodParams<"mcpServer/elicitation/request">);
}

/**
 * Lines that reach the TUI in the same frame as a dialog stay hidden until the dialog is answered. So a prompt waits
 * until the TUI has read the report and had time to draw it.
 */
export async function waitForTuiFrame(relay: Relay, threadId: string): Promise<void> {
  const waitForRender = async (): Promise<void> => {
    await pingTui(relay, threadId);
    await sleep(FRAME_MS);
    await pingTui(relay, threadId);
  };
  await Promise.race([waitForRender().catch(() => {}), sleep(TIMEOUT_MS, undefined, { ref: false })]);
}
