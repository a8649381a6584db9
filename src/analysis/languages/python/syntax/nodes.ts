// The node types that py-ast does not export by name.

import type { ASTNodeUnion } from "py-ast";

export type PythonNode<Type extends ASTNodeUnion["nodeType"]> = Extract<ASTNodeUnion, { nodeType: Type }>;
export type PatternNode = PythonNode<"MatchCase">["pattern"];
