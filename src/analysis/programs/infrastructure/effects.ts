import {
  defineEffect,
  deletesRemote,
  type Effect,
  inspects,
  installs,
  mayShowSecret,
  readsRemote,
  showsSecret,
  withWording,
} from "../../model/effects.ts";
import type { RuleAction } from "../../spec/spec.ts";

export const signsIn = defineEffect("infrastructure:signsIn", "medium", "network_read");
/** A password that is piped in is not printed again. */
export const signsInQuietly: RuleAction = [signsIn, (invocation) => invocation.print("")];
export const changesSettings = defineEffect("infrastructure:changesSettings", "medium", "system_change");
export const changesAccess = defineEffect("infrastructure:changesAccess", "high", "permission_change", "network_write");
export const revokesAccess: Effect = { ...deletesRemote, kinds: ["deletion", "permission_change", "network_write"] };
export const makesPublic = defineEffect("infrastructure:makesPublic", "high", "permission_change", "network_write");
export const readsSecret = defineEffect("infrastructure:readsSecret", "high", "secret", "network_read");
export const issuesKey = defineEffect(
  "infrastructure:issuesKey",
  "high",
  "secret",
  "permission_change",
  "network_write",
);
/** The token is signed with an existing key. */
export const signsAccessToken = withWording(issuesKey, "signsAccessToken");
/** For plugins, modules and executables, which have no install scripts. */
export const installsPlugins = withWording(installs, "installsPlugins");
/** It sends no request, but the program's options and credential helpers are not modelled. */
export const inspectsLocally: Effect = { ...inspects, risk: "medium" };
export const outputsDecrypted = withWording(showsSecret, "outputsDecrypted");
/** Environment variables and chart values often hold passwords. */
export const readsRemoteSettings: readonly Effect[] = [readsRemote, mayShowSecret];
export const updatesItself = withWording(installs, "updatesItself");
export const recreatesResources = withWording(deletesRemote, "recreatesResources");
export const deletesUndeclared = withWording(deletesRemote, "deletesUndeclared");
export const storesSecret = defineEffect("infrastructure:storesSecret", "high", "network_write");
export const stopsRemote = defineEffect("infrastructure:stopsRemote", "high", "process_termination", "network_write");
export const opensSession = defineEffect("infrastructure:opensSession", "medium", "execution", "network_read");
export const forwardsPort = defineEffect("infrastructure:forwardsPort", "medium", "network_read");
export const runsRemotely = defineEffect("infrastructure:runsRemotely", "medium", "execution", "network_read");
export const deploys = defineEffect("infrastructure:deploys", "high", "network_write");
export const destroysStack = defineEffect("infrastructure:destroysStack", "critical", "deletion", "network_write");
export const deletesCluster = withWording(destroysStack, "deletesCluster");
export const uploadsTo = defineEffect("infrastructure:uploadsTo", "high", "network_write");
