// Inline code is low risk only if its rating depends on nothing outside the subset that the evaluator models exactly.
// `SubsetChecker` observes a second evaluation, and records as unknown:
//
// 1. A construct that changes name resolution, calls code implicitly, or reaches a scope or a prototype.
// 2. A generator expression that reads a variable which can change before the generator runs.
// 3. A library object or a call that the tables do not model (library-subset.ts).
//
// If the code changes any container, each container that can have an alias may also hold unknown values.

import { deriveValue } from "../library/abstract-value.ts";
import { isPure } from "../library/language.ts";
import type { CodeNode } from "../syntax-tree.ts";
import { isIndirectModule, isUnmodelledCall, isUntrackedReference, MUTATOR_NAME } from "./library-subset.ts";
import { isList, recordMutation, updateElements } from "./objects.ts";
import type { ScriptRuntime } from "./runtime.ts";
import { type Call, listAlternatives, type ScriptValue } from "./values.ts";
import { collectVariableUses, listBindings, type VariableUses } from "./variable-uses.ts";

interface LanguageRules {
  /** The variables through which code reaches a scope. */
  variables: RegExp;
  /** The members that lead to scopes or prototypes, or that have side effects in an otherwise pure module. */
  members: RegExp;
  /** Where a binding of one of these is not in effect, the name is a built-in with side effects. */
  builtins: RegExp;
}

const RULES: Readonly<Record<string, LanguageRules>> = {
  Python: {
    variables: /^(?:globals|locals|__(?!(?:name|file|doc|import)__$)\w+)$/,
    members:
      /^(?:__(?!(?:name|qualname|version|file|doc|init)__$)\w+|(?:f|gi|cr|ag|tb)_(?:\w*frame|globals|locals|builtins|back)|Formatter)$/,
    builtins: /^(?:exec|eval|open|breakpoint|help|[gs]etattr|delattr|__import__)$/,
  },
  JavaScript: {
    variables: /^(?:globalThis|global|arguments)$/,
    members:
      /^(?:__proto__|__\w+etter__|prototype|constructor|caller|[gs]etPrototypeOf|definePropert\w+|getOwnPropertyDesc\w+|setPriority|setEngine)$/,
    builtins: /^(?:fs|child_process|https?|vm|process|require|eval|Function|fetch)$/,
  },
};
/** The built-in functions that consume a generator before they return. */
const EAGER_CONSUMER = /^(?:sum|any|all|min|max|next|list|tuple|set|frozenset|dict|sorted)$/;

function mayMutate(node: CodeNode): boolean {
  switch (node.type) {
    case "store":
      return true;
    case "operation":
      return node.operator === "del" || (!node.isTest && node.operator.endsWith("="));
    case "call":
      return node.callee.type === "member" && node.callee.key.type !== "text";
    case "text":
      return MUTATOR_NAME.test(node.value);
    default:
      return node.type === "name" && MUTATOR_NAME.test(node.name);
  }
}

function recordUnmodelledCode({ context, language }: ScriptRuntime): void {
  context.recordUnknown("code:unknown.syntax", { language: language.name });
}

/** Any member of `value` may have been replaced, including the first word of a command. */
function forgetContent(runtime: ScriptRuntime, value: ScriptValue): void {
  for (const one of listAlternatives(value))
    if (isList(one))
      updateElements(runtime, one, ({ items }) => ({
        items: items[0] && !items[0].known && !items[0].table ? items : [deriveValue(items), ...items],
        isExact: false,
      }));
    else recordMutation(runtime, one, [one]);
}

export class SubsetChecker {
  private readonly uses: VariableUses;
  private readonly hasMutation: boolean;

  constructor(tree: CodeNode) {
    this.uses = collectVariableUses(tree);
    this.hasMutation = this.uses.positions.keys().some(mayMutate);
  }

  /** `value` is the result of `node`. */
  checkValue(runtime: ScriptRuntime, node: CodeNode, value: ScriptValue): void {
    const isPassedOn = this.isPassedOn(node);
    const isUntracked = (one: ScriptValue): boolean =>
      isIndirectModule(runtime, one) || (isPassedOn && isUntrackedReference(runtime, one));
    if (this.isUnmodelled(runtime, node, value) || listAlternatives(value).some(isUntracked))
      recordUnmodelledCode(runtime);
    if (this.hasMutation && value.kind !== "class" && this.mayHaveAlias(node)) forgetContent(runtime, value);
  }

  checkCall(runtime: ScriptRuntime, callee: ScriptValue, call: Call): void {
    const isUnmodelled = (one: ScriptValue): boolean =>
      isUnmodelledCall(runtime, one, call) ||
      // A child process inherits options from `Object.prototype`, and its environment from `process.env`.
      (this.hasMutation && one.qualifiedName?.startsWith("child_process.") === true);
    if (listAlternatives(callee).some(isUnmodelled)) recordUnmodelledCode(runtime);
  }

  private mayHaveAlias(node: CodeNode): boolean {
    if (node.type === "name") return node.name === "this" || this.uses.readCounts.get(node.name) !== 1;
    return this.uses.positions.get(node)?.parent?.type === "return";
  }

  /** Whether the value of `node` is used as data, and not only to select a member, to call it or to name it. */
  private isPassedOn(node: CodeNode): boolean {
    const parent = this.uses.positions.get(node)?.parent;
    switch (parent?.type) {
      case "member":
      case "store":
        return node !== parent.object;
      case "call":
        return node !== parent.callee;
      case "operation":
        return !parent.isTest && parent.operator !== "decorate";
      default:
        return parent !== undefined && !/^(?:sequence|choice|bind)$/.test(parent.type);
    }
  }

  /** Whether the variable `name` can change between the creation of a generator and its read at `node`. */
  private isBoundLate(node: CodeNode, name: string, value: ScriptValue): boolean {
    const { positions, bindingCounts, repeatedNames } = this.uses;
    const { generators = [], generatorLocals = [] } = positions.get(node) ?? {};
    const isEager = (consumer: CodeNode | undefined): boolean =>
      consumer?.type === "name"
        ? EAGER_CONSUMER.test(consumer.name) && !bindingCounts.has(consumer.name)
        : consumer?.type === "member" && consumer.object.type === "text";
    if (generatorLocals.includes(name) || generators.every(({ consumer }) => isEager(consumer))) return false;
    const bindingCount = bindingCounts.get(name) ?? 0;
    const isStillBuiltin = value.qualifiedName === name && !name.includes(".") && !this.isImported(name);
    return bindingCount > 1 || repeatedNames.has(name) || (bindingCount > 0 && isStillBuiltin);
  }

  private isImported(name: string): boolean {
    return this.uses.positions.keys().some((node) => node.type === "module" && node.name === name);
  }

  private isUnmodelled({ language, isPython }: ScriptRuntime, node: CodeNode, value: ScriptValue): boolean {
    const position = this.uses.positions.get(node);
    // The code of `eval` is not part of the tree, nor is the name of a keyword argument.
    if (!position) return node.type !== "text";
    if ((node.type === "computed" || node.type === "function") && node.isUnmodelled) return true;
    const rules = RULES[language.name];
    if (!rules) return false;
    const { parent } = position;
    // The attributes of a class can change through any of its instances.
    if (value.kind === "class" && this.hasMutation && (parent?.type === "member" || this.isPassedOn(node))) return true;
    const isKey =
      parent?.type === "bind" || ((parent?.type === "member" || parent?.type === "store") && parent.key === node);
    if (isKey && listAlternatives(value).some(({ known, text }) => known && rules.members.test(text))) return true;
    const hidesBuiltin = (name: string): boolean =>
      rules.builtins.test(name) &&
      (isPython || !/^(?:fs|child_process|https|vm|process|require)\b/.test(value.qualifiedName ?? ""));
    if (listBindings(node).some(({ name }) => hidesBuiltin(name))) return true;
    if (node.type === "bind" && node.bindings[0]?.name === "*") return !isPure(language, value.qualifiedName ?? "");
    if (node.type !== "name") return false;
    // Python's class body has scoping rules of its own.
    const isInClassBody = position.isInClass && !position.isInMethod;
    if (isPython && isInClassBody && (this.uses.bindingCounts.get(node.name) ?? 0) > 1) return true;
    // Outside a class, `this` can be the global object.
    if (node.name === "this" && !isPython) return !position.isInMethod;
    return rules.variables.test(node.name) || this.isBoundLate(node, node.name, value);
  }
}
