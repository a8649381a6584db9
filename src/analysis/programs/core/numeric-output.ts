import { isNumber } from "../../languages/shell/arithmetic.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";

/** Whether a program that prints a token prints only digits, given its arguments. */
export function hasNumericOutput(invocation: ProgramInvocation): boolean {
  const { operands, stdin } = invocation;
  switch (invocation.program) {
    case "nproc":
    case "getconf":
      return true;
    case "wc":
      return operands.length === 0 && !invocation.hasOption("--files0-from");
    case "id":
      return /^-[ug]$/.test(invocation.args.map(({ text }) => text).join());
    case "date":
      return invocation.args.some(({ text }) => /^\+(?:%[-\d]?[sNHMSdmYyjuw])+$/.test(text));
    case "seq":
      return invocation.args.every(
        (value) => isNumber(value) || (value.isPlainToken === true && /^\$\w+$/.test(value.text)),
      );
    case "grep":
    case "rg":
      return (
        invocation.hasOption("-c") &&
        !invocation.hasOption("-r -R -H") &&
        operands.length <= 2 &&
        operands.every((operand) => operand.known && !operand.glob)
      );
    case "tr":
      return invocation.hasOption("-d") && stdin !== undefined && isNumber(stdin);
    case "cut":
      return !invocation.hasOption("--output-delimiter") && stdin !== undefined && isNumber(stdin);
    default:
      return false;
  }
}
