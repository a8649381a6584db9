import type { AndOr, Case, CaseItem, Command, If, Pipeline, PipelineNode, Statement, SyntaxNode } from "unbash";
import { createLiteral, createUnknownValue, joinValues, type Value } from "../../model/value.ts";
import { Context } from "../../runtime/context.ts";
import { createChildFrame, type Frame } from "../../runtime/frame.ts";
import {
  CWD,
  FLAG,
  getOwnedDirectoryKey,
  HAS_ENDED,
  INHERITED,
  PENDING_CWD,
  PENDING_DIRECTORIES,
  Scope,
} from "../../runtime/scope.ts";
import { evaluateArithmetic } from "./arithmetic-expressions.ts";
import { isBuiltin, isDecidable } from "./certain-values.ts";
import { runCommand } from "./command.ts";
import { decideCaseItem, decideCommand, decideCondition } from "./conditions.ts";
import { Expansion } from "./expand.ts";
import { defineFunction } from "./functions.ts";
import { runFor, runLoop, runWhile } from "./loops.ts";
import { runNestedSubstitutions } from "./nested-substitutions.ts";
import { mayHaveOption } from "./options.ts";
import { runRedactedSource } from "./redacted-pipe.ts";
import { runWithRedirections } from "./redirect.ts";

const EMPTY_OUTPUT = createLiteral("");

export function concatenateOutputs(outputs: readonly Value[]): Value {
  const printed = outputs.filter((output) => output.text !== "" || !output.known);
  return printed.length === 0 ? EMPTY_OUTPUT : joinValues(printed);
}

/** The output of commands that may or may not run. */
export function mergeConditionalOutputs(outputs: readonly Value[]): Value {
  const output = concatenateOutputs(outputs);
  return output === EMPTY_OUTPUT || !(output.known || output.isPlainToken)
    ? output
    : createUnknownValue("$(...)", output.taint);
}

export function createBranchFrame(frame: Frame, changes?: Partial<Frame>): Frame {
  return createChildFrame(frame, { scope: new Scope(frame.scope), ...changes });
}

function runChain(frame: Frame, command: Statement["command"]): Value {
  if (command.type !== "AndOr") return runNode(frame, command);
  const [first, second, third] = command.commands;
  const outcome = first && !third ? decideCommand(frame, first) : undefined;
  if (!second || outcome === undefined) return runAndOr(frame, command);
  return outcome === (command.operators[0] === "&&") ? runNode(frame, second) : EMPTY_OUTPUT;
}

/** Whether `command` is a plain `exit`, or a plain `return` in a function, of a script file. */
function endsList(frame: Frame, { name, prefix, suffix }: Command): boolean {
  const isInFunction = (): boolean => typeof [...frame.callStack].at(-1) === "object";
  return (
    (name?.text === "exit" || (name?.text === "return" && isInFunction())) &&
    prefix.length === 0 &&
    suffix.length <= 1 &&
    suffix.every((word) => word.type === "Word" && /^\d+$/.test(word.text)) &&
    isBuiltin(frame, name.text) &&
    isDecidable(frame)
  );
}

export function runList(frame: Frame, statements: readonly Statement[]): Value {
  const outputs: Value[] = [];
  for (const { command, background } of statements) {
    const statementFrame = background ? createBranchFrame(frame) : frame;
    outputs.push(runChain(statementFrame, command));
    const stopsAtErrors = frame.scope.get("+errexit").every((binding) => binding !== INHERITED);
    if (stopsAtErrors && command.type === "Command") assumeSuccess(frame.scope);
    else clearPendingEffects(frame.scope);
    if (frame.scope.earlyExit && frame.scope.get(HAS_ENDED).every((binding) => binding === FLAG)) break;
  }
  return concatenateOutputs(outputs);
}

function clearPendingEffects(scope: Scope): void {
  for (const name of [PENDING_CWD, PENDING_DIRECTORIES]) {
    if (scope.get(name).some((binding) => binding !== INHERITED)) scope.set(name, INHERITED);
  }
}

/** For commands that run only if the previous one succeeded: commits a pending `cd` or `mkdir`. */
function assumeSuccess(scope: Scope): void {
  const enteredDirectories = scope.get(PENDING_CWD);
  if (!enteredDirectories.includes(INHERITED)) scope.set(CWD, ...enteredDirectories);
  const [pendingDirectories, alternative] = scope.get(PENDING_DIRECTORIES);
  if (!alternative)
    for (const directory of pendingDirectories?.elements ?? [])
      scope.set(getOwnedDirectoryKey(directory.text), { elements: [directory] });
  clearPendingEffects(scope);
}

function runAndOr(frame: Frame, { commands, operators }: AndOr): Value {
  const first = runNode(frame, commands[0] as PipelineNode);
  const outputs: Value[] = [];
  let successFrame = createBranchFrame(frame);
  for (const [index, operator] of operators.entries()) {
    const command = commands[index + 1] as PipelineNode;
    if (operator === "&&") {
      assumeSuccess(successFrame.scope);
      outputs.push(runNode(successFrame, command));
      continue;
    }
    const failureFrame = createBranchFrame(frame);
    failureFrame.scope.mergeBranches([new Scope(frame.scope), successFrame.scope]);
    clearPendingEffects(failureFrame.scope);
    outputs.push(runNode(failureFrame, command));
    assumeSuccess(successFrame.scope);
    frame.scope.mergeBranches(
      failureFrame.scope.earlyExit ? [successFrame.scope] : [successFrame.scope, failureFrame.scope],
    );
    successFrame = createBranchFrame(frame);
  }
  frame.scope.mergeOptionalBranch(successFrame.scope);
  clearPendingEffects(frame.scope);
  return concatenateOutputs([
    first,
    operators.includes("||") ? mergeConditionalOutputs(outputs) : concatenateOutputs(outputs),
  ]);
}

function runPipeline(frame: Frame, { commands, prefixes }: Pipeline): Value {
  if (commands.length === 1) {
    const output = runNode(frame, commands[0] as PipelineNode);
    if (prefixes.some((prefix) => prefix.type === "Negation")) clearPendingEffects(frame.scope);
    return output;
  }
  let { stdin } = frame;
  const pipelineStart = frame.files.readCount;
  for (const [index, command] of commands.entries()) {
    const isLast = index === commands.length - 1;
    const pipe = { redirects: "redirects" in command ? command.redirects : [], isInput: index > 0, isOutput: !isLast };
    const inner = createBranchFrame(frame, {
      stdin,
      pipe,
      pipelineStart: command.type === "Command" ? pipelineStart : undefined,
    });
    stdin = runRedactedSource(inner, command, commands[index + 1]) ?? runNode(inner, command);
    if (isLast && frame.dialect === "zsh") frame.scope.mergeBranches([inner.scope]);
    else if (isLast && mayHaveOption(frame, "lastpipe")) frame.scope.mergeOptionalBranch(inner.scope);
  }
  return stdin ?? EMPTY_OUTPUT;
}

function runIf(frame: Frame, node: If): Value {
  const outputs: Value[] = [];
  const branches: Scope[] = [];
  let isDecided = false;
  for (const arm of [node, ...node.elif]) {
    const outcome = decideCondition(frame, arm.clause);
    if (outcome === false) continue;
    const conditionFrame = createBranchFrame(frame);
    for (const { command } of arm.clause.commands) outputs.push(runChain(conditionFrame, command));
    if (arm === node) frame.scope.mergeBranches([conditionFrame.scope]);
    else frame.scope.mergeOptionalBranch(conditionFrame.scope);
    const bodyFrame = createBranchFrame(frame);
    assumeSuccess(bodyFrame.scope);
    outputs.push(runList(bodyFrame, arm.then.commands));
    branches.push(bodyFrame.scope);
    clearPendingEffects(frame.scope);
    isDecided = outcome === true;
    if (isDecided) break;
  }
  if (!isDecided) {
    const elseFrame = createBranchFrame(frame);
    outputs.push(runList(elseFrame, node.else?.commands ?? []));
    branches.push(elseFrame.scope);
  }
  frame.scope.mergeBranches(branches);
  return mergeConditionalOutputs(outputs);
}

function fallsThrough({ terminator }: CaseItem): boolean {
  return terminator !== undefined && terminator !== ";;";
}

function runCase(frame: Frame, node: Case): Value {
  runNestedSubstitutions(frame, node.word);
  const branches: Scope[] = [];
  const outputs: Value[] = [];
  const hasFallThrough = node.items.some(fallsThrough);
  let isDecided = false;
  for (const item of node.items) {
    for (const pattern of item.pattern) runNestedSubstitutions(frame, pattern);
    const outcome = hasFallThrough ? undefined : decideCaseItem(frame, node.word, item.pattern);
    if (outcome === false) continue;
    const bodyFrame = createBranchFrame(frame);
    outputs.push(runList(bodyFrame, item.body.commands));
    if (fallsThrough(item)) frame.scope.mergeOptionalBranch(bodyFrame.scope);
    else branches.push(bodyFrame.scope);
    isDecided = outcome === true;
    if (isDecided) break;
  }
  frame.scope.mergeBranches(isDecided ? branches : [...branches, new Scope(frame.scope)]);
  return mergeConditionalOutputs(outputs);
}

function runTest(frame: Frame, name: string, node: SyntaxNode): Value {
  runNestedSubstitutions(frame, node);
  new Context(frame, name).recordStep([name, createUnknownValue("")], true);
  return EMPTY_OUTPUT;
}

/** Runs one node of the syntax tree, and returns what it prints. */
export function runNode(frame: Frame, node: PipelineNode | Extract<SyntaxNode, { type: "CompoundList" }>): Value {
  frame.budget.consume("words", 1);
  switch (node.type) {
    case "Command": {
      const output = runCommand(frame, node);
      if (endsList(frame, node)) frame.scope.set(HAS_ENDED, FLAG);
      return output;
    }
    case "Pipeline":
      return runPipeline(frame, node);
    case "Redirected":
      return runWithRedirections(new Expansion(frame), node.redirects, (inner) => runNode(inner, node.command));
    case "Subshell":
      return runList(createBranchFrame(frame), node.body.commands);
    case "BraceGroup":
      return runList(createChildFrame(frame), node.body.commands);
    case "CompoundList":
      return runList(createChildFrame(frame), node.commands);
    case "If":
      return runIf(frame, node);
    case "Case":
      return runCase(frame, node);
    case "For":
    case "Select":
      return runFor(frame, node);
    case "While":
      return runWhile(frame, node);
    case "ArithmeticFor":
      for (const part of [node.initialize, node.test, node.update]) if (part) evaluateArithmetic(frame, part);
      return runLoop(frame, (inner) => {
        const output = runList(inner, node.body.commands);
        for (const part of [node.update, node.test]) if (part) evaluateArithmetic(inner, part);
        return output;
      });
    case "Function":
      defineFunction(frame, node);
      return EMPTY_OUTPUT;
    case "Coproc":
      return runNode(createBranchFrame(frame, { stdin: createUnknownValue("stdin") }), node.body);
    case "TestCommand":
      return runTest(frame, "[[", node);
    case "ArithmeticCommand":
      return runTest(frame, "((", node);
  }
}
