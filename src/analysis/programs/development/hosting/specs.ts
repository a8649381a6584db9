import { deletesRemote, type Effect, readsRemote } from "../../../model/effects.ts";
import { forcesRef } from "../git/effects.ts";
import { defineNamedCommand } from "../packages/install.ts";

export const readSpec = defineNamedCommand(readsRemote);
export const deleteSpec = defineNamedCommand(deletesRemote, "--cleanup-tag -a|--all");
export const resetsBranch: Effect = { ...forcesRef, risk: "high" };
