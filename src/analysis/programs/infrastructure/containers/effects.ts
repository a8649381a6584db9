import { defineEffect, type Effect, readsRemote, withWording } from "../../../model/effects.ts";
import type { ExecutionHost } from "../../../runtime/frame.ts";
import { reportOnHost } from "../../../runtime/report-on-host.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { RuleHandler } from "../../../spec/spec.ts";
import { createHostHandlerFactory, createRemoteHost, getKnownVariable, parseServerHost } from "../execution-host.ts";

export const startsContainer = defineEffect("containers:starts", "medium", "execution");
export const entersContainer = defineEffect("containers:enters", "medium", "execution");
export const buildsImage = defineEffect("containers:builds", "medium", "execution", "network_read");
export const pullsImage = defineEffect("containers:pulls", "medium", "network_read");
export const pushesImage = defineEffect("containers:pushes", "high", "network_write");
export const changesEngine = defineEffect("containers:changes", "medium", "system_change");
export const stopsContainer = defineEffect("containers:stops", "medium", "process_termination");
export const pausesWorkload = withWording(stopsContainer, "pausesWorkload");
export const restartsContainer = defineEffect("containers:restarts", "medium", "process_termination");
export const removesContainer = defineEffect("containers:removes", "medium", "deletion");
export const removesObject = defineEffect("containers:removesObject", "medium", "deletion");
export const deletesVolumes = defineEffect("containers:deletesVolumes", "high", "deletion");
export const deletesNamedVolumes: Effect = {
  ...deletesVolumes,
  key: "containers:deletesNamedVolumes",
  targetType: "volume",
};
export const deletesAnonymousVolumes: Effect = { ...deletesVolumes, key: "containers:deletesAnonymousVolumes" };
export const prunes = defineEffect("containers:prunes", "high", "deletion");
export const deletesMachine = defineEffect("containers:deletesMachine", "high", "deletion");
export const escapesIsolation = defineEffect("containers:escapes", "high", "privilege");
export const sharesHost: Effect = { ...defineEffect("containers:sharesHost", "high", "privilege"), targetType: "path" };
export const sharesDirectory: Effect = {
  ...defineEffect("containers:sharesFolder", "medium", "execution"),
  targetType: "path",
};

const LOCAL_CONTEXT = /^(?:default|rootless|desktop-\w+|colima.*|orbstack|rancher-desktop)$/;

/** The machine on which the container engine runs, if it is not this one. */
export function getEngineHost(invocation: ProgramInvocation): ExecutionHost | undefined {
  const context = invocation.getOptionValue("--context --connection") ?? getKnownVariable(invocation, "DOCKER_CONTEXT");
  if (context && !LOCAL_CONTEXT.test(context.text)) return createRemoteHost(context);
  return parseServerHost(invocation.getOptionValue("--host --url") ?? getKnownVariable(invocation, "DOCKER_HOST"));
}

/** Even a read is a network request if the engine is on another machine. */
export function reportRemoteEngine(invocation: ProgramInvocation): void {
  const engine = getEngineHost(invocation);
  if (engine || invocation.hasOption("--remote")) invocation.report(readsRemote, [engine?.name]);
}

export const createEngineHandler = createHostHandlerFactory(getEngineHost);

/** Raises `effect` to high if it applies to `--all`, a filter or a substitution such as `$(docker ps -q)`. */
export function createBulkAwareHandler(effect: Effect): RuleHandler {
  return (invocation) => {
    const substitutedOperands = invocation.operands.filter(({ known, text }) => !known && /\$\(|`|\{\}/.test(text));
    const isBulk =
      invocation.hasOption("--all --filter") || substitutedOperands.some(({ text }) => !text.includes("dangling=true"));
    const key = effect.kinds.includes("deletion") ? "containers:removesListed" : "containers:stopsListed";
    const bulkEffect: Effect = {
      ...effect,
      key: substitutedOperands.length > 0 ? key : effect.key,
      risk: "high",
      reason: "containers:why.many",
    };
    reportOnHost(invocation, getEngineHost(invocation), isBulk ? bulkEffect : effect, invocation.targets);
  };
}
