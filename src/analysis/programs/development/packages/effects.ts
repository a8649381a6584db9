import { defineEffect, installs, withWording } from "../../../model/effects.ts";

export const installsPackages = installs;
export const installsGlobally = defineEffect("packages:installsGlobally", "medium", "install", "network_read");
export const installsFromAddress = defineEffect(
  "packages:installsFromAddress",
  "medium",
  "install",
  "network_read",
  "remote_code",
);
export const usesRegistry = defineEffect("packages:usesRegistry", "medium", "network_read");
export const overridesSystem = defineEffect("packages:overridesSystem", "high", "system_change");
export const uninstalls = defineEffect("packages:uninstalls", "medium", "deletion");
export const removesEnvironment = defineEffect("packages:removesEnvironment", "high", "deletion");
export const clearsCache = defineEffect("packages:clearsCache", "medium", "deletion");
export const editsManifest = defineEffect("packages:editsManifest", "medium", "overwrite");
export const configures = defineEffect("packages:configures", "medium", "system_change");
export const changesRegistry = defineEffect("packages:changesRegistry", "high", "persistence", "system_change");
export const storesLogin = defineEffect("packages:storesLogin", "medium", "system_change");
export const publishesPackage = defineEffect("packages:publishes", "high", "network_write");
export const withdraws = defineEffect("packages:withdraws", "high", "deletion", "network_write");
export const changesAccess = defineEffect("packages:changesAccess", "high", "permission_change", "network_write");
export const mayFetchTool = defineEffect("packages:mayFetchTool", "medium", "execution");
export const fetchesTool = defineEffect("packages:fetchesTool", "medium", "network_read", "execution");
export const runsPackage = defineEffect("packages:runsPackage", "medium", "remote_code", "network_read", "execution");
export const usesEnvironment = defineEffect("packages:usesEnvironment", "medium", "execution");
export const switchesEnvironment = withWording(usesEnvironment, "switchesEnvironment");
export const updatesLockFile = withWording(editsManifest, "updatesLockFile");
export const changesGlobalPackages = withWording(installsGlobally, "changesTools");
export const usesSelectedEnvironment = withWording(usesEnvironment, "usesSelectedEnvironment");
export const buildsPackages = withWording(installs, "buildsPackages");
export const installsWithoutScripts = withWording(installs, "installsWithoutScripts");
