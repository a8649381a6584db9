import type { Effect } from "../model/effects.ts";
import type { Phrase, Target } from "../model/facts.ts";
import type { Text } from "../model/value.ts";
import type { Context } from "./context.ts";
import type { ExecutionHost } from "./frame.ts";

export type EffectTargets = readonly (Text | Target | undefined)[];

/** Reports an effect on a server, cluster or project, while the program's own files stay on this machine. */
export function reportOnHost(
  context: Context,
  executionHost: ExecutionHost | undefined,
  effect: Effect,
  targets: EffectTargets = [],
  values?: Phrase["values"],
): void {
  const hostContext = executionHost ? context.createChildContext(context.name, { executionHost }) : context;
  hostContext.taint = context.taint;
  hostContext.report(effect, targets, values);
  context.taint = hostContext.taint;
}
