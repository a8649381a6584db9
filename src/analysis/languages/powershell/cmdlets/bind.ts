import { createLiteral, type Value } from "../../../model/value.ts";
import type { Context } from "../../../runtime/context.ts";
import { compileOptions } from "../../../spec/options.ts";
import type { Spec } from "../../../spec/spec.ts";
import { type AbstractValue, getIterationValues, toPlainValue } from "../../library/abstract-value.ts";
import { isTruthy } from "../../library/library-functions.ts";
import { expandWindowsPath } from "../environment.ts";
import { enforceArgumentLimit } from "../limits.ts";

/** A program's spec, with what PowerShell adds. `-WhatIf` and the common parameters need not be listed. */
export interface Cmdlet extends Spec {
  /** The parameters that positional arguments bind to, in order. The last takes the remaining arguments. */
  positional?: string;
  /** The parameter that pipeline input binds to, unless an argument binds it. */
  pipelineParameter?: string;
}

/** Keyed by a name followed by its aliases. A name with a dash starts another cmdlet with the same spec. */
export type CmdletTable = Readonly<Record<string, Cmdlet>>;

/** A value, a parameter's name, or both as in `-Force:$true`. */
export interface CmdletArgument {
  parameter?: string;
  value?: AbstractValue;
}

interface ParameterBinding {
  /** The arguments as the shared option parser reads them: every value after its parameter's full name. */
  words: Value[];
  unknownParameters: string[];
  /** An abbreviation matched several parameters, and was bound to the first. */
  isAmbiguous: boolean;
}

export const COMMON_PARAMETERS = `-WhatIf|-wi -Confirm|-cf -Verbose|-vb -Debug|-db -ErrorAction|-ea= -WarningAction|-wa=
  -InformationAction= -ProgressAction= -ErrorVariable|-ev= -OutVariable|-ov= -PassThru`;
const PATH_PARAMETER = /Path|File|Destination|Directory/;

function findSpellings(cmdlet: Cmdlet, abbreviation: string): string[] {
  const prefix = `-${abbreviation.toLowerCase()}`;
  const matches = [...compileOptions(cmdlet).keys()].filter((spelling) => spelling.toLowerCase().startsWith(prefix));
  const exact = matches.find((spelling) => spelling.length === prefix.length);
  return exact ? [exact] : matches;
}

/**
 * Binds `args` as PowerShell does: names are case-insensitive and may be abbreviated, and an array yields several
 * values.
 */
export function bindParameters(
  context: Context,
  cmdlet: Cmdlet,
  args: readonly CmdletArgument[],
  input?: AbstractValue,
): ParameterBinding {
  const options = compileOptions(cmdlet);
  const binding: ParameterBinding = { words: [], unknownParameters: [], isAmbiguous: false };
  const boundParameters = new Set<unknown>();
  const positionalValues: AbstractValue[] = [];
  const bindValue = (name: string, argument: AbstractValue): void => {
    boundParameters.add(options.get(name)?.spellings);
    for (const value of argument.items ? getIterationValues(argument).map(toPlainValue) : [argument]) {
      binding.words.push(
        createLiteral(name),
        PATH_PARAMETER.test(name) ? expandWindowsPath(context, value, !name.includes("Literal")) : value,
      );
    }
  };
  for (let index = 0; index < args.length; index++) {
    const { parameter, value } = args[index] as CmdletArgument;
    if (parameter === undefined) {
      if (value) positionalValues.push(value);
      continue;
    }
    const [name, secondMatch] = findSpellings(cmdlet, parameter);
    const takesValue = name ? options.get(name)?.arity !== "none" : cmdlet.otherOptions === "value";
    const argument =
      value ?? (takesValue && args[index + 1]?.parameter === undefined ? args[++index]?.value : undefined);
    binding.isAmbiguous ||= secondMatch !== undefined;
    if (!name) binding.unknownParameters.push(`-${parameter}`);
    else if (takesValue) argument && bindValue(name, argument);
    // `-WhatIf` with an unknown value may be false, so it does not count as a dry run.
    else if (!argument || (isTruthy(argument) && (argument.known || !/^-w/i.test(name))))
      binding.words.push(createLiteral(name));
  }
  const isUnbound = (name: string): boolean => !boundParameters.has(options.get(name)?.spellings);
  const positionalNames = cmdlet.positional?.split(" ") ?? [];
  const unboundNames = positionalNames.filter(
    (name) =>
      isUnbound(name) &&
      !(input && name === cmdlet.pipelineParameter && positionalNames.length > positionalValues.length),
  );
  for (const [index, value] of positionalValues.entries()) {
    const name = unboundNames[index] ?? positionalNames.at(-1);
    if (name) bindValue(name, value);
  }
  if (input && cmdlet.pipelineParameter && isUnbound(cmdlet.pipelineParameter))
    bindValue(cmdlet.pipelineParameter, input);
  if (!cmdlet.operandsAreData) enforceArgumentLimit(binding.words.length / 2);
  return binding;
}
