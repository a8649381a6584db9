import { posix } from "node:path";
import { loadEvaluator } from "../../languages/evaluator/load.ts";
import { interactive, runsProjectCode } from "../../model/effects.ts";
import { createLiteral, type Value } from "../../model/value.ts";
import { STDIN } from "../../runtime/file-context.ts";
import { analysePreflightEntry } from "../../spec/follow-script.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { reportDestructiveVerb } from "../../spec/unknown-program.ts";

/** Entry-point scripts of well-known tools. */
const TOOL_SCRIPT = /(?:^|\/)(?:manage\.py|setup\.py|artisan|\.?bin\/[\w-]+)$/;

/**
 * Analyses an interpreter that has no inline code, and so runs a script or its stdin.
 * An existing script is parsed if `languageName` is given; one written earlier in the same command is treated as inline code.
 */
export function runScriptOrInput(
  invocation: ProgramInvocation,
  runSource: (code: Value, argv: readonly Value[]) => void,
  languageName?: "Python" | "JavaScript",
): void {
  // After `--`, PHP takes no script, and no interpreter treats a word that starts with `-` as one.
  const hasOnlyArguments =
    invocation.parsed.separator === 0 &&
    (invocation.program.startsWith("php") || invocation.operands[0]?.text.startsWith("-"));
  const script = hasOnlyArguments ? undefined : invocation.operands[0];
  const argv = invocation.operands.slice(script ? 1 : 0);
  const writtenContent = script && invocation.getWrittenContent(script);
  if (!script || STDIN.test(script.text)) {
    if (invocation.stdin) runSource(invocation.stdin, argv);
    else invocation.report(interactive);
  } else if (writtenContent?.known) runSource(writtenContent, argv);
  else if (script.known && TOOL_SCRIPT.test(script.text) && invocation.isKnownProgram(posix.basename(script.text))) {
    const program = posix.basename(script.text);
    invocation.report(runsProjectCode, [], { program });
    invocation.run([program, ...argv]);
  } else {
    const source = invocation.loadScript(script);
    if (source !== undefined && !languageName) invocation.recordUnknownScript(script);
    const isFullyRead =
      source !== undefined &&
      languageName &&
      loadEvaluator().runScriptFile(invocation, languageName, { path: script, source }, argv);
    analysePreflightEntry(invocation, script, argv);
    if (!isFullyRead) reportDestructiveVerb(invocation, [createLiteral(posix.parse(script.text).name), ...argv]);
  }
}
