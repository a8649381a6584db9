import type * as Acorn from "acorn";
import { loadJavaScriptParser } from "../../../../platform/acorn.ts";
import { type CodeNode, CodeSyntaxError, createSequenceNode, UNKNOWN_NODE } from "../../syntax-tree.ts";
import { listDeclaredNames } from "./bindings.ts";
import { convertNode } from "./nodes.ts";
import { state } from "./state.ts";

export function parseJavaScript(source: string): CodeNode {
  let program: Acorn.Program;
  try {
    program = loadJavaScriptParser()(source, {
      ecmaVersion: "latest",
      allowAwaitOutsideFunction: true,
      allowImportExportEverywhere: true,
      allowReturnOutsideFunction: true,
    });
  } catch {
    throw new CodeSyntaxError();
  }
  state.hoistedNames = [];
  state.source = source;
  // A callback can name a variable before its declaration has run, and it is no global then.
  const names = program.body.flatMap((node) => (node.type === "VariableDeclaration" ? listDeclaredNames(node) : []));
  return createSequenceNode([
    { type: "bind", bindings: names.map((name) => ({ name })), value: UNKNOWN_NODE, isHoisted: true },
    convertNode(program),
  ]);
}
