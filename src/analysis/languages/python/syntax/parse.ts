import { type Module, parse } from "py-ast";
import { type CodeNode, CodeSyntaxError } from "../../syntax-tree.ts";
import { addParentheses } from "./parentheses.ts";
import { SourceText } from "./source-text.ts";
import { collectDeclarations, state } from "./state.ts";
import { convertBlock } from "./statements.ts";

/** Declares an encoding in which ASCII text can stand for other characters, such as UTF-7. */
const OTHER_ENCODING =
  /^(?:.*(?:\r\n?|\n))?[ \t\f]*#.*?coding[:=][ \t]*(?!(?:utf[-_]?8(?:-sig)?|(?:us-)?ascii|latin[-_]?1|iso-8859-\d+|cp125\d)(?![\w.-]))[\w.-]/i;

/** Returns the source that was parsed too, as the positions refer to it. */
function parseModule(text: string): { module: Module; source: string } {
  try {
    return { module: parse(text), source: text };
  } catch {
    const source = addParentheses(text);
    return { module: parse(source), source };
  }
}

export function parsePython(text: string): CodeNode {
  if (OTHER_ENCODING.test(text)) throw new CodeSyntaxError();
  let parsed: ReturnType<typeof parseModule>;
  try {
    // Python ignores a form feed at the start of a line.
    parsed = parseModule(text.replace(/(?<![^\n])\f+/g, ""));
  } catch {
    throw new CodeSyntaxError();
  }
  state.source = new SourceText(parsed.source);
  return collectDeclarations(() => convertBlock(parsed.module.body)).body;
}
