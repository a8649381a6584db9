import type { AnyNode, Identifier } from "acorn";
import { loadJavaScriptParser } from "../../../platform/acorn.ts";

/** A member access, or a property of a literal or pattern. */
export type KeyedNode = Extract<AnyNode, { type: "MemberExpression" | "Property" }>;

/** A declared name. */
export interface LexicalBinding {
  declaration: Identifier;
  references: Identifier[];
  /** False if its value can differ from the one that its declaration gives: `var`, redeclared or assigned. */
  isConstant: boolean;
}

const BLOCK_SCOPES = new Set([
  "Program",
  "BlockStatement",
  "SwitchStatement",
  "ForStatement",
  "ForInStatement",
  "ForOfStatement",
]);

export function isFunction(node: AnyNode): node is Extract<AnyNode, { params: unknown }> {
  return "params" in node;
}

/** The name of a property, unless it is computed at run time. */
export function getStaticKey(node: KeyedNode): string | undefined {
  const key = node.type === "Property" ? node.key : node.property;
  if (key.type === "Literal") return String(key.value);
  return key.type === "Identifier" && !node.computed ? key.name : undefined;
}

/** A module's syntax tree, with parent links and resolved names. The constructor throws on a syntax error. */
export class SyntaxTree {
  readonly nodes: AnyNode[];
  /** References to names that the script doesn't declare. */
  readonly globals = new Set<Identifier>();
  private readonly parents = new Map<AnyNode, AnyNode>();
  private readonly scopes = new Map<AnyNode, Map<string, LexicalBinding>>();
  private readonly bindings = new Map<AnyNode, LexicalBinding>();

  constructor(source: string, maxDepth: number) {
    this.nodes = [loadJavaScriptParser()(source, { ecmaVersion: "latest", sourceType: "module" })];
    this.linkChildren(this.nodes[0] as AnyNode, maxDepth);
    const identifiers = this.nodes.filter((node) => node.type === "Identifier").filter((node) => this.isVariable(node));
    for (const reference of identifiers.filter((node) => !this.declareBinding(node))) this.resolveReference(reference);
  }

  /** The root is its own parent. */
  getParent(node: AnyNode): AnyNode {
    return this.parents.get(node) ?? node;
  }

  getBinding(node: AnyNode): LexicalBinding | undefined {
    return this.bindings.get(node);
  }

  isGlobal(node: AnyNode, name: string): boolean {
    return node.type === "Identifier" && node.name === name && this.globals.has(node);
  }

  /** Whether `node` is `object.property`, for a global `object`. */
  isGlobalMember(node: AnyNode, object: string, property: string): boolean {
    return node.type === "MemberExpression" && this.isGlobal(node.object, object) && getStaticKey(node) === property;
  }

  isCallee(node: AnyNode): boolean {
    const parent = this.getParent(node);
    return ("callee" in parent && parent.callee === node) || ("tag" in parent && parent.tag === node);
  }

  /** Whether `node` is assigned, updated or deleted, directly or in a destructuring pattern. */
  isWritten(node: AnyNode): boolean {
    const pattern = this.getOutermostPattern(node);
    const parent = this.getParent(pattern);
    switch (parent.type) {
      case "AssignmentExpression":
      case "ForInStatement":
      case "ForOfStatement":
        return parent.left === pattern;
      case "ChainExpression":
        return this.isWritten(parent);
      default:
        return (
          parent.type === "UpdateExpression" || (parent.type === "UnaryExpression" && parent.operator === "delete")
        );
    }
  }

  private getOutermostPattern(node: AnyNode): AnyNode {
    const parent = this.getParent(node);
    const isTarget =
      ["ArrayPattern", "ObjectPattern", "RestElement"].includes(parent.type) ||
      (parent.type === "AssignmentPattern" && parent.left === node) ||
      (parent.type === "Property" && parent.value === node && this.getParent(parent).type === "ObjectPattern");
    return isTarget ? this.getOutermostPattern(parent) : node;
  }

  private linkChildren(node: AnyNode, remainingDepth: number): void {
    if (remainingDepth === 0) throw new RangeError("The script's nesting exceeds maxDepth.");
    for (const child of Object.values(node).flat()) {
      if (typeof child?.type !== "string") continue;
      this.parents.set(child, node);
      this.nodes.push(child);
      this.linkChildren(child, remainingDepth - 1);
    }
  }

  private isVariable(node: Identifier): boolean {
    const parent = this.getParent(node);
    if (parent.type === "MemberExpression") return parent.computed || parent.object === node;
    if (parent.type === "Property") return parent.computed || parent.value === node;
    return !("label" in parent);
  }

  /** The ancestors whose declarations are visible from `node`, innermost first. */
  private *listAncestors(node: AnyNode): Generator<AnyNode> {
    for (let child = node, parent = this.parents.get(child); parent; parent = this.parents.get(child)) {
      if (parent.type !== "SwitchStatement" || parent.discriminant !== child) yield parent;
      child = parent;
    }
  }

  /** Returns false if `node` is a reference. */
  private declareBinding(node: Identifier): boolean {
    const pattern = this.getOutermostPattern(node);
    const owner = this.getParent(pattern);
    const statement = this.getParent(owner);
    const isVar = statement.type === "VariableDeclaration" && statement.kind === "var";
    const isFunctionBody = (block: AnyNode): boolean =>
      block.type === "Program" || (block.type === "BlockStatement" && isFunction(this.getParent(block)));
    let scope: AnyNode | undefined;
    if ((owner.type === "VariableDeclarator" || owner.type === "FunctionDeclaration") && owner.id === pattern) {
      scope = this.listAncestors(owner).find((block) => (isVar ? isFunctionBody(block) : BLOCK_SCOPES.has(block.type)));
    } else if ((isFunction(owner) || owner.type === "CatchClause") && owner.body !== pattern) scope = owner;
    if (!scope) return false;
    const names = this.scopes.getOrInsertComputed(scope, () => new Map());
    const binding = { declaration: node, references: [], isConstant: !isVar && !names.has(node.name) };
    names.set(node.name, binding);
    this.bindings.set(node, binding);
    return true;
  }

  private resolveReference(reference: Identifier): void {
    for (const scope of this.listAncestors(reference)) {
      const binding = this.scopes.get(scope)?.get(reference.name);
      if (!binding) continue;
      binding.references.push(reference);
      binding.isConstant &&= !this.isWritten(reference);
      this.bindings.set(reference, binding);
      return;
    }
    this.globals.add(reference);
  }
}
