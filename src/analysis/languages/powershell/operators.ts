import { createLiteral, joinValues } from "../../model/value.ts";
import { type AbstractValue, createList, createUnknown, deriveValue, toPlainValue } from "../library/abstract-value.ts";
import { getMember } from "../library/calls.ts";
import type { PowerShellInterpreter } from "./interpreter.ts";

const COMPARISON_OPERATOR =
  /^(?:!|.[ic]?(?:eq|ne|[gl][te]|(?:not)?(?:like|match|contains|in)|is|isnot|not|and|or|xor))$/i;

function applyFormatOperator(template: AbstractValue, values: readonly AbstractValue[]): AbstractValue {
  if (!template.known) return deriveValue([template, ...values]);
  const parts = template.text
    .split(/\{(\d+)\}/)
    .map((piece, index) => (index % 2 ? (values[Number(piece)] ?? createUnknown()) : createLiteral(piece)));
  return toPlainValue(joinValues(parts));
}

function applyOperator(
  interpreter: PowerShellInterpreter,
  operator: string,
  left: AbstractValue,
  right: AbstractValue,
): AbstractValue {
  if (operator === "[") return getMember(interpreter, left, { ...right, text: right.text.toLowerCase() });
  if (operator === "-f") return applyFormatOperator(left, right.items ?? [right]);
  if (operator === "-join" && left.items) return toPlainValue(joinValues(left.items, right.text));
  if (operator === "+" && left.items) return createList([...left.items, ...(right.items ?? [right])]);
  if (operator === "+" && [left, right].every(({ text }) => /^\d{1,15}$/.test(text))) return createUnknown();
  if (operator === "+") return toPlainValue(joinValues([left, right]));
  // Comparing a scalar yields an untainted boolean, but comparing an array yields the matching elements.
  return COMPARISON_OPERATOR.test(operator) && !left.items ? createUnknown() : deriveValue([left, right]);
}

/** Commas bind tightest; other operators apply left to right, which suffices for string concatenation. */
export function applyOperators(
  interpreter: PowerShellInterpreter,
  operators: readonly string[],
  operands: readonly AbstractValue[],
): AbstractValue {
  const [first = createUnknown()] = operands;
  if (operands.length === 1)
    return operators[0] === ","
      ? createList([first])
      : applyOperator(interpreter, operators[0]?.replace(/^(?:\+|-join)$/, "") ?? "", first, first);
  const terms: AbstractValue[][] = [[first]];
  const binaryOperators: string[] = [];
  for (const [index, operator] of operators.entries()) {
    const operand = operands[index + 1] ?? createUnknown();
    if (operator === ",") terms.at(-1)?.push(operand);
    else {
      binaryOperators.push(operator);
      terms.push([operand]);
    }
  }
  const values = terms.map((term) => (term.length > 1 ? createList(term) : (term[0] as AbstractValue)));
  return values.reduce((left, right, index) => {
    const result = applyOperator(interpreter, binaryOperators[index - 1] ?? "", left, right);
    interpreter.context.frame.budget.consume("characters", result.items ? result.items.length * 8 : result.text.length);
    return result;
  });
}
