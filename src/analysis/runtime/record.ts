import { type EffectKind, riskExceeds } from "../../protocol/levels.ts";
import { type Effect, inspects, showsSecret } from "../model/effects.ts";
import type { Phrase, Target } from "../model/facts.ts";
import type { Frame } from "./frame.ts";

const NON_MODIFYING_KINDS: readonly EffectKind[] = [
  "read",
  "secret",
  "network_read",
  "execution",
  "privilege",
  "remote_code",
];

/** By effect key, the wording for output that a command substitution takes, so that it may not be shown. */
const CAPTURED_WORDINGS = new Map([
  [inspects.key, "getsInformation"],
  [showsSecret.key, "getsSecret"],
]);

const aboveLowCounts = new WeakMap<Frame["findings"], number>();

/** How many effects above low the analysis has recorded so far. */
export function countEffectsAboveLow({ findings }: Frame): number {
  return aboveLowCounts.get(findings) ?? 0;
}

/** Records `effect` as a finding on the execution host of `frame`. */
export function recordEffect(
  frame: Frame,
  effect: Effect,
  targets: readonly Target[],
  values?: Phrase["values"],
): void {
  const { key, unlessOption } = effect;
  const wording = effect.wording ?? (frame.isOutputCaptured ? CAPTURED_WORDINGS.get(key) : undefined);
  const reasonKey = effect.reason ?? (wording === "getsSecret" ? "wordings:getsSecret.reason" : `${key}.reason`);
  let { risk, kinds } = effect;
  if (frame.executionHost?.type === "remote" && kinds.some((kind) => !NON_MODIFYING_KINDS.includes(kind))) {
    if (!kinds.includes("network_write")) kinds = [...kinds, "network_write"];
    if (risk === "low") risk = "medium";
  }
  if (risk !== "low") aboveLowCounts.set(frame.findings, countEffectsAboveLow(frame) + 1);
  const reason = riskExceeds(risk, "medium") ? { key: reasonKey, values } : undefined;
  frame.findings.add({
    key,
    values,
    risk,
    kinds,
    targets,
    reason,
    wording,
    unlessOption,
    isMalformed: frame.isMalformed,
    isScheduled: frame.isScheduled,
    place: frame.executionHost?.name,
    isProfile: frame.executionHost?.isProfile,
  });
}
