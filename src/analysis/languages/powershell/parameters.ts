import { type AbstractValue, createList, createUnknown } from "../library/abstract-value.ts";
import type { CmdletArgument } from "./cmdlets/bind.ts";
import { createConstant } from "./conditions.ts";
import type { BlockNode } from "./syntax/nodes.ts";

const COMMON_SWITCH = /^(?:whatif|confirm|verbose|debug)$/;

/**
 * The values that `args` give to the parameters of `block`, by lower-case name. `isComplete` is false if an argument
 * may bind a parameter that is not among them, as through an alias or a splat.
 */
export function bindBlockArguments(
  { parameters }: BlockNode,
  args: readonly CmdletArgument[],
): { values: Map<string, AbstractValue>; isComplete: boolean } {
  const values = new Map<string, AbstractValue>();
  const positionalValues: AbstractValue[] = [];
  let isComplete = args.every(({ value }) => !value || value.known || !value.text.startsWith("@"));
  for (let index = 0; index < args.length; index++) {
    const { parameter, value } = args[index] as CmdletArgument;
    const name = parameter?.toLowerCase();
    const declared =
      parameters.find((one) => one.name === name) ?? parameters.find((one) => name && one.name.startsWith(name));
    if (name === undefined) positionalValues.push(value ?? createUnknown());
    else {
      const takesNext =
        !value &&
        !(declared ? declared.isSwitch : COMMON_SWITCH.test(name)) &&
        args[index + 1]?.parameter === undefined;
      values.set(
        declared?.name ?? name,
        value ?? (takesNext ? args[++index]?.value : undefined) ?? createConstant(true),
      );
      isComplete &&= declared !== undefined || COMMON_SWITCH.test(name);
    }
  }
  for (const { name, isSwitch } of parameters) {
    const value = isSwitch || values.has(name) ? undefined : positionalValues.shift();
    if (value) values.set(name, value);
  }
  if (args.length > 0) values.set("args", createList(positionalValues));
  return { values, isComplete };
}
