import type { Function as ShellFunction } from "unbash";
import { collectTaint, createUnknownValue, type Value } from "../model/value.ts";

/** One possible value of a name. A scalar has one element. */
export interface Binding {
  elements: readonly Value[];
  exported?: boolean;
  /** It was assigned as an array, which zsh expands differently from a scalar. */
  isArray?: boolean;
  definition?: ShellFunction;
}

/** The name has its value from the environment. */
export const INHERITED: Binding = { elements: [] };
/** Shell state that is stored like a variable, under names that no variable can have. */
export const CWD = " cwd";
/** The working directory if the last `cd` succeeds. */
export const PENDING_CWD = "+entered";
/** The directories that the last command has created, if it succeeded. */
export const PENDING_DIRECTORIES = "+making";
/** The key that is set once this command is certain to have created `directory`. */
export const getOwnedDirectoryKey = (directory: string): string => ` made ${directory}`;
/** Set once `break`, `continue` or `return` may have run: the analysis goes on, but the shell may not. */
export const MAY_HAVE_JUMPED = "+jumped";
/** Set if `exit` or `return` has run. Where it is the only binding, the rest of the list is unreachable. */
export const HAS_ENDED = "+ended";
/** The binding of a name that only marks a state. */
export const FLAG: Binding = { elements: [] };
/** The marker of `find -exec` or `xargs -I`, and its replacement. */
export const PLACEHOLDER = " placeholder";

const INHERITED_BINDINGS = [INHERITED];
const MAX_ALTERNATIVES = 8;

export function createScalarBinding(value: Value, exported?: boolean): Binding {
  return { elements: [value], exported };
}

function isSameBinding(first: Binding, second: Binding): boolean {
  if (first === second) return true;
  const [a, b] = [first.elements[0], second.elements[0]];
  const areScalars = first.elements.length === 1 && second.elements.length === 1;
  return (
    areScalars &&
    a?.text === b?.text &&
    a?.known === b?.known &&
    a?.taint === b?.taint &&
    a?.isPlainToken === b?.isPlainToken &&
    first.isArray === second.isArray &&
    first.exported === second.exported
  );
}

/** Variables in layers, so that a branch or a subshell costs only what it changes. */
export class Scope {
  private readonly localBindings = new Map<string, readonly Binding[]>();

  /** How the commands of this scope end early, if they always do. */
  earlyExit?: "exit" | "jump";
  private readonly parent: Scope | undefined;
  private readonly isProcess: boolean;

  /** A new process sees only what is exported, and the state whose names start with a space. */
  constructor(parent?: Scope, isProcess = false) {
    this.parent = parent;
    this.isProcess = isProcess;
  }

  /** The possible bindings of `name`, the most likely first. */
  get(name: string): readonly Binding[] {
    // Most layers are empty, and most names are concatenated, which makes them costly to hash.
    const localBindings = this.hasAssignments ? this.localBindings.get(name) : undefined;
    if (localBindings || !this.parent) return localBindings ?? INHERITED_BINDINGS;
    const parentBindings = this.parent.get(name);
    if (!this.isProcess || parentBindings === INHERITED_BINDINGS || name.startsWith(" ")) return parentBindings;
    return parentBindings.map((binding) => (binding.exported ? binding : INHERITED));
  }

  set(name: string, ...alternatives: Binding[]): void {
    if (alternatives.length === 1) {
      this.localBindings.set(name, alternatives);
      return;
    }
    const distinct = alternatives.filter(
      (binding, index) => alternatives.findIndex((other) => isSameBinding(binding, other)) === index,
    );
    if (distinct.length > MAX_ALTERNATIVES) {
      const rest = distinct.splice(MAX_ALTERNATIVES - 1);
      distinct.push(
        createScalarBinding(
          createUnknownValue(
            name === CWD ? "$PWD" : `$${name}`,
            collectTaint(rest.map((binding) => binding.elements[0])),
          ),
        ),
      );
    }
    this.localBindings.set(name, distinct);
  }

  listAssignedNames(): string[] {
    return [...this.localBindings.keys()];
  }

  get hasAssignments(): boolean {
    return this.localBindings.size > 0;
  }

  /** Whether this scope has a binding that its parent does not. */
  get hasNewBindings(): boolean {
    const isNew = (name: string, binding: Binding): boolean =>
      !this.parent?.get(name).some((other) => isSameBinding(binding, other));
    return [...this.localBindings].some(([name, bindings]) => bindings.some((binding) => isNew(name, binding)));
  }

  /** Merges the changes of child scopes, of which exactly one ran. */
  mergeBranches(allBranches: readonly Scope[]): void {
    if (allBranches.every((branch) => branch.earlyExit)) this.earlyExit ??= allBranches[0]?.earlyExit;
    const continuingBranches = allBranches.filter((branch) => branch.earlyExit !== "exit");
    const branches = continuingBranches.length > 0 ? continuingBranches : allBranches;
    if (!branches.some((branch) => branch.hasAssignments)) return;
    const changes = new Map<string, (readonly Binding[])[]>();
    for (const branch of branches) {
      for (const [name, bindings] of branch.localBindings) {
        const bindingsPerBranch = changes.get(name) ?? [];
        bindingsPerBranch.push(bindings);
        changes.set(name, bindingsPerBranch);
      }
    }
    for (const [name, bindingsPerBranch] of changes) {
      if (bindingsPerBranch.length < branches.length) bindingsPerBranch.push(this.get(name));
      let merged: readonly Binding[] = [];
      for (const bindings of bindingsPerBranch) {
        this.set(name, ...merged, ...bindings);
        merged = this.get(name);
      }
    }
  }

  /** Merges the changes of a child scope that may not have run. */
  mergeOptionalBranch(branch: Scope): void {
    if (branch.hasAssignments) this.mergeBranches([branch, new Scope(this)]);
  }
}
