import { createUnknown } from "../../library/abstract-value.ts";
import { createListObject, getElements } from "../objects.ts";
import type { ScriptRuntime } from "../runtime.ts";
import { createConstant, getString, type ScriptValue, weakenValue } from "../values.ts";

export interface ParameterSpec {
  /** Empty for a positional parameter. */
  flags: readonly string[];
  key: string;
  /** The number of values: none, one, at most one, or any number. */
  arity: 0 | 1 | "?" | "*";
  defaultValue: ScriptValue;
  /** The value of an option that is passed without one. */
  flagValue?: ScriptValue;
  isRepeatable?: boolean;
  convert?: (value: ScriptValue) => ScriptValue;
}

/** A command as a script declares it to an argument parser. */
export interface CommandSpec {
  parameters: ParameterSpec[];
  subcommands: Map<string, CommandSpec>;
  /** The key that receives the name of the subcommand. */
  subcommandKey?: string;
  defaults: Map<string, ScriptValue>;
  handler?: ScriptValue;
  /** It has a declaration that is not modelled, or one that may not run. */
  isIncomplete?: boolean;
  /** Its options are also accepted after a subcommand. */
  hasGlobalOptions?: boolean;
  branchDepth: number;
}

export interface ParsedCommand {
  spec: CommandSpec;
  values: Map<string, ScriptValue>;
  operands: ScriptValue[];
}

export interface ParsedLine {
  /** The root command, then each subcommand. */
  commands: ParsedCommand[];
  /** If false, the values are uncertain, and any subcommand may run. */
  isExact: boolean;
  showsHelp: boolean;
}

/** By the `fields` of the value that stands for the parser. */
const specs = new WeakMap<object, CommandSpec>();

export function createCommandSpec({ flow }: ScriptRuntime): CommandSpec {
  return { parameters: [], subcommands: new Map(), defaults: new Map(), branchDepth: flow.branchDepth };
}

/** A library object whose methods are the intrinsics `TYPE#method`. */
export function createParserValue(type: string, spec: CommandSpec): ScriptValue {
  const fields = new Map();
  specs.set(fields, spec);
  return { text: type, known: false, qualifiedName: `${type}#`, fields };
}

export function findCommandSpec(parser: ScriptValue | undefined): CommandSpec | undefined {
  return parser?.fields && specs.get(parser.fields);
}

/** The spec that a method of `parser` adds a declaration to. */
export function getSpecToExtend(runtime: ScriptRuntime, parser: ScriptValue | undefined): CommandSpec {
  const spec = findCommandSpec(parser) ?? createCommandSpec(runtime);
  spec.isIncomplete ||= spec.branchDepth !== runtime.flow.branchDepth;
  return spec;
}

export function toCamelCase(name: string): string {
  return name.replace(/-(\w)/g, (_match, letter: string) => letter.toUpperCase());
}

function convertValue({ convert }: ParameterSpec, value: ScriptValue): ScriptValue {
  return convert ? convert(value) : value;
}

function createParsedCommand(spec: CommandSpec): ParsedCommand {
  // Of several options with one key, the first has the default.
  const defaults = spec.parameters.toReversed().map(({ key, defaultValue }) => [key, defaultValue] as const);
  return { spec, values: new Map([...defaults, ...spec.defaults]), operands: [] };
}

function bindOperands(runtime: ScriptRuntime, { spec, values, operands }: ParsedCommand): boolean {
  const positionals = spec.parameters.filter(({ flags }) => flags.length === 0);
  const remaining = [...operands];
  for (const [index, parameter] of positionals.entries()) {
    const requiredCount = positionals.slice(index + 1).filter(({ arity }) => arity === 1).length;
    const available = parameter.arity === 1 ? 1 : Math.max(remaining.length - requiredCount, 0);
    const taken = remaining
      .splice(0, parameter.arity === "*" ? available : Math.min(available, 1))
      .map((word) => convertValue(parameter, word));
    if (taken[0]) values.set(parameter.key, parameter.arity === "*" ? createListObject(runtime, taken) : taken[0]);
  }
  return remaining.length === 0 || positionals.length === 0;
}

/** Consumes the values of the option `word` from `words`. Returns false if no command declares it. */
function bindOption(
  runtime: ScriptRuntime,
  commands: readonly ParsedCommand[],
  word: ScriptValue,
  words: ScriptValue[],
  repeated: Map<ParameterSpec, ScriptValue[]>,
): boolean {
  const [, flag = "", attachedText] = /^([^=]+)(?:=(.*))?$/s.exec(word.text) ?? [];
  const declares = ({ flags }: ParameterSpec): boolean => flags.includes(flag);
  const command = commands.find(
    (one) => (one === commands.at(-1) || one.spec.hasGlobalOptions) && one.spec.parameters.some(declares),
  );
  const parameter = command?.spec.parameters.find(declares);
  if (!command || !parameter) return false;
  const { arity, key } = parameter;
  const valueCount = Math.min(
    arity === "*" ? words.length : arity === 0 ? 0 : 1,
    ...words.flatMap(({ text }, index) => (text.startsWith("-") && arity !== 1 ? [index] : [])),
  );
  const attached =
    attachedText === undefined
      ? undefined
      : word.constant
        ? createConstant(attachedText)
        : { ...word, text: attachedText };
  const taken = (attached ? [attached] : words.splice(0, valueCount)).map((value) => convertValue(parameter, value));
  const value = arity === "*" ? createListObject(runtime, taken) : (taken[0] ?? parameter.flagValue ?? createUnknown());
  const all = repeated.getOrInsert(parameter, []);
  all.push(value);
  const { defaultValue } = parameter;
  const defaults = parameter.isRepeatable && defaultValue.table ? getElements(runtime, defaultValue).items : [];
  command.values.set(
    key,
    parameter.isRepeatable ? createListObject(runtime, [...defaults, ...all], defaults.length === 0) : value,
  );
  return arity !== 0 || !attached;
}

/** `-vf` as `-v` and `-f`, if each is a flag without a value. */
function splitShortFlags({ parameters }: CommandSpec, word: ScriptValue): ScriptValue[] | undefined {
  const shortFlags = /^-[a-z]{2,9}$/i.test(getString(word) ?? "")
    ? [...word.text.slice(1)].map((letter) => `-${letter}`)
    : undefined;
  const isFlag = (flag: string): boolean => parameters.some(({ flags, arity }) => arity === 0 && flags.includes(flag));
  return shortFlags?.every(isFlag) ? shortFlags.map(createConstant) : undefined;
}

/** Binds `list`, by default the script's arguments, to the declarations of `root`. */
export function parseCommandLine(
  runtime: ScriptRuntime,
  root: CommandSpec,
  list?: ScriptValue,
  start = list ? 0 : runtime.isPython ? 1 : 2,
): ParsedLine {
  const elements = getElements(runtime, list ?? runtime.argumentList);
  const words = elements.items.slice(start);
  const line = {
    commands: [createParsedCommand(root)],
    isExact: elements.isExact && words.every((word) => getString(word) !== undefined),
    showsHelp: false,
  };
  const repeated = new Map<ParameterSpec, ScriptValue[]>();
  let current = line.commands[0] as ParsedCommand;
  let acceptsOptions = true;
  for (let word = words.shift(); word; word = words.shift()) {
    const { spec, operands } = current;
    const isPastOperands = operands.length >= spec.parameters.filter(({ flags }) => flags.length === 0).length;
    const subcommand = isPastOperands || spec.hasGlobalOptions ? spec.subcommands.get(word.text) : undefined;
    if (acceptsOptions && word.text === "--") acceptsOptions = false;
    else if (acceptsOptions && /^-./.test(word.text)) {
      if (bindOption(runtime, line.commands, word, words, repeated)) continue;
      const bundled = splitShortFlags(spec, word);
      if (bundled) words.unshift(...bundled);
      else if (word.text === "--help") line.showsHelp = true;
      else line.isExact = false;
    } else if (subcommand) {
      if (spec.subcommandKey) current.values.set(spec.subcommandKey, word);
      current = createParsedCommand(subcommand);
      line.commands.push(current);
    } else {
      operands.push(word);
      line.isExact &&= spec.subcommands.size === 0 || !isPastOperands;
    }
  }
  for (const command of line.commands)
    line.isExact = bindOperands(runtime, command) && line.isExact && !command.spec.isIncomplete;
  if (!line.isExact)
    for (const { values } of line.commands) for (const [key, value] of values) values.set(key, weakenValue(value));
  return { ...line, showsHelp: line.showsHelp && line.isExact };
}

/** Evaluates as callbacks the handlers of the subcommands under `spec`, of which any may run. */
export function escapeSubcommands(runtime: ScriptRuntime, spec: CommandSpec): void {
  const reachable = new Set(spec.subcommands.values());
  for (const { handler, defaults, subcommands } of reachable) {
    for (const value of [...defaults.values(), ...(handler ? [handler] : [])]) runtime.escape(value);
    for (const subcommand of subcommands.values()) reachable.add(subcommand);
  }
}
