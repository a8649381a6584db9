import { createLiteral } from "../../model/value.ts";
import type { AbstractValue } from "../library/abstract-value.ts";

type ConditionValue = string | boolean | null;

/** By identity, so that a value which a cmdlet has copied or changed is no longer a constant. */
const constants = new WeakMap<AbstractValue, ConditionValue>();

/** Text that looks like a number may be one, which compares differently, so it is no constant. */
export function createConstant(value: ConditionValue): AbstractValue {
  const literal = createLiteral(String(value ?? ""));
  if (typeof value !== "string" || !/^[-+.\d]/.test(value)) constants.set(literal, value);
  return literal;
}

export function isConstant(value: AbstractValue): boolean {
  return constants.has(value);
}

/** `value`, but unable to decide a condition. */
export function weakenValue(value: AbstractValue): AbstractValue {
  return constants.has(value) ? { ...value } : value;
}

export function getTruthiness(value: AbstractValue): boolean | undefined {
  return constants.has(value) ? Boolean(constants.get(value)) : undefined;
}

/** Strings compare without case. */
export function decideEquality(left: AbstractValue, right: AbstractValue): boolean | undefined {
  const [first, second] = [constants.get(left), constants.get(right)];
  if (first === undefined || first === null || typeof first !== typeof second) return undefined;
  return String(first).toLowerCase() === String(second).toLowerCase();
}

function negate(answer: boolean | undefined): boolean | undefined {
  return answer === undefined ? undefined : !answer;
}

function decideTerm(operators: readonly string[], [left, ...rest]: readonly AbstractValue[]): boolean | undefined {
  const [operator, ...commas] = operators;
  if (!left || commas.some((comma) => comma !== ",")) return undefined;
  if (!operator || !rest[0]) return getTruthiness(left);
  if (/^-(?:eq|ne)$/.test(operator) && rest.length === 1) {
    const isEqual = decideEquality(left, rest[0]);
    return operator === "-eq" ? isEqual : negate(isEqual);
  }
  if (!/^-(?:not)?in$/.test(operator)) return undefined;
  const answers = rest.map((item) => decideEquality(left, item));
  const isMember = answers.includes(true) || (answers.includes(undefined) ? undefined : false);
  return operator === "-in" ? isMember : negate(isMember);
}

/** The value of a test, if it is certain. `-and` and `-or` have equal precedence. */
export function decideOperation(operators: readonly string[], operands: readonly AbstractValue[]): boolean | undefined {
  if (operands.length === 1)
    return /^(?:!|-not)$/i.test(operators[0] ?? "") ? negate(decideTerm([], operands)) : undefined;
  let result: boolean | undefined = true;
  let isConjunction = true;
  let start = 0;
  for (const [index, operator] of [...operators, "-and"].entries()) {
    if (/^(?:[?:]|-xor)/.test(operator)) return undefined;
    if (operator !== "-and" && operator !== "-or") continue;
    const answers: (boolean | undefined)[] = [
      result,
      decideTerm(operators.slice(start, index), operands.slice(start, index + 1)),
    ];
    result = answers.includes(!isConjunction)
      ? !isConjunction
      : answers.includes(undefined)
        ? undefined
        : isConjunction;
    isConjunction = operator === "-and";
    start = index + 1;
  }
  return result;
}
