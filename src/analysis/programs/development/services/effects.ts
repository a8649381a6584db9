import { defineEffect, withWording } from "../../../model/effects.ts";

export const migrates = defineEffect("services:migrates", "medium", "system_change");
export const createsDatabase = withWording(migrates, "createsDatabase");
export const seeds = defineEffect("services:seeds", "medium", "execution");
export const readsDatabase = defineEffect("services:readsDatabase", "medium", "execution");
export const revertsMigration = defineEffect("services:revertsMigration", "high", "deletion");
export const forcesSchema = defineEffect("services:forcesSchema", "high", "deletion", "force");
export const resetsDatabase = defineEffect("services:resetsDatabase", "high", "deletion");
export const dropsDatabase = defineEffect("services:dropsDatabase", "critical", "deletion");
export const deploys = defineEffect("services:deploys", "high", "network_write");
export const deploysToProduction = defineEffect("services:deploysLive", "high", "network_write");
export const deletesRecords = defineEffect("services:deletesRecords", "high", "deletion");
export const loadsFixtures = defineEffect("services:loadsFixtures", "high", "deletion");
