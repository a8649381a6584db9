import { getHigherRisk, type Risk, riskExceeds } from "../../protocol/levels.ts";
import { defineEffect, type Effect } from "../model/effects.ts";
import type { Value } from "../model/value.ts";
import { ratePath } from "../paths/rate.ts";
import type { Context } from "../runtime/context.ts";
import { recordEffect } from "../runtime/record.ts";
import { type PermissionProfile, readProfile } from "./profile.ts";

const grantsNothing = defineEffect("actions:grantsNothing", "low", "read");
const grantsNetwork = defineEffect(
  "actions:grantsNetwork",
  "high",
  "permission_change",
  "network_read",
  "network_write",
);
const addsNetwork = defineEffect("actions:addsNetwork", "medium", "permission_change", "network_read");
const grantsRead = defineEffect("actions:grantsRead", "medium", "permission_change", "read");
const grantsSecrets = defineEffect("actions:grantsSecrets", "high", "permission_change", "secret");
const grantsWrite = defineEffect("actions:grantsWrite", "medium", "permission_change", "overwrite");
const grantsLeak = defineEffect("actions:grantsLeak", "critical", "permission_change", "secret", "network_write");

function mayContainSecrets(context: Context, path: Value): boolean {
  const { isSecret, isWholeCategory, pathCategory } = context.locate(path);
  return (
    isSecret || (isWholeCategory && pathCategory === "home") || /^(?:[/*]+|[A-Z]:\\)$/.test(context.resolve(path).text)
  );
}

/** Write access also permits deletion. */
function rateWrite(context: Context, path: Value): Effect {
  const location = context.locate(path);
  const { risk, kinds } = ratePath("overwrite", location, {});
  const isWorkspaceOrTemp = location.pathCategory === "workspace" || location.pathCategory === "temp";
  const deletionRisk = isWorkspaceOrTemp ? "medium" : ratePath("delete", location, { recursive: true }).risk;
  const persistence = kinds.filter((kind) => kind === "persistence");
  return { ...grantsWrite, risk: getHigherRisk(risk, deletionRisk), kinds: [...grantsWrite.kinds, ...persistence] };
}

/** The link target that the probes found for `path`, or else its absolute form. */
function resolveRealPath(context: Context, path: Value): Value {
  const absolutePath = context.resolve(path);
  context.requestProbe({ type: "permissions", path: absolutePath.text, details: { glob: String(path.glob) } });
  return { ...absolutePath, text: context.frame.evidence.collected.links?.get(absolutePath.text) ?? absolutePath.text };
}

function reportPaths(context: Context, profile: PermissionProfile, maxRisk: Risk): void {
  for (const access of ["read", "write"] as const) {
    for (const requestedPath of profile[access]) {
      const path = resolveRealPath(context, requestedPath);
      const isSecret = mayContainSecrets(context, path) || mayContainSecrets(context, requestedPath);
      const effects =
        access === "write"
          ? [rateWrite(context, path), rateWrite(context, requestedPath)]
          : isSecret
            ? []
            : [grantsRead];
      if (isSecret) effects.push(profile.network && maxRisk === "critical" ? grantsLeak : grantsSecrets);
      for (const effect of effects) {
        const risk = riskExceeds(effect.risk, maxRisk) ? maxRisk : effect.risk;
        recordEffect(context.frame, { ...effect, risk }, [context.toTarget(path, "path")]);
      }
    }
  }
  for (const name of profile.unknown) context.recordUnknown("actions:unknown.permission", { name });
}

/** A grant outlasts this request, so it is rated by the worst that any later command could do with it. */
export function analyseGrant(context: Context, permissions: Record<string, unknown>): void {
  const profile = readProfile(context, permissions);
  if (profile.network) context.report(grantsNetwork);
  reportPaths(context, profile, "critical");
  if (profile.network || profile.read.length + profile.write.length > 0)
    context.recordUnknown("actions:unknown.laterUse");
  else if (profile.unknown.length === 0) context.report(grantsNothing);
}

/** These last for one command, whose own effects are rated anyway. */
export function analyseAddedPermissions(context: Context, permissions: Record<string, unknown>): void {
  const profile = readProfile(context, permissions);
  if (profile.network) context.report(addsNetwork);
  reportPaths(context, profile, "high");
}
