import { Lexer } from "py-ast";
import { type Insertion, SourceText } from "./source-text.ts";

type Token = ReturnType<Lexer["tokenize"]>[number];

/** The text of a line break, an indentation change, a comment or the end of the source, or a statement separator. */
const STATEMENT_BOUNDARY = /^(?:[\n#]|[;:]?$)/;

/** The index of the token that ends the operands of the keyword at `index`. */
function findOperandsEnd(tokens: readonly Token[], index: number): number {
  let depth = 0;
  for (let end = index + 1; end < tokens.length; end++) {
    const value = tokens[end]?.value ?? "";
    if (/^[([{]$/.test(value)) depth++;
    else if (/^[)\]}]$/.test(value)) depth--;
    else if (depth <= 0 && (STATEMENT_BOUNDARY.test(value) || (value === "if" && tokens[index]?.value === "case")))
      return end;
  }
  return tokens.length;
}

/** Adds the parentheses that the parser needs in `match a, b:`, `case a, *b:`, `except A, B:` and Python 2's `print a`. */
export function addParentheses(source: string): string {
  const tokens = new Lexer(source).tokenize();
  const insertions: Insertion[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const keyword = tokens[index]?.value ?? "";
    if (!/^(?:match|case|except|print)$/.test(keyword) || !STATEMENT_BOUNDARY.test(tokens[index - 1]?.value ?? ""))
      continue;
    const end = findOperandsEnd(tokens, index);
    const operands = tokens.slice(index + (keyword === "except" && tokens[index + 1]?.value === "*" ? 2 : 1), end);
    const [first, last] = [operands[0], operands.at(-1)];
    const isBare =
      keyword === "print"
        ? /^[\w"'[{]/.test(first?.value ?? "")
        : tokens[end]?.value !== "\n" &&
          operands.some(({ value }) => value === ",") &&
          !operands.some(({ value }) => value === "as");
    if (first && last && isBare)
      insertions.push(
        { lineNumber: first.lineno, column: first.col_offset, text: "(" },
        { lineNumber: last.end_lineno, column: last.end_col_offset, text: ")" },
      );
    index = end;
  }
  return new SourceText(source).insertAll(insertions);
}
