import { defineEffect } from "../../../model/effects.ts";

export const posts = defineEffect("git:posts", "medium", "network_write");
export const mergesRequest = defineEffect("git:mergesRequest", "high", "network_write");
export const bypassesReview = defineEffect("git:bypassesReview", "high", "network_write", "force");
export const deletesRepository = defineEffect("git:deletesRepository", "critical", "deletion", "network_write");
export const makesPublic = defineEffect("git:makesPublic", "high", "permission_change", "network_write");
export const grantsAccess = defineEffect(
  "git:grantsAccess",
  "high",
  "permission_change",
  "persistence",
  "network_write",
);
export const startsWorkflow = defineEffect("git:startsWorkflow", "medium", "network_write", "execution");
export const setsRemoteSecret = defineEffect("git:setsRemoteSecret", "high", "network_write", "overwrite");
export const opensRequest = defineEffect("git:opensRequest", "medium", "network_write");
export const opensIssue = defineEffect("git:opensIssue", "medium", "network_write");
