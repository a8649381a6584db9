import type { Value } from "../../model/value.ts";
import { CallLocator } from "../../runtime/call-locator.ts";
import type { Context } from "../../runtime/context.ts";
import { createUnknown, deriveValue } from "../library/abstract-value.ts";
import type { ImportListener } from "../library/calls.ts";
import type { Language } from "../library/language.ts";
import type { CodeNode, FunctionNode } from "../syntax-tree.ts";
import { callValue, escapeValue } from "./calls.ts";
import { ControlFlow } from "./control-flow.ts";
import { evaluateNode } from "./evaluate.ts";
import type { SubsetChecker } from "./exact-subset.ts";
import { getMember } from "./members.ts";
import { ModuleLoader } from "./modules.ts";
import { NameFilters } from "./name-tests.ts";
import { createListObject } from "./objects.ts";
import type { ScriptRuntime, ScriptScope, SourceFile } from "./runtime.ts";
import { Store } from "./store.ts";
import { type Call, type ScriptValue, toConstant } from "./values.ts";

const MAX_STEPS = 200_000;
/** Past this many steps, loops are no longer unrolled. */
const MAX_DETAILED_STEPS = 60_000;
/** A script that takes more steps is evaluated only once its imports have been read. */
const MAX_STEPS_BEFORE_IMPORTS = 1000;
const MAX_DEPTH = 400;
/** A step costs far less than a shell word. */
const WORDS_PER_STEP = 1 / 8;

export class ScriptLimitError extends Error {}

export interface InterpreterOptions {
  /** A project file, and not inline code. */
  isScript: boolean;
  /** The words of `sys.argv` or `process.argv`. */
  argv: readonly Value[];
  /** Code that a condition or a jump rules out is evaluated too. */
  isExhaustive?: boolean;
  subsetChecker?: SubsetChecker;
  onImport?: ImportListener;
}

export class Interpreter implements ScriptRuntime {
  readonly isScript: boolean;
  readonly onImport: ImportListener | undefined;
  readonly uncalledFunctions = new Map<FunctionNode, ScriptValue | undefined>();
  readonly uncalledArguments = new Set<ScriptValue>();
  readonly wildcardImports: string[] = [];
  readonly importRoots: string[] = [];
  readonly escapedObjects = new Set<ScriptValue>();
  readonly activeCallbacks = new Set<object>();
  readonly testClasses: ScriptValue[] = [];
  readonly store = new Store((count) => this.consumeSteps(count));
  readonly flow = new ControlFlow(this.store);
  readonly nameFilters = new NameFilters(this.store);
  readonly environment = this.store.createTable();
  readonly modules: ModuleLoader = new ModuleLoader(this);
  readonly context: Context;
  readonly language: Language;
  readonly isPython: boolean;
  readonly argv: readonly ScriptValue[];
  readonly argumentList: ScriptValue;
  readonly locator: CallLocator;
  callerScope: ScriptScope | undefined;
  mayHideEffects = false;
  hasSkippedCode = false;
  private readonly isExhaustive: boolean;
  private readonly subsetChecker: SubsetChecker | undefined;
  private stepCount = 0;
  private depth = 0;

  constructor(
    context: Context,
    language: Language,
    { isScript, argv, isExhaustive = false, subsetChecker, onImport }: InterpreterOptions,
  ) {
    this.isScript = isScript;
    this.isExhaustive = isExhaustive;
    this.subsetChecker = subsetChecker;
    this.onImport = onImport;
    this.context = context;
    this.language = language;
    this.isPython = language.name === "Python";
    this.locator = new CallLocator(context);
    this.argv = argv.map(toConstant);
    // An unknown word or a glob can expand to any number of arguments.
    const argumentList = createListObject(
      this,
      this.argv,
      argv.every(({ known, glob }) => known && !glob),
    );
    this.argumentList = { ...argumentList, isPositional: true };
  }

  get loopDepth(): number {
    return this.flow.loopDepth;
  }

  get isDetailed(): boolean {
    return this.stepCount < MAX_DETAILED_STEPS && !this.context.frame.budget.isLow;
  }

  get mainModule(): ScriptValue | undefined {
    return this.modules.mainModule;
  }

  consumeSteps(count: number): void {
    const { budget, evidence } = this.context.frame;
    const wasShort = this.isScript && this.stepCount <= MAX_STEPS_BEFORE_IMPORTS;
    this.stepCount += count;
    if (wasShort && this.stepCount > MAX_STEPS_BEFORE_IMPORTS && evidence.deferUntilTextsArrive())
      throw new ScriptLimitError();
    if (this.stepCount > MAX_STEPS || budget.isNearlyExhausted) throw new ScriptLimitError();
    budget.consume("words", count * WORDS_PER_STEP);
  }

  skipCode(): boolean {
    this.hasSkippedCode = !this.isExhaustive;
    return this.hasSkippedCode;
  }

  evaluate(node: CodeNode, scope: ScriptScope): ScriptValue {
    if (!this.flow.isReachable && this.skipCode()) return createUnknown();
    this.flow.isReachable = true;
    this.consumeSteps(1);
    this.enterLevel();
    const value = evaluateNode(this, node, scope);
    this.depth--;
    this.subsetChecker?.checkValue(this, node, value);
    return value;
  }

  call(callee: ScriptValue, call: Call): ScriptValue {
    this.consumeSteps(1);
    this.uncalledArguments.delete(callee);
    this.subsetChecker?.checkCall(this, callee, call);
    return this.runNested(() => callValue(this, callee, call));
  }

  escape(value: ScriptValue): void {
    if (value.table || value.invoke || value.alternatives || value.qualifiedName)
      this.runNested(() => escapeValue(this, value));
  }

  getMember(owner: ScriptValue, key: ScriptValue, isSubscript?: boolean): ScriptValue {
    return getMember(this, owner, key, isSubscript);
  }

  loadModule(name: string, importer: SourceFile): ScriptValue | undefined {
    return this.isScript ? this.modules.load(name, importer) : undefined;
  }

  recordLocation({ path, source }: SourceFile, offset: number | undefined): void {
    if (this.isScript) this.locator.recordCall(path, source, offset);
  }

  /** For `eval` and `exec`. */
  runCode(code: ScriptValue): ScriptValue {
    const source = this.context.checkCode(code);
    const scope = this.callerScope;
    if (source === undefined || !scope) return deriveValue([code]);
    this.context.consumeBudget("characters", source.length * 100);
    const tree = this.language.parse(source);
    return this.flow.runDeferred(() => this.evaluate(tree, scope), false, false);
  }

  private enterLevel(): void {
    if (++this.depth > MAX_DEPTH) throw new ScriptLimitError();
  }

  private runNested<Result>(run: () => Result): Result {
    this.enterLevel();
    const result = run();
    this.depth--;
    return result;
  }
}
