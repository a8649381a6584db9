import { createUnknown } from "../../library/abstract-value.ts";
import { exitProcess, getArgument } from "../intrinsics/shared.ts";
import { createListObject, createObject, getElements, UNKNOWN_KEY } from "../objects.ts";
import type { Intrinsic, IntrinsicTable, ScriptRuntime } from "../runtime.ts";
import { type Call, createConstant, getString, isNullish, NULL, type ScriptValue } from "../values.ts";
import {
  type CommandSpec,
  createCommandSpec,
  createParserValue,
  escapeSubcommands,
  findCommandSpec,
  getSpecToExtend,
  type ParameterSpec,
  parseCommandLine,
} from "./parse.ts";

const ARITIES: Readonly<Record<string, ParameterSpec["arity"]>> = { "?": "?", "*": "*", "+": "*" };

function createSpec(runtime: ScriptRuntime, { keywords = new Map(), isOpen }: Call): CommandSpec {
  const spec = createCommandSpec(runtime);
  const parentList = keywords.get("parents");
  const parents = parentList ? getElements(runtime, parentList).items.map(findCommandSpec) : [];
  for (const parent of parents) {
    spec.parameters.push(...(parent?.parameters ?? []));
    for (const [key, value] of parent?.defaults ?? []) spec.defaults.set(key, value);
  }
  spec.isIncomplete =
    isOpen ||
    parents.some((parent) => !parent || parent.isIncomplete) ||
    ["argument_default", "prefix_chars", "fromfile_prefix_chars", "conflict_handler"].some((name) =>
      keywords.has(name),
    );
  return spec;
}

const addArgument: Intrinsic = (runtime, { receiver, args, keywords = new Map<string, ScriptValue>(), isOpen }) => {
  const spec = getSpecToExtend(runtime, receiver);
  const names = args.map(({ text }) => text);
  const flags = names.filter((name) => name.startsWith("-"));
  const name = (flags.find((flag) => flag.startsWith("--")) ?? names[0] ?? "").replace(/^-+/, "");
  const key = keywords.get("dest")?.text ?? (flags.length > 0 ? name.replaceAll("-", "_") : name);
  const action = keywords.get("action")?.text ?? "store";
  const [type, nargs, declaredDefault] = ["type", "nargs", "default"].map((keyword) => keywords.get(keyword));
  const converter =
    type && /^(?:int|float)$/.test(getString(type) ?? "") ? { ...createUnknown(), qualifiedName: type.text } : type;
  const convert = (value: ScriptValue): ScriptValue =>
    converter && !converter.constant ? runtime.call(converter, { args: [value] }) : value;
  const arity = nargs ? (ARITIES[nargs.text] ?? "*") : 1;
  const implicitDefault = arity === "*" && flags.length === 0 ? createListObject(runtime, []) : NULL;
  const defaultValue =
    declaredDefault && getString(declaredDefault) !== undefined
      ? convert(declaredDefault)
      : (declaredDefault ?? implicitDefault);
  const addFlag = (flagValue: ScriptValue, fallback: ScriptValue, spellings = flags): unknown =>
    spec.parameters.push({ flags: spellings, key, arity: 0, flagValue, defaultValue: declaredDefault ?? fallback });
  const isOptparse = receiver?.text === "OptionParser";
  if (action === "store_true" || action === "store_false")
    addFlag(createConstant(action === "store_true"), isOptparse ? NULL : createConstant(action === "store_false"));
  else if (action === "store_const") addFlag(keywords.get("const") ?? NULL, NULL);
  else if (action === "count" || action === "version" || action === "help") addFlag(createUnknown(), NULL);
  else if (action === "argparse.BooleanOptionalAction") {
    addFlag(createConstant(true), NULL);
    addFlag(createConstant(false), NULL, [`--no-${name}`]);
  } else
    spec.parameters.push({
      flags,
      key,
      arity,
      defaultValue,
      convert,
      flagValue: keywords.get("const") ?? NULL,
      isRepeatable: action === "append",
    });
  const isModelled =
    /^(?:store(?:_true|_false|_const)?|append|count|version|help|argparse\.BooleanOptionalAction)$/.test(action) &&
    (!nargs || nargs.text in ARITIES);
  spec.isIncomplete ||=
    isOpen || !isModelled || [...args, keywords.get("dest") ?? NULL].some(({ constant }) => !constant);
  if (!isModelled) for (const value of keywords.values()) runtime.escape(value);
  // An explicit default replaces one from an earlier `set_defaults`.
  if (declaredDefault) spec.defaults.delete(key);
  return createUnknown();
};

const parseArguments: Intrinsic = (runtime, call, name) => {
  const list = call.keywords?.get("args") ?? call.args[0];
  const spec = findCommandSpec(call.receiver) ?? { ...createCommandSpec(runtime), isIncomplete: true };
  spec.isIncomplete ||= call.args.length > 1 || call.keywords?.has("namespace");
  const { commands, isExact, showsHelp } = parseCommandLine(
    runtime,
    spec,
    list && !(list.constant && isNullish(list)) ? list : undefined,
  );
  if (showsHelp) return exitProcess(runtime, { args: [] }, name);
  const entries = commands.flatMap(({ values }) => [...values]);
  if (!isExact) escapeSubcommands(runtime, spec);
  const namespace = createObject(runtime, "instance", isExact ? entries : [...entries, [UNKNOWN_KEY, createUnknown()]]);
  const returnsOperands = name.endsWith("known_args") || call.receiver?.text === "OptionParser";
  return returnsOperands
    ? createListObject(runtime, [
        namespace,
        createListObject(runtime, commands.at(-1)?.operands ?? [], isExact && !name.endsWith("known_args")),
      ])
    : namespace;
};

/** Python's `argparse` and `optparse`. */
export const argparseIntrinsics: IntrinsicTable = {
  "argparse.ArgumentParser": (runtime, call) => createParserValue("Parser", createSpec(runtime, call)),
  "optparse.OptionParser": (runtime, call) => ({
    ...createParserValue("Parser", createSpec(runtime, call)),
    text: "OptionParser",
  }),
  "Parser#{add_argument,add_option}": addArgument,
  "Parser#{add_argument_group,add_mutually_exclusive_group}": (_runtime, { receiver }) => receiver,
  "Parser#add_subparsers": (runtime, { receiver, keywords }) => {
    const spec = getSpecToExtend(runtime, receiver);
    spec.subcommandKey = keywords?.get("dest")?.text;
    if (spec.subcommandKey && !spec.defaults.has(spec.subcommandKey)) spec.defaults.set(spec.subcommandKey, NULL);
    return receiver;
  },
  "Parser#add_parser": (runtime, call) => {
    const spec = getSpecToExtend(runtime, call.receiver);
    const subcommand = createSpec(runtime, call);
    const aliases = call.keywords?.get("aliases");
    for (const name of [getArgument(call, 0, "name"), ...(aliases ? getElements(runtime, aliases).items : [])]) {
      spec.isIncomplete ||= !name.constant;
      spec.subcommands.set(name.constant ? name.text : `<${spec.subcommands.size}>`, subcommand);
    }
    return createParserValue("Parser", subcommand);
  },
  "Parser#set_defaults": (runtime, { receiver, keywords = new Map(), isOpen }) => {
    const spec = getSpecToExtend(runtime, receiver);
    spec.isIncomplete ||= isOpen;
    for (const [key, value] of keywords) spec.defaults.set(key, value);
    return createUnknown();
  },
  "Parser#{parse_args,parse_known_args}": parseArguments,
  "Parser#{error,exit}": exitProcess,
  "Parser#{print_help,print_usage,format_help}": () => createUnknown(),
  "Parser#*": (runtime, { receiver }) => {
    getSpecToExtend(runtime, receiver).isIncomplete = true;
    return undefined;
  },
};
