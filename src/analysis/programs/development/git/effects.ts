import { defineEffect, type Effect, withWording } from "../../../model/effects.ts";

const withPathTargets = (effect: Effect): Effect => ({ ...effect, targetType: "path" });
const withBranchTargets = (effect: Effect): Effect => ({ ...effect, targetType: "branch" });

export const readsRepository = defineEffect("git:reads", "low", "read");
export const changesRepository = defineEffect("git:changes", "medium", "repository_change");
export const stages = withPathTargets(defineEffect("git:stages", "medium", "repository_change"));
export const unstages = withPathTargets(defineEffect("git:unstages", "medium", "repository_change"));
export const stagesSecret = withPathTargets(defineEffect("git:stagesSecret", "high", "secret", "repository_change"));
export const commits = defineEffect("git:commits", "medium", "repository_change");
export const amends = defineEffect("git:amends", "medium", "repository_change");
export const skipsHooks = defineEffect("git:skipsHooks", "medium", "repository_change");
export const switches = withBranchTargets(defineEffect("git:switches", "medium", "repository_change"));
export const createsRef = withBranchTargets(defineEffect("git:createsRef", "medium", "repository_change"));
export const movesRef = withBranchTargets(defineEffect("git:movesRef", "medium", "repository_change"));
export const forcesRef = withBranchTargets(defineEffect("git:movesRef", "medium", "force", "repository_change"));
export const deletesRef = withBranchTargets(defineEffect("git:deletesRef", "medium", "deletion", "repository_change"));
export const dropsBranch = withBranchTargets(defineEffect("git:dropsBranch", "high", "deletion", "force"));
export const merges = defineEffect("git:merges", "medium", "repository_change");
export const rebases = defineEffect("git:rebases", "medium", "repository_change");
export const appliesPatch = defineEffect("git:appliesPatch", "medium", "overwrite", "repository_change");
export const stashes = defineEffect("git:stashes", "medium", "repository_change");
export const dropsStash = defineEffect("git:dropsStash", "high", "deletion");
export const removesTracked = withPathTargets(
  defineEffect("git:removesTracked", "medium", "deletion", "repository_change"),
);
export const discards = withPathTargets(defineEffect("git:discards", "high", "force", "overwrite"));
export const cleans = withPathTargets(defineEffect("git:cleans", "high", "deletion", "force"));
export const cleansIgnored = withPathTargets(defineEffect("git:cleansIgnored", "high", "deletion", "force"));
export const dropsCheckout = withPathTargets(defineEffect("git:dropsCheckout", "high", "deletion", "force"));
export const rewritesHistory = defineEffect("git:rewritesHistory", "high", "force", "overwrite");
export const prunesHistory = defineEffect("git:prunesHistory", "high", "deletion", "force");
export const fetches = defineEffect("git:fetches", "medium", "network_read");
export const pushes = defineEffect("git:pushes", "medium", "network_write");
export const forcePushes = defineEffect("git:forcePushes", "high", "force", "network_write");
export const forcePushesWithLease = defineEffect("git:forcePushesWithLease", "high", "force", "network_write");
export const forcePushesAll = defineEffect("git:forcePushesAll", "critical", "force", "network_write");
export const deletesRemoteRef = defineEffect("git:deletesRemoteRef", "high", "deletion", "network_write");
export const prunesRemote = defineEffect("git:prunesRemote", "high", "deletion", "network_write");
export const setsRemote = defineEffect("git:setsRemote", "medium", "repository_change");
export const renamesRemote = withWording(setsRemote, "renamesRemote");
export const setsOption = defineEffect("git:setsOption", "medium", "repository_change");
export const setsGlobalOption = defineEffect("git:setsGlobalOption", "medium", "system_change", "persistence");
export const setsProgram = defineEffect("git:setsProgram", "high", "persistence");
export const weakensSetting = defineEffect("git:weakensSetting", "high", "persistence", "system_change");

export function escalateForMainBranch(effect: Effect): Effect {
  return { ...effect, risk: "critical", reason: "git:why.mainBranch" };
}
