import { isCertain, isSameValue, mergeAlternatives, type ScriptValue, UNDEFINED, weakenValue } from "./values.ts";

/** Code that runs at an unknown time, such as a callback. */
export interface Task {
  run(): void;
  runsOnce: boolean;
  /** False if it runs now, and only the time at which its writes are seen is unknown. */
  mayRunLater: boolean;
  /** The task in which it started. */
  parent?: Task;
  startedAt: number;
}

/** The variables of a scope, or the members of an object. Only `Store` changes it. */
export interface Table {
  readonly values: Map<string, ScriptValue>;
  readonly createdAt: number;
  /** In a scope, reading an unset name is an error. In an object, it yields an undefined value. */
  readonly isScope: boolean;
  /** Code that is not analysed has a reference to it, or a member was set under an unknown key. */
  isOpen?: boolean;
  /** The keys that can change at an unknown time, each with its writer if that is one task that runs once. */
  volatileKeys?: Map<string, Task | undefined>;
  readers?: Map<string, Set<Task>>;
}

export interface Mark {
  index: number;
  time: number;
}

/** The values of the keys that changed after a mark, and all those of the tables created after it. */
export type State = Map<Table, Map<string, ScriptValue | undefined>>;

interface Write {
  table: Table;
  key: string;
  previous?: ScriptValue;
}

/** The key that records the creation of a table, and every change to its set of keys. */
const SHAPE = "<shape>";

/** All mutable state of a script. A journal of writes lets each branch start from the same state. */
export class Store {
  /** The tasks that read a key before it became volatile, and so must be evaluated again. */
  readonly staleTasks = new Set<Task>();
  task: Task | undefined;
  time = 0;
  /** Called with every value that is written, in any branch. */
  readonly observers: ((table: Table, key: string, value: ScriptValue) => void)[] = [];
  /** The creation time of each table that has become open or volatile. */
  readonly invalidations: number[] = [];
  private readonly journal: Write[] = [];
  private readonly consumeSteps: (count: number) => void;

  constructor(consumeSteps: (count: number) => void) {
    this.consumeSteps = consumeSteps;
  }

  createTable(entries: Iterable<readonly [string, ScriptValue]> = [], isScope = false): Table {
    const table = { values: new Map(entries), createdAt: this.time++, isScope };
    this.journal.push({ table, key: SHAPE });
    return table;
  }

  read(table: Table, key: string): ScriptValue | undefined {
    const value = table.values.get(key);
    return this.isStable(table, key) ? value : value && weakenValue(value);
  }

  /** Whether the current value of `key`, or its absence, is the one at run time. */
  isStable(table: Table, key = SHAPE): boolean {
    const { task } = this;
    const reader = task?.mayRunLater ? task : task?.parent;
    if (reader && table.createdAt < reader.startedAt) {
      table.readers ??= new Map();
      table.readers.getOrInsertComputed(key, () => new Set()).add(reader);
    }
    return (
      !table.isOpen && (!table.volatileKeys?.has(key) || (task !== undefined && table.volatileKeys.get(key) === task))
    );
  }

  write(table: Table, key: string, value: ScriptValue): void {
    this.recordChange(table, key);
    if (!table.values.has(key)) this.recordChange(table, SHAPE);
    for (const observe of this.observers) observe(table, key, value);
    this.setValue(table, key, value);
  }

  /** Gives `key`, if it is unset, a value that it has had in every branch so far. */
  initialise(table: Table, key: string, value: ScriptValue): void {
    table.values.getOrInsert(key, value);
  }

  open(table: Table): void {
    if (table.isOpen) return;
    table.isOpen = true;
    this.invalidations.push(table.createdAt);
    for (const tasks of table.readers?.values() ?? []) for (const task of tasks) this.staleTasks.add(task);
  }

  createMark(): Mark {
    return { index: this.journal.length, time: this.time };
  }

  capture(mark: Mark): State {
    const state: State = new Map();
    this.consumeSteps((this.journal.length - mark.index) / 8);
    for (const { table, key } of this.journal.slice(mark.index)) {
      const isNew = table.createdAt >= mark.time;
      const values = state.getOrInsertComputed(table, () => new Map(isNew ? table.values : []));
      if (key !== SHAPE) values.set(key, table.values.get(key));
    }
    return state;
  }

  /** The tables created after `mark` keep their values, because a task may still read them. */
  rollBack(mark: Mark): void {
    for (const { table, key, previous } of this.journal.splice(mark.index).reverse()) {
      if (table.createdAt >= mark.time) continue;
      if (previous) table.values.set(key, previous);
      else table.values.delete(key);
    }
  }

  /** Replaces the state at `mark`, which must be current, with the merge of `states`. */
  merge(mark: Mark, states: readonly State[]): void {
    this.consumeSteps(states.length);
    for (const [table, tableStates] of groupByTable(states)) {
      const isNew = table.createdAt >= mark.time;
      if (isNew) this.journal.push({ table, key: SHAPE });
      // A table that a branch created does not exist in the others.
      const sources = isNew || tableStates.length === states.length ? tableStates : [...tableStates, undefined];
      for (const key of new Set([
        ...(isNew ? table.values.keys() : []),
        ...tableStates.flatMap((values) => [...values.keys()]),
      ])) {
        const current = table.values.get(key);
        const values = sources.map((source) => source?.get(key) ?? (isNew ? undefined : current));
        if (values.some((value) => value !== current)) this.setValue(table, key, mergeSlot(table, values));
      }
    }
  }

  /** Makes each key that changed after `mark` uncertain. Returns whether one was still certain at `mark`. */
  widen(mark: Mark): boolean {
    let hasChanged = false;
    const seenKeys = new Map<Table, Set<string>>();
    for (const { table, key, previous } of this.journal.slice(mark.index)) {
      const keys = seenKeys.getOrInsertComputed(table, () => new Set());
      const value = table.values.get(key);
      if (!value || table.createdAt >= mark.time || keys.has(key)) continue;
      keys.add(key);
      if (previous && isSameValue(previous, value)) continue;
      hasChanged ||= !previous || isCertain(previous) || (!previous.taint && value.taint !== undefined);
      this.setValue(table, key, weakenValue(value));
    }
    return hasChanged;
  }

  /** Sets `key` to any of its current value and `values`. */
  addAlternatives(table: Table, key: string, values: readonly ScriptValue[]): void {
    this.setValue(table, key, mergeSlot(table, [table.values.get(key), ...values]));
  }

  private setValue(table: Table, key: string, value: ScriptValue): void {
    this.journal.push({ table, key, previous: table.values.get(key) });
    table.values.set(key, value);
  }

  /** A key is volatile if a task writes it, or if it is written after a task read it. */
  private recordChange(table: Table, key: string): void {
    const task = this.task && table.createdAt < this.task.startedAt ? this.task : undefined;
    const readers = table.readers?.get(key);
    if (!task && !readers && !table.volatileKeys?.has(key)) return;
    table.volatileKeys ??= new Map();
    const wasVolatile = table.volatileKeys.has(key);
    const previousWriter = table.volatileKeys.get(key);
    const writer = task?.runsOnce && (!wasVolatile || previousWriter === task) ? task : undefined;
    if (wasVolatile && previousWriter === writer) return;
    table.volatileKeys.set(key, writer);
    this.invalidations.push(table.createdAt);
    for (const reader of readers ?? []) if (reader !== writer) this.staleTasks.add(reader);
  }
}

function groupByTable(states: readonly State[]): Map<Table, Map<string, ScriptValue | undefined>[]> {
  const groups = new Map<Table, Map<string, ScriptValue | undefined>[]>();
  for (const state of states)
    for (const [table, values] of state) groups.getOrInsertComputed(table, () => []).push(values);
  return groups;
}

function mergeSlot({ isScope }: Table, values: readonly (ScriptValue | undefined)[]): ScriptValue {
  const present = values.filter((value) => value !== undefined);
  const merged = mergeAlternatives(present.length > 0 ? present : [UNDEFINED]);
  return isScope || values.every((value) => value && !value.mayBeAbsent)
    ? merged
    : { ...weakenValue(merged), mayBeAbsent: true };
}
