import { type Effect, runsProjectCode, withWording } from "../../model/effects.ts";
import type { Spec } from "../../spec/spec.ts";

export const mayRunProjectCode = withWording(runsProjectCode, "mayRunProjectCode");

/** A dry run that changes nothing, but still builds the project, loads its code or queries a registry. */
export function defineDryRun(
  options = "--dry-run",
  effect: Effect = mayRunProjectCode,
): Pick<Spec, "dryRun" | "dryRunEffects"> {
  return { dryRun: options, dryRunEffects: effect };
}
