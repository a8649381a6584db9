import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";
import { findUnknownSyntax } from "../../analysis/languages/shell/dialect.ts";
import { translateZsh } from "../../analysis/languages/shell/zsh/translate.ts";
import type { Dialect } from "../../analysis/model/action.ts";

const PLAIN_NODES = new Set(
  "Script Statement AndOr Pipeline Command Word Literal Glob SingleQuoted DoubleQuoted Assignment Redirect FileDescriptor".split(
    " ",
  ),
);

/** A command line of simple commands with literal words, joined by `&&`, `||`, `;` or `|`. */
export interface PlainShape {
  commands: Command[];
  hasGlobs: boolean;
  /** The commands whose stdin is a pipe. */
  pipedCommands: Set<SyntaxNode>;
  globbedCommands: Set<SyntaxNode | undefined>;
}

/**
 * Anything else, such as a function, a loop variable or `${PATH:=x}`, can change what a simple command means without
 * being one, so a prefix check is insufficient.
 */
export function parsePlainShape(command: string, dialect: Dialect): PlainShape | undefined {
  if (dialect === "zsh" && translateZsh(command) !== command) return undefined;
  const script = parse(command);
  if (findUnknownSyntax(dialect, script, command) !== undefined) return undefined;
  const shape: PlainShape = { commands: [], hasGlobs: false, pipedCommands: new Set(), globbedCommands: new Set() };
  let isPlain = !script.errors?.length;
  const visitNode = (node: SyntaxNode): void => {
    if (!PLAIN_NODES.has(node.type)) isPlain = false;
    else if (node.type === "Statement" && node.background) isPlain = false;
    else if (node.type === "Assignment" && (node.append || node.index)) isPlain = false;
    else if (node.type === "Command" && !node.name) isPlain = false;
    else if (node.type === "Command") shape.commands.push(node);
    else if (node.type === "Glob") shape.globbedCommands.add(shape.commands.at(-1));
    else if (node.type === "Pipeline") for (const piped of node.commands.slice(1)) shape.pipedCommands.add(piped);
    if (isPlain) forEachChild(node, visitNode);
  };
  visitNode(script);
  return isPlain ? { ...shape, hasGlobs: shape.globbedCommands.size > 0 } : undefined;
}
