import { defineEffect, inspects } from "../../model/effects.ts";
import { enforceLimit } from "../../model/limits.ts";
import {
  createLiteral,
  createSelection,
  createUnknownValue,
  joinValues,
  type Selection,
  setSelectionScope,
  type Value,
} from "../../model/value.ts";
import { Context } from "../../runtime/context.ts";
import { createChildFrame } from "../../runtime/frame.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable } from "../../spec/spec.ts";
import {
  countNameTestWords,
  EXEC_ACTION,
  hasSyntaxError,
  isDepthTest,
  NAME_TEST,
  NEGATION,
  NON_FILTERING,
  NON_FILTERING_WITH_VALUE,
  parseExecCommand,
  separateActions,
  TESTS,
  TESTS_WITH_VALUE,
} from "./find-syntax.ts";
import { runForItem } from "./run-for-item.ts";

const deletesEmpty = { ...defineEffect("files:deleteEmpty", "medium", "deletion"), targetType: "path" } as const;

/** The constraints on the files that match the expression up to a given position. */
interface FileMatch {
  names: readonly string[];
  filtered: boolean;
  narrowed?: boolean;
  empty?: boolean;
  entryType?: Selection["entryType"];
  matchesPaths?: boolean;
  hasOtherTests?: boolean;
  onlyExcludesNames?: boolean;
}

const ALL_FILES: FileMatch = { names: [], filtered: false };
const MAX_NAME_COUNT = 32;
const ENTRY_TYPES = new Map<string | undefined, Selection["entryType"]>([
  ["f", "file"],
  ["d", "directory"],
]);

function mergeMatches(first: FileMatch, second: FileMatch): FileMatch {
  const hasNames = first.names.length > 0 && second.names.length > 0 && first.names.length < MAX_NAME_COUNT;
  return {
    names: hasNames ? [...first.names, ...second.names] : [],
    filtered: first.filtered && second.filtered,
    narrowed: (first.narrowed || first.filtered) && (second.narrowed || second.filtered),
    matchesPaths: first.matchesPaths || second.matchesPaths,
    hasOtherTests: first.hasOtherTests || second.hasOtherTests,
    entryType: first.entryType === second.entryType ? first.entryType : undefined,
  };
}

function maySkipDirectories(args: readonly Value[]): boolean {
  for (let index = 0; index < args.length; index++) {
    const { text } = args[index] as Value;
    if (/^-(?:maxdepth|prune|o|or|i?path)$/.test(text) || isDepthTest(args, index)) return true;
    if (NEGATION.test(text)) index += countNameTestWords(args, index + 1);
  }
  return false;
}

/** Evaluates find's expression from left to right, because only preceding tests filter the files of an action. */
class FindExpression {
  private position = 0;
  private hasAction = false;
  /** Only the first word that is not a primary is named, because find stops there. */
  private hasStrayWord = false;
  /** The files that any `-print` prints. They are printed together, so that they stay one selection. */
  private printedMatch: FileMatch | undefined;
  private readonly context: Context;
  private readonly roots: readonly Value[];
  private readonly args: readonly Value[];
  private readonly entersEveryDirectory: boolean;

  constructor(context: Context, roots: readonly Value[], args: readonly Value[]) {
    this.context = context;
    this.roots = roots;
    this.args = args;
    this.entersEveryDirectory = !maySkipDirectories(args);
  }

  evaluate(): void {
    let match = this.evaluateAlternatives(ALL_FILES, 0);
    while (this.position++ < this.args.length) match = this.evaluateAlternatives(ALL_FILES, 0);
    const printedMatch = this.hasAction ? this.printedMatch : match;
    if (printedMatch) this.context.print(this.selectFiles(printedMatch));
  }

  private selectFiles({ empty: _, ...match }: FileMatch, roots = this.roots): Value {
    const { entersEveryDirectory } = this;
    const { isMalformed } = this.context.frame;
    return {
      ...createSelection(roots),
      selection: { ...match, roots, hidden: true, entersEveryDirectory, isMalformed },
    };
  }

  private formatFiles(format: string, files: Value): Value {
    const directive = /^(["']?)%([pPf])\1\\[n0]$/.exec(format)?.[2];
    if (!directive) return createUnknownValue("$(find)");
    return directive === "p" ? files : createSelection([".", ...this.roots], files.selection?.names);
  }

  private readWord(): Value {
    return this.args[this.position++] ?? createLiteral("");
  }

  private evaluateAlternatives(initialMatch: FileMatch, depth: number): FileMatch {
    enforceLimit("nesting", depth);
    let previousMatch: FileMatch | undefined;
    let match = initialMatch;
    while (this.position < this.args.length && this.args[this.position]?.text !== ")") {
      if (/^(?:-o|-or|,)$/.test(this.args[this.position]?.text ?? "")) {
        const isAlternative = this.readWord().text !== ",";
        previousMatch = previousMatch ? mergeMatches(previousMatch, match) : match;
        // The right side of `-o` gets only the files that fail its left side.
        match = { ...initialMatch, narrowed: initialMatch.narrowed || isAlternative };
      } else match = this.evaluatePrimary(match, depth);
    }
    return previousMatch ? mergeMatches(previousMatch, match) : match;
  }

  private evaluatePrimary(match: FileMatch, depth: number): FileMatch {
    enforceLimit("nesting", depth);
    const word = this.readWord();
    const { text } = word;
    if (text === "(") {
      const inner = this.evaluateAlternatives(match, depth + 1);
      this.position++;
      return inner;
    }
    if (NEGATION.test(text)) {
      const [test, pattern] = this.args.slice(this.position, this.position + 2);
      // All files but those with one extension are nearly all files, including those in `.git`.
      const excludesExtension = /^-i?name$/.test(test?.text ?? "") && /^\*\.(?!git)\w+$/.test(pattern?.text ?? "");
      const onlyExcludesNames =
        (!match.filtered || match.onlyExcludesNames) && countNameTestWords(this.args, this.position) > 0;
      this.evaluatePrimary(match, depth + 1);
      const filtered = match.filtered || !excludesExtension;
      return { ...match, filtered, narrowed: true, hasOtherTests: true, onlyExcludesNames };
    }
    if (NAME_TEST.test(text)) {
      const pattern = this.readWord().text;
      const name = pattern.replace(/\/\*$/, "").split("/").at(-1) as string;
      if (name === "*") return pattern === "*" ? match : { ...match, narrowed: true };
      if (match.names.length > 0) return { ...match, hasOtherTests: true };
      return {
        ...match,
        names: [name],
        filtered: true,
        onlyExcludesNames: false,
        matchesPaths: !/^-i?name$/.test(text),
      };
    }
    if (text === "-type") return { ...match, narrowed: true, entryType: ENTRY_TYPES.get(this.readWord().text) };
    if (isDepthTest(this.args, this.position - 1)) {
      this.position++;
      return { ...match, narrowed: true };
    }
    if (NON_FILTERING_WITH_VALUE.has(text) || TESTS_WITH_VALUE.test(text)) this.position++;
    if (TESTS.has(text) || TESTS_WITH_VALUE.test(text))
      return {
        ...match,
        filtered: true,
        onlyExcludesNames: false,
        hasOtherTests: true,
        empty: match.empty || text === "-empty",
      };
    if (!NON_FILTERING.has(text) && !NON_FILTERING_WITH_VALUE.has(text)) this.evaluateAction(word, match);
    // The exit status of a command is a test too.
    return NON_FILTERING_WITH_VALUE.has(text) || EXEC_ACTION.test(text) ? { ...match, narrowed: true } : match;
  }

  private evaluateAction({ text }: Value, match: FileMatch): void {
    const { context } = this;
    const files = this.selectFiles(match);
    this.hasAction ||= text.startsWith("-") || !context.frame.isMalformed;
    if (text === "-print" || text === "-print0")
      this.printedMatch = this.printedMatch ? mergeMatches(this.printedMatch, match) : match;
    else if (text === "-ls") context.print(createUnknownValue("$(find)"));
    else if (text === "-printf") context.print(this.formatFiles(this.readWord().text, files));
    else if (/^-f(?:print0?|ls|printf)$/.test(text)) {
      context.overwrite(this.readWord(), files);
      if (text === "-fprintf") this.position++;
    } else if (
      text === "-delete" &&
      (match.empty || match.entryType === "directory") &&
      this.roots.every((root) => context.locate(root).pathCategory === "workspace")
    ) {
      context.report(
        deletesEmpty,
        this.roots.map((root) => ({
          ...context.toTarget(root, "path"),
          isSelectionRoot: true,
          selectsDirectories: match.entryType === "directory",
        })),
      );
    } else if (text === "-delete") context.delete(files);
    else if (EXEC_ACTION.test(text) && text.endsWith("dir")) {
      // The roots are relative to find's own working directory, not to that of the command.
      const absoluteFiles = this.selectFiles(
        match,
        this.roots.map((root) => (root.selection ? root : context.resolve(root))),
      );
      runForItem(context, this.readCommand(), "{}", absoluteFiles, { cwd: createUnknownValue("$(dirname {})") });
    } else if (EXEC_ACTION.test(text)) runForItem(context, this.readCommand(), "{}", files);
    else if (text.startsWith("-")) {
      context.recordUnknown("shell:unknown.option", { option: text });
      if (/^[-+]?\d+\w?$/.test(this.args[this.position]?.text ?? "")) this.position++;
    } else if (!this.hasStrayWord || !context.frame.isMalformed) {
      this.hasStrayWord = true;
      context.recordUnknown("shell:unknown.subcommand", { subcommand: text });
    }
  }

  private readCommand(): Value[] {
    const [argv, nextIndex] = parseExecCommand(this.args, this.position);
    this.position = nextIndex;
    return argv;
  }
}

function analyseFind(invocation: ProgramInvocation): void {
  if (invocation.args.length <= 2 && /^(?:--?(?:help|version)|-D help)$/.test(joinValues(invocation.args, " ").text)) {
    invocation.report(inspects);
    return;
  }
  const start = Math.max(
    invocation.args.findIndex(({ text }) => !/^-(?:[HLPEXdsx]+|O\d|-)$/.test(text)),
    0,
  );
  const args = invocation.args.slice(start);
  const end = args.findIndex(({ text }) => /^(?:-.|[(!]$)/.test(text));
  const rootOperands = end < 0 ? args : args.slice(0, end);
  const roots = rootOperands.length > 0 ? rootOperands : [createLiteral(".")];
  const expression = args.slice(rootOperands.length);
  const context = hasSyntaxError(expression, invocation.program === "bfs")
    ? new Context(createChildFrame(invocation.frame, { isMalformed: true }), invocation.name)
    : invocation;
  for (const root of roots) context.list(root);
  new FindExpression(
    context,
    roots,
    (context === invocation ? expression : separateActions(expression)).filter(({ text }) => !/^-[HLP]$/.test(text)),
  ).evaluate();
  if (context !== invocation) invocation.print(context.output);
}

function analyseFd(invocation: ProgramInvocation): void {
  const index = invocation.args.findIndex(
    ({ text }) => /^(?:-[a-zA-Z]*[xX]|--exec(?:-batch)?)$/.test(text) && !/^-[et]./.test(text),
  );
  const argv = index < 0 ? [] : invocation.args.slice(index + 1).filter(({ text }) => text !== ";");
  const commandWords = new Set(argv);
  const [pattern, ...rootOperands] = invocation.operands.filter((word) => !commandWords.has(word));
  const roots = [...rootOperands, ...invocation.getOptionValues("--search-path --base-directory")];
  if (roots.length === 0) roots.push(createLiteral("."));
  const extensions = invocation.getOptionValues("-e").map(({ text }) => `*.${text}`);
  const hasPattern = pattern !== undefined && !/^\.?\*?$/.test(pattern.text);
  const names = extensions.length > 0 || !hasPattern ? extensions : [pattern.text.replace(/[\\^$]/g, "")];
  const files = setSelectionScope(createSelection(roots, names, names.length > 0), invocation.hasOption("-H -u"));
  for (const root of roots) invocation.list(root);
  if (argv.length === 0) invocation.print(files);
  else
    runForItem(
      invocation,
      argv.some(({ text }) => text.includes("{}")) ? argv : [...argv, createLiteral("{}")],
      "{}",
      files,
    );
}

export const findPrograms: ProgramTable = {
  "find gfind bfs": { raw: true, effects: analyseFind },
  "fd fdfind": {
    options: `-[HIusigFaLp0lq1] -e|--extension= -t|--type= -E|--exclude= -d|--max-depth= --min-depth= -S|--size= -c|--color=
      -j|--threads= --changed-within= --changed-before= --max-results= --search-path= --base-directory= --hidden --no-ignore
      --glob --full-path --absolute-path --print0 --follow --fixed-strings --ignore-case --strip-cwd-prefix
      -x|--exec=... -X|--exec-batch=...`,
    effects: analyseFd,
  },
};
