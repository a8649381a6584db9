import { isDeepStrictEqual } from "node:util";
import type { NotificationMethod } from "../../codex/engine/methods.ts";
import type * as Codex from "../../codex/generated/protocol.d.ts";
import type { Relay } from "../relay/relay.ts";
import type { Surface } from "./display.ts";
import { OBSERVED_NOTIFICATIONS } from "./threads.ts";

const MAX_REPLAYED_WARNINGS = 20;

/** `exec` prints only completed items, so relaying their deltas is unnecessary. */
const UNUSED_BY_EXEC: readonly NotificationMethod[] = [
  "item/agentMessage/delta",
  "item/commandExecution/outputDelta",
  "item/reasoning/summaryTextDelta",
  "item/reasoning/textDelta",
];

/**
 * Subscribes to the notifications that the gate needs, even if the client opts out. A client that reconnects before it
 * has opened a thread, as the TUI does at start-up, gets the cached `initialize` result from the same engine.
 */
export function handleHandshake(relay: Relay, surface: Surface): void {
  const canReconnect = surface === "tui";
  let firstHandshake: { params: Codex.InitializeParams; result: Codex.InitializeResponse } | undefined;
  const warnings: Codex.ConfigWarningNotification[] = [];
  if (canReconnect)
    relay.onNotification(
      "configWarning",
      (params) => void (warnings.length < MAX_REPLAYED_WARNINGS && warnings.push(params)),
    );

  relay.onRequest(["initialize"], (request) => {
    const { params } = request;
    if (canReconnect && firstHandshake && isDeepStrictEqual(params, firstHandshake.params)) {
      return request.respond(firstHandshake.result, () => {
        for (const warning of warnings) relay.notify("configWarning", warning);
      });
    }
    const optedOut: string[] = params.capabilities?.optOutNotificationMethods ?? [];
    const suppressedMethods = surface === "exec" ? [...optedOut, ...UNUSED_BY_EXEC] : optedOut;
    const optOutNotificationMethods = suppressedMethods.filter((method) => !OBSERVED_NOTIFICATIONS.has(method));
    const capabilities = { ...params.capabilities, experimentalApi: true, optOutNotificationMethods };
    request.updateParams({ capabilities: capabilities as Codex.InitializeCapabilities });
    request.onResult((result) => {
      firstHandshake = { params, result };
      for (const method of optedOut) relay.suppressNotification(method);
    });
  });
}
