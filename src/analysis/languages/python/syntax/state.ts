// The state of one conversion: the source text, and the names that the current function or class declares.

import type { ExprNode } from "py-ast";
import type { CodeNode, NameBinding } from "../../syntax-tree.ts";
import { SourceText } from "./source-text.ts";

interface Declarations {
  names: Set<string>;
  /** The names of `global` and `nonlocal` statements. */
  outerNames: Set<string>;
  isGenerator: boolean;
}

const createDeclarations = (): Declarations => ({ names: new Set(), outerNames: new Set(), isGenerator: false });

export const state: { source: SourceText; declarations: Declarations } = {
  source: new SourceText(""),
  declarations: createDeclarations(),
};

export function getSourceText(node: ExprNode): string {
  return state.source.getText(node);
}

/** Converts a body, and returns the names that it declares. */
export function collectDeclarations(convert: () => CodeNode): {
  body: CodeNode;
  names: string[];
  isGenerator: boolean;
} {
  const outer = state.declarations;
  const inner = createDeclarations();
  state.declarations = inner;
  const body = convert();
  state.declarations = outer;
  return { body, names: [...inner.names.difference(inner.outerNames)], isGenerator: inner.isGenerator };
}

export function declareNames(bindings: NameBinding[]): NameBinding[] {
  for (const { name } of bindings) state.declarations.names.add(name);
  return bindings;
}

export function createBindNode(bindings: NameBinding[], value: CodeNode): CodeNode {
  return { type: "bind", bindings: declareNames(bindings), value };
}

/** Python compares identifiers in NFKC form. */
export function normaliseName(name: string): string {
  return name.normalize("NFKC");
}
