import { dropsDatabase } from "../../../languages/sql/effects.ts";
import { defineEffect, type Effect, withWording } from "../../../model/effects.ts";

// A client command can have any effect that an SQL statement has.
export * from "../../../languages/sql/effects.ts";

export const opensPrompt = defineEffect("databases:opensPrompt", "medium", "execution");
export const runsUnseen = defineEffect("databases:runsUnseen", "medium", "execution");
export const dropsHostedDatabase: Effect = { ...dropsDatabase, kinds: ["deletion", "network_write"] };
export const dropsHostedServer = withWording(dropsHostedDatabase, "dropsDatabaseServer");
export const flushes = defineEffect("databases:flushes", "high", "deletion");
export const dumps = defineEffect("databases:dumps", "medium", "read");
export const dumpsAllDatabases = withWording(dumps, "dumpsAllDatabases");
export const dumpsDefinitions = withWording(dumps, "dumpsDefinitions");
export const deletesEntries = defineEffect("databases:deletesEntries", "medium", "deletion");
export const deletesMessages = defineEffect("databases:deletesMessages", "high", "deletion");
export const inMemory = defineEffect("databases:inMemory", "low", "read");
