import { createUnknown } from "../library/abstract-value.ts";
import type { Mark, State, Store, Table, Task } from "./store.ts";
import { mergeAlternatives, type ScriptValue, weakenValue } from "./values.ts";

/** The end of a construct that `return`, `break` or `continue` can jump to. */
export interface JumpTarget {
  mark: Mark;
  branchDepth: number;
  states: State[];
  /** A jump was taken unconditionally, so the current state is its state. */
  isTaken?: boolean;
}

/** Branches, jumps, loops, exceptions and callbacks, in terms of the store. */
export class ControlFlow {
  /** False after a jump, an exception or an exit. */
  isReachable = true;
  /** The number of enclosing branches that may not run. */
  branchDepth = 0;
  /** The number of enclosing loops with an unknown iteration count. */
  loopDepth = 0;
  private readonly targets: JumpTarget[] = [];
  private readonly store: Store;

  constructor(store: Store) {
    this.store = store;
  }

  /** Evaluates each arm from the current state, then merges the states and values of those that complete. */
  runBranches(arms: readonly (() => ScriptValue | undefined)[]): ScriptValue {
    const { store } = this;
    const mark = store.createMark();
    const states: State[] = [];
    const values: ScriptValue[] = [];
    this.branchDepth++;
    for (const arm of arms) {
      this.isReachable = true;
      const value = arm();
      if (this.isReachable) states.push(store.capture(mark));
      if (this.isReachable && value) values.push(value);
      store.rollBack(mark);
    }
    this.branchDepth--;
    store.merge(mark, states);
    this.isReachable = states.length > 0;
    return mergeAlternatives(values);
  }

  /** Evaluates `run` for each alternative of `value`, as branches. */
  runAlternatives(value: ScriptValue, run: (one: ScriptValue) => ScriptValue): ScriptValue {
    if (!value.alternatives) return run(value);
    const arms = value.alternatives.map((one) => () => run(one));
    if (!value.isUncertain) return this.runBranches(arms);
    return weakenValue(this.runBranches([...arms, () => undefined]));
  }

  runWithTarget(run: (target: JumpTarget) => void): void {
    const { store } = this;
    const target: JumpTarget = { mark: store.createMark(), branchDepth: this.branchDepth, states: [] };
    this.targets.push(target);
    run(target);
    this.targets.pop();
    this.isReachable ||= target.isTaken === true;
    if (target.states.length === 0) return;
    if (this.isReachable) target.states.push(store.capture(target.mark));
    store.rollBack(target.mark);
    store.merge(target.mark, target.states);
    this.isReachable = true;
  }

  jump(target: JumpTarget | undefined): void {
    if (target && this.isReachable) {
      const innerTargets = this.targets.slice(this.targets.lastIndexOf(target) + 1);
      if (target.branchDepth === this.branchDepth && innerTargets.every(({ states }) => states.length === 0))
        target.isTaken = true;
      else target.states.push(this.store.capture(target.mark));
    }
    this.isReachable = false;
  }

  /** Evaluates `iterate` any number of times: again, for as long as it changes a value that can decide a condition. */
  runRepeatedly(iterate: () => void): void {
    const { store } = this;
    this.loopDepth++;
    for (let isChanging = true; isChanging;) {
      const mark = store.createMark();
      const invalidationCount = store.invalidations.length;
      this.runBranches([() => void iterate(), () => undefined]);
      isChanging = store.widen(mark) || store.invalidations.slice(invalidationCount).some((time) => time < mark.time);
    }
    this.loopDepth--;
  }

  /**
   * Evaluates `body`, and each of `handlers` as a further branch. An exception can interrupt `body` anywhere, so in a
   * handler each key has any of the values that `body` wrote.
   */
  runWithHandlers(body: () => void, handlers: readonly (() => void)[]): void {
    const { store } = this;
    const { time } = store;
    const writes = new Map<Table, Map<string, ScriptValue[]>>();
    const runBody = (): undefined => {
      store.observers.push((table, key, value) => {
        if (table.createdAt < time)
          writes
            .getOrInsertComputed(table, () => new Map())
            .getOrInsertComputed(key, () => [])
            .push(value);
      });
      body();
      store.observers.pop();
    };
    const createArm = (handler: () => void) => (): undefined => {
      for (const [table, keys] of writes) for (const [key, values] of keys) store.addAlternatives(table, key, values);
      handler();
    };
    this.runBranches([runBody, ...handlers.map(createArm)]);
  }

  /** Evaluates `run` as code that may run at any later time, or never. */
  runDeferred(run: () => ScriptValue | undefined, runsOnce = false, mayRunLater = true): ScriptValue {
    let result: ScriptValue | undefined;
    const { task } = this.store;
    this.runTask({
      mayRunLater,
      parent: task?.mayRunLater ? task : task?.parent,
      startedAt: this.store.time,
      runsOnce: runsOnce && this.loopDepth === 0 && (task?.runsOnce ?? true),
      run: () => {
        result = run();
      },
    });
    return result ? weakenValue(result) : createUnknown();
  }

  /** Evaluates again each task that relied on a value that changed later. */
  runStaleTasks(): void {
    for (const task of this.store.staleTasks) {
      this.store.staleTasks.delete(task);
      if (!task.mayRunLater) continue;
      task.startedAt = this.store.time;
      this.runTask(task);
    }
  }

  private runTask(task: Task): void {
    const outerTask = this.store.task;
    const wasReachable = this.isReachable;
    this.store.task = task;
    this.runBranches([
      () => {
        task.run();
        // What it wrote before it threw an exception is still visible.
        this.isReachable = true;
        return undefined;
      },
      () => undefined,
    ]);
    this.store.task = outerTask;
    this.isReachable = wasReachable;
  }
}
