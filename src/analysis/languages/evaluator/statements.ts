import { createUnknown } from "../library/abstract-value.ts";
import type { CodeNode, EachNode, LoopNode, SwitchNode, TryNode } from "../syntax-tree.ts";
import type { JumpTarget } from "./control-flow.ts";
import { assumeDefault, isInheritedVariable } from "./environment.ts";
import { combineNameTests } from "./name-tests.ts";
import { createListObject, getElements, getTruthiness } from "./objects.ts";
import { decideEquality } from "./operators.ts";
import type { ScriptRuntime, ScriptScope } from "./runtime.ts";
import { bindNames, createChildScope } from "./scopes.ts";
import {
  createBoolean,
  listAlternatives,
  markOptional,
  mergeAlternatives,
  NULL,
  type ScriptValue,
  weakenValue,
} from "./values.ts";

type Arm = () => ScriptValue | undefined;

const MAX_UNROLLED_ITERATIONS = 32;
/** The value of `SKIPPED_NODE`. */
export const SKIPPED: ScriptValue = { text: "<skipped>", known: false };

/** Evaluates the arm that `condition` selects, or both if it is not known. */
export function runConditional(
  runtime: ScriptRuntime,
  condition: ScriptValue,
  consequent: Arm,
  alternate: Arm,
): ScriptValue {
  const isTrue = getTruthiness(runtime, condition);
  if (!runtime.flow.isReachable) return createUnknown();
  if (isTrue !== undefined && runtime.skipCode()) return (isTrue ? consequent() : alternate()) ?? createUnknown();
  const createArm = (arm: Arm, result: boolean) => (): ScriptValue | undefined => {
    runtime.nameFilters.assume(condition.nameTest, result);
    return arm();
  };
  return runtime.flow.runBranches([createArm(consequent, true), createArm(alternate, false)]);
}

export function evaluateLogical(
  runtime: ScriptRuntime,
  { operator, left, right }: Extract<CodeNode, { type: "logical" }>,
  scope: ScriptScope,
): ScriptValue {
  const first = runtime.evaluate(left, scope);
  const isConjunction = operator === "&&";
  let second: ScriptValue | undefined;
  const evaluateSecond = (): ScriptValue => {
    second = runtime.evaluate(right, scope);
    return second;
  };
  const decide = (value: ScriptValue): boolean | undefined => {
    const isNull = operator === "??" ? decideEquality(value, NULL, false) : undefined;
    return operator !== "??" ? getTruthiness(runtime, value) : isNull === undefined ? undefined : !isNull;
  };
  // Where the first operand is the result, it has the truth value that ends the evaluation.
  const getFirst = (): ScriptValue => {
    if (first.text === "?" && !first.constant && operator !== "??") return createBoolean(!isConjunction);
    if (!first.alternatives)
      return isConjunction && !first.constant && !first.table ? { ...first, isFalsy: true } : first;
    const remaining = first.alternatives.filter((one) => decide(one) !== isConjunction);
    return first.isUncertain ? weakenValue(mergeAlternatives(remaining)) : mergeAlternatives(remaining);
  };
  const condition = { ...createBoolean(decide(first)), nameTest: first.nameTest };
  const result = runConditional(
    runtime,
    condition,
    isConjunction ? evaluateSecond : getFirst,
    isConjunction ? getFirst : evaluateSecond,
  );
  if (second && !isConjunction && isInheritedVariable(first) && !second.table && second.text !== "?")
    return assumeDefault(runtime, first, second);
  const nameTest = combineNameTests(isConjunction, first.nameTest, second?.nameTest);
  return nameTest && !result.table && !result.invoke ? { ...result, nameTest } : result;
}

function addJumpTarget(scope: ScriptScope, keys: readonly string[], target: JumpTarget): ScriptScope {
  return { ...scope, jumpTargets: { keys, target, outer: scope.jumpTargets } };
}

export function findJumpTarget(scope: ScriptScope, key: string): JumpTarget | undefined {
  let targets = scope.jumpTargets;
  while (targets && !targets.keys.includes(key)) targets = targets.outer;
  return targets?.target;
}

export function runLabelled(runtime: ScriptRuntime, label: string, body: CodeNode, scope: ScriptScope): void {
  runtime.flow.runWithTarget((target) => {
    runtime.evaluate(body, { ...addJumpTarget(scope, [`break ${label}`], target), label });
  });
}

/** Calls `run` with the scope in which `break` ends the loop, and a function that evaluates one iteration. */
function runLoop(
  runtime: ScriptRuntime,
  scope: ScriptScope,
  run: (breakTarget: JumpTarget, iterate: (body: (inner: ScriptScope) => void) => void) => void,
): void {
  const { flow } = runtime;
  const continueKeys = scope.label ? ["continue", `continue ${scope.label}`] : ["continue"];
  flow.runWithTarget((breakTarget) => {
    const loopScope = { ...addJumpTarget(scope, ["break"], breakTarget), label: undefined };
    run(breakTarget, (body) => flow.runWithTarget((target) => body(addJumpTarget(loopScope, continueKeys, target))));
  });
}

/** Calls `visit` for each element of `collection`. Returns whether it did so exactly as at run time. */
export function visitElements(
  runtime: ScriptRuntime,
  collection: ScriptValue,
  visit: (element: ScriptValue, index?: number) => void,
): boolean {
  const { flow } = runtime;
  // The body may change the list, so it is read again for each element.
  for (let index = 0; runtime.isDetailed; index++) {
    const { items, isExact } = getElements(runtime, collection);
    const element = items[index];
    if (!isExact || (items.length === 0 && index === 0 && !runtime.skipCode())) break;
    if (!element || !flow.isReachable) return true;
    visit(runtime.nameFilters.track(element), index);
  }
  if (flow.isReachable)
    flow.runRepeatedly(() => {
      const { items } = getElements(runtime, collection);
      const elements = runtime.isDetailed ? [...new Set(items.flatMap(listAlternatives))] : [mergeAlternatives(items)];
      if (elements.length === 0 && !runtime.skipCode()) elements.push(createUnknown());
      const isUncertain = !collection.table || collection.table.isOpen || items.some((item) => item.isUncertain);
      flow.runBranches(
        elements.map(
          (element) => () => void visit(runtime.nameFilters.track(isUncertain ? weakenValue(element) : element)),
        ),
      );
    });
  return false;
}

export function evaluateForEach(runtime: ScriptRuntime, node: EachNode, scope: ScriptScope): ScriptValue {
  const collection = runtime.evaluate(node.iterable, scope);
  const results: ScriptValue[] = [];
  let isExact = true;
  runLoop(runtime, scope, (_target, iterate) => {
    const isUnrolled = visitElements(runtime, collection, (element) =>
      iterate((loopScope) => {
        const inner = node.locals?.length ? createChildScope(runtime, loopScope, node.locals) : loopScope;
        bindNames(runtime, inner, node.bindings, element);
        const result = runtime.evaluate(node.body, inner);
        const alternatives = listAlternatives(result);
        if (!alternatives.includes(SKIPPED)) results.push(result);
        else if (result !== SKIPPED) {
          isExact = false;
          results.push(
            ...alternatives
              .filter((one) => one !== SKIPPED)
              .map((one) => markOptional(result.isUncertain ? weakenValue(one) : one)),
          );
        }
      }),
    );
    isExact &&= isUnrolled;
    if (node.otherwise) runtime.evaluate(node.otherwise, scope);
  });
  // Only a comprehension has a value.
  return runtime.isPython && node.locals ? createListObject(runtime, results, isExact) : createUnknown();
}

/** A loop that counts to a literal would report nearly the same effect for each iteration, so it is not unrolled. */
function countsToLiteral(test: CodeNode): boolean {
  return test.type === "operation" && test.operator.startsWith("<") && test.parts[1]?.type === "constant";
}

export function runWhileLoop(
  runtime: ScriptRuntime,
  { test, body, update, otherwise }: LoopNode,
  scope: ScriptScope,
): void {
  const { flow } = runtime;
  runLoop(runtime, scope, (breakTarget, iterate) => {
    const runIteration = (condition: ScriptValue): void =>
      void runConditional(
        runtime,
        condition,
        () => {
          iterate((inner) => runtime.evaluate(body, inner));
          return update && runtime.evaluate(update, addJumpTarget(scope, ["break"], breakTarget));
        },
        () => {
          if (otherwise) runtime.evaluate(otherwise, scope);
          return void flow.jump(breakTarget);
        },
      );
    const unrolledCount = countsToLiteral(test) ? 0 : test.type === "constant" ? 1 : MAX_UNROLLED_ITERATIONS;
    for (
      let count = 0;
      count < unrolledCount && flow.isReachable && runtime.isDetailed && runtime.skipCode();
      count++
    ) {
      const condition = runtime.evaluate(test, scope);
      runIteration(condition);
      if (getTruthiness(runtime, condition) === undefined) break;
    }
    if (flow.isReachable) flow.runRepeatedly(() => runIteration(runtime.evaluate(test, scope)));
  });
}

export function runSwitch(runtime: ScriptRuntime, { value, cases }: SwitchNode, scope: ScriptScope): void {
  const subject = runtime.evaluate(value, scope);
  const { flow } = runtime;
  flow.runWithTarget((target) => {
    const inner = addJumpTarget(scope, ["break"], target);
    const matches = cases.map(({ test }) =>
      test ? decideEquality(subject, runtime.evaluate(test, scope), true) : false,
    );
    if (!runtime.skipCode()) matches.fill(undefined);
    const certainIndex = matches.indexOf(true);
    const startIndexes = [...matches.keys()].filter(
      (index) => matches[index] !== false && (certainIndex < 0 || index <= certainIndex),
    );
    if (certainIndex < 0) startIndexes.push(cases.findIndex(({ test }) => !test));
    const runFrom = (start: number) => (): undefined => {
      for (const { body } of start < 0 ? [] : cases.slice(start)) runtime.evaluate(body, inner);
    };
    if (flow.isReachable) flow.runBranches(startIndexes.map(runFrom));
  });
}

/** Each of `arms` may run or not, and with `loop` any number of times. */
export function evaluateChoice(
  runtime: ScriptRuntime,
  { arms, loop }: Extract<CodeNode, { type: "choice" }>,
  scope: ScriptScope,
): ScriptValue {
  const { flow } = runtime;
  const runArms = (): ScriptValue =>
    mergeAlternatives(arms.map((arm) => flow.runBranches([() => runtime.evaluate(arm, scope), () => undefined])));
  if (!loop) return runArms();
  flow.runRepeatedly(runArms);
  return createUnknown();
}

export function runTry(
  runtime: ScriptRuntime,
  { body, handlers, finalizer, suppressesErrors }: TryNode,
  scope: ScriptScope,
): void {
  const { flow } = runtime;
  const arms = handlers.map((handler) => (): void => void runtime.evaluate(handler, scope));
  if (suppressesErrors) arms.push(() => {});
  const runBody = (): void => void runtime.evaluate(body, scope);
  const runGuarded = arms.length > 0 ? (): void => flow.runWithHandlers(runBody, arms) : runBody;
  if (!finalizer) {
    runGuarded();
    return;
  }
  // After an exception or a jump, the finalizer runs as a task, so that the jump's state accounts for its writes.
  const runAbruptly = (): void => {
    flow.runDeferred(() => runtime.evaluate(finalizer, scope), false, false);
    flow.isReachable = false;
  };
  flow.runWithHandlers(runGuarded, [runAbruptly]);
  runtime.evaluate(finalizer, scope);
}
