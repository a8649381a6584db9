import type { Function as ShellFunction } from "unbash";
import { defineEffect } from "../../model/effects.ts";
import { collectTaint, createLiteral, createUnknownValue, joinValues, type Value } from "../../model/value.ts";
import { Context } from "../../runtime/context.ts";
import { createChildFrame, type Frame, RECURSIVE_CALL } from "../../runtime/frame.ts";
import { HAS_ENDED, INHERITED, Scope } from "../../runtime/scope.ts";
import { isDecidable, markAssignmentsUncertain, settleJumps } from "./certain-values.ts";
import { runNode } from "./evaluate.ts";
import { runBash } from "./script.ts";
import { HOOK_FUNCTION } from "./zsh/special-names.ts";

const forkBomb = defineEffect("shell:forkBomb", "critical", "execution", "system_change");

export function defineFunction(frame: Frame, definition: ShellFunction): void {
  frame.scope.set(`+function ${definition.name.value}`, { elements: [], definition });
  new Context(frame, "function").recordStep(["function", definition.name.value], true);
  // The shell calls these hook functions implicitly.
  const { value: name } = definition.name;
  if (/^command_not_found_handler?$/.test(name) || (frame.dialect === "zsh" && HOOK_FUNCTION.test(name))) {
    callFunction(frame, definition, [createUnknownValue("$1")]);
  }
}

/** Whether the function unconditionally starts concurrent copies of itself. */
function isForkBomb({ name, body }: ShellFunction): boolean {
  if (body.type !== "BraceGroup" && body.type !== "Subshell") return false;
  return body.body.commands.some(({ command, background }) => {
    const parallel = command.type === "Pipeline" ? command.commands : background ? [command] : [];
    return parallel.some((part) => part.type === "Command" && part.name?.value === name.value);
  });
}

function callFunction(frame: Frame, definition: ShellFunction, args: readonly Value[], isCertain = false): Value {
  const { callStack } = frame;
  const context = new Context(frame, definition.name.value);
  context.recordStep([definition.name.value, ...args], true);
  const entry = callStack.has(definition) && isDecidable(frame) ? RECURSIVE_CALL : definition;
  if (callStack.has(entry)) {
    if (isForkBomb(definition)) context.report(forkBomb);
    context.recordUnknown("shell:unknown.recursion");
    return createUnknownValue(`$(${context.name})`, collectTaint(args));
  }
  const locals = new Set(["@"]);
  const inner = createChildFrame(frame, { scope: new Scope(frame.scope), locals });
  inner.scope.set("@", { elements: args });
  callStack.add(entry);
  const output = runNode(inner, definition.body);
  callStack.delete(entry);
  if (!settleJumps(inner.scope, frame.scope) && !isCertain) markAssignmentsUncertain(inner.scope);
  for (const name of [HAS_ENDED, "+uncertain @"]) inner.scope.set(name, ...frame.scope.get(name));
  for (const name of locals) inner.scope.set(name, ...frame.scope.get(name));
  if (inner.scope.earlyExit === "jump") inner.scope.earlyExit = undefined;
  frame.scope.mergeBranches([inner.scope]);
  return output;
}

/** Alias expansion depends on the shell's options, so the command is analysed with and without it. */
function callAlias(frame: Frame, name: string, alias: Value, args: readonly Value[]): Value {
  const inner = createChildFrame(frame, { scope: new Scope(frame.scope), origin: "inner" });
  inner.scope.set(`+alias ${name}`, INHERITED);
  inner.scope.set("@", { elements: args });
  const text = new Context(inner, name).checkCode(alias);
  return text === undefined ? createLiteral("") : runBash(inner, `${text} "$@"`);
}

/** Runs the function or alias that the command names, if there is one. */
export function callDefinition(frame: Frame, argv: readonly Value[]): Value | undefined {
  const name = argv[0]?.text ?? "";
  const functions = frame.scope.get(`+function ${name}`);
  const aliases = frame.scope.get(`+alias ${name}`).flatMap((binding) => binding.elements);
  if (aliases.length === 0 && !functions.some((binding) => binding.definition)) return undefined;
  const args = argv.slice(1);
  return joinValues([
    ...aliases.map((alias) => callAlias(frame, name, alias, args)),
    ...functions.map(({ definition }) =>
      definition
        ? callFunction(frame, definition, args, functions.length === 1 && aliases.length === 0)
        : frame.runners.runArgv(frame, argv),
    ),
  ]);
}
