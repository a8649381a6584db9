import { riskExceeds } from "../../../protocol/levels.ts";
import { defineEffect } from "../../model/effects.ts";
import { createLiteral, createUnknownValue, type Value } from "../../model/value.ts";
import { Context } from "../../runtime/context.ts";
import { createAnalysisState } from "../../runtime/frame.ts";
import { javaScript } from "../javascript/library.ts";
import { deriveValue } from "../library/abstract-value.ts";
import type { ImportListener } from "../library/calls.ts";
import type { Language } from "../library/language.ts";
import { python } from "../python/library.ts";
import { checkShadowing } from "../python/shadowing.ts";
import { type CodeNode, CodeSyntaxError } from "../syntax-tree.ts";
import { SubsetChecker } from "./exact-subset.ts";
import { Interpreter, ScriptLimitError } from "./interpreter.ts";
import { takeSnapshot } from "./objects.ts";
import { createConstant, type ScriptValue, UNDEFINED } from "./values.ts";

const runsInline = defineEffect("code:runsInline", "low", "read");
const runsUnreadable = defineEffect("code:runsUnreadable", "high", "execution");

interface CodeOptions {
  /** The program's command-line arguments. */
  argv?: readonly Value[];
  /** Its last value is printed, as by `node -p`. */
  printsResult?: boolean;
  onImport?: ImportListener;
}

/** Evaluates `tree`, then each function with no observed call, since it may still be called at run time. */
function evaluateProgram(interpreter: Interpreter, tree: CodeNode): ScriptValue {
  const { store, flow, isPython } = interpreter;
  const table = store.createTable(
    [isPython ? ["__name__", createConstant("__main__")] : ["undefined", UNDEFINED]],
    true,
  );
  const result = takeSnapshot(interpreter, interpreter.evaluate(tree, { file: { path: "", source: "" }, table }));
  flow.isReachable = true;
  flow.loopDepth++;
  for (const value of interpreter.uncalledFunctions.values()) if (value) interpreter.escape(value);
  flow.loopDepth--;
  flow.runStaleTasks();
  return result;
}

/** A context like `context`, whose findings and file changes are not reported. */
function createScratchContext(context: Context): Context {
  const { frame } = context.createChildContext(context.name);
  const { findings, files } = createAnalysisState({}, frame.budget);
  return new Context({ ...frame, findings, files }, context.name);
}

/** `context` is that of the program, and `codeContext` that of its code. */
function runSource(
  context: Context,
  codeContext: Context,
  language: Language,
  source: string,
  options: CodeOptions,
): ScriptValue {
  context.consumeBudget("characters", source.length * 100);
  const tree = language.parse(source);
  const interpreterOptions = { isScript: false, argv: options.argv ?? [], onImport: options.onImport };
  const interpreter = new Interpreter(codeContext, language, interpreterOptions);
  const result = evaluateProgram(interpreter, tree);
  const { risk } = context.frame.findings.getFacts();
  const subsetChecker = riskExceeds(risk, "low") ? undefined : new SubsetChecker(tree);
  if (!interpreter.hasSkippedCode && !subsetChecker) return result;
  // A wrongly decided condition or value must not make the code low risk, so it is rated without relying on them.
  const scratchContext = createScratchContext(context);
  evaluateProgram(
    new Interpreter(scratchContext, language, { ...interpreterOptions, isExhaustive: true, subsetChecker }),
    tree,
  );
  if (riskExceeds(scratchContext.frame.findings.getFacts().risk, risk))
    codeContext.recordUnknown("code:unknown.syntax", { language: language.name });
  return result;
}

/** Reports the effects of `code`, and prints its output to `context`. */
export function runCode(context: Context, language: Language, code: Value, options: CodeOptions = {}): void {
  const codeContext = context.createChildContext(context.name);
  const messageValues = { language: language.name };
  try {
    const source = codeContext.checkCode(code);
    const result =
      source === undefined ? deriveValue([code]) : runSource(context, codeContext, language, source, options);
    if (options.printsResult) codeContext.print(createUnknownValue(`$(${context.name})`, result.taint));
    if (code.known) codeContext.report(runsInline, [], messageValues);
  } catch (error) {
    if (!(error instanceof CodeSyntaxError || error instanceof ScriptLimitError)) throw error;
    codeContext.report(runsUnreadable, [], messageValues);
    codeContext.recordUnknown("code:unknown.syntax", messageValues);
    codeContext.recordHiddenCode();
  }
  context.print(codeContext.output);
}

export function runPython(context: Context, code: Value, argv: readonly Value[] = []): void {
  runCode(context, python, code, {
    argv: [createLiteral("-c"), ...argv],
    onImport: (importer, name) => checkShadowing(importer, name, runPython),
  });
}

export function runJavaScript(context: Context, code: Value, options: CodeOptions = {}): void {
  runCode(context, javaScript, code, { ...options, argv: [createLiteral("node"), ...(options.argv ?? [])] });
}
