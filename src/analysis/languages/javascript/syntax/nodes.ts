import type * as Acorn from "acorn";
import { type CodeNode, EMPTY_NODE, limitDepth } from "../../syntax-tree.ts";
import { convertExpression } from "./expressions.ts";
import { convertStatement } from "./statements.ts";

export type OptionalAcornNode = Acorn.AnyNode | null | undefined;

export const THIS_NODE: CodeNode = { type: "name", name: "this" };
export const UNDEFINED_NODE: CodeNode = { type: "constant", value: "undefined" };

export function convertChildren(node: Acorn.AnyNode): CodeNode[] {
  return Object.values(node)
    .flat()
    .filter((child) => typeof child?.type === "string")
    .map(convertNode);
}

export const convertNode: (node: OptionalAcornNode) => CodeNode = limitDepth((node: OptionalAcornNode) =>
  node ? (convertStatement(node) ?? convertExpression(node)) : EMPTY_NODE,
);
