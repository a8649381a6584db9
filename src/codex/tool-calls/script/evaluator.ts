import type { AnyNode, CallExpression, ObjectExpression, TemplateLiteral } from "acorn";
import type { Mutations } from "./containment.ts";
import { getStaticKey, isFunction, type LexicalBinding, type SyntaxTree } from "./syntax-tree.ts";
import {
  type CodeModeValue,
  concatenate,
  getProperty,
  isPrimitive,
  UNKNOWN,
  UNKNOWN_NUMBER,
  UnknownValue,
} from "./value.ts";

const MAX_STEPS = 50_000;
const CHARACTERS_PER_STEP = 256;
const MAX_CALL_DEPTH = 8;
/** Array methods that pass each element and its index to a callback. */
const ITERATION_METHODS = new Set(["map", "flatMap", "forEach"]);

/** The call sites followed from a parameter out to its argument. Equal stacks mean the same invocation. */
type CallStack = number[];

/**
 * Lists the values that an expression can have, without running the script. Each loop element, call site and branch
 * is a choice, and the expression is evaluated once for each combination. Throws after `MAX_STEPS`.
 */
export class ArgumentEvaluator {
  private readonly mutations: Mutations;
  private readonly tree: SyntaxTree;
  private choices: { key: string; index: number; count: number }[] = [];
  private stepCount = 0;

  constructor(tree: SyntaxTree, mutations: Mutations) {
    this.mutations = mutations;
    this.tree = tree;
  }

  listValues(node: AnyNode): CodeModeValue[] {
    const values: CodeModeValue[] = [];
    this.choices = [];
    for (;;) {
      values.push(this.evaluate(node, []));
      this.choices.length = this.choices.findLastIndex(({ index, count }) => index + 1 < count) + 1;
      const lastChoice = this.choices.at(-1);
      if (!lastChoice) return values;
      lastChoice.index++;
    }
  }

  private countSteps(count: number): void {
    this.stepCount += count;
    if (this.stepCount > MAX_STEPS) throw new RangeError(`The evaluation exceeds ${MAX_STEPS} steps.`);
  }

  private selectAlternative(node: AnyNode, stack: CallStack, count: number): number {
    const key = `${node.start}-${node.end}:${stack}`;
    this.countSteps(this.choices.length);
    const existingChoice = this.choices.find((choice) => choice.key === key);
    if (!existingChoice) this.choices.push({ key, index: 0, count });
    return existingChoice?.index ?? 0;
  }

  private evaluate(node: AnyNode, stack: CallStack): CodeModeValue {
    this.countSteps(1);
    const value = this.mutations.literals.has(node) ? UNKNOWN : this.evaluateNode(node, stack);
    const text = value instanceof UnknownValue ? value.prefix : value;
    if (typeof text === "string") this.countSteps(text.length / CHARACTERS_PER_STEP);
    return value;
  }

  private evaluateNode(node: AnyNode, stack: CallStack): CodeModeValue {
    switch (node.type) {
      case "Literal":
        return node.regex || node.bigint ? UNKNOWN : (node.value as CodeModeValue);
      case "Identifier":
        return this.tree.isGlobal(node, "undefined") ? undefined : this.readBinding(this.tree.getBinding(node), stack);
      case "TemplateLiteral":
        return this.evaluateTemplate(node, "cooked", stack);
      case "TaggedTemplateExpression":
        return this.tree.isGlobalMember(node.tag, "String", "raw")
          ? this.evaluateTemplate(node.quasi, "raw", stack)
          : UNKNOWN;
      case "BinaryExpression":
        return node.operator === "+" ? this.evaluateSum(node.left, node.right, stack) : UNKNOWN;
      case "ConditionalExpression": {
        const test = this.evaluate(node.test, stack);
        const isTrue = test instanceof UnknownValue ? this.selectAlternative(node, stack, 2) === 0 : test;
        return this.evaluate(isTrue ? node.consequent : node.alternate, stack);
      }
      case "LogicalExpression": {
        const left = this.evaluate(node.left, stack);
        if (left instanceof UnknownValue) return UNKNOWN;
        const isLeft =
          node.operator === "??" ? left !== undefined && left !== null : !left === (node.operator === "&&");
        return isLeft ? left : this.evaluate(node.right, stack);
      }
      case "ArrayExpression":
        return this.mutations.anyArray ? UNKNOWN : this.evaluateList(node.elements, stack);
      case "ObjectExpression":
        return this.evaluateObject(node, stack);
      case "MemberExpression": {
        const key = node.computed ? this.evaluate(node.property, stack) : getStaticKey(node);
        const object = this.evaluate(node.object, stack);
        if (!Array.isArray(object) || key !== UNKNOWN_NUMBER) return getProperty(object, key);
        // The last choice is an index that is out of range.
        return object[this.selectAlternative(node, stack, object.length + 1)];
      }
      case "CallExpression":
        return this.evaluateCall(node, stack);
      default:
        return UNKNOWN;
    }
  }

  private evaluateTemplate(node: TemplateLiteral, form: "cooked" | "raw", stack: CallStack): CodeModeValue {
    const parts = node.quasis.flatMap(({ value }, index) => {
      const expression = node.expressions[index];
      return [value[form], expression ? this.evaluate(expression, stack) : ""];
    });
    return concatenate(parts);
  }

  private evaluateSum(leftNode: AnyNode, rightNode: AnyNode, stack: CallStack): CodeModeValue {
    const [left, right] = [this.evaluate(leftNode, stack), this.evaluate(rightNode, stack)];
    if (left instanceof UnknownValue) return new UnknownValue(left.prefix);
    return typeof left === "string" || typeof right === "string" ? concatenate([left, right]) : UNKNOWN;
  }

  private evaluateList(elements: (AnyNode | null)[], stack: CallStack): CodeModeValue {
    const list: CodeModeValue[] = [];
    for (const element of elements) {
      if (!element) return UNKNOWN;
      const values =
        element.type === "SpreadElement" ? this.evaluate(element.argument, stack) : [this.evaluate(element, stack)];
      if (!Array.isArray(values)) return UNKNOWN;
      list.push(...values);
    }
    return list;
  }

  private evaluateObject(node: ObjectExpression, stack: CallStack): CodeModeValue {
    const object = new Map<string, CodeModeValue>();
    for (const property of node.properties) {
      if (property.type === "SpreadElement") {
        const source = this.evaluate(property.argument, stack);
        if (source instanceof Map) for (const [key, value] of source) object.set(key, value);
        else if (source) return UNKNOWN;
        continue;
      }
      const key = property.computed ? this.evaluate(property.key, stack) : getStaticKey(property);
      // toJSON replaces the object when the engine serialises it.
      if (property.kind !== "init" || typeof key !== "string" || key === "toJSON") return UNKNOWN;
      object.set(key, this.evaluate(property.value, stack));
    }
    return object;
  }

  private evaluateCall(node: CallExpression, stack: CallStack): CodeModeValue {
    const { callee } = node;
    const [argument] = node.arguments;
    if (callee.type !== "MemberExpression") return UNKNOWN;
    const input = argument && this.evaluate(argument, stack);
    if (this.tree.isGlobalMember(callee, "Object", "freeze")) return input;
    if (this.tree.isGlobalMember(callee, "Object", "entries")) {
      // Integer keys are listed first, whatever the order of insertion.
      const isOrdered = input instanceof Map && !input.keys().some((key) => /^\d/.test(key));
      return isOrdered && !this.mutations.anyArray ? [...input] : UNKNOWN;
    }
    const method = getStaticKey(callee);
    const list = method === "join" || method === "entries" ? this.evaluate(callee.object, stack) : undefined;
    if (!Array.isArray(list)) return UNKNOWN;
    if (method === "entries") {
      // The result is an iterator, which behaves as an array only in a loop.
      return this.tree.getParent(node).type === "ForOfStatement" ? list.map((value, index) => [index, value]) : UNKNOWN;
    }
    const separator = input === undefined ? "," : input;
    if (!isPrimitive(separator)) return UNKNOWN;
    return concatenate(list.flatMap((value, index) => [index ? separator : "", value ?? ""]));
  }

  private readBinding(binding: LexicalBinding | undefined, stack: CallStack): CodeModeValue {
    if (!binding) return UNKNOWN;
    if (binding.isConstant) return this.readPattern(binding.declaration, stack);
    return this.isCounter(binding) ? UNKNOWN_NUMBER : UNKNOWN;
  }

  /** Whether the variable is `let name = NUMBER`, and changes only by `++` and `--`. */
  private isCounter({ declaration, references }: LexicalBinding): boolean {
    const { tree } = this;
    const declarator = tree.getParent(declaration);
    const statement = tree.getParent(declarator);
    this.countSteps(references.length);
    return (
      statement.type === "VariableDeclaration" &&
      statement.kind === "let" &&
      declarator.type === "VariableDeclarator" &&
      declarator.init?.type === "Literal" &&
      typeof declarator.init.value === "number" &&
      references.every((node) => !tree.isWritten(node) || tree.getParent(node).type === "UpdateExpression")
    );
  }

  /** The value that a declaration's pattern, or a part of it, is bound to. */
  private readPattern(pattern: AnyNode, stack: CallStack): CodeModeValue {
    const parent = this.tree.getParent(pattern);
    this.countSteps(1);
    switch (parent.type) {
      case "AssignmentPattern": {
        const value = this.readPattern(parent, stack);
        if (value === undefined) return this.evaluate(parent.right, stack);
        return value instanceof UnknownValue ? UNKNOWN : value;
      }
      case "ArrayPattern":
        if (pattern.type === "RestElement") return UNKNOWN;
        return this.readElement(this.readPattern(parent, stack), (parent.elements as AnyNode[]).indexOf(pattern));
      case "Property":
        return getProperty(this.readPattern(this.tree.getParent(parent), stack), getStaticKey(parent) ?? UNKNOWN);
      case "VariableDeclarator": {
        if (parent.init) return this.evaluate(parent.init, stack);
        const loop = this.tree.getParent(this.tree.getParent(parent));
        const list = loop.type === "ForOfStatement" && !loop.await ? this.evaluate(loop.right, stack) : UNKNOWN;
        return Array.isArray(list) ? list[this.selectAlternative(loop, stack, list.length)] : UNKNOWN;
      }
      default: {
        const index = isFunction(parent) ? (parent.params as AnyNode[]).indexOf(pattern) : -1;
        return index < 0 ? UNKNOWN : this.readElement(this.readArguments(parent, stack), index);
      }
    }
  }

  private readElement(list: CodeModeValue, index: number): CodeModeValue {
    return Array.isArray(list) ? list[index] : UNKNOWN;
  }

  /** The expressions that evaluate to the function `node`, or undefined if they aren't all known. */
  private listUses(node: AnyNode): AnyNode[] | undefined {
    // A named function expression can also call itself.
    if (node.type === "FunctionExpression" && node.id) return undefined;
    const owner = node.type === "FunctionDeclaration" ? node : this.tree.getParent(node);
    if (owner.type !== "FunctionDeclaration" && owner.type !== "VariableDeclarator") return [node];
    const binding = owner.id ? this.tree.getBinding(owner.id) : undefined;
    return binding?.isConstant ? binding.references : undefined;
  }

  /** The arguments of one invocation of the function `node`. */
  private readArguments(node: AnyNode, stack: CallStack): CodeModeValue {
    const uses = this.listUses(node);
    const use = uses?.[this.selectAlternative(node, stack, uses.length)];
    const call = use && this.tree.getParent(use);
    if (!use || call?.type !== "CallExpression" || stack.length === MAX_CALL_DEPTH) return UNKNOWN;
    // An inline function shares the invocation of the code around it.
    const callerStack = use === node ? stack : [...stack, use.start];
    const { callee } = call;
    if (callee === use) return this.evaluateList(call.arguments, callerStack);
    const isCallback = callee.type === "MemberExpression" && call.arguments[0] === use;
    if (!isCallback || !ITERATION_METHODS.has(getStaticKey(callee) ?? "")) return UNKNOWN;
    const list = this.evaluate(callee.object, callerStack);
    if (!Array.isArray(list)) return UNKNOWN;
    const index = this.selectAlternative(call, callerStack, list.length);
    return [list[index], index, list];
  }
}
