import { createUnknown, deriveValue } from "../library/abstract-value.ts";
import { importModule, recordEscapedModules } from "../library/calls.ts";
import { type CallNode, type CodeNode, SKIPPED_NODE } from "../syntax-tree.ts";
import { bindReceiver, createClass, findMember } from "./classes.ts";
import { createFunction } from "./functions.ts";
import { setMember } from "./members.ts";
import {
  createListObject,
  createObject,
  type Elements,
  encodeKey,
  getElements,
  isList,
  listEntries,
  UNKNOWN_KEY,
} from "./objects.ts";
import { applyOperator, concatenate } from "./operators.ts";
import type { ScriptRuntime, ScriptScope } from "./runtime.ts";
import { bindNames, createChildScope, readVariable } from "./scopes.ts";
import {
  evaluateChoice,
  evaluateForEach,
  evaluateLogical,
  findJumpTarget,
  runConditional,
  runLabelled,
  runSwitch,
  runTry,
  runWhileLoop,
  SKIPPED,
} from "./statements.ts";
import {
  createConstant,
  listAlternatives,
  mergeAlternatives,
  parseConstant,
  type ScriptValue,
  weakenValue,
} from "./values.ts";

type NodeOfType<Type> = Extract<CodeNode, { type: Type }>;

const STANDARD_DECORATOR =
  /^(?:pure#|staticmethod|classmethod|property|(?:functools|dataclasses|contextlib|abc|typing|enum)\.\w+)$/;

/** Evaluates list items or arguments. From an inexact spread onwards, the positions are not known. */
function evaluateElements(runtime: ScriptRuntime, nodes: readonly CodeNode[], scope: ScriptScope): Elements {
  let isExact = true;
  const items: ScriptValue[] = [];
  for (const node of nodes) {
    const isSpread = node.type === "computed" && node.isSpread;
    const value = runtime.evaluate(isSpread ? (node.parts[0] ?? node) : node, scope);
    const elements: Elements = isSpread ? getElements(runtime, value) : { items: [value], isExact };
    isExact &&= elements.isExact;
    for (const item of elements.items) items.push(isExact ? item : weakenValue(item));
  }
  return { items, isExact };
}

/** Evaluates the entries of a record or the keyword arguments of a call. */
function evaluateEntries(
  runtime: ScriptRuntime,
  nodes: readonly [CodeNode | undefined, CodeNode][],
  scope: ScriptScope,
): Map<string, ScriptValue> {
  const entries = new Map<string, ScriptValue>();
  const addEntry = (name: string, value: ScriptValue, replaces: boolean): void => {
    const previous = entries.get(name);
    entries.set(name, previous && (!replaces || name === UNKNOWN_KEY) ? mergeAlternatives([previous, value]) : value);
  };
  for (const [keyNode, valueNode] of nodes) {
    const key = keyNode && runtime.evaluate(keyNode, scope);
    const value = runtime.evaluate(valueNode, scope);
    if (key) addEntry(encodeKey(runtime, key), value, true);
    else
      for (const source of listAlternatives(value)) {
        if (source.constant && !value.isUncertain && typeof source.constant.value !== "string") continue;
        const spread = source.table && !isList(source) ? listEntries(runtime, source.table) : undefined;
        const isExact = spread?.isExact === true && !value.alternatives;
        for (const [name, member] of spread?.entries ?? []) addEntry(name, member, isExact);
        if (!isExact) addEntry(UNKNOWN_KEY, deriveValue([source]), false);
      }
  }
  return entries;
}

/** `super` in JavaScript and `super()` in Python: the base class, with its methods bound to the current instance. */
function evaluateSuperMember(runtime: ScriptRuntime, name: string, scope: ScriptScope): ScriptValue {
  const base = readVariable(runtime, scope, "<base>");
  const member = findMember(runtime, base, name);
  return member ? bindReceiver(member, readVariable(runtime, scope, "this")) : createUnknown();
}

function isSuper(node: CodeNode): boolean {
  return node.type === "call" ? isSuper(node.callee) : node.type === "name" && node.name === "super";
}

function evaluateCall(runtime: ScriptRuntime, node: CallNode, scope: ScriptScope): ScriptValue {
  const callee = isSuper(node.callee)
    ? evaluateSuperMember(runtime, "constructor", scope)
    : runtime.evaluate(node.callee, scope);
  const { items: args, isExact } = evaluateElements(runtime, node.arguments, scope);
  const keywords = evaluateEntries(
    runtime,
    node.keywords.map(([name, value]) => [name ? { type: "text", value: name } : undefined, value]),
    scope,
  );
  if (!runtime.flow.isReachable) return createUnknown();
  runtime.callerScope = scope;
  const result = runtime.call(callee, {
    args,
    keywords,
    isOpen: !isExact || keywords.has(UNKNOWN_KEY),
    isAwaited: node.isAwaited,
  });
  runtime.recordLocation(scope.file, node.offset);
  return result;
}

function evaluateBinding(
  runtime: ScriptRuntime,
  { bindings, value: source }: NodeOfType<"bind">,
  scope: ScriptScope,
): ScriptValue {
  const selector = source.type === "module" && runtime.isPython ? bindings[0]?.selectors?.[0] : undefined;
  // `from directory import name` can name a module in a directory that has no `__init__.py`.
  if (
    source.type === "module" &&
    selector &&
    "key" in selector &&
    selector.key.type === "text" &&
    !runtime.loadModule(source.name, scope.file)
  )
    runtime.loadModule(`${source.name.replace(/[^.]$/, "$&.")}${selector.key.value}`, scope.file);
  const value = runtime.evaluate(source, scope);
  if (runtime.flow.isReachable) bindNames(runtime, scope, bindings, value);
  return value;
}

/** The value that `with` binds. */
function enterContext(runtime: ScriptRuntime, manager: ScriptValue): ScriptValue {
  return runtime.flow.runAlternatives(manager, (one) => {
    // A generator under `contextmanager` provides what it yields.
    if (isList(one)) return weakenValue(mergeAlternatives(getElements(runtime, one).items));
    const findMethod = (name: string): ScriptValue | undefined =>
      findMember(runtime, one, `__${name}__`) ?? findMember(runtime, one, `__a${name}__`);
    const [enter, exit] = [findMethod("enter"), findMethod("exit")];
    const result = enter ? runtime.call(bindReceiver(enter, one), { args: [], isAwaited: true }) : one;
    if (exit) runtime.escape(bindReceiver(exit, one));
    return result;
  });
}

/** A decorator that is named like a transparent one is still called, unless it is that library function. */
function applyDecorator(
  runtime: ScriptRuntime,
  [decorator = createUnknown(), definition = createUnknown()]: readonly ScriptValue[],
): ScriptValue {
  return runtime.flow.runAlternatives(decorator, (one) =>
    !one.invoke && (runtime.isScript || STANDARD_DECORATOR.test(one.qualifiedName ?? ""))
      ? definition
      : runtime.call(one, { args: [definition] }),
  );
}

function evaluateStatement(runtime: ScriptRuntime, node: CodeNode, scope: ScriptScope): void {
  const { flow } = runtime;
  switch (node.type) {
    case "return": {
      const value = runtime.evaluate(node.value, scope);
      if (flow.isReachable) scope.activation?.results.push(value);
      flow.jump(scope.activation?.target);
      break;
    }
    case "yield":
      scope.activation?.yields.push(...evaluateElements(runtime, [node.value], scope).items);
      break;
    case "throw":
      runtime.evaluate(node.value, scope);
      flow.jump(undefined);
      break;
    case "break":
    case "continue":
      flow.jump(findJumpTarget(scope, node.label ? `${node.type} ${node.label}` : node.type));
      break;
    case "label":
      runLabelled(runtime, node.label, node.body, scope);
      break;
    case "loop":
      runWhileLoop(runtime, node, scope);
      break;
    case "switch":
      runSwitch(runtime, node, scope);
      break;
    case "try":
      runTry(runtime, node, scope);
      break;
  }
}

export function evaluateNode(runtime: ScriptRuntime, node: CodeNode, scope: ScriptScope): ScriptValue {
  const evaluate = (child: CodeNode): ScriptValue => runtime.evaluate(child, scope);
  switch (node.type) {
    case "text":
      return createConstant(node.value);
    case "constant":
      return node === SKIPPED_NODE ? SKIPPED : parseConstant(node.value);
    case "name":
      return readVariable(runtime, scope, node.name);
    case "module":
      return runtime.loadModule(node.name, scope.file) ?? importModule(runtime, node.name);
    case "member":
      if (node.key.type === "text" && isSuper(node.object)) return evaluateSuperMember(runtime, node.key.value, scope);
      return runtime.getMember(evaluate(node.object), evaluate(node.key), node.isSubscript);
    case "call":
      return evaluateCall(runtime, node, scope);
    case "join":
      if (node.isTemplate) return concatenate(runtime, node.parts.map(evaluate));
      return node.parts.map(evaluate).reduce((left, right) => applyOperator(runtime, node.operator, [left, right]));
    case "operation": {
      const operands = node.parts.map(evaluate);
      if (node.operator === "decorate") return applyDecorator(runtime, operands);
      return node.operator === "enter"
        ? enterContext(runtime, operands[0] ?? createUnknown())
        : applyOperator(runtime, node.operator, operands);
    }
    case "list": {
      const { items, isExact } = evaluateElements(runtime, node.items, scope);
      if (!runtime.isScript) recordEscapedModules(runtime, items.flatMap(listAlternatives));
      return createListObject(runtime, items, isExact, node.kind);
    }
    case "record": {
      const entries = evaluateEntries(runtime, node.entries, scope);
      if (!runtime.isScript) recordEscapedModules(runtime, [...entries.values()].flatMap(listAlternatives));
      return createObject(runtime, "dict", [...entries]);
    }
    case "function":
      return createFunction(runtime, node, scope);
    case "class":
      return createClass(runtime, node, scope);
    case "bind":
      return evaluateBinding(runtime, node, scope);
    case "store": {
      const [owner, key, value] = [evaluate(node.object), evaluate(node.key), evaluate(node.value)];
      if (runtime.flow.isReachable) setMember(runtime, owner, key, value);
      return value;
    }
    case "sequence": {
      const inner = node.locals?.length ? createChildScope(runtime, scope, node.locals) : scope;
      return node.steps.reduce((_previous, step) => runtime.evaluate(step, inner), createUnknown());
    }
    case "if":
      return runConditional(
        runtime,
        evaluate(node.test),
        () => evaluate(node.consequent),
        () => evaluate(node.alternate),
      );
    case "logical":
      return evaluateLogical(runtime, node, scope);
    case "choice":
      return evaluateChoice(runtime, node, scope);
    case "each":
      return evaluateForEach(runtime, node, scope);
    case "computed": {
      const parts = node.parts.map(evaluate);
      for (const part of parts) runtime.escape(part);
      return deriveValue(parts);
    }
    default:
      evaluateStatement(runtime, node, scope);
      return createUnknown();
  }
}
