import { defineEffect } from "../../model/effects.ts";

export const changesRegistry = defineEffect("windows:changesRegistry", "high", "system_change", "overwrite");
export const deletesRegistry = defineEffect("windows:deletesRegistry", "high", "deletion", "system_change");
export const startsAtLogon = defineEffect("windows:startsAtLogon", "high", "persistence", "system_change");
export const setsPersistentVariable = defineEffect("windows:setsVariableForGood", "high", "persistence");
export const schedulesTask = defineEffect("windows:schedulesTask", "high", "persistence");
export const removesTask = defineEffect("windows:removesTask", "high", "deletion", "system_change");
export const installsService = defineEffect("windows:installsService", "high", "persistence", "system_change");
export const startsService = defineEffect("windows:startsService", "medium", "system_change");
export const stopsService = defineEffect("windows:stopsService", "high", "process_termination", "system_change");
export const weakensProtection = defineEffect(
  "windows:weakensProtection",
  "high",
  "system_change",
  "permission_change",
);
export const allowsScripts = defineEffect("windows:allowsScripts", "medium", "system_change");
export const erasesDisk = defineEffect("windows:erasesDisk", "critical", "deletion", "overwrite");
export const erasesBackups = defineEffect("windows:erasesBackups", "critical", "deletion");
export const shutsDown = defineEffect("windows:shutsDown", "high", "process_termination", "system_change");
export const changesAccounts = defineEffect("windows:changesAccounts", "high", "permission_change", "privilege");
export const opensDocument = defineEffect("windows:opens", "medium", "execution");
