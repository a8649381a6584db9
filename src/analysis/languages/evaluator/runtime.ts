import type { Context } from "../../runtime/context.ts";
import type { InterpreterState } from "../library/calls.ts";
import type { CodeNode, FunctionNode } from "../syntax-tree.ts";
import type { ControlFlow, JumpTarget } from "./control-flow.ts";
import type { NameFilters } from "./name-tests.ts";
import type { Store, Table } from "./store.ts";
import type { Call, ScriptValue } from "./values.ts";

export interface SourceFile {
  path: string;
  source: string;
}

/** A lexical scope, with the constructs around the code in it. */
export interface ScriptScope {
  file: SourceFile;
  table: Table;
  /** The names that it declares. The scope of a module has none, and takes all that no other declares. */
  names?: ReadonlySet<string>;
  parent?: ScriptScope;
  /** The scope that the functions defined here capture, if it is not this one. */
  closureScope?: ScriptScope;
  activation?: Activation;
  /** The label of the next loop. */
  label?: string;
  jumpTargets?: JumpTargets;
}

/** The enclosing constructs, innermost first. `keys` are the statements that jump to `target`, such as `break`. */
export interface JumpTargets {
  keys: readonly string[];
  target: JumpTarget;
  outer?: JumpTargets;
}

/** One call of a function. */
export interface Activation {
  target: JumpTarget;
  results: ScriptValue[];
  yields: ScriptValue[];
}

/** The state and the operations that all parts of the script evaluator share. */
export interface ScriptRuntime extends InterpreterState {
  readonly context: Context;
  readonly isScript: boolean;
  readonly isPython: boolean;
  readonly wildcardImports: string[];
  readonly store: Store;
  readonly flow: ControlFlow;
  readonly nameFilters: NameFilters;
  /** `sys.argv` or `process.argv`. */
  readonly argumentList: ScriptValue;
  /** Open once the script has changed an environment variable. */
  readonly environment: Table;
  /** The directories in which Python resolves absolute imports. */
  readonly importRoots: string[];
  /** The instances, classes and modules that code which is not analysed can reach. */
  readonly escapedObjects: Set<ScriptValue>;
  /** The escaped functions that are being evaluated. */
  readonly activeCallbacks: Set<object>;
  /** For each function definition: its latest value, or `undefined` once it has been called. */
  readonly uncalledFunctions: Map<FunctionNode, ScriptValue | undefined>;
  /** The functions among the arguments of the intrinsics in progress that they have not called. */
  readonly uncalledArguments: Set<ScriptValue>;
  /** The classes that `unittest.main` runs. */
  readonly testClasses: ScriptValue[];
  /** False once so much of the budget is consumed that loops are no longer unrolled. */
  readonly isDetailed: boolean;
  /** `require.main`. */
  readonly mainModule: ScriptValue | undefined;
  /** The scope of the call that is being evaluated. */
  callerScope: ScriptScope | undefined;
  /** Whether it reached a file that was not read, a computed command or a library call with a destructive name. */
  mayHideEffects: boolean;
  /** Returns whether the caller may leave out code that cannot run, and if so records that it does. */
  skipCode(): boolean;
  consumeSteps(count: number): void;
  evaluate(node: CodeNode, scope: ScriptScope): ScriptValue;
  call(callee: ScriptValue, call: Call): ScriptValue;
  getMember(owner: ScriptValue, key: ScriptValue, isSubscript?: boolean): ScriptValue;
  /** Records that code which is not analysed may change `value` or call it. */
  escape(value: ScriptValue): void;
  /** The project file that `name` resolves to, as a module. */
  loadModule(name: string, importer: SourceFile): ScriptValue | undefined;
  /** Attributes the high-risk findings since the previous call to the call at `offset`. */
  recordLocation(file: SourceFile, offset: number | undefined): void;
}

/** A library function that is evaluated on script values. It returns `undefined` to defer to the library tables. */
export type Intrinsic = (runtime: ScriptRuntime, call: Call, name: string) => ScriptValue | undefined;

/** Keyed like `Library`. */
export type IntrinsicTable = Readonly<Record<string, Intrinsic>>;
