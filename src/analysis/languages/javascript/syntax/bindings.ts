import type * as Acorn from "acorn";
import {
  type CodeNode,
  createIndexSelector,
  createSequenceNode,
  createTextNode,
  type NameBinding,
  prependSelector,
  UNKNOWN_NODE,
} from "../../syntax-tree.ts";
import { convertNode, type OptionalAcornNode } from "./nodes.ts";

export function getKeyName(key: Acorn.AnyNode): string {
  return key.type === "Literal" ? String(key.value) : "name" in key ? key.name : "";
}

export function convertKey(key: Acorn.AnyNode, computed: boolean): CodeNode {
  return computed ? convertNode(key) : createTextNode(getKeyName(key));
}

export function getBindings(pattern: OptionalAcornNode): NameBinding[] {
  switch (pattern?.type) {
    case "Identifier":
      return [{ name: pattern.name }];
    case "VariableDeclaration":
      return getBindings(pattern.declarations[0]?.id);
    case "AssignmentPattern":
      return prependSelector({ fallback: convertNode(pattern.right) }, getBindings(pattern.left));
    case "RestElement":
      return getBindings(pattern.argument);
    case "ArrayPattern":
      return pattern.elements.flatMap((element, index) =>
        prependSelector(
          element?.type === "RestElement" ? { restIndex: index } : createIndexSelector(index),
          getBindings(element),
        ),
      );
    case "ObjectPattern":
      return pattern.properties.flatMap((property) =>
        property.type === "RestElement"
          ? prependSelector({ key: UNKNOWN_NODE }, getBindings(property))
          : prependSelector({ key: convertKey(property.key, property.computed) }, getBindings(property.value)),
      );
    default:
      return [];
  }
}

function listPatternTargets(pattern: OptionalAcornNode): Acorn.AnyNode[] {
  switch (pattern?.type) {
    case "AssignmentPattern":
      return listPatternTargets(pattern.left);
    case "RestElement":
      return listPatternTargets(pattern.argument);
    case "Property":
      return listPatternTargets(pattern.value);
    case "ArrayPattern":
      return pattern.elements.flatMap(listPatternTargets);
    case "ObjectPattern":
      return pattern.properties.flatMap(listPatternTargets);
    default:
      return pattern ? [pattern] : [];
  }
}

/** The names that `node` declares in its block. */
export function listDeclaredNames(node: OptionalAcornNode, includesVar = false): string[] {
  if (node?.type === "FunctionDeclaration" || node?.type === "ClassDeclaration") return node.id ? [node.id.name] : [];
  if (node?.type !== "VariableDeclaration" || (node.kind === "var" && !includesVar)) return [];
  return node.declarations.flatMap(({ id }) => listPatternTargets(id)).map(getKeyName);
}

export function convertAssignment(target: Acorn.AnyNode, value: CodeNode): CodeNode {
  if (target.type === "MemberExpression")
    return {
      type: "store",
      object: convertNode(target.object),
      key: convertKey(target.property, target.computed),
      value,
    };
  const binding: CodeNode = { type: "bind", bindings: getBindings(target), value };
  const stores = convertMemberTargets(target);
  return stores.length > 0 ? createSequenceNode([binding, ...stores]) : binding;
}

/** The members that an assignment to the pattern `target` sets, each to an unknown value. */
export function convertMemberTargets(target: Acorn.AnyNode): CodeNode[] {
  return listPatternTargets(target)
    .filter(({ type }) => type === "MemberExpression")
    .map((member) => convertAssignment(member, UNKNOWN_NODE));
}
