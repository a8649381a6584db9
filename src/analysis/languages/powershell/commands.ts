import { changesRemote } from "../../model/effects.ts";
import { createLiteral, joinValues, type Value } from "../../model/value.ts";
import { CallLocator } from "../../runtime/call-locator.ts";
import type { Context } from "../../runtime/context.ts";
import { countEffectsAboveLow } from "../../runtime/record.ts";
import { applySpec } from "../../spec/apply.ts";
import { reportHeuristicEffects } from "../../spec/unknown-program.ts";
import { type AbstractValue, createUnknown, deriveValue, toPlainValue } from "../library/abstract-value.ts";
import { bindParameters, type CmdletArgument } from "./cmdlets/bind.ts";
import { findCmdlet } from "./cmdlets/index.ts";
import { findControlCmdlet } from "./control.ts";
import { expandWindowsPath } from "./environment.ts";
import type { PowerShellInterpreter } from "./interpreter.ts";
import { applyNameFilter } from "./name-filter.ts";
import { runNative } from "./native.ts";
import { countAssignments } from "./script-file.ts";
import type { CommandNode } from "./syntax/nodes.ts";

/** Cmdlets that obey the `-WhatIf` of the script that calls them. */
const WHAT_IF_CMDLET =
  /^(?:(?:Remove|Copy|Move|Rename|New|Set|Clear|Add)-(?:Item|ItemProperty|Content)|(?:Stop|Restart)-(?:Process|Service|Computer))$/i;

/** Cmdlets of cloud and directory modules that change or interrupt something. `Set-AzContext` only selects a subscription. */
const REMOTE_CHANGE_CMDLET =
  /^(?:Disable|Stop|Restart|Suspend|Clear|Set|Update|Grant|Block|Restore|Publish|Unpublish|Write)-(?:Az|AD|Mg|Msol|EC2|S3|RDS|IAM|PnP|SPO|Dba|Mailbox|DnsServer)(?!Context|Config)(?:[A-Z]|$)/;

function evaluateArguments(interpreter: PowerShellInterpreter, { words }: CommandNode): CmdletArgument[] {
  return words.flatMap((word): CmdletArgument[] => {
    if (word.type === "parameter")
      return [{ parameter: word.name, value: word.value && interpreter.evaluate(word.value) }];
    const value = interpreter.evaluate(word);
    if (word.type !== "variable" || !word.splat) return [{ value }];
    if (value.fields) return [...value.fields].map(([parameter, field]) => ({ parameter, value: field }));
    if (value.items) return [{ value }];
    interpreter.context.recordUnknown("windows:unknown.splat", { name: word.name });
    return [{ parameter: "Recurse" }, { value: { ...deriveValue([value]), text: `@${word.name}` } }];
  });
}

/** The argument list that a native program receives. */
function toNativeArguments(context: Context, args: readonly CmdletArgument[]): Value[] {
  return args.flatMap(({ parameter, value }) => {
    if (parameter === undefined)
      return (value?.items ?? (value ? [value] : [])).map((element) =>
        expandWindowsPath(context, toPlainValue(element), !/\s/.test(element.text)),
      );
    return [value ? joinValues([`-${parameter}:`, toPlainValue(value)]) : createLiteral(`-${parameter}`)];
  });
}

/** `rm`, `curl` and the like are aliases on Windows only, so options that aren't PowerShell's mean the real program. */
function isNativeInvocation(
  context: Context,
  name: string,
  args: readonly CmdletArgument[],
  bindsCleanly: boolean,
): boolean {
  if (name.includes("-") || !context.isKnownProgram(name)) return false;
  if (name === "curl" || name === "wget")
    return !args.some(({ parameter = "" }) => /^(?:uri|outf|meth|head|body|inf|useb)/i.test(parameter));
  return !bindsCleanly || args.some(({ value }) => /^--?\w/.test(value?.text ?? ""));
}

function runCmdlet(
  context: Context,
  name: string,
  args: readonly CmdletArgument[],
  input?: AbstractValue,
): AbstractValue | undefined {
  const namedCmdlet = findCmdlet(name.replace(/^Microsoft\.PowerShell\.\w+\\/i, ""));
  if (!namedCmdlet) return undefined;
  const { cmdlet } = namedCmdlet;
  const { words, unknownParameters, isAmbiguous } = bindParameters(context, cmdlet, args, input);
  if (
    !cmdlet.operandsAreData &&
    isNativeInvocation(context, name.toLowerCase(), args, unknownParameters.length === 0 && !isAmbiguous)
  )
    return undefined;
  context.name = namedCmdlet.name;
  context.recordStep([namedCmdlet.name, ...toNativeArguments(context, args)], true);
  const aboveLowCount = countEffectsAboveLow(context.frame);
  const output = applySpec(context.frame, namedCmdlet.name, cmdlet, words);
  const isAboveLow = countEffectsAboveLow(context.frame) > aboveLowCount;
  if (!cmdlet.readOnly && !(cmdlet.otherOptions && isAboveLow)) {
    for (const option of unknownParameters) context.recordUnknown("shell:unknown.option", { option });
  }
  return output;
}

function runScript(
  interpreter: PowerShellInterpreter,
  context: Context,
  path: Value,
  args: readonly CmdletArgument[],
): AbstractValue {
  const { callStack } = context.frame;
  context.recordStep([path, ...toNativeArguments(context, args)], false);
  const text = context.loadScript(path);
  if (text === undefined || callStack.has(text)) return createUnknown();
  callStack.add(text);
  const { file } = interpreter;
  using locator = new CallLocator(context);
  interpreter.file = {
    path: context.resolve(path).text,
    source: text,
    locator: file?.locator ?? locator,
    assignmentCounts: countAssignments(text),
  };
  const output = interpreter.runInContext(context.createChildContext(context.name), () =>
    interpreter.runCode(createLiteral(text), args),
  );
  callStack.delete(text);
  interpreter.file = file;
  return output;
}

export function runCommand(
  interpreter: PowerShellInterpreter,
  command: CommandNode,
  input?: AbstractValue,
): AbstractValue {
  const output = dispatchCommand(interpreter, command, input);
  const { file } = interpreter;
  file?.locator.recordCall(file.path, file.source, command.offset);
  return output;
}

function dispatchCommand(
  interpreter: PowerShellInterpreter,
  command: CommandNode,
  input?: AbstractValue,
): AbstractValue {
  const commandName = interpreter.evaluate(command.name);
  const args = evaluateArguments(interpreter, command);
  const callee = interpreter.aliases.get(commandName.text.toLowerCase()) ?? commandName;
  const name = callee.known ? callee.text : "";
  const context = interpreter.context.createChildContext(name, {
    origin: interpreter.context.frame.origin,
    stdin: input ?? null,
  });
  const control = findControlCmdlet(name);
  if (control) {
    context.recordStep([name, ...toNativeArguments(context, args)], true);
    return control(interpreter, args, input);
  }
  if (commandName.qualifiedName === "Ran#") return deriveValue([commandName]);
  const block = interpreter.blocks.get(commandName) ?? interpreter.functions.get(name.toLowerCase());
  const blockOutput = block && interpreter.runBlock(block, args, input && deriveValue([input]), "function");
  // An alias takes precedence over a function of the same name.
  if (blockOutput && !findCmdlet(name)) return blockOutput;
  const blocks = args.flatMap(({ value }) => (value && interpreter.blocks.get(value)) || []);
  for (const scriptBlock of blocks)
    interpreter.runForEach(input ?? createUnknown(), (element) => interpreter.runBlock(scriptBlock, [], element));
  const modulePath = /^import-module$/i.test(name)
    ? args.find(({ value }) => /\.psm?1$/i.test(value?.text ?? ""))?.value
    : undefined;
  if (modulePath) return runScript(interpreter, context, expandWindowsPath(context, toPlainValue(modulePath)), []);
  const inheritsWhatIf =
    interpreter.isWhatIf &&
    WHAT_IF_CMDLET.test(name) &&
    !args.some(({ parameter }) => /^whatif$/i.test(parameter ?? ""));
  const output = runCmdlet(context, name, inheritsWhatIf ? [...args, { parameter: "WhatIf" }] : args, input);
  if (output) return context.name === "Where-Object" ? applyNameFilter(output, command.words) : output;
  if (/\.ps1$/i.test(callee.text))
    return runScript(interpreter, context, expandWindowsPath(context, toPlainValue(callee)), args);
  const words = toNativeArguments(
    context,
    args.filter(({ value }) => !value || !interpreter.blocks.has(value)),
  );
  if (/^[a-z]+-\w+$/i.test(name) && args.some(({ parameter, value }) => /^whatif$/i.test(parameter ?? "") && !value)) {
    context.recordStep([name, ...words], false);
    context.recordUnknown("shell:unknown.program");
    reportHeuristicEffects(context, []);
    return context.output;
  }
  if (REMOTE_CHANGE_CMDLET.test(name)) context.report(changesRemote);
  return runNative(context, [expandWindowsPath(context, toPlainValue(callee), false), ...words]);
}
