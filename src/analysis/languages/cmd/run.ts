// Analyses a cmd.exe command line without running it.
//
// 1. Split the line into commands and redirections (syntax.ts).
// 2. Strip `if`, `else`, `do`, `call` and `start`, so that every branch is analysed.
// 3. Expand variables, using their values from before the line.
// 4. Apply the spec of a builtin (builtins.ts), or run a native program.
// 5. Report the redirections, and pass the output to the next command of a pipeline.

import { collectTaint, createLiteral, createUnknownValue, joinValues, type Value } from "../../model/value.ts";
import type { Context } from "../../runtime/context.ts";
import { applySpec } from "../../spec/apply.ts";
import { indexTable } from "../../spec/spec.ts";
import {
  changeDirectory,
  expandWindowsPath,
  getWindowsVariable,
  setWindowsVariable,
} from "../powershell/environment.ts";
import { runNative } from "../powershell/native.ts";
import { cmdBuiltins } from "./builtins.ts";
import { type CmdCommand, parseCmd } from "./syntax.ts";
import { createSubstringValue } from "./words.ts";

const VARIABLE = /(%[\w()]{2,}(?::[^%\s]{0,40})?%|![\w]+!|%%?~?[a-z]{0,4}[a-z\d]\b)/i;

function expandWord(context: Context, line: Value, word: string): Value {
  const parts = word.split(VARIABLE).map((part, index) => {
    if (index % 2 === 0) return part === "" ? createLiteral("") : createSubstringValue(line, part);
    return /^%[\w()]+%$/.test(part) ? getWindowsVariable(context, part.slice(1, -1), part) : createUnknownValue(part);
  });
  return expandWindowsPath(context, joinValues(parts));
}

/** The command that remains after `if ...`, `for ...`, `else`, `do`, `call` or `start`. */
function stripControlKeywords(words: readonly string[]): readonly string[] {
  let index = 0;
  const skipWord = (pattern: RegExp): boolean => pattern.test(words[index] ?? "") && ++index > 0;
  for (;;) {
    if (skipWord(/^@?if$/i)) {
      while (skipWord(/^(?:not|\/i)$/i));
      index += /^(?:exist|defined|errorlevel)$/i.test(words[index] ?? "")
        ? 2
        : /^(?:==|equ|neq|lss|leq|gtr|geq)$/i.test(words[index + 1] ?? "")
          ? 3
          : 1;
    } else if (skipWord(/^@?start$/i)) {
      while (skipWord(/^(?:\/\w+|)$/) && index < words.length);
    } else if (!skipWord(/^@?(?:else|do|call)$/i)) return words.slice(index);
  }
}

function runWords(context: Context, argv: readonly Value[], input: Value | undefined, nextCommand?: CmdCommand): Value {
  const [command = createLiteral(""), ...args] = argv;
  const name = command.text
    .toLowerCase()
    .replace(/^@/, "")
    .replace(/^echo[.:].*/, "echo");
  const commandContext = context.createChildContext(name, { stdin: input ?? null });
  const spec = command.known ? indexTable(cmdBuiltins).get(name) : undefined;
  const assignment = name === "set" ? /^([^=]+)=(.*)$/s.exec(joinValues(args, " ").text) : undefined;
  if (/^(?:cd|chdir|pushd)$/.test(name))
    changeDirectory(
      context,
      args.findLast(({ text }) => !/^\/d$/i.test(text)) ?? createLiteral("."),
      nextCommand?.precedingSeparator === "&&",
    );
  else if (assignment)
    setWindowsVariable(context, assignment[1] ?? "", { ...joinValues(args, " "), text: assignment[2] ?? "" });
  else if (!spec) return runNative(commandContext, [{ ...command, text: command.text.replace(/^@/, "") }, ...args]);
  commandContext.recordStep(argv, true);
  return spec && !assignment ? applySpec(commandContext.frame, name, spec, args) : createLiteral("");
}

/** Reports the effects of the cmd.exe command `line`, and returns its output. */
export function runCmd(context: Context, line: Value): Value {
  // A partly unknown `line` is still analysed, unless it was downloaded or decoded.
  if ((line.taint?.downloads || line.taint?.decoded) && context.checkCode(line) === undefined)
    return createUnknownValue("$(cmd)", line.taint);
  context.frame.budget.consume("characters", line.text.length * 8);
  const commands = parseCmd(line.text);
  const outputs: Value[] = [];
  // cmd.exe expands variables before any command of the line runs, so assignments go to a child scope.
  const shellContext = context.createChildContext(context.name);
  for (const [index, { words, redirections, precedingSeparator }] of commands.entries()) {
    const previousWords = commands[index - 1]?.words ?? [];
    const isForSet = precedingSeparator === "(" && /^in$/i.test(previousWords.at(-1) ?? "");
    const quotedCommand = isForSet ? /^['`](.*)['`]$/s.exec(words.join(" "))?.[1] : undefined;
    if (quotedCommand) runCmd(shellContext, createSubstringValue(line, quotedCommand));
    const commandWords = stripControlKeywords(words);
    const isComment = /^@?(?:for|rem)$|^:/i.test(commandWords[0] ?? "");
    const files = redirections.map(({ operator, target }) => ({ operator, path: expandWord(context, line, target) }));
    const source = files.find(({ operator }) => operator === "<")?.path;
    const input = source ? shellContext.read(source) : precedingSeparator === "|" ? outputs.at(-1) : undefined;
    // `rd/s/q` needs no spaces.
    const splitWords = commandWords.flatMap((word, wordIndex) =>
      wordIndex === 0 && /^\w+(?:\/\w)+$/.test(word) ? word.split(/(?=\/)/) : [word],
    );
    const argv = isForSet || isComment ? [] : splitWords.map((word) => expandWord(context, line, word));
    const output = argv.length > 0 ? runWords(shellContext, argv, input, commands[index + 1]) : createUnknownValue("");
    for (const { operator, path } of files) {
      if (operator !== "<" && !/^(?:nul|con)$/i.test(path.text))
        shellContext[operator === ">" ? "overwrite" : "append"](path, output);
    }
    outputs.push(output);
  }
  return createUnknownValue("$(cmd)", collectTaint(outputs));
}
