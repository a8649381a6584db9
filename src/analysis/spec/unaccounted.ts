import { readsRemote } from "../model/effects.ts";
import type { Value } from "../model/value.ts";
import { isNetworkUrl } from "../runtime/network.ts";
import type { ProgramInvocation } from "./program-invocation.ts";
import type { Spec } from "./spec.ts";

/** An `operand` that follows an unlisted option may be its value, so the message quotes both words. */
export function recordUnknownOperand(call: ProgramInvocation, operand: Value): void {
  const { args, unknownOptions, unlistedOptions } = call.parsed;
  const previous = args[args.findIndex(({ text }) => text === operand.text) - 1]?.text ?? "";
  const mayBeValue = unknownOptions.includes(previous) || unlistedOptions.includes(previous);
  call.recordUnknown("shell:unknown.subcommand", {
    subcommand: mayBeValue ? `${previous} ${operand.text}` : operand.text,
  });
}

/**
 * For a `call` that has nothing above low to report: reports each word that its spec does not account for,
 * so that an omission in a table cannot yield low.
 */
export function reportUnaccountedWords(call: ProgramInvocation): void {
  const { specs, parsedOptions, operands, unlistedOptions } = call.parsed;
  const spec = specs.at(-1) as Spec;
  if (specs[0]?.readOnly) return;
  for (const option of unlistedOptions)
    if (!call.wasQueried(option))
      call.recordUnknown("shell:unknown.option", { option: call.parsed.clusterByOption.get(option) ?? option });
  for (const option of call.parsed.ambiguousOptions) call.recordUnknown("shell:unknown.option", { option });
  for (const option of specs.flatMap((level) => level.unmodelledOptions?.split(" ") ?? [])) {
    if (call.hasOption(option)) call.recordUnknown("shell:unknown.option", { option });
  }
  if (spec.operandsAreData) return;
  const [first] = operands;
  if (first && !call.operandsWereRead && !specs.some((level) => level.operandsAreNames))
    recordUnknownOperand(call, first);
  const hosts = call.targets.filter(({ type }) => type === "host");
  if (hosts.length > 0) call.report(readsRemote, hosts);
  if (!call.hasGenericRead) return;
  for (const word of [...operands, ...parsedOptions.flatMap(({ values }) => values)]) {
    if (isNetworkUrl(word)) call.download(word);
  }
}
