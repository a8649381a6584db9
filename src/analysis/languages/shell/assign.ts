import type { Assignment } from "unbash";
import {
  collectTaint,
  createLiteral,
  createToken,
  createUnknownValue,
  joinValues,
  type Value,
} from "../../model/value.ts";
import { Context } from "../../runtime/context.ts";
import { checkVariable, getVariableValue } from "../../runtime/environment.ts";
import type { Frame } from "../../runtime/frame.ts";
import { INHERITED } from "../../runtime/scope.ts";
import { checkArithmetic, checkSubscriptWord, isAssociative, isInteger } from "./arithmetic.ts";
import { recordUnknownSyntax } from "./dialect.ts";
import { type Expansion, expandString, expandWords } from "./expand.ts";
import { checkSubscript } from "./nested-substitutions.ts";
import { isControlParameter, TIED_ARRAYS } from "./zsh/special-names.ts";

const ALWAYS_EXPORTED = /^(?:HOME|PATH|TMPDIR|USER|SHELL|LANG)$/;

export function assignVariable(
  frame: Frame,
  name: string,
  values: readonly Value[],
  exported = false,
  isArray = false,
): void {
  const { scope } = frame;
  const isIntegerVariable = isInteger(frame, name);
  if (isIntegerVariable) for (const value of values) checkArithmetic(frame, value);
  const elements =
    isIntegerVariable && !values.every(({ text }) => /^\d+$/.test(text))
      ? [createToken(`$${name}`)]
      : values.map((value) => frame.evidence.probedSecrets.concealVariable(name, value));
  if (frame.dialect === "zsh") {
    const tiedVariable = TIED_ARRAYS.get(name);
    if (tiedVariable) assignVariable(frame, tiedVariable, [joinValues(elements, ":")], exported);
    if (tiedVariable) return;
    if (isControlParameter(name)) recordUnknownSyntax(frame, `${name}=`);
  }
  // Copying an element costs much less than evaluating a word.
  frame.budget.consume("words", Math.ceil(elements.length / 8));
  const staysExported = scope.get(name).some((binding) => binding.exported) || scope.get("+allexport")[0] !== INHERITED;
  const [reference] = scope.get(`+reference ${name}`)[0]?.elements ?? [];
  if (elements[0]) {
    const targetName = reference?.text ?? name;
    checkSubscript(frame, elements[0]);
    frame.findings.recordOutsideSteps(() =>
      checkVariable(new Context(frame, targetName), targetName, elements[0] as Value, exported || staysExported),
    );
  }
  if (reference) scope.set(reference.text, { elements });
  scope.set(name, { elements, isArray, exported: exported || staysExported || ALWAYS_EXPORTED.test(name) });
}

/** Each append copies the whole value, so a growing value becomes unknown past these sizes. */
const MAX_APPENDED_SIZE = { characters: 8192, elements: 1000 };
const MAX_UNKNOWN_APPENDED_SIZE = { characters: 256, elements: 32 };

/** Whether the variable is an array after the assignment. */
export function assignsArray({ scope }: Frame, { name, value, append, index }: Assignment): boolean {
  return (
    value.type === "ArrayValue" || (Boolean(append || index) && scope.get(name).some((binding) => binding.isArray))
  );
}

/** The elements that the variable has after the assignment. */
export function getAssignedElements(expansion: Expansion, node: Assignment): Value[] {
  const elements = evaluateAssignment(expansion, node);
  const [previous] = expansion.frame.scope.get(node.name)[0]?.elements ?? [];
  if (!previous || !elements[0]) return elements;
  const maxSize = previous.known ? MAX_APPENDED_SIZE : MAX_UNKNOWN_APPENDED_SIZE;
  if (elements.length <= maxSize.elements && elements[0].text.length <= maxSize.characters) return elements;
  const isSelfAppending = node.append || new RegExp(`\\$\\{?${node.name}\\b`).test(node.text);
  return isSelfAppending ? [createUnknownValue(`$${node.name}`, collectTaint(elements))] : elements;
}

function evaluateAssignment(expansion: Expansion, { name, value, append, index }: Assignment): Value[] {
  const { frame } = expansion;
  const previous = frame.scope.get(name);
  const isZsh = frame.dialect === "zsh";
  const tiedVariable = isZsh ? TIED_ARRAYS.get(name) : undefined;
  const previousElements =
    previous.length === 1 && !tiedVariable
      ? (previous[0]?.elements ?? [])
      : [getVariableValue(frame, tiedVariable ?? name)];
  const isZshArray = isZsh && (tiedVariable !== undefined || previous.some((binding) => binding.isArray));
  if (value.type === "ArrayValue") {
    const added = expandWords(expansion, value.elements);
    const keys = value.elements.flatMap(({ text }) => /^\[(.*)\]\+?=/s.exec(text)?.[1] ?? []);
    const hasKeys = isAssociative(frame, name);
    if (!hasKeys)
      for (const key of keys) checkArithmetic(frame, /[$`]/.test(key) ? createUnknownValue(key) : createLiteral(key));
    const isKeyed = hasKeys || keys.length > 0;
    return isKeyed
      ? [createUnknownValue(`$${name}`, collectTaint(added))]
      : append
        ? [...previousElements, ...added]
        : added;
  }
  const assignedValue = expandString(expansion, value, true);
  if (!index && append && isZshArray) return [...previousElements, assignedValue];
  if (!index) return [append ? joinValues([getVariableValue(frame, name), assignedValue]) : assignedValue];
  checkSubscriptWord(expansion, name, index);
  const position = /^\d+$/.test(index.text) ? Number(index.text) - (isZsh ? 1 : 0) : -1;
  if (
    append ||
    position < 0 ||
    position > previousElements.length ||
    (isZsh && !isZshArray) ||
    isAssociative(frame, name)
  ) {
    return [createUnknownValue(`$${name}`, collectTaint([...previousElements, assignedValue]))];
  }
  return previousElements.toSpliced(position, 1, assignedValue);
}
