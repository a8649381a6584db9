import type { For, Select, While } from "unbash";
import { collectTaint, createLiteral, createToken, createUnknownValue, type Value } from "../../model/value.ts";
import { Context } from "../../runtime/context.ts";
import { createChildFrame, type Frame } from "../../runtime/frame.ts";
import { FLAG, HAS_ENDED, INHERITED } from "../../runtime/scope.ts";
import { isNumber } from "./arithmetic.ts";
import { assignVariable } from "./assign.ts";
import { isDecidable, markAssignmentsUncertain, settleJumps } from "./certain-values.ts";
import { decideCondition } from "./conditions.ts";
import { concatenateOutputs, createBranchFrame, mergeConditionalOutputs, runList } from "./evaluate.ts";
import { Expansion, expandWords } from "./expand.ts";
import { listGetoptsCalls } from "./getopts.ts";

const MAX_UNROLLED_ITERATIONS = 64;
const MAX_LOOP_PASSES = 9;

/** Evaluates a loop `body` with an unknown iteration count, until the scope reaches a fixed point or the pass limit. */
export function runLoop(frame: Frame, body: (frame: Frame) => Value): Value {
  const outputs: Value[] = [];
  // The pass counts of nested loops multiply, so inner loops get two.
  const maxPasses = frame.inLoop ? 2 : MAX_LOOP_PASSES;
  for (let pass = 0, differs = true, losesCertainty = false; (pass < maxPasses || losesCertainty) && differs; pass++) {
    const inner = createBranchFrame(frame, { inLoop: true });
    outputs.push(body(inner));
    settleJumps(inner.scope, frame.scope);
    differs = inner.scope.hasNewBindings;
    // A further pass may take a branch that these passes skipped.
    if (differs && pass >= maxPasses - 1) losesCertainty = markAssignmentsUncertain(inner.scope) && isDecidable(frame);
    frame.scope.mergeOptionalBranch(inner.scope);
  }
  return mergeConditionalOutputs(outputs);
}

/** A list this short was written out by hand. */
const FEW_ITERATIONS = 3;

export function runFor(frame: Frame, node: For | Select): Value {
  const name = node.name.value;
  const [parameters, alternative] = frame.scope.get("@");
  const positionalParameters =
    parameters && parameters !== INHERITED && !alternative ? parameters.elements : [createUnknownValue("$@")];
  const items = node.wordlist ? expandWords(new Expansion(frame), node.wordlist) : positionalParameters;
  const inner = createChildFrame(frame);
  let changesState = false;
  let hasJumped = false;
  const runIteration = (item: Value): Value => {
    if (/^[A-Z_]{2,}$/.test(name))
      new Context({ ...inner, assignments: [{ name, value: null }] }, "for").recordStep([], true);
    assignVariable(inner, name, [item]);
    const isRepeated = frame.isRepeated || !item.known || item.glob || items.length > FEW_ITERATIONS;
    const pass = createBranchFrame(frame, { isRepeated });
    const output = runList(pass, node.body.commands);
    changesState = pass.scope.hasNewBindings;
    hasJumped = settleJumps(pass.scope, frame.scope) || hasJumped;
    // After a `break`, or with an unknown number of items, this pass may not be the last or may not run.
    const mayRepeat = !item.known || item.glob || node.type === "Select";
    let losesCertainty = false;
    if (hasJumped || mayRepeat) {
      losesCertainty = markAssignmentsUncertain(pass.scope);
      pass.scope.set(`+uncertain ${name}`, FLAG);
      pass.scope.set(HAS_ENDED, ...frame.scope.get(HAS_ENDED));
    }
    if (pass.scope.earlyExit || !item.known) frame.scope.mergeOptionalBranch(pass.scope);
    else frame.scope.mergeBranches([pass.scope]);
    // A later item may take a branch that this pass skipped.
    return mayRepeat && losesCertainty && isDecidable(frame)
      ? mergeConditionalOutputs([output, runIteration(item)])
      : output;
  };
  const outputs: Value[] = [];
  for (const item of items.length <= MAX_UNROLLED_ITERATIONS ? items : []) {
    if (frame.budget.isLow && items.length > 1) break;
    outputs.push(runIteration(item));
  }
  if (items.length > 0 && outputs.length === items.length) return concatenateOutputs(outputs);
  // One pass with an unknown item represents the remaining items.
  const remainingItems = items.slice(outputs.length);
  const summary =
    remainingItems.length > 0 && remainingItems.every(isNumber)
      ? createToken(`$${name}`)
      : createUnknownValue(`$${name}`, collectTaint(remainingItems));
  const output = runIteration(summary);
  // Later iterations would read the variables that this one assigned.
  if (remainingItems.length > 1 && changesState)
    frame.findings.recordUnknown("shell:unknown.value", { value: `$${name}` });
  return mergeConditionalOutputs([...outputs, output]);
}

/** Runs the iterations that the script's arguments determine one by one, and any further ones as an unknown number. */
export function runWhile(frame: Frame, { kind, clause, body }: While): Value {
  const outputs: Value[] = [];
  const calls = kind === "while" ? listGetoptsCalls(frame, clause) : undefined;
  const [parameters] = frame.scope.get("@");
  for (let index = 0; index < MAX_UNROLLED_ITERATIONS && !frame.budget.isLow; index++) {
    const assignments = Object.entries(calls?.[index] ?? {});
    for (const [name, text] of assignments) assignVariable(frame, name, [createLiteral(text)]);
    const outcome = calls ? index < calls.length - 1 : decideCondition(frame, clause);
    if (outcome === (kind === "until")) return concatenateOutputs(outputs);
    if (outcome === undefined) break;
    const pass = createBranchFrame(frame, { inLoop: true });
    outputs.push(runList(pass, body.commands));
    const assignedNames = pass.scope.listAssignedNames();
    const isExact = !settleJumps(pass.scope, frame.scope) && !pass.scope.earlyExit;
    if (isExact) frame.scope.mergeBranches([pass.scope]);
    else frame.scope.mergeOptionalBranch(pass.scope);
    // Only a loop that consumes its arguments is sure to make progress.
    const isOnCourse = calls
      ? frame.scope.get("@").every((binding) => binding === parameters) && !assignedNames.includes("OPTIND")
      : assignedNames.includes("@");
    if (!isExact || !isOnCourse) break;
  }
  outputs.push(runLoop(frame, (inner) => runList(inner, [...clause.commands, ...body.commands])));
  return mergeConditionalOutputs(outputs);
}
