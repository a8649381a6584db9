import type { Word } from "unbash";
import type { Value } from "../../model/value.ts";
import type { Frame } from "../../runtime/frame.ts";
import { checkArithmetic, checkVariableName } from "./arithmetic.ts";

/** Whether the value can be any text at run time. */
function isArbitrary({ known, isPlainToken, glob }: Value): boolean {
  return (!known && !isPlainToken) || glob === true;
}

/** An operand of `test` is a name after `-v`, and so after any word that may turn out to be `-v`. */
export function checkTestOperands(frame: Frame, operands: readonly Value[]): void {
  for (const [index, operand] of operands.entries()) {
    const previous = operands[index - 1];
    if (!previous) continue;
    if (previous.text === "-t" && frame.dialect === "zsh") checkArithmetic(frame, operand);
    else if (/^-[vR]$/.test(previous.text) || (isArbitrary(previous) && !operand.glob && operand.text !== "]")) {
      checkVariableName(frame, operand);
    }
  }
}

/** bash splits an unquoted expansion, so unknown text can give `test` both `-v` and a name. */
export function checkSplitTestOperand(frame: Frame, word: Word, values: readonly Value[]): void {
  const isSplit = word.parts?.some(({ type }) => /^(?:Simple|Parameter|Command)Expansion$/.test(type));
  if (isSplit && frame.dialect !== "zsh" && values.some(isArbitrary)) {
    frame.findings.recordUnknown("shell:unknown.arithmetic", { value: word.text });
  }
}
