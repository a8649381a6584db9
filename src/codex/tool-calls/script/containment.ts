import type { AnyNode, Identifier } from "acorn";
import { getStaticKey, type KeyedNode, type SyntaxTree } from "./syntax-tree.ts";

/** What a script may mutate after creating it. */
export interface Mutations {
  /** Object and array literals. */
  literals: Set<AnyNode>;
  /** A mutating array method has a receiver that isn't known. */
  anyArray: boolean;
}

export interface Containment {
  mutations: Mutations;
  /** Computed keys. The proof holds only if each is a number, as a string could be "constructor". */
  indexes: AnyNode[];
}

function createSet(names: string): Set<string> {
  return new Set(names.split(/\s+/));
}

const FORBIDDEN_SYNTAX = /^(This|Class|Import|Export|Meta|Super)/;
/** These lead to a prototype or the Function constructor, or choose a built-in function's receiver. */
const FORBIDDEN_KEYS = /^(constructor|prototype|caller|call|apply|bind|__\w+__)$/;
const ARRAY_MUTATORS = createSet("push pop shift unshift splice sort reverse fill copyWithin");
const ALLOWED_GLOBALS = createSet(`text image audio generatedImage store load notify yield_control exit setTimeout
  clearTimeout as_settled stream_settled ALL_TOOLS console undefined NaN Infinity String Number Boolean Math JSON Date Promise
  Map Set RegExp parseInt parseFloat isNaN isFinite encodeURI encodeURIComponent decodeURI decodeURIComponent`);
/** Globals with reflective members. Only the listed members may be called, and none may be aliased. */
const RESTRICTED_GLOBALS = new Map([
  ["Object", createSet("keys values entries fromEntries freeze hasOwn")],
  ["Array", createSet("isArray from")],
  ["Error", new Set<string>()],
]);
const STRING_METHODS = createSet("trim trimEnd trimStart slice substring split join includes startsWith endsWith");

function isAllowedGlobal(tree: SyntaxTree, node: Identifier): boolean {
  if (tree.isWritten(node)) return false;
  if (ALLOWED_GLOBALS.has(node.name)) return true;
  const parent = tree.getParent(node);
  const members = RESTRICTED_GLOBALS.get(node.name);
  if (parent.type !== "MemberExpression" || parent.object !== node) {
    return members !== undefined && (tree.isCallee(node) || parent.type === "BinaryExpression");
  }
  const key = getStaticKey(parent);
  if (key === undefined || !tree.isCallee(parent)) return false;
  // `tools.valueOf()` would return an alias of `tools`.
  return node.name === "tools" ? !(key in Object.prototype) : members?.has(key) === true;
}

/**
 * Whether the value of `node` is only converted to a primitive or printed, so that the script can't call it.
 * `isWrapped`: the value is in a literal, where it could be a method of any name.
 */
function isOnlyConsumed(tree: SyntaxTree, node: AnyNode, isWrapped = false): boolean {
  const parent = tree.getParent(node);
  switch (parent.type) {
    case "BinaryExpression":
    case "UnaryExpression":
    case "IfStatement":
    case "ExpressionStatement":
      return true;
    case "TemplateLiteral":
      return tree.getParent(parent).type !== "TaggedTemplateExpression";
    case "MemberExpression":
    case "ChainExpression":
    case "LogicalExpression":
    case "ConditionalExpression":
      return isOnlyConsumed(tree, parent, isWrapped);
    case "ArrayExpression":
    case "ObjectExpression":
    case "Property":
    case "SpreadElement":
      return isOnlyConsumed(tree, parent, true);
    case "CallExpression": {
      const { callee, arguments: args } = parent;
      if (tree.isGlobal(callee, "text")) return true;
      const isStringMethod =
        callee === node && callee.type === "MemberExpression" && STRING_METHODS.has(getStaticKey(callee) ?? "");
      const isConversion = (isStringMethod && !isWrapped) || tree.isGlobalMember(callee, "JSON", "stringify");
      // A function among the other arguments would receive the value.
      const hasNoCallback = args.every((argument) => argument === node || argument.type === "Literal");
      return isConversion && hasNoCallback && isOnlyConsumed(tree, parent);
    }
    default:
      return false;
  }
}

/** The literal that a constant was initialised with. */
function findLiteral(tree: SyntaxTree, node: AnyNode): AnyNode | undefined {
  const binding = tree.getBinding(node);
  const declarator = binding?.isConstant ? tree.getParent(binding.declaration) : undefined;
  const init = declarator?.type === "VariableDeclarator" ? declarator.init : undefined;
  return init?.type === "ObjectExpression" || init?.type === "ArrayExpression" ? init : undefined;
}

/**
 * Checks that the script can reach a tool only as `tools.name(...)`, and can't modify a built-in object. Returns
 * undefined if that isn't proven.
 */
export function checkContainment(tree: SyntaxTree): Containment | undefined {
  const mutations: Mutations = { literals: new Set(), anyArray: false };
  const indexes: AnyNode[] = [];

  function checkAccess(node: KeyedNode): boolean {
    const key = getStaticKey(node);
    if (key !== undefined && FORBIDDEN_KEYS.test(key)) return false;
    if (node.type === "Property") {
      if (tree.getParent(node).type !== "ObjectPattern") return true;
      mutations.anyArray ||= ARRAY_MUTATORS.has(key ?? "");
      return key !== undefined;
    }
    const literal = findLiteral(tree, node.object);
    const parent = tree.getParent(node);
    if (tree.isWritten(node)) {
      if (literal) mutations.literals.add(literal);
      // `a[key] ||= b` evaluates to the old value.
      const isRead = parent.type === "AssignmentExpression" && parent.operator !== "=";
      return literal !== undefined && (!isRead || isOnlyConsumed(tree, parent));
    }
    if (key === undefined && !isOnlyConsumed(tree, node)) indexes.push(node.property);
    if (!ARRAY_MUTATORS.has(key ?? "")) return true;
    if (literal && tree.isCallee(node)) mutations.literals.add(literal);
    else mutations.anyArray = true;
    return true;
  }

  const isContained =
    tree.globals.values().every((node) => isAllowedGlobal(tree, node)) &&
    tree.nodes.every((node) =>
      node.type === "MemberExpression" || node.type === "Property"
        ? checkAccess(node)
        : !FORBIDDEN_SYNTAX.test(node.type),
    );
  return isContained ? { mutations, indexes } : undefined;
}
