import type { Assignment, Command, Word } from "unbash";
import { runsCode, withWording } from "../../model/effects.ts";
import { createLiteral, joinValues, type Value } from "../../model/value.ts";
import { createWordSet } from "../../paths/names.ts";
import { Context } from "../../runtime/context.ts";
import { createChildFrame, type Frame } from "../../runtime/frame.ts";
import { Scope } from "../../runtime/scope.ts";
import { setAttributes } from "./arithmetic.ts";
import { assignsArray, assignVariable, getAssignedElements } from "./assign.ts";
import { checkSplitTestOperand } from "./builtin-operands.ts";
import { Expansion, expandWords } from "./expand.ts";
import { callDefinition } from "./functions.ts";
import { checkSubscript } from "./nested-substitutions.ts";
import { runWithRedirections } from "./redirect.ts";

const NAME_OPERAND_BUILTINS = createWordSet("test [ let read unset declare typeset local export readonly wait");

/** `export NAME=value` and the like get `NAME=value` as one word; an array is assigned here, and they get its name. */
function expandDeclaration(expansion: Expansion, node: Assignment): Value {
  const elements = getAssignedElements(expansion, node);
  if (node.value.type === "Word" && !node.index) {
    const value = elements[0] as Value;
    return { ...value, text: `${node.name}=${value.text}` };
  }
  assignVariable(expansion.frame, node.name, elements, false, assignsArray(expansion.frame, node));
  return createLiteral(node.name);
}

function expandArguments(expansion: Expansion, node: Command): Value[] {
  const sourceWords: readonly (Word | Assignment)[] = node.name ? [node.name, ...node.args] : node.args;
  const isTest = node.name?.value === "[" || node.name?.value === "test";
  if (/^(?:declare|typeset|local)$/.test(node.name?.value ?? "")) declareAttributes(expansion.frame, node);
  const argv = sourceWords.flatMap((word) => {
    if (word.type !== "Word") return [expandDeclaration(expansion, word)];
    const values = expandWords(expansion, [word]);
    if (isTest) checkSplitTestOperand(expansion.frame, word, values);
    return values;
  });
  return expansion.frame.dialect === "zsh" ? applyPrecommandModifiers(argv, node) : argv;
}

/** An array in a declaration is assigned before the builtin runs, so its attributes are needed first. */
function declareAttributes(frame: Frame, { args }: Command): void {
  const options = args.flatMap((word) => (word.type === "Word" && word.text.startsWith("-") ? [word.text] : [])).join();
  for (const word of args) if (word.type === "Assignment") setAttributes(frame, word.name, options);
}

/** `noglob`, `nocorrect` and `-` change how zsh runs the rest, which may be a function. */
function applyPrecommandModifiers(argv: Value[], { name }: Command): Value[] {
  const [first] = argv;
  if (first?.isPlainToken && /^=[\w.+-]+$/.test(name?.text ?? "")) return argv.with(0, createLiteral(first.text));
  const start = argv.findIndex(({ text }) => !/^(?:noglob|nocorrect|-)$/.test(text));
  // A word keeps its wildcards under `noglob`, as it may come from a variable that already holds matches.
  return start > 0 ? argv.slice(start) : argv;
}

/** A job specification such as `%1` in place of a command resumes that job. Returns `undefined` for other commands. */
function resumeJob(frame: Frame, argv: readonly Value[]): Value | undefined {
  const [name] = argv;
  if (frame.dialect === "sh" || argv.length > 1 || !name?.known || !/^%(?:%|[^/%]*)$/.test(name.text)) return undefined;
  const context = new Context(frame, name.text);
  context.recordStep(argv, false);
  context.report(withWording(runsCode, "resumesJob"));
  return context.output;
}

function executeCommand(frame: Frame, argv: readonly Value[], copiesInput: boolean): Value {
  const [name] = argv;
  if (!name) {
    new Context(frame, "").recordStep([], true);
    // With only redirections, zsh runs `cat`.
    return frame.dialect === "zsh" && copiesInput ? (frame.stdin ?? createLiteral("")) : createLiteral("");
  }
  if (NAME_OPERAND_BUILTINS.has(name.text)) for (const word of argv) checkSubscript(frame, word);
  return callDefinition(frame, argv) ?? resumeJob(frame, argv) ?? frame.runners.runArgv(frame, argv);
}

function runCombination(expansion: Expansion, node: Command): Value {
  const { frame } = expansion;
  // Words are expanded before the assignments in front of them take effect.
  const argv = expandArguments(expansion, node);
  const run = (redirected: Frame): Value => {
    const assignments = [...frame.assignments];
    frame.budget.consume("words", assignments.length);
    const previousBindings = new Map<string, ReturnType<Scope["get"]>>();
    for (const item of node.prefix) {
      if (item.type !== "Assignment") continue;
      const elements = getAssignedElements(expansion, item);
      if (argv.length > 0 && !previousBindings.has(item.name))
        previousBindings.set(item.name, frame.scope.get(item.name));
      assignVariable(frame, item.name, elements, argv.length > 0, assignsArray(frame, item));
      const value = elements.length === 1 && elements[0]?.known ? elements[0].text : null;
      assignments.push({ name: item.name, value });
    }
    const output = executeCommand(
      { ...redirected, assignments },
      argv,
      !node.name && node.redirects.length === node.prefix.length + node.suffix.length,
    );
    for (const [name, bindings] of previousBindings) frame.scope.set(name, ...bindings);
    return output;
  };
  return runWithRedirections(expansion, node.redirects, run, argv);
}

/** Runs a simple command, once for each value that a variable in it may have. */
export function runCommand(frame: Frame, node: Command): Value {
  const outputs: Value[] = [];
  const scopes: Scope[] = [];
  for (let combinationIndex = 0, combinationCount = 1; combinationIndex < combinationCount; combinationIndex++) {
    const scope = new Scope(frame.scope);
    const expansion = new Expansion(createChildFrame(frame, { scope }), combinationIndex);
    outputs.push(runCombination(expansion, node));
    scopes.push(scope);
    combinationCount = Math.max(combinationCount, expansion.combinationCount);
  }
  frame.scope.mergeBranches(scopes);
  return outputs.length === 1
    ? (outputs[0] as Value)
    : { ...joinValues(outputs), known: false, isPlainToken: false, template: false };
}
