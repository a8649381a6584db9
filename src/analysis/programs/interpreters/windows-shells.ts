import { runCmd } from "../../languages/cmd/run.ts";
import { joinCommandLine } from "../../languages/cmd/words.ts";
import { runPowerShell } from "../../languages/powershell/interpreter.ts";
import { interactive, showsHelp } from "../../model/effects.ts";
import { createLiteral, joinValues, mergeTaint, type Text, type Value } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable } from "../../spec/spec.ts";

/** The launcher's options, in the order in which it tries their abbreviations. */
const POWERSHELL_OPTIONS = [
  "command",
  "file",
  "encodedcommand",
  "ec",
  "executionpolicy",
  "ep",
  "version",
  "windowstyle",
  "workingdirectory",
  "wd",
  "inputformat",
  "outputformat",
  "configurationname",
  "settingsfile",
];

function decodeCommand(encoded: Value): Value {
  const text = encoded.known ? Buffer.from(encoded.text, "base64").toString("utf16le") : encoded.text;
  return { ...encoded, text, taint: mergeTaint(encoded.taint, { decoded: true }) };
}

/** Formats a script and its arguments as a PowerShell call expression. */
function formatScriptCall(words: readonly Value[]): Value {
  const quoteWord = (word: Value): Text =>
    word.known && !/^-\w+$/.test(word.text) ? `'${word.text.replace(/['‘’‚‛]/g, "$&$&")}'` : word;
  return joinValues(["&", ...words.map(quoteWord)], " ");
}

/** Extracts the code to run, if any, and its working directory from the launcher's arguments. */
function parsePowerShellArguments(invocation: ProgramInvocation): { code?: Value; cwd?: Value } {
  const { args } = invocation;
  let cwd: Value | undefined;
  for (let index = 0; index < args.length; index++) {
    const { text } = args[index] as Value;
    const abbreviation = /^(?:--?|\/)([a-z]+)$/i.exec(text)?.[1]?.toLowerCase();
    const option = abbreviation
      ? POWERSHELL_OPTIONS.find((name) => name.startsWith(abbreviation))
      : /\.ps1$/i.test(text) && !/\s/.test(text)
        ? "file"
        : "command";
    const value = args[abbreviation ? index + 1 : index];
    if (option === "encodedcommand" || option === "ec") return { code: value && decodeCommand(value), cwd };
    if (option === "command" || option === "file") {
      const rest = args.slice(abbreviation ? index + 1 : index);
      return {
        code:
          value?.text === "-" ? invocation.stdin : option === "file" ? formatScriptCall(rest) : joinValues(rest, " "),
        cwd,
      };
    }
    if (option === "workingdirectory" || option === "wd") cwd = value;
    if (option) index++;
    else if (!/^(?:no|sta|mta|l)/.test(abbreviation ?? ""))
      invocation.recordUnknown("shell:unknown.option", { option: text });
  }
  return { code: invocation.stdin, cwd };
}

function analysePowerShellLauncher(invocation: ProgramInvocation): void {
  const { code, cwd } = parsePowerShellArguments(invocation);
  if (code) invocation.print(runPowerShell(invocation.createChildContext("PowerShell", { windows: true, cwd }), code));
  else
    invocation.report(
      (invocation.args.length === 1 || invocation.program === "pwsh") && /^--?v/i.test(invocation.args[0]?.text ?? "")
        ? showsHelp
        : interactive,
    );
}

function analyseCmdLauncher(invocation: ProgramInvocation): void {
  const index = invocation.args.findIndex(({ text }) => /^(?:\/\/?[a-z](?::\w+)?)*?\/\/?[ckr]/i.test(text));
  const attachedText = invocation.args[index]?.text.replace(/^.*?\/[ckr]/i, "");
  const words = [
    ...(attachedText ? [{ ...(invocation.args[index] as Value), text: attachedText }] : []),
    ...invocation.args.slice(index + 1),
  ];
  const childContext = invocation.createChildContext("cmd", { windows: true });
  const stdinText = index < 0 && invocation.stdin ? invocation.checkCode(invocation.stdin) : undefined;
  // After `/k`, the shell keeps running.
  if (/^(?:\/\/?[abd-jl-qs-z](?::\w+)?)*\/\/?k/i.test(invocation.args[index]?.text ?? ""))
    invocation.report(interactive);
  if (index >= 0) invocation.print(runCmd(childContext, joinCommandLine(words)));
  else if (stdinText === undefined) invocation.report(interactive);
  else invocation.print(runCmd(childContext, createLiteral(stdinText)));
}

export const windowsShellPrograms: ProgramTable = {
  "pwsh powershell": { raw: true, operandsAreData: true, effects: analysePowerShellLauncher },
  cmd: { raw: true, operandsAreData: true, effects: analyseCmdLauncher },
};
