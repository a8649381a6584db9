import { createUnknown } from "../../library/abstract-value.ts";
import { getArgument } from "../intrinsics/shared.ts";
import { sliceValue } from "../members.ts";
import { createListObject, createObject, getElements, isList, listEntries, UNKNOWN_KEY } from "../objects.ts";
import type { Intrinsic, IntrinsicTable, ScriptRuntime } from "../runtime.ts";
import {
  type Call,
  createConstant,
  getString,
  isNullish,
  type ScriptValue,
  UNDEFINED,
  weakenValue,
} from "../values.ts";
import { parseOperandUsage } from "./commander.ts";
import {
  type CommandSpec,
  createCommandSpec,
  createParserValue,
  escapeSubcommands,
  findCommandSpec,
  getSpecToExtend,
  type ParsedLine,
  parseCommandLine,
  toCamelCase,
} from "./parse.ts";

/** The arguments that a yargs parser was created with. */
const yargsArguments = new WeakMap<CommandSpec, ScriptValue | undefined>();

function getSetting(runtime: ScriptRuntime, settings: ScriptValue | undefined, name: string): ScriptValue | undefined {
  const value = settings && runtime.getMember(settings, createConstant(name));
  return value?.constant && isNullish(value) ? undefined : value;
}

/** The entries of a settings object. One that is not exact makes `spec` incomplete. */
function listSettings(
  runtime: ScriptRuntime,
  spec: CommandSpec,
  settings: ScriptValue | undefined,
): [string, ScriptValue][] {
  const { entries = [], isExact = !settings } = settings?.table ? listEntries(runtime, settings.table) : {};
  spec.isIncomplete ||= !isExact;
  return entries;
}

function listNames(runtime: ScriptRuntime, value: ScriptValue | undefined): string[] {
  return (value ? (isList(value) ? getElements(runtime, value).items : [value]) : []).map(({ text }) => text);
}

const toFlag = (name: string): string => (name.length === 1 ? `-${name}` : `--${name}`);

/** Declares an option from its settings, as `util.parseArgs` and yargs take them. */
function addOption(runtime: ScriptRuntime, spec: CommandSpec, key: string, settings: ScriptValue | undefined): void {
  const [type, alias, short, declaredDefault, multiple, coerce] = [
    "type",
    "alias",
    "short",
    "default",
    "multiple",
    "coerce",
  ].map((name) => getSetting(runtime, settings, name));
  const names = [key, ...listNames(runtime, alias ?? short)];
  const isBoolean = type?.text === "boolean" || typeof declaredDefault?.constant?.value === "boolean";
  spec.isIncomplete ||=
    coerce !== undefined || (!isBoolean && !/^(?:string|number|array)$/.test(type?.text ?? "string"));
  if (coerce) runtime.escape(coerce);
  spec.parameters.push({
    flags: names.map(toFlag),
    key,
    arity: isBoolean ? 0 : type?.text === "array" ? "*" : 1,
    isRepeatable: multiple?.text === "true",
    flagValue: createConstant(true),
    defaultValue: declaredDefault ?? UNDEFINED,
    convert: type?.text === "string" ? undefined : weakenNumber,
  });
}

/** A parser may convert such a word to a number or a boolean. */
function weakenNumber(word: ScriptValue): ScriptValue {
  return /^(?:[-+.\d]|true$|false$)/.test(word.text) ? weakenValue(word) : word;
}

/** The result of minimist or yargs, in which an option has all its names. */
function createResult(
  runtime: ScriptRuntime,
  { commands, isExact }: ParsedLine,
  toKeys: (name: string) => string[],
): ScriptValue {
  const entries = commands.flatMap(({ spec, values }) =>
    spec.parameters.flatMap(({ key, flags }) =>
      [key, ...flags.map((flag) => flag.replace(/^-+/, ""))]
        .flatMap(toKeys)
        .map((name) => [name, values.get(key) ?? UNDEFINED] as const),
    ),
  );
  const operands = commands.flatMap(({ spec, values, operands: words }) => [
    ...(spec.subcommandKey && values.get(spec.subcommandKey) ? [values.get(spec.subcommandKey) as ScriptValue] : []),
    ...(spec.parameters.some(({ flags }) => flags.length === 0) ? [] : words),
  ]);
  const present = entries.filter(([, value]) => value !== UNDEFINED);
  return createObject(runtime, "dict", [
    ...present,
    ["_", createListObject(runtime, operands.map(weakenNumber), isExact)],
    ...(isExact ? [] : [[UNKNOWN_KEY, createUnknown()] as const]),
  ]);
}

/** Minimist and yargs accept any long option. It takes the next word unless that is an option. */
function addUndeclaredOptions(runtime: ScriptRuntime, spec: CommandSpec, list: ScriptValue | undefined): void {
  const declaredFlags = new Set(
    [spec, ...spec.subcommands.values()].flatMap(({ parameters }) => parameters.flatMap(({ flags }) => flags)),
  );
  for (const { text } of getElements(runtime, list ?? runtime.argumentList).items) {
    const flag = /^--(?!no-)[a-z][a-z-]*(?==|$)/.exec(text)?.[0];
    if (flag && !declaredFlags.has(flag))
      spec.parameters.push({
        flags: [flag],
        key: flag.slice(2),
        arity: "?",
        flagValue: createConstant(true),
        defaultValue: UNDEFINED,
        convert: weakenNumber,
      });
  }
}

const parseWithNode: Intrinsic = (runtime, { args: [config] }) => {
  const spec = createCommandSpec(runtime);
  for (const [key, settings] of listSettings(runtime, spec, getSetting(runtime, config, "options")))
    addOption(runtime, spec, key, settings);
  const { commands, isExact, showsHelp } = parseCommandLine(runtime, spec, getSetting(runtime, config, "args"));
  const entries = [...(commands[0]?.values ?? [])].filter(([, value]) => value !== UNDEFINED);
  const values = createObject(
    runtime,
    "dict",
    isExact && !showsHelp ? entries : [...entries, [UNKNOWN_KEY, createUnknown()]],
  );
  return createObject(runtime, "dict", [
    ["values", values],
    ["positionals", createListObject(runtime, commands[0]?.operands ?? [], isExact)],
    ["tokens", createUnknown()],
  ]);
};

const parseWithMinimist: Intrinsic = (runtime, { args: [list, config] }) => {
  const spec = createCommandSpec(runtime);
  const getParameter = (key: string) => {
    if (!spec.parameters.some(({ flags }) => flags.includes(toFlag(key))))
      spec.parameters.push({
        flags: [toFlag(key)],
        key,
        arity: "?",
        flagValue: createConstant(true),
        defaultValue: UNDEFINED,
        convert: weakenNumber,
      });
    return spec.parameters.find(({ flags }) => flags.includes(toFlag(key))) ?? {};
  };
  for (const [key, aliases] of listSettings(runtime, spec, getSetting(runtime, config, "alias")))
    Object.assign(getParameter(key), { flags: [key, ...listNames(runtime, aliases)].map(toFlag) });
  for (const key of listNames(runtime, getSetting(runtime, config, "boolean")))
    Object.assign(getParameter(key), { arity: 0, defaultValue: createConstant(false) });
  for (const key of listNames(runtime, getSetting(runtime, config, "string")))
    Object.assign(getParameter(key), { flagValue: createConstant("") });
  for (const [key, defaultValue] of listSettings(runtime, spec, getSetting(runtime, config, "default")))
    Object.assign(getParameter(key), { defaultValue });
  spec.isIncomplete ||= listSettings(runtime, spec, config).some(
    ([name, value]) => !/^(?:alias|boolean|string|default)$/.test(name) || value.text === "true",
  );
  addUndeclaredOptions(runtime, spec, list);
  return createResult(runtime, parseCommandLine(runtime, spec, list), (name) => [name]);
};

function createYargs(runtime: ScriptRuntime): CommandSpec {
  return { ...createCommandSpec(runtime), hasGlobalOptions: true, subcommandKey: "<command>" };
}

function addYargsCommand(runtime: ScriptRuntime, spec: CommandSpec, { args }: Call): void {
  const [usage, builder, handler] =
    args[0]?.kind === "dict"
      ? ["command", "builder", "handler"].map((name) => getSetting(runtime, args[0], name))
      : [args[0], args[2], args[3]];
  const name = getString(usage)?.split(" ")[0];
  const isDefault = name === "$0" || name === "*";
  const subcommand = isDefault ? spec : createYargs(runtime);
  spec.isIncomplete ||= name === undefined;
  if (!isDefault) spec.subcommands.set(name ?? `<${spec.subcommands.size}>`, subcommand);
  subcommand.handler = handler;
  subcommand.parameters.push(...parseOperandUsage(runtime, usage?.text ?? ""));
  if (builder?.invoke) runtime.call(builder, { args: [createParserValue("Yargs", subcommand)] });
  else
    for (const [key, settings] of listSettings(runtime, subcommand, builder))
      addOption(runtime, subcommand, key, settings);
}

const callYargsMethod: Intrinsic = (runtime, call, name) => {
  const method = name.split(/[.#]/).at(-1) ?? "";
  const receiver = findCommandSpec(call.receiver) ? call.receiver : createParserValue("Yargs", createYargs(runtime));
  const spec = getSpecToExtend(runtime, receiver);
  const [first, second] = [getArgument(call, 0), call.args[1]];
  if (/^(?:parse(?:Async)?|argv)$/.test(method.replace(/Sync$/, ""))) {
    const list = call.args[0] ?? yargsArguments.get(spec);
    addUndeclaredOptions(runtime, spec, list);
    const line = parseCommandLine(runtime, spec, list);
    const result = createResult(runtime, line, (key) => [key, toCamelCase(key)]);
    const handler = line.commands.at(-1)?.spec.handler;
    if (!line.isExact) escapeSubcommands(runtime, spec);
    if (handler) runtime.call(handler, { args: [result] });
    return result;
  }
  if (method === "command") addYargsCommand(runtime, spec, call);
  else if (/^options?$/.test(method))
    for (const [key, settings] of first.constant ? [[first.text, second] as const] : listSettings(runtime, spec, first))
      addOption(runtime, spec, key, settings);
  else if (method === "positional") {
    const parameter = spec.parameters.find(({ key }) => key === first.text);
    if (parameter) parameter.defaultValue = getSetting(runtime, second, "default") ?? parameter.defaultValue;
  } else if (
    !/^(?:help|version|usage|scriptName|strict\w*|demand\w*|example|epilog(?:ue)?|wrap|describe)$/.test(method) &&
    !(method === "alias" && /^(?:h|help|v|version)$/.test(first.text))
  ) {
    spec.isIncomplete = true;
    for (const argument of call.args) runtime.escape(argument);
  }
  return receiver;
};

/** Node's `util.parseArgs`, minimist and yargs. */
export const nodeOptionIntrinsics: IntrinsicTable = {
  "util.parseArgs": parseWithNode,
  minimist: parseWithMinimist,
  "yargs/helpers.hideBin": (runtime, call) => sliceValue(runtime, getArgument(call, 0), [createConstant(2)]),
  "yargs yargs/yargs": (runtime, { args: [list] }) => {
    const spec = createYargs(runtime);
    yargsArguments.set(spec, list);
    return createParserValue("Yargs", spec);
  },
  "Yargs#* yargs.{option,options,command,usage,scriptName}": callYargsMethod,
};
