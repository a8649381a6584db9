import { createUnknown } from "../../library/abstract-value.ts";
import { exitProcess, getArgument } from "../intrinsics/shared.ts";
import { createListObject, createObject, UNKNOWN_KEY } from "../objects.ts";
import type { Intrinsic, IntrinsicTable, ScriptRuntime } from "../runtime.ts";
import { createConstant, getString, type ScriptValue, UNDEFINED, weakenValue } from "../values.ts";
import {
  type CommandSpec,
  createCommandSpec,
  createParserValue,
  escapeSubcommands,
  findCommandSpec,
  getSpecToExtend,
  type ParameterSpec,
  parseCommandLine,
  toCamelCase,
} from "./parse.ts";

const parsedOptions = new WeakMap<CommandSpec, ScriptValue>();
/** The `program` that commander exports. */
const globalPrograms = new WeakMap<ScriptRuntime, ScriptValue>();

function createCommand(runtime: ScriptRuntime): ScriptValue {
  return createParserValue("Commander", { ...createCommandSpec(runtime), hasGlobalOptions: true });
}

/** The operands in a usage text such as `copy <source> [targets...]`. */
export function parseOperandUsage(runtime: ScriptRuntime, usage: string, defaultValue?: ScriptValue): ParameterSpec[] {
  return [...usage.matchAll(/([<[])([\w-]+)(\.{2,3})?[>\]]/g)].map(([, bracket, key = "", dots]) => ({
    flags: [],
    key,
    arity: dots ? "*" : bracket === "<" ? 1 : "?",
    defaultValue: defaultValue ?? (dots ? createListObject(runtime, []) : UNDEFINED),
  }));
}

function addOption(runtime: ScriptRuntime, spec: CommandSpec, [usage, , third, fourth]: readonly ScriptValue[]): void {
  const text = usage?.text ?? "";
  const flags = text.match(/(?<![\w<[-])--?[\w-]+/g) ?? [];
  const name = (flags.find((flag) => flag.startsWith("--")) ?? flags[0] ?? "").replace(/^-+/, "");
  const isNegated = name.startsWith("no-");
  const hasConverter =
    third?.invoke !== undefined || (third?.qualifiedName !== undefined && !third.qualifiedName.endsWith("#"));
  if (third && hasConverter) runtime.escape(third);
  spec.isIncomplete ||= !usage?.constant;
  spec.parameters.push({
    flags,
    key: toCamelCase(isNegated ? name.slice(3) : name),
    arity: parseOperandUsage(runtime, text)[0]?.arity ?? 0,
    flagValue: createConstant(!isNegated),
    defaultValue: (hasConverter ? fourth : third) ?? (isNegated ? createConstant(true) : UNDEFINED),
    convert: hasConverter ? weakenValue : undefined,
  });
}

function parseProgram(runtime: ScriptRuntime, root: CommandSpec, list: ScriptValue | undefined): void {
  const { commands, isExact, showsHelp } = parseCommandLine(runtime, root, list, 2);
  if (showsHelp) exitProcess(runtime, { args: [] }, "");
  if (!isExact) escapeSubcommands(runtime, root);
  for (const { spec, values } of commands) {
    const entries = spec.parameters
      .filter(({ flags }) => flags.length > 0)
      .map(({ key }) => [key, values.get(key) ?? UNDEFINED] as const);
    const options = createObject(runtime, "dict", isExact ? entries : [...entries, [UNKNOWN_KEY, createUnknown()]]);
    parsedOptions.set(spec, options);
    const args = spec.parameters
      .filter(({ flags }) => flags.length === 0)
      .map(({ key }) => values.get(key) ?? UNDEFINED);
    if (spec.handler && (spec === commands.at(-1)?.spec || !isExact))
      runtime.call(spec.handler, { args: [...args, options, createParserValue("Commander", spec)] });
  }
}

const callCommandMethod: Intrinsic = (runtime, call, name) => {
  const receiver = findCommandSpec(call.receiver)
    ? call.receiver
    : globalPrograms.getOrInsertComputed(runtime, createCommand);
  const method = name.split(/[.#]/).at(-1) ?? "";
  const first = getArgument(call, 0);
  const [, second, third] = call.args;
  const declared = findCommandSpec(receiver);
  if (!declared) return undefined;
  if (method === "opts") return parsedOptions.get(declared) ?? createUnknown();
  if (method === "parse" || method === "parseAsync") {
    declared.isIncomplete ||= second !== undefined;
    parseProgram(runtime, declared, call.args[0]);
    return receiver;
  }
  if (method === "help" || method === "error") return exitProcess(runtime, call, name);
  const spec = getSpecToExtend(runtime, receiver);
  if (method === "command") {
    const command = createCommand(runtime);
    const subcommand = getSpecToExtend(runtime, command);
    subcommand.parameters.push(...parseOperandUsage(runtime, first.text));
    spec.subcommands.set(getString(first)?.split(" ")[0] ?? `<${spec.subcommands.size}>`, subcommand);
    spec.isIncomplete ||= second !== undefined || !first.constant;
    return second?.known ? receiver : command;
  }
  if (method === "option" || method === "requiredOption") addOption(runtime, spec, call.args);
  else if ((method === "argument" || method === "arguments") && !third?.invoke)
    spec.parameters.push(...parseOperandUsage(runtime, first.text, third));
  else if (method === "action") spec.handler = getArgument(call, 0);
  else if (
    !/^(?:name|description|summary|version|usage|alias|addHelpText|showHelpAfterError|outputHelp)$/.test(method)
  ) {
    spec.isIncomplete = true;
    const added = findCommandSpec(first);
    if (added) spec.subcommands.set(`<${spec.subcommands.size}>`, added);
    for (const argument of call.args) runtime.escape(argument);
  }
  return receiver;
};

const PROGRAM_METHODS =
  "{opts,parse,parseAsync,command,option,requiredOption,argument,arguments,action,name,description,version,usage,addOption,addCommand,addArgument,hook}";

export const commanderIntrinsics: IntrinsicTable = {
  "commander.{Command,createCommand}": createCommand,
  [`Commander#* commander.program.${PROGRAM_METHODS} commander.${PROGRAM_METHODS}`]: callCommandMethod,
};
