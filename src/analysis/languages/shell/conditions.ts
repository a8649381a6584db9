// Decides the conditions of a script file that depend only on its arguments, such as `case "$1"`. `undefined` means
// that either outcome is possible. In a typed command every branch counts, as the user sees all of them.

import type { Command, CompoundList, Statement, TestExpression, Word } from "unbash";
import type { Frame } from "../../runtime/frame.ts";
import {
  getCertainParameters,
  getCertainText,
  getCertainVariable,
  getLiteralText,
  isBuiltin,
  isDecidable,
} from "./certain-values.ts";

type Outcome = boolean | undefined;

const INTEGER = /^(?:0|[1-9]\d{0,8})$/;
const INTEGER_TESTS: Readonly<Record<string, (difference: number) => boolean>> = {
  "-eq": (difference) => difference === 0,
  "-ne": (difference) => difference !== 0,
  "-lt": (difference) => difference < 0,
  "-le": (difference) => difference <= 0,
  "-gt": (difference) => difference > 0,
  "-ge": (difference) => difference >= 0,
};

const negate = (outcome: Outcome): Outcome => (outcome === undefined ? undefined : !outcome);

/** `nocasematch` may be set, so a difference in case alone decides nothing. */
function compareTexts(actual?: string, expected?: string): Outcome {
  if (actual === undefined || expected === undefined) return undefined;
  return actual === expected || (actual.toLowerCase() === expected.toLowerCase() ? undefined : false);
}

/** Whether `subject` matches one of the `patterns` of a `case` item. */
export function decideCaseItem(frame: Frame, subject: Word, patterns: readonly Word[]): Outcome {
  const text = getCertainText(frame, subject, false);
  if (text === undefined) return undefined;
  const results = patterns.map((pattern) =>
    /^[\w=-]*\*$/.test(pattern.text)
      ? compareTexts(text.slice(0, pattern.text.length - 1), pattern.text.slice(0, -1))
      : compareTexts(text, getLiteralText(pattern)),
  );
  return results.includes(true) || (results.includes(undefined) ? undefined : false);
}

/** `operands` are those of `[`, if it `splitsWords`, or of `[[`. */
function decideTest(frame: Frame, operator: string, operands: readonly Word[], splitsWords: boolean): Outcome {
  const [left, right] = operands.map((operand) => getCertainText(frame, operand, splitsWords));
  if (left === undefined) return undefined;
  if (operands.length === 1) return /^-[nz]$/.test(operator) ? (left === "") === (operator === "-z") : undefined;
  if (/^==?$/.test(operator)) return compareTexts(left, right);
  if (operator === "!=") return negate(compareTexts(left, right));
  if (!INTEGER.test(left) || !INTEGER.test(right ?? "") || !Object.hasOwn(INTEGER_TESTS, operator)) return undefined;
  return INTEGER_TESTS[operator]?.(Number(left) - Number(right));
}

/** The outcome of `left && right` or `left || right`. An undecided `left` may have side effects. */
function combineOutcomes(left: Outcome, operator: string, decideRight: () => Outcome): Outcome {
  return left === (operator === "&&") ? decideRight() : left;
}

function decideExpression(frame: Frame, node: TestExpression): Outcome {
  switch (node.type) {
    case "TestUnary":
      return decideTest(frame, node.operator, [node.operand], false);
    case "TestBinary":
      return decideTest(frame, node.operator, [node.left, node.right], false);
    case "TestLogical":
      return node.operands.reduce<Outcome>(
        (left, right) => combineOutcomes(left, node.operator, () => decideExpression(frame, right)),
        node.operator === "&&",
      );
    case "TestNot":
      return node.negations.length === 1 ? negate(decideExpression(frame, node.operand)) : undefined;
    default:
      return undefined;
  }
}

function decideSimpleCommand(frame: Frame, { name, prefix, suffix }: Command): Outcome {
  const words = suffix.filter((argument) => argument.type === "Word");
  if (!name || prefix.length > 0 || words.length < suffix.length) return undefined;
  const program = name.text === "[" ? "[" : getCertainText(frame, name, true);
  if (!program || !isBuiltin(frame, program)) return undefined;
  if (words.length === 0 && /^(?:true|false)$/.test(program)) return program === "true";
  if (program !== "test" && (program !== "[" || words.pop()?.text !== "]")) return undefined;
  const [operator] = words.splice(-2, 1);
  if (operator?.text === "==" && frame.dialect !== "bash") return undefined;
  return operator && words.length <= 2 ? decideTest(frame, operator.text, words, true) : undefined;
}

/** Decides `(( flag ))` and `(( $# > 0 ))`. */
function decideArithmetic(frame: Frame, body: string): Outcome {
  if (/^\s*\$#\s*(?:>\s*0\s*)?$/.test(body)) {
    const parameters = getCertainParameters(frame);
    return parameters && parameters.length > 0;
  }
  const name = /^\s*\$?([a-z_]\w*)\s*$/i.exec(body)?.[1];
  const text = name && getCertainVariable(frame, name);
  return text && INTEGER.test(text) ? text !== "0" : undefined;
}

/** Whether `command` succeeds. A command that is decided has no side effect. */
export function decideCommand(frame: Frame, command: Statement["command"]): Outcome {
  // dash has neither `[[` nor `((`.
  if (!isDecidable(frame) || (frame.dialect === "sh" && /^(?:Test|Arithmetic)/.test(command.type))) return undefined;
  switch (command.type) {
    case "TestCommand":
      return decideExpression(frame, command.expression);
    case "ArithmeticCommand":
      return decideArithmetic(frame, command.body);
    case "Command":
      return decideSimpleCommand(frame, command);
    case "AndOr":
      return command.commands.reduce<Outcome>(
        (left, right, index) =>
          combineOutcomes(left, command.operators[index - 1] ?? "&&", () => decideCommand(frame, right)),
        true,
      );
    case "Pipeline": {
      const [first, second] = command.commands;
      const isNegation = command.prefixes.length === 1 && command.prefixes[0]?.type === "Negation";
      return first && !second && isNegation ? negate(decideCommand(frame, first)) : undefined;
    }
    default:
      return undefined;
  }
}

/** The outcome of the condition of an `if` or a `while`. */
export function decideCondition(frame: Frame, { commands: [statement, next] }: CompoundList): Outcome {
  return statement && !next && !statement.background ? decideCommand(frame, statement.command) : undefined;
}
