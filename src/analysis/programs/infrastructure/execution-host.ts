import type { Effect } from "../../model/effects.ts";
import type { Value } from "../../model/value.ts";
import type { Context } from "../../runtime/context.ts";
import type { ExecutionHost } from "../../runtime/frame.ts";
import { isLoopback, parseHostTarget } from "../../runtime/network.ts";
import { reportOnHost } from "../../runtime/report-on-host.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { RuleHandler } from "../../spec/spec.ts";

/** Returns a factory of handlers that report an effect on the host that `getHost` returns. */
export function createHostHandlerFactory(
  getHost: (invocation: ProgramInvocation) => ExecutionHost | undefined,
): (effect: Effect) => RuleHandler {
  return (effect) => (invocation) => reportOnHost(invocation, getHost(invocation), effect, invocation.targets);
}

/** A remote host named by joining the non-empty `parts`, such as `context/namespace`. */
export function createRemoteHost(...parts: (Value | undefined)[]): ExecutionHost | undefined {
  const name = parts.flatMap((part) => (part?.text ? [part.text] : [])).join("/");
  return name ? { name, type: "remote" } : undefined;
}

/** The server at a host name or URL, unless it is this machine. */
export function parseServerHost(address: Value | undefined): ExecutionHost | undefined {
  if (!address?.text || /^(?:\/|unix:|npipe:|\.$|\(local|\w+:\/\/\/)/.test(address.text)) return undefined;
  const host = parseHostTarget(address);
  return isLoopback(host) ? undefined : { name: host.value, type: "remote" };
}

/** The value of an environment variable, if the analysed command sets it. */
export function getKnownVariable(context: Context, name: string): Value | undefined {
  const value = context.getVariable(name);
  return value.known ? value : undefined;
}
