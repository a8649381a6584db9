import {
  type ArithmeticExpression,
  type ArithmeticWord,
  forEachChild,
  type ParameterSliceOperation,
  type SyntaxNode,
  type Word,
} from "unbash";
import { createLiteral, joinValues } from "../../model/value.ts";
import { createChildFrame, type Frame } from "../../runtime/frame.ts";
import { assignNumber, checkArithmetic, isAssociative } from "./arithmetic.ts";
import { type Expansion, expandQuoted, expandString, forEachCombination } from "./expand.ts";
import { lookUpParameter } from "./parameters.ts";

function getAssignmentTarget(node: SyntaxNode): ArithmeticExpression | undefined {
  if (node.type === "ArithmeticBinary" && /^(?:[-+*/%&|^]|<<|>>)?=$/.test(node.operator)) return node.left;
  return node.type === "ArithmeticUnary" && /^(?:\+\+|--)$/.test(node.operator) ? node.operand : undefined;
}

function evaluateOperand(expansion: Expansion, { value, parts }: ArithmeticWord, isOverwritten: boolean): void {
  const { frame } = expansion;
  const name = /^[A-Za-z_]\w*/.exec(value)?.[0] ?? "";
  if (isOverwritten && name === value) return;
  if (parts) {
    checkArithmetic(frame, expandQuoted(expansion, parts), value);
    return;
  }
  // The parser leaves `$name` in an operand as text.
  const pieces = value.split(/\$([A-Za-z_]\w*|[\d?$!#@*])/);
  const expanded = pieces.map((piece, index) =>
    index % 2 === 0
      ? createLiteral(piece)
      : joinValues(lookUpParameter(expansion, piece, frame.dialect === "zsh" ? "*" : "0")),
  );
  const isKey = isAssociative(frame, name) && pieces.length === 1;
  checkArithmetic(frame, isKey ? createLiteral(name) : joinValues(expanded), value);
}

/** Evaluates an arithmetic expression, once for each value that a variable in it may have. */
export function evaluateArithmetic(frame: Frame, root: ArithmeticExpression): void {
  const assigned = new Set<string>();
  let isConditional = false;
  forEachCombination(createChildFrame(frame), (expansion) => {
    const overwritten = new Set<SyntaxNode>();
    // A long sum is a deep tree, so this does not recurse.
    const pending: SyntaxNode[] = [root];
    for (let node = pending.pop(); node; node = pending.pop()) {
      const target = getAssignmentTarget(node);
      const operator = "operator" in node ? node.operator : "";
      if (target?.type === "ArithmeticWord") {
        const name = /^[A-Za-z_]\w*(?=\[|$)/.exec(target.value)?.[0];
        if (name) assigned.add(name);
        else frame.findings.recordUnknown("shell:unknown.arithmetic", { value: target.value });
        if (operator === "=") overwritten.add(target);
        isConditional ||= name !== target.value;
      }
      isConditional ||= node.type === "ArithmeticTernary" || operator === "&&" || operator === "||";
      if (node.type === "ArithmeticWord") evaluateOperand(expansion, node, overwritten.has(node));
      else if (node.type === "ArithmeticCommandExpansion")
        checkArithmetic(frame, expansion.runSubstitution(node), node.text);
      else forEachChild(node, (child) => void pending.push(child));
    }
  });
  for (const name of assigned) assignNumber(frame, name, isConditional);
}

export function evaluateArithmeticWord(frame: Frame, word: Word): void {
  forEachCombination(createChildFrame(frame), (expansion) =>
    checkArithmetic(frame, expandString(expansion, word, true), word.text),
  );
}

export function evaluateSliceBounds(frame: Frame, { offset, length }: ParameterSliceOperation): void {
  for (const bound of length ? [offset, length] : [offset]) evaluateArithmeticWord(frame, bound);
}
