import type { CodeNode, NameBinding } from "../syntax-tree.ts";

/** The constructs around a node. */
interface Position {
  parent?: CodeNode;
  /** It is in a loop or a function. */
  isRepeated?: boolean;
  /** The enclosing generator expressions, each with the function that it is an argument of, if any. */
  generators?: readonly { consumer?: CodeNode }[];
  /** The variables of the comprehensions around it, from the outermost generator expression inwards. */
  generatorLocals?: readonly string[];
  isInClass?: boolean;
  isInMethod?: boolean;
}

/** How a program uses its variables. Names are counted across all scopes, so no scoping rule can change the result. */
export interface VariableUses {
  positions: Map<CodeNode, Position>;
  bindingCounts: Map<string, number>;
  /** The names that are bound in a loop or a function. */
  repeatedNames: Set<string>;
  /** A repeated read counts as two, and an assignment whose value is used as one more. */
  readCounts: Map<string, number>;
}

export function listBindings(node: CodeNode): NameBinding[] {
  if (node.type === "function") return node.parameters.flat();
  return (node.type === "bind" && !node.isHoisted) || node.type === "each" ? node.bindings : [];
}

/** The position of the nodes in the field `key` of `node`. */
function getChildPosition(node: CodeNode, key: string, position: Position): Position {
  const child = { ...position, parent: node };
  if (key === "iterable") return child;
  child.isRepeated ||= /^(?:function|each|loop|choice)$/.test(node.type);
  child.isInClass ||= node.type === "class";
  child.isInMethod ||= position.isInClass && node.type === "function" && node.receiver !== undefined;
  if (node.type !== "each") return child;
  if (node.isLazy) {
    const consumer = position.parent?.type === "call" ? position.parent.callee : undefined;
    child.generators = [...(position.generators ?? []), { consumer }];
  }
  if (child.generators) child.generatorLocals = [...(position.generatorLocals ?? []), ...(node.locals ?? [])];
  return child;
}

function recordNode(uses: VariableUses, node: CodeNode, position: Position): void {
  const addCount = (counts: Map<string, number>, name: string, count: number): void =>
    void counts.set(name, (counts.get(name) ?? 0) + count);
  uses.positions.set(node, position);
  if (node.type === "name") addCount(uses.readCounts, node.name, position.isRepeated ? 2 : 1);
  for (const { name } of listBindings(node)) {
    addCount(uses.bindingCounts, name, 1);
    if (node.type === "each" || position.isRepeated) uses.repeatedNames.add(name);
    if (node.type === "bind" && position.parent?.type !== "sequence") addCount(uses.readCounts, name, 1);
  }
}

export function collectVariableUses(tree: CodeNode): VariableUses {
  const uses: VariableUses = {
    positions: new Map(),
    bindingCounts: new Map(),
    repeatedNames: new Set(),
    readCounts: new Map(),
  };
  // A chain of operators or of `elif` clauses can be deeper than the call stack.
  const pending: [object, Position][] = [[tree, {}]];
  for (const [value, position] of pending) {
    const node = "type" in value ? (value as CodeNode) : undefined;
    // The names of one destructuring pattern share its selectors.
    if (node && uses.positions.has(node)) continue;
    if (node) recordNode(uses, node, position);
    for (const [key, child] of Object.entries(value))
      if (child && typeof child === "object")
        pending.push([child, node ? getChildPosition(node, key, position) : position]);
  }
  return uses;
}
