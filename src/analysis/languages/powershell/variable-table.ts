import { type AbstractValue, mergeValues } from "../library/abstract-value.ts";

/** One flat table for the whole program. After a branch, a variable holds the join of its old and new values. */
export class VariableTable {
  private readonly values = new Map<string, AbstractValue>();
  /** The values, before the current branch, of the variables that it has set. */
  private previousValues = new Map<string, AbstractValue | undefined>();
  private readonly resolveBuiltIn: ((name: string) => AbstractValue | undefined) | undefined;

  /** `resolveBuiltIn` returns the value of a name that the program has not set. */
  constructor(resolveBuiltIn?: (name: string) => AbstractValue | undefined) {
    this.resolveBuiltIn = resolveBuiltIn;
  }

  get(name: string): AbstractValue | undefined {
    return this.values.get(name);
  }

  entries(): Iterable<[string, AbstractValue]> {
    return this.values.entries();
  }

  set(name: string, value: AbstractValue): void {
    if (!this.previousValues.has(name))
      this.previousValues.set(name, this.values.get(name) ?? this.resolveBuiltIn?.(name));
    this.values.set(name, value);
  }

  /**
   * Calls `run` as a branch in which `locals` shadow outer variables. Returns whether it changed a known outer
   * variable.
   */
  runBranch(run: () => void, locals: readonly string[] = []): boolean {
    const outer = this.previousValues;
    const inner = new Map<string, AbstractValue | undefined>();
    this.previousValues = inner;
    run();
    this.previousValues = outer;
    let hasChanged = false;
    for (const [name, previousValue] of inner) {
      if (!outer.has(name)) outer.set(name, previousValue);
      const isLocal = locals.includes(name);
      if (!previousValue) {
        if (isLocal) this.values.delete(name);
        continue;
      }
      this.values.set(
        name,
        isLocal ? previousValue : mergeValues(previousValue, this.values.get(name) ?? previousValue),
      );
      hasChanged ||= !isLocal && previousValue.known;
    }
    return hasChanged;
  }
}
