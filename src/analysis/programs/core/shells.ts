import { quote } from "shlex";
import { getDialect } from "../../model/action.ts";
import { defineEffect, interactive, withWording } from "../../model/effects.ts";
import { createLiteral } from "../../model/value.ts";
import { analyseShellScript } from "../../spec/follow-script.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable } from "../../spec/spec.ts";

const checksSyntax = defineEffect("shell:checksSyntax", "low", "read");

const SHELL_NAME = /^(?:\w*sh|nu)$/;

/** A shell without a command runs its stdin, or else is interactive. */
export function startShell(
  invocation: ProgramInvocation,
  options?: Parameters<ProgramInvocation["runShell"]>[1],
): void {
  if (invocation.stdin) invocation.runShell(invocation.stdin, { ...options, stdin: null });
  else invocation.report(SHELL_NAME.test(invocation.program) ? interactive : withWording(interactive, "startsShell"));
}

/** The `set` and `shopt` commands equivalent to the shell's command-line options. */
function getOptionCommands(invocation: ProgramInvocation): string {
  const letters = [..."aefk"].filter(
    (letter) => invocation.hasOption(`-${letter}`) && !(letter === "f" && invocation.program === "zsh"),
  );
  const zshLetters =
    invocation.program === "zsh" ? [..."bhprtBEHPT"].filter((letter) => invocation.hasOption(`-${letter}`)) : [];
  return [
    ...[...letters, ...zshLetters].map((letter) => `set -${letter}\n`),
    ...invocation.getOptionValues("-o").map(({ text }) => `set -o ${quote(text)}\n`),
    ...invocation.getOptionValues("-O").map(({ text }) => `shopt -s ${quote(text)}\n`),
  ].join("");
}

function analyseShell(invocation: ProgramInvocation): void {
  const dialect = getDialect(invocation.program);
  if (!dialect) invocation.recordUnknown("shell:unknown.dialect");
  // `+e` and `+o name` switch options off.
  const start = invocation.operands.findIndex(
    ({ text }, index) => !text.startsWith("+") && !/^\+[oO]$/.test(invocation.operands[index - 1]?.text ?? ""),
  );
  const rest = start < 0 ? [] : invocation.operands.slice(start);
  if (start > 0 && rest[0]?.text.startsWith("-")) {
    invocation.run([invocation.program, ...(invocation.hasOption("-c") ? ["-c"] : []), ...rest]);
    return;
  }
  const [first, ...args] = rest;
  if (invocation.hasOption("-c") && first) {
    const text = (first.known ? getOptionCommands(invocation) : "") + first.text;
    // These shells take no word for `$0`.
    const parameters = /^t?csh$/.test(invocation.program) ? [createLiteral(invocation.program), ...args] : args;
    invocation.runShell(
      { ...first, text },
      { dialect: dialect ?? "bash", parameters: args.length > 0 ? parameters : undefined },
    );
  } else if (first && first.text !== "-" && !invocation.hasOption("-s")) {
    const text = invocation.loadScript(first);
    if (text !== undefined)
      analyseShellScript(
        invocation,
        first,
        getOptionCommands(invocation) + text.replace(/^\uFEFF/, ""),
        args,
        dialect ?? "bash",
      );
  } else {
    const parameters = rest.length > 0 ? [createLiteral(invocation.program), ...rest] : undefined;
    startShell(invocation, { dialect: dialect ?? "bash", parameters });
  }
}

function analyseSyntaxCheck(invocation: ProgramInvocation): void {
  invocation.report(checksSyntax);
  if (invocation.hasOption("-c")) return;
  // The `verbose` option prints each line that is read.
  const printsInput =
    invocation.hasOption("-v --verbose") || invocation.getOptionValues("-o").some(({ text }) => /verbose/i.test(text));
  for (const path of invocation.operands.slice(0, 1)) invocation[printsInput ? "read" : "use"](path);
}

/** Their other options are not modelled, and may still run code. */
function analyseForeignSyntaxCheck(invocation: ProgramInvocation): void {
  invocation.recordUnknown("shell:unknown.dialect");
  if (invocation.parsed.parsedOptions.length === 1) analyseSyntaxCheck(invocation);
  else analyseShell(invocation);
}

const SHELL_OPTIONS = `-[abcefhiklmnprstuvxBCEHPT] -o= -O= --login --noprofile --norc --posix --restricted --verbose
  --noediting --no-rcs --rcfile|--init-file=script`;

export const shellPrograms: ProgramTable = {
  "bash sh zsh dash ksh ash mksh rbash": {
    options: SHELL_OPTIONS,
    stopAtOperand: true,
    effects: analyseShell,
    when: { "-n": analyseSyntaxCheck },
  },
  "fish csh tcsh": {
    options: SHELL_OPTIONS,
    stopAtOperand: true,
    effects: analyseShell,
    when: { "-n": analyseForeignSyntaxCheck },
  },
  xonsh: { options: SHELL_OPTIONS, stopAtOperand: true, effects: analyseShell },
  nu: { options: `${SHELL_OPTIONS} --log-level= --log-target=`, stopAtOperand: true, effects: analyseShell },
};
