// A script that lists a directory usually tests each name before it acts. The test narrows the file selection.

import type { Selection } from "../../model/value.ts";
import type { Store, Table } from "./store.ts";
import { getString, listAlternatives, type NameTest, type ScriptValue } from "./values.ts";

/** The test that the name `subject` matches one of `operands`, each converted by `toPattern`. */
export function createNameTest(
  subject: ScriptValue,
  operands: readonly ScriptValue[],
  toPattern: (text: string) => string,
): NameTest | undefined {
  const selection = subject.namePart?.selection ?? subject.selection;
  const texts = operands.map(getString);
  if (!selection || texts.length === 0 || !texts.every((text) => text && !/[/*?[\\]/.test(text))) return undefined;
  return { selection, names: texts.map((text = "") => toPattern(text)), when: true };
}

export function createEqualityTest(subject: ScriptValue, operands: readonly ScriptValue[]): NameTest | undefined {
  return createNameTest(subject, operands, (text) => (subject.namePart?.part === "suffix" ? `*${text}` : text));
}

export function negateNameTest(test: NameTest | undefined): NameTest | undefined {
  return test && { ...test, when: !test.when };
}

/** The test for `first && second` if `isConjunction`, and otherwise for `first || second`. */
export function combineNameTests(isConjunction: boolean, first?: NameTest, second?: NameTest): NameTest | undefined {
  const sufficient = [first, second].find((test) => test?.when === isConjunction);
  if (sufficient || !first || first.selection !== second?.selection) return sufficient;
  return { ...first, names: [...first.names, ...second.names] };
}

/** The name tests that hold in the current branch. They are in the store, so they merge as variables do. */
export class NameFilters {
  private readonly tables = new WeakMap<Selection, Table>();
  private readonly store: Store;

  constructor(store: Store) {
    this.store = store;
  }

  /** `element`, as a file that tests can narrow independently of the others in its selection. */
  track(element: ScriptValue): ScriptValue {
    if (!element.selection) return element;
    const selection = { ...element.selection };
    this.tables.set(selection, this.store.createTable([["names", { text: "", known: false }]]));
    return { ...element, selection };
  }

  assume(test: NameTest | undefined, result: boolean): void {
    const table = test?.when === result ? this.tables.get(test.selection) : undefined;
    if (test && table) this.store.write(table, "names", { text: test.names.join("/"), known: true });
  }

  apply(value: ScriptValue): ScriptValue {
    const { selection } = value;
    const filter = selection && this.tables.get(selection)?.values.get("names");
    if (!filter || selection.names.length > 0 || !listAlternatives(filter).every(({ known }) => known)) return value;
    const names = listAlternatives(filter).flatMap(({ text }) => text.split("/"));
    return { ...value, selection: { ...selection, names, filtered: true } };
  }
}
