import { forEachChild, type SyntaxNode } from "unbash";
import { createUnknownValue, type Value } from "../../model/value.ts";
import { Context } from "../../runtime/context.ts";
import { createChildFrame, type Frame } from "../../runtime/frame.ts";
import { checkVariableName } from "./arithmetic.ts";
import { evaluateArithmetic, evaluateArithmeticWord } from "./arithmetic-expressions.ts";
import { Expansion, expandQuoted, expandString } from "./expand.ts";

/**
 * Bash runs a substitution in an array subscript, even a quoted one, when it evaluates the text as a name or a number.
 */
export function checkSubscript(frame: Frame, { text, known }: Value): void {
  const start = known ? text.search(/\w\[/) : -1;
  if (start < 0 || !/^[\w\s+*/=-]*$/.test(text.slice(0, start)) || !/\$\(|`/.test(text.slice(start))) return;
  new Context(frame, "bash").checkCode(createUnknownValue(text));
}

/** Runs the substitutions in a test or a pattern, whose own value does not matter. */
export function runNestedSubstitutions(frame: Frame, root: SyntaxNode): void {
  const pending = [root];
  const expansion = new Expansion(createChildFrame(frame));
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === "TestBinary" && /^-(?:eq|ne|lt|le|gt|ge)$/.test(node.operator)) {
      for (const word of [node.left, node.right]) evaluateArithmeticWord(frame, word);
    } else if (node.type === "TestUnary" && node.operator === "-t") evaluateArithmeticWord(frame, node.operand);
    else if (node.type === "TestUnary" && /^-[vR]$/.test(node.operator)) {
      checkVariableName(frame, expandString(expansion, node.operand, true));
    } else if (node.type === "ArithmeticExpansion" || node.type === "ArithmeticCommand") {
      if (node.expression) evaluateArithmetic(frame, node.expression);
    } else if (node.type === "Word") checkSubscript(frame, expandString(expansion, node));
    else if (node.type === "CommandExpansion") expansion.runSubstitution(node);
    else if (node.type === "ParameterExpansion") expandQuoted(expansion, [node]);
    else forEachChild(node, (child) => void pending.push(child));
  }
}
