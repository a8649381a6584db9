// Analyses bash, sh and zsh source without running it.
//
// 1. Translate zsh to bash syntax (zsh/translate.ts), and parse.
// 2. Record syntax whose meaning in the frame's dialect is not modelled (dialect.ts).
// 3. Walk the tree (evaluate.ts). Every branch runs in a child scope and the scopes are merged, so a variable has a
//    set of possible values. Loops over known items are unrolled; others repeat until the scope stops changing.
//    In a script file, a branch that the arguments rule out is skipped (conditions.ts, loops.ts).
// 4. For each simple command and each combination of those values (command.ts), expand the words (expand.ts), apply
//    the redirections (redirect.ts), and call the shell function or the program's rule.
// 5. Return each command's output as a value, so that taint propagates through pipes and substitutions.
// 6. Run the deferred traps.

import { type ParsedScript, parse } from "unbash";
import { defineEffect } from "../../model/effects.ts";
import { AnalysisFailure } from "../../model/limits.ts";
import { createUnknownValue, type Value } from "../../model/value.ts";
import type { Frame } from "../../runtime/frame.ts";
import { recordEffect } from "../../runtime/record.ts";
import { HAS_ENDED, INHERITED } from "../../runtime/scope.ts";
import { reportShownCredentials } from "../../runtime/show-output.ts";
import { hasFlag } from "./certain-values.ts";
import { findUnknownSyntax, recordUnknownSyntax } from "./dialect.ts";
import { runList } from "./evaluate.ts";
import { translateZsh } from "./zsh/translate.ts";

const runsUnreadable = defineEffect("shell:runsUnreadable", "high", "execution");

export function runParsedScript(frame: Frame, script: ParsedScript | undefined): Value {
  const errorMessage = script ? script.errors?.[0]?.message : "nested too deeply";
  if (errorMessage !== undefined) {
    if (frame.origin === "written") throw new AnalysisFailure("shell:failure.syntax", { message: errorMessage });
    // The shell still runs the lines before the error.
    frame.findings.recordUnknown("shell:unknown.syntax", { message: errorMessage });
    frame.findings.hidesCode = true;
    // A syntax error in a script file or task is rated like a script that was not read.
    if (![...frame.callStack].some((entry) => typeof entry === "string")) recordEffect(frame, runsUnreadable, []);
  }
  if (!script) return createUnknownValue("$(...)");
  const output = runList(frame, script.commands);
  // A sourced file or an `eval` may not have run, and its `return` may end only itself.
  if (hasFlag(frame.scope, HAS_ENDED)) frame.scope.set(HAS_ENDED, INHERITED);
  return output;
}

/** Evaluates `text` in the dialect of `frame`, and returns its output. */
export function runBash(frame: Frame, text: string): Value {
  frame.budget.consume("characters", text.length);
  // A shell skips NUL characters.
  const sanitizedText = text.replaceAll("\0", "");
  const source = frame.dialect === "zsh" ? translateZsh(sanitizedText) : sanitizedText;
  const script = parse(source);
  const construct = findUnknownSyntax(frame.dialect, script, source);
  if (construct !== undefined) recordUnknownSyntax(frame, construct);
  if (frame.traps) return runParsedScript(frame, script);
  const traps: (() => void)[] = [];
  const output = runParsedScript({ ...frame, traps }, script);
  for (const trap of traps) trap();
  return output;
}

/** Defers `text` until the shell exits, when the variables that it reads are set. */
export function runAtExit(frame: Frame, text: string): void {
  frame.traps?.push(() => reportShownCredentials(frame, runBash({ ...frame, origin: "inner" }, text)));
}
