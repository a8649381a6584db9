import { createInstance, createUnknown } from "../../library/abstract-value.ts";
import { closures } from "../functions.ts";
import { exitProcess, getArgument, toInteger } from "../intrinsics/shared.ts";
import { createListObject } from "../objects.ts";
import type { Intrinsic, IntrinsicTable, ScriptRuntime } from "../runtime.ts";
import {
  type Call,
  createConstant,
  getNumber,
  getString,
  mapAlternatives,
  NULL,
  type ScriptValue,
  weakenValue,
} from "../values.ts";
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

/** The parameters that click's decorators have declared for a function. */
const declaredParameters = new WeakMap<ScriptValue, ParameterSpec[]>();
/** The arguments of `typer.Option` and `typer.Argument`, by the `fields` of their result. */
const typerDeclarations = new WeakMap<object, Call & { isOption: boolean }>();

const createDecorator = (decorate: (target: ScriptValue) => ScriptValue): ScriptValue => ({
  ...createUnknown(),
  invoke: (call) => decorate(getArgument(call, 0)),
});
const toPath = (value: ScriptValue): ScriptValue => mapAlternatives(value, (one) => createInstance("Path", one));

/** An option with these can get its value elsewhere than from the arguments. */
function hasOtherSource({ keywords, isOpen }: Call): boolean {
  return (
    isOpen === true ||
    ["envvar", "prompt", "callback", "flag_value", "count", "default_factory"].some((name) => keywords?.has(name))
  );
}

/** A declaration such as `--color/--no-color` is two flags. */
function createFlags(names: readonly string[], key: string, defaultValue: ScriptValue): ParameterSpec[] {
  return [true, false]
    .map((isSet) => ({
      flags: names.flatMap((name) => name.split("/")[isSet ? 0 : 1]?.trim() || []),
      key,
      arity: 0 as const,
      defaultValue,
      flagValue: createConstant(isSet),
    }))
    .filter(({ flags }) => flags.length > 0);
}

function weakenParameter(parameter: ParameterSpec): ParameterSpec {
  return {
    ...parameter,
    defaultValue: weakenValue(parameter.defaultValue),
    flagValue: createUnknown(),
    convert: weakenValue,
  };
}

function createClickParameters(runtime: ScriptRuntime, call: Call): ParameterSpec[] {
  const { args, keywords = new Map<string, ScriptValue>() } = call;
  const names = args.map(({ text }) => text);
  const flags = names.filter((name) => name.startsWith("-"));
  const name =
    names.find((one) => !one.startsWith("-")) ?? flags.find((flag) => flag.startsWith("--")) ?? flags[0] ?? "";
  const key = name
    .replace(/^-+|\/.*/g, "")
    .replaceAll("-", "_")
    .toLowerCase();
  const [declaredDefault, type] = [keywords.get("default"), keywords.get("type")];
  if (
    keywords.has("is_flag") ||
    keywords.has("flag_value") ||
    keywords.has("count") ||
    flags.some((flag) => flag.includes("/"))
  ) {
    const parameters = createFlags(flags, key, declaredDefault ?? createConstant(false));
    return declaredDefault?.text === "true" && parameters.length === 1 ? parameters.map(weakenParameter) : parameters;
  }
  const isRepeatable = keywords.has("multiple");
  const arity = keywords.has("nargs")
    ? "*"
    : flags.length === 0 && (declaredDefault || keywords.has("required"))
      ? "?"
      : 1;
  const isInteger = type?.qualifiedName === "int" || getNumber(declaredDefault) !== undefined;
  const isText = !type || /^(?:str|click\.Choice\(\))$/.test(type.qualifiedName ?? "");
  const convert = isInteger
    ? toInteger
    : type?.qualifiedName === "click.Path()"
      ? toPath
      : isText
        ? undefined
        : weakenValue;
  const defaultValue = declaredDefault && convert && declaredDefault.known ? convert(declaredDefault) : declaredDefault;
  if (defaultValue?.invoke) runtime.escape(defaultValue);
  return [
    {
      flags,
      key,
      arity,
      isRepeatable,
      convert,
      defaultValue: defaultValue?.invoke
        ? createUnknown()
        : (defaultValue ?? (isRepeatable || arity === "*" ? createListObject(runtime, []) : NULL)),
    },
  ];
}

/** Typer derives the parameters from the signature. */
function createTyperParameters(handler: ScriptValue): ParameterSpec[] | undefined {
  const closure = closures.get(handler);
  return closure?.definition.parameters.flatMap(([binding], index) => {
    const key = binding?.name ?? "";
    const annotation = closure.definition.annotations?.[index] ?? "";
    if (annotation.includes("Context")) return [];
    const signatureDefault = closure.defaults[index];
    const declaration = signatureDefault?.fields && typerDeclarations.get(signatureDefault.fields);
    const defaultValue = declaration ? (declaration.keywords?.get("default") ?? declaration.args[0]) : signatureDefault;
    const isOption = declaration
      ? declaration.isOption
      : annotation.includes("Option(") || (signatureDefault !== undefined && !annotation.includes("Argument("));
    const names = declaration
      ? declaration.args.slice(1).map(({ text }) => text)
      : (annotation.match(/(?<=["'])-[\w/-]+(?=["'])/g) ?? []);
    const flag = key.replaceAll("_", "-");
    const convert = /\bPath\b/.test(annotation)
      ? toPath
      : /\bint\b/.test(annotation)
        ? toInteger
        : /\bstr\b|^$/.test(annotation)
          ? undefined
          : weakenValue;
    const isList = /\blist\[/i.test(annotation);
    const parameters: ParameterSpec[] =
      /\bbool\b/.test(annotation) || typeof defaultValue?.constant?.value === "boolean"
        ? createFlags(names.length > 0 ? names : [`--${flag}/--no-${flag}`], key, defaultValue ?? createUnknown())
        : [
            {
              flags: isOption ? (names.length > 0 ? names : [`--${flag}`]) : [],
              key,
              arity: isOption ? 1 : isList ? "*" : "?",
              isRepeatable: isOption && isList,
              convert,
              defaultValue:
                defaultValue && getString(defaultValue) !== undefined && convert
                  ? convert(defaultValue)
                  : (defaultValue ?? createUnknown()),
            },
          ];
    return (declaration ? hasOtherSource(declaration) : /envvar|prompt|callback/.test(annotation))
      ? parameters.map(weakenParameter)
      : parameters;
  });
}

function runCommand(runtime: ScriptRuntime, root: CommandSpec, call: Call): ScriptValue {
  const { commands, isExact, showsHelp } = parseCommandLine(runtime, root, call.keywords?.get("args") ?? call.args[0]);
  if (showsHelp) return exitProcess(runtime, { args: [] }, "") ?? createUnknown();
  if (!isExact) escapeSubcommands(runtime, root);
  for (const { spec, values } of commands)
    if (spec.handler) runtime.call(spec.handler, { args: [], keywords: values, isOpen: !isExact });
  return createUnknown();
}

/** A click command or a Typer application. Calling it parses the arguments. */
function createCommandValue(runtime: ScriptRuntime, spec: CommandSpec, type: string): ScriptValue {
  const invoke = (call: Call): ScriptValue => {
    const [onlyCommand, ...others] = spec.subcommands.values();
    return runCommand(
      runtime,
      type === "Typer" && !spec.handler && onlyCommand && others.length === 0 ? onlyCommand : spec,
      call,
    );
  };
  return { ...createParserValue(type, spec), invoke };
}

function createHandlerSpec(runtime: ScriptRuntime, handler: ScriptValue, isTyper: boolean): CommandSpec {
  const parameters = isTyper ? createTyperParameters(handler) : (declaredParameters.get(handler) ?? []);
  return { ...createCommandSpec(runtime), handler, parameters: parameters ?? [], isIncomplete: !parameters };
}

function getCommandName({ definition }: ScriptValue): string {
  return definition?.name?.replaceAll("_", "-") ?? "";
}

const declareCommand: Intrinsic = (runtime, call, name) => {
  const isTyper = name.startsWith("Typer");
  const declaredName = getString(getArgument(call, 0, "name"));
  const decorate = (handler: ScriptValue): ScriptValue => {
    const spec = createHandlerSpec(runtime, handler, isTyper);
    spec.isIncomplete ||= ["cls", "chain", "context_settings"].some((keyword) => call.keywords?.has(keyword));
    const { subcommands } = getSpecToExtend(runtime, call.receiver);
    const commandName = declaredName ?? getCommandName(handler);
    subcommands.set(subcommands.has(commandName) ? `<${subcommands.size}>` : commandName, spec);
    return isTyper ? handler : createCommandValue(runtime, spec, "Click");
  };
  return call.args[0]?.invoke ? decorate(call.args[0]) : createDecorator(decorate);
};

const addSubcommand: Intrinsic = (runtime, call) => {
  const spec = getSpecToExtend(runtime, call.receiver);
  const subcommand = findCommandSpec(call.args[0]);
  const name = getString(getArgument(call, 1, "name")) ?? (subcommand?.handler && getCommandName(subcommand.handler));
  if (subcommand) spec.subcommands.set(name || `<${spec.subcommands.size}>`, subcommand);
  return subcommand && createUnknown();
};

/** Python's click and Typer. */
export const clickIntrinsics: IntrinsicTable = {
  "click.{option,argument}": (runtime, call) =>
    createDecorator((handler) => {
      const parameters = createClickParameters(runtime, call);
      const callback = call.keywords?.get("callback");
      if (callback) runtime.escape(callback);
      declaredParameters
        .getOrInsert(handler, [])
        .unshift(...(hasOtherSource(call) ? parameters.map(weakenParameter) : parameters));
      return handler;
    }),
  "click.{pass_context,pass_obj}": (_runtime, call) => getArgument(call, 0),
  "click.{version_option,help_option,confirmation_option}": () => createDecorator((handler) => handler),
  "click.{command,group} Click#{command,group} Typer#command": declareCommand,
  "Click#add_command Typer#add_typer": addSubcommand,
  "typer.Typer": (runtime) => createCommandValue(runtime, createCommandSpec(runtime), "Typer"),
  "Typer#callback": (runtime, { receiver }) =>
    createDecorator((handler) => {
      const { parameters, isIncomplete } = createHandlerSpec(runtime, handler, true);
      const spec = getSpecToExtend(runtime, receiver);
      Object.assign(spec, { handler, parameters, isIncomplete: spec.isIncomplete || isIncomplete });
      return handler;
    }),
  "typer.run": (runtime, call) =>
    runCommand(runtime, createHandlerSpec(runtime, getArgument(call, 0), true), { args: [] }),
  "typer.{Option,Argument}": (_runtime, call, name) => {
    const fields = new Map();
    typerDeclarations.set(fields, { ...call, isOption: name === "typer.Option" });
    return { ...createUnknown(), fields };
  },
};
