import { type Effect, readsRemote, withWording } from "../../../model/effects.ts";
import { isLoopback, parseHostTarget } from "../../../runtime/network.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { getKnownVariable } from "../execution-host.ts";

/** The effects whose messages say that the service is on another machine. */
const REMOTE_EFFECT_KEY = /:(?:changesRemote|deletesRemote|deletesObjects|stopsRemote|storesSecret|uploadsTo)$/;

function hasLoopbackEndpoint(invocation: ProgramInvocation): boolean {
  if (!/^aws(?:local)?$/.test(invocation.program)) return false;
  const endpoint = invocation.getOptionValue("--endpoint-url") ?? getKnownVariable(invocation, "AWS_ENDPOINT_URL");
  return endpoint ? isLoopback(parseHostTarget(endpoint)) : invocation.program === "awslocal";
}

/** Rewords `effect` for an emulator on a loopback address. The rating stays, since the port may be forwarded. */
export function applyEndpointWording(invocation: ProgramInvocation, effect: Effect): Effect {
  if (!hasLoopbackEndpoint(invocation)) return effect;
  if (effect === readsRemote) return withWording(effect, "getsInformation");
  if (!REMOTE_EFFECT_KEY.test(effect.key)) return effect;
  const wording = effect.kinds.includes("deletion") ? "deletesAtEndpoint" : "changesAtEndpoint";
  return { ...effect, wording, reason: "infrastructure:why.changesService" };
}
