import type { Action } from "../model/action.ts";
import { defineEffect } from "../model/effects.ts";
import type { Context } from "../runtime/context.ts";

const connects = defineEffect("actions:connects", "medium", "network_read");
const connectsToMetadata = defineEffect("actions:connectsToMetadata", "high", "secret", "network_read");

/** Cloud metadata endpoints, which serve credentials without authentication. */
const METADATA_SERVICE =
  /^(?:169\.254\.169\.254|169\.254\.170\.2|100\.100\.100\.200|\[?fd00:ec2::254\]?|metadata(?:\.google\.internal)?)\.?$/i;

export function analyseNetwork(context: Context, { host, protocol, port }: Extract<Action, { type: "network" }>): void {
  const target = { type: "host" as const, value: host, resolved: true };
  const service = port === undefined ? protocol : `${protocol}:${port}`;
  context.report(METADATA_SERVICE.test(host) ? connectsToMetadata : connects, [target], { service });
  context.recordUnknown("actions:unknown.traffic");
}
