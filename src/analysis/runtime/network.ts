import { defineEffect, withWording } from "../model/effects.ts";
import type { Target } from "../model/facts.ts";
import { type Taint, type Value, WHOLE_ENVIRONMENT } from "../model/value.ts";
import type { Frame } from "./frame.ts";
import { recordEffect } from "./record.ts";

/** Starts with a global, local or multicast prefix, unlike the rsync module in `db::a`. */
const BARE_IPV6_ADDRESS = /^(?:2[\da-f]{3}|f[c-f][\da-f]\d):[\da-f:]{0,34}:[\da-f]{1,4}(?:%\w+)?$/i;

export const downloads = defineEffect("network:download", "medium", "network_read");
export const uploads = defineEffect("network:upload", "high", "network_write");
export const sendsLocally = defineEffect("network:sendLocally", "medium", "network_write");
const leaks = defineEffect("network:leak", "critical", "secret", "network_write");
const mayLeak = { ...withWording(leaks, "maySendSecrets"), reason: "wordings:maySendSecrets.reason" };

/** The host of a URL, of `user@host:path`, or of a bare name. */
export function parseHostTarget(address: Value): Target {
  // The slashes and colons of a command are not those of an address.
  if (!address.known && /^(?:\$\([^)]*\)|`[^`]*`)$/.test(address.text))
    return { type: "host", value: address.text, resolved: false };
  if (address.known && BARE_IPV6_ADDRESS.test(address.text))
    return { type: "host", value: address.text.toLowerCase(), resolved: true };
  const authority = /^(?:[a-z][a-z\d+.-]{0,20}:\/\/)?([^/?#\\]*)/i.exec(address.text)?.[1] ?? "";
  const hostAndPort = authority.slice(authority.lastIndexOf("@") + 1);
  const host = /^(?:\[[^\]]*\]|\$\{[^}]*\}|[^:]*)/.exec(hostAndPort)?.[0] || address.text;
  const resolved = address.known || (/^[\w.-]+$/.test(host) && /^[\w.:@-]+$/.test(authority));
  return { type: "host", value: resolved ? host.toLowerCase() : host, resolved };
}

/** Whether `word` is a URL of any scheme but those that stay on this machine. */
export function isNetworkUrl({ text }: Value): boolean {
  return /^(?!(?:file|unix|npipe|sqlite3?):)[a-z][a-z\d+.:-]{1,30}:\/\/[^/]/i.test(text);
}

export function isLoopback({ value, resolved }: Target): boolean {
  return resolved && /^(?:localhost|127(?:\.\d{1,3}){3}|0\.0\.0\.0|\[?::1\]?|[\w.-]+\.localhost)$/.test(value);
}

/** Reports the secrets in `taint` as sent to `targets`, and returns whether there were any. */
export function reportLeak(
  frame: Frame,
  taint: Taint | undefined,
  targets: readonly Target[],
  program: string,
): boolean {
  const secrets = [
    ...(taint?.secrets ?? []),
    ...(taint?.credentials ?? []).map((name) => (name === WHOLE_ENVIRONMENT ? "env" : `$${name}`)),
  ];
  if (secrets.length === 0) return false;
  const isLoopbackOnly = targets.length > 0 && targets.every(isLoopback);
  const effect = secrets.every((source) => frame.findings.hasBroadRead(source)) ? mayLeak : leaks;
  recordEffect(frame, isLoopbackOnly ? { ...effect, risk: "high" } : effect, targets, { secrets, program });
  return true;
}
