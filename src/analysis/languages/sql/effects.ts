import { defineEffect, withWording } from "../../model/effects.ts";

export const queries = defineEffect("databases:queries", "medium", "read");
export const addsData = defineEffect("databases:addsData", "medium", "creation");
export const changesRows = defineEffect("databases:changesRows", "medium", "overwrite");
export const changesAllRows = defineEffect("databases:changesAllRows", "high", "overwrite");
export const deletesRows = defineEffect("databases:deletesRows", "high", "deletion");
export const deletesAllRows = defineEffect("databases:deletesAllRows", "high", "deletion");
export const changesSchema = defineEffect("databases:changesSchema", "medium", "system_change");
export const dropsObject = defineEffect("databases:dropsObject", "medium", "deletion");
export const dropsPart = defineEffect("databases:dropsPart", "high", "deletion");
export const dropsTable = defineEffect("databases:dropsTable", "high", "deletion");
export const dropsDatabase = defineEffect("databases:dropsDatabase", "critical", "deletion");
export const changesGrants = defineEffect("databases:changesGrants", "high", "permission_change");
export const changesServer = defineEffect("databases:changesServer", "high", "system_change");
export const maintains = defineEffect("databases:maintains", "medium", "system_change");
export const endsConnections = defineEffect("databases:endsConnections", "high", "process_termination");
export const restores = defineEffect("databases:restores", "high", "overwrite");
export const createsDatabase = withWording(changesSchema, "createsNamedDatabase");
