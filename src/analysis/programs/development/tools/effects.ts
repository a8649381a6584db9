import { defineEffect, type Effect, editsFiles, listens, withWording } from "../../../model/effects.ts";

export const builds = defineEffect("development:builds", "medium", "execution");
export const cleansBuild = defineEffect("development:cleansBuild", "medium", "deletion");
export const runsTests = defineEffect("development:runsTests", "medium", "execution");
export const updatesSnapshots = defineEffect("development:updatesSnapshots", "medium", "overwrite");
/** For checkers that load the project's own settings or plug-ins as code. */
export const checksSources = defineEffect("development:checksSources", "medium", "execution");
export const readsSources = defineEffect("development:checksSources", "low", "read");
export const editsSources = defineEffect("development:editsSources", "medium", "overwrite");
export const mayEditSources = withWording(editsSources, "mayEditSources");
export const scaffolds = defineEffect("development:scaffolds", "medium", "creation");
export const serves = defineEffect("development:serves", "medium", "execution");
export const installsHooks = defineEffect("development:installsHooks", "medium", "persistence");
export const startsAgent = defineEffect("development:startsAgent", "medium", "execution", "network_read");
export const startsUnrestrictedAgent = defineEffect(
  "development:unleashesAgent",
  "high",
  "execution",
  "permission_change",
);
export const overwritesProject: Effect = { ...withWording(editsFiles, "overwritesProject"), risk: "high" };
export const exposesConsole: Effect = { ...withWording(listens, "exposesConsole"), risk: "high" };
export const deletesGenerated: Effect = {
  ...withWording(editsFiles, "deletesGenerated"),
  kinds: ["deletion", "overwrite"],
};
export const compiles = withWording(builds, "compiles");
