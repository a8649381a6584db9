import type * as Acorn from "acorn";
import { type CodeNode, createSequenceNode, FIELD_INITIALISER, type FunctionNode } from "../../syntax-tree.ts";
import { convertKey, getBindings, getKeyName } from "./bindings.ts";
import { convertNode, THIS_NODE, UNDEFINED_NODE } from "./nodes.ts";
import { state } from "./state.ts";

export function convertFunction(node: Acorn.Function): FunctionNode {
  const outerNames = state.hoistedNames;
  const locals: string[] = [];
  state.hoistedNames = locals;
  const result = convertNode(node.body);
  state.hoistedNames = outerNames;
  return {
    type: "function",
    name: node.id?.name,
    parameters: node.params.map(getBindings),
    body: node.expression ? { type: "return", value: result } : result,
    locals,
    receiver: node.type === "ArrowFunctionExpression" ? undefined : "this",
    restIndex: node.params.findIndex(({ type }) => type === "RestElement"),
    isAsync: node.async,
    isGenerator: node.generator,
  };
}

export function convertMethod(node: Acorn.MethodDefinition | Acorn.Property): CodeNode {
  const value = convertNode(node.value);
  if (value.type !== "function") return value;
  return {
    ...value,
    name: getKeyName(node.key),
    isGetter: node.kind === "get",
    isUnmodelled: /^[gs]et$/.test(node.kind),
  };
}

export function convertClass(node: Acorn.Class): CodeNode {
  const members = new Map<string, CodeNode>();
  const fields: CodeNode[] = [];
  const steps: CodeNode[] = [];
  for (const member of node.body.body) {
    if (
      member.type === "StaticBlock" ||
      member.computed ||
      (member.type === "MethodDefinition" && member.kind === "set")
    )
      steps.push(convertNode(member));
    else if (member.type === "MethodDefinition") members.set(getKeyName(member.key), convertMethod(member));
    else if (member.static) members.set(getKeyName(member.key), convertNode(member.value));
    else
      fields.push({
        type: "store",
        object: THIS_NODE,
        key: convertKey(member.key, false),
        value: member.value ? convertNode(member.value) : UNDEFINED_NODE,
      });
  }
  members.set(FIELD_INITIALISER, {
    type: "function",
    parameters: [],
    body: createSequenceNode(fields),
    receiver: "this",
  });
  for (const [name, value] of members) steps.push({ type: "bind", bindings: [{ name }], value });
  return {
    type: "class",
    bases: node.superClass ? [convertNode(node.superClass)] : [],
    body: createSequenceNode(steps),
    memberNames: [...members.keys()],
  };
}
