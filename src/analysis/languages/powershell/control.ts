import { createLiteral, createUnknownValue, joinValues } from "../../model/value.ts";
import { type AbstractValue, createUnknown, deriveValue, toPlainValue } from "../library/abstract-value.ts";
import { callLibrary, resolveGlobal } from "../library/calls.ts";
import type { CmdletArgument } from "./cmdlets/bind.ts";
import { changeDirectory, expandWindowsPath } from "./environment.ts";
import type { PowerShellInterpreter } from "./interpreter.ts";
import { readVariable, writeVariable } from "./variables.ts";

/** A cmdlet that runs code or changes the session itself. */
type ControlCmdlet = (
  interpreter: PowerShellInterpreter,
  args: readonly CmdletArgument[],
  input?: AbstractValue,
) => AbstractValue;

/**
 * The variable that stores the location of `Push-Location`. The leading space avoids collisions with script variables.
 */
const PUSHED_LOCATION = " pushed";

function getArgumentValues(args: readonly CmdletArgument[]): AbstractValue[] {
  return args.flatMap(({ value }, controlCmdletsByName) =>
    value && !/^(?:ea|error|scope)/i.test(args[controlCmdletsByName - 1]?.parameter ?? "") ? [value] : [],
  );
}

function getParameterValue(args: readonly CmdletArgument[], name: RegExp): AbstractValue | undefined {
  const controlCmdletsByName = args.findIndex(({ parameter }) => name.test(parameter ?? ""));
  return controlCmdletsByName < 0
    ? undefined
    : (args[controlCmdletsByName]?.value ?? args[controlCmdletsByName + 1]?.value);
}

function runBlocks(
  interpreter: PowerShellInterpreter,
  args: readonly CmdletArgument[],
  element?: AbstractValue,
): AbstractValue {
  const outputs = getArgumentValues(args).flatMap((value) => {
    const block = interpreter.blocks.get(value);
    return block ? [interpreter.runBlock(block, [], element)] : [];
  });
  return outputs.length === 1 ? (outputs[0] as AbstractValue) : deriveValue([...outputs, element]);
}

const runForEachObject: ControlCmdlet = (interpreter, args, input = createUnknown()) => {
  const [first] = getArgumentValues(args);
  if (first && !interpreter.blocks.has(first)) {
    // `ForEach-Object Name` reads a property, or calls a method.
    if (!first.known) interpreter.runCode(first);
    if (/^(?:delete|kill)$/i.test(first.text))
      callLibrary(interpreter, { ...deriveValue([input]), owner: input, property: first.text.toLowerCase() }, []);
    return /^(?:fullname|path)$/i.test(first.text) ? input : deriveValue([input]);
  }
  return interpreter.runForEach(input, (element) => runBlocks(interpreter, args, element));
};

const invokeCommand: ControlCmdlet = (interpreter, args) => {
  const [first, second] = getArgumentValues(args);
  const host =
    getParameterValue(args, /^(?:comp|cn$|session|hostn|vmn)/i) ??
    (second && !args[0]?.parameter && !interpreter.blocks.has(first as AbstractValue) ? first : undefined);
  const { context } = interpreter;
  if (!getArgumentValues(args).some((value) => interpreter.blocks.has(value) || value.qualifiedName === "Ran#"))
    context.checkCode(deriveValue(getArgumentValues(args)));
  if (!host) return runBlocks(interpreter, args);
  context.download(toPlainValue(host));
  return interpreter.runInContext(
    context.createChildContext(context.name, { executionHost: { name: host.text, type: "remote" } }),
    () => runBlocks(interpreter, args),
  );
};

const setLocation: ControlCmdlet = (interpreter, args) => {
  const { context } = interpreter;
  const path = expandWindowsPath(context, toPlainValue(getArgumentValues(args)[0] ?? createLiteral("~")));
  const stopsOnError = /^stop$/i.test(
    (getParameterValue(args, /^(?:ea|erroraction)$/i) ?? readVariable(interpreter, "ErrorActionPreference")).text,
  );
  changeDirectory(context, /^[-+]$/.test(path.text) ? createUnknownValue("$PWD") : path, stopsOnError);
  return createLiteral("");
};

const CONTROL_CMDLETS: Record<string, ControlCmdlet> = {
  "foreach-object foreach %": runForEachObject,
  "invoke-expression iex": (interpreter, args, input) => {
    const code = getArgumentValues(args)[0] ?? input ?? createUnknown();
    return interpreter.runCode(code.items ? joinValues(code.items, "\n") : code);
  },
  "invoke-command icm start-job sajb start-threadjob": invokeCommand,
  "set-location sl cd chdir": setLocation,
  "push-location pushd": (interpreter, args) => {
    interpreter.variables.set(PUSHED_LOCATION, interpreter.context.cwd);
    return setLocation(interpreter, args);
  },
  "pop-location popd": (interpreter) => {
    const directory = interpreter.variables.get(PUSHED_LOCATION) ?? interpreter.context.cwd;
    interpreter.variables.set(PUSHED_LOCATION, createUnknownValue("$PWD"));
    changeDirectory(interpreter.context, directory, true);
    return createLiteral("");
  },
  "set-alias sal new-alias nal": (interpreter, args) => {
    const [name, aliasTarget] = getArgumentValues(args);
    if (name?.known && aliasTarget) interpreter.aliases.set(name.text.toLowerCase(), aliasTarget);
    else interpreter.runCode(createUnknown());
    return createLiteral("");
  },
  "set-variable sv set new-variable nv": (interpreter, args, input) => {
    const [name, value = input ?? createUnknown()] = getArgumentValues(args);
    if (name?.known) writeVariable(interpreter, name.text, value);
    else interpreter.runCode(createUnknown());
    return createLiteral("");
  },
  "new-object": (interpreter, args) => {
    const [type = createUnknown(), ...rest] = getArgumentValues(args);
    return callLibrary(interpreter, resolveGlobal(interpreter, `${type.text.toLowerCase()}.new`), rest);
  },
};

let controlCmdletsByName: ReadonlyMap<string, ControlCmdlet> | undefined;

export function findControlCmdlet(name: string): ControlCmdlet | undefined {
  controlCmdletsByName ??= new Map(
    Object.entries(CONTROL_CMDLETS).flatMap(([names, control]) =>
      names.split(" ").map((alias) => [alias, control] as const),
    ),
  );
  return controlCmdletsByName.get(name.toLowerCase());
}
