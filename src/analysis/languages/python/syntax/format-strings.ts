// The parser finds the end of an f-string by counting braces, and that of a field by pairing quotes. Where Python
// would find another end, it would take code for text, so such a string is rejected.

import { CodeSyntaxError } from "../../syntax-tree.ts";
import type { PythonNode } from "./nodes.ts";
import { getSourceText, state } from "./state.ts";

const NESTED_STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
const BALANCED_BRACES = /^[^{}]*(?:\{[^{}]*\}[^{}]*)*$/;

function isDelimitedCorrectly(field: PythonNode<"FormattedValue" | "Interpolation">): boolean {
  const { lineno, col_offset, format_spec: format } = field;
  const text = getSourceText(field);
  const expression = format
    ? state.source.getText({ lineno, col_offset, end_lineno: format.lineno, end_col_offset: format.col_offset })
    : text;
  return (
    text.endsWith("}") &&
    !/'''|"""/.test(text) &&
    !/["']|\{\{/.test(text.slice(expression.length)) &&
    !/["'#]/.test(expression.replace(NESTED_STRING, (string) => (BALANCED_BRACES.test(string) ? "" : string)))
  );
}

/** Throws `CodeSyntaxError` if Python may delimit `node` or one of its fields differently. */
export function checkFormatString(node: PythonNode<"JoinedStr" | "TemplateStr">): void {
  const isValid = node.values.every((part) =>
    part.nodeType === "FormattedValue" || part.nodeType === "Interpolation"
      ? isDelimitedCorrectly(part)
      : // The parser skips `\N{…}` even after an escaped backslash.
        !getSourceText(part).includes("\\\\N{"),
  );
  if (!isValid) throw new CodeSyntaxError();
}
