export const RISKS = ["low", "medium", "high", "critical"] as const;
export type Risk = (typeof RISKS)[number];

export function riskExceeds(risk: Risk, limit: Risk): boolean {
  return RISKS.indexOf(risk) > RISKS.indexOf(limit);
}

export function getHigherRisk(first: Risk, second: Risk): Risk {
  return riskExceeds(second, first) ? second : first;
}

/** `extended` is inside the sandbox with permissions added for this one action. */
export const SANDBOX_LEVELS = ["inside", "extended", "outside", "unknown"] as const;
export type SandboxLevel = (typeof SANDBOX_LEVELS)[number];

export const EFFECT_KINDS = [
  "deletion",
  "overwrite",
  "force",
  "privilege",
  "network_write",
  "network_read",
  "secret",
  "process_termination",
  "remote_code",
  "persistence",
  "permission_change",
  "read",
  "creation",
  "execution",
  "install",
  "repository_change",
  "system_change",
] as const;
export type EffectKind = (typeof EFFECT_KINDS)[number];
