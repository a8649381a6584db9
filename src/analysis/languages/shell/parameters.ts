import type { ParameterDefaultOperation, ParameterExpansionPart, SimpleExpansionPart } from "unbash";
import {
  collectTaint,
  createLiteral,
  createToken,
  createUnknownValue,
  joinValues,
  mergeTaint,
  type Value,
} from "../../model/value.ts";
import { Context } from "../../runtime/context.ts";
import { getInheritedValue, getVariableValue, isOrdinaryVariable } from "../../runtime/environment.ts";
import { INHERITED } from "../../runtime/scope.ts";
import { checkSubscriptWord } from "./arithmetic.ts";
import { evaluateSliceBounds } from "./arithmetic-expressions.ts";
import { assignVariable } from "./assign.ts";
import { type Expansion, expandString } from "./expand.ts";
import { createTransform } from "./transform.ts";

/** The elements of the variable `name`; `undefined` if it is inherited from the environment. */
export function getElements(expansion: Expansion, name: string): readonly Value[] | undefined {
  const binding = expansion.selectAlternative(name, expansion.frame.scope.get(name));
  if (!binding) return [getVariableValue(expansion.frame, name)];
  return binding === INHERITED ? undefined : binding.elements;
}

function expandInheritedVariable({ frame }: Expansion, name: string): Value {
  const value = getInheritedValue(frame, name);
  if (value.known || value.isPlainToken || isOrdinaryVariable(name)) return value;
  frame.findings.recordUnknown("shell:unknown.variable", { name });
  return value;
}

/** `index` is `@` for all elements, `*` for all as one word, a number, or `undefined` if it is computed. */
export function lookUpParameter(expansion: Expansion, name: string, index: string | undefined): readonly Value[] {
  if (name === "@" || name === "*") return lookUpElements(expansion, "@", name, name);
  return /^[1-9]\d*$/.test(name)
    ? lookUpElements(expansion, "@", String(Number(name) - 1), name)
    : lookUpElements(expansion, name, index, name);
}

function lookUpElements(
  expansion: Expansion,
  array: string,
  index: string | undefined,
  displayName: string,
): readonly Value[] {
  const elements = getElements(expansion, array);
  if (!elements) return [expandInheritedVariable(expansion, displayName)];
  expansion.frame.budget.consume("words", index === "@" || index === "*" ? elements.length : 1);
  if (index === "@") return elements;
  if (index === "*") return [elements.length > 0 ? joinValues(elements, " ") : createLiteral("")];
  // An unknown element or a wildcard can expand to any number of elements.
  const variadicIndex = elements.findIndex((element) => element.glob || (!element.known && !element.isPlainToken));
  if (index === undefined)
    return [
      expansion.selectAlternative(`${array}[]`, elements) ??
        createUnknownValue(`$${displayName}`, collectTaint(elements)),
    ];
  return [elements[Number(index)] ?? elements[variadicIndex] ?? createLiteral("")];
}

function applyDefault(expansion: Expansion, name: string, value: Value, operation: ParameterDefaultOperation): Value {
  const { operator } = operation;
  const operand = expandString(expansion, operation.operand);
  const isEmpty = value.known && value.text === "";
  const isDetermined = value.known || value.isPlainToken;
  if (operator.endsWith("?")) return { ...value, ifEmpty: undefined };
  if (operator.endsWith("+"))
    return isEmpty
      ? value
      : isDetermined
        ? operand
        : (expansion.selectAlternative(`${name}+`, [operand, createLiteral("")]) ??
          createUnknownValue(`$${name}`, operand.taint));
  // Without the colon an empty value is kept, and the analysis does not distinguish empty from unset.
  const options = isEmpty
    ? operator.startsWith(":")
      ? [operand]
      : [operand, value]
    : isDetermined
      ? // The usual `TMPDIR` may end in a slash, as its default does.
        [name === "TMPDIR" && operand.text === `${value.text}/` ? { ...value, text: operand.text } : value]
      : [{ ...value, ifEmpty: undefined }, operand];
  const result =
    expansion.selectAlternative(`${name}-`, options) ??
    createUnknownValue(`$${name}`, mergeTaint(value.taint, operand.taint));
  if (operator.endsWith("=")) assignVariable(expansion.frame, name, [result]);
  return result;
}

function lookUpIndirect(expansion: Expansion, part: ParameterExpansionPart): readonly Value[] {
  const [name] = lookUpParameter(expansion, part.parameter, "0");
  if (name?.known && /^\w+$/.test(name.text) && !part.index) return lookUpParameter(expansion, name.text, "0");
  expansion.frame.findings.recordUnknown("shell:unknown.value", { value: part.text });
  return [createUnknownValue(part.text)];
}

/** Expands `$name` or `${...}` to one word, or to one for each element of an array. */
export function expandParameter(
  expansion: Expansion,
  part: SimpleExpansionPart | ParameterExpansionPart,
): readonly Value[] {
  if (part.type === "SimpleExpansion") return lookUpParameter(expansion, part.text.slice(1), "0");
  const { parameter, prefix } = part;
  const subscript = part.index ? checkSubscriptWord(expansion, parameter, part.index) : createLiteral("0");
  const index = /^(?:[@*]|\d+)$/.test(subscript.text) ? subscript.text : undefined;
  if (prefix === "#") return [createToken(part.text)];
  const values = prefix === "!" ? lookUpIndirect(expansion, part) : lookUpParameter(expansion, parameter, index);
  // `$name` is only the first element.
  const showSubscript = (value: Value): Value =>
    part.index && !value.known && value.text === `$${parameter}` ? { ...value, text: part.text } : value;
  return applyOperation(expansion, part, values.map(showSubscript), parameter === "@" || index === "@");
}

/** Applies what follows the name in `${...}`. With `isList`, a slice counts elements and not characters. */
export function applyOperation(
  expansion: Expansion,
  part: ParameterExpansionPart,
  values: readonly Value[],
  isList: boolean,
): readonly Value[] {
  const { parameter, operation } = part;
  if (!operation) return values;
  if (operation.type === "Default") {
    return values.length > 1 ? values : [applyDefault(expansion, parameter, values[0] ?? createLiteral(""), operation)];
  }
  if (operation.type === "Unknown" || (operation.type === "Transform" && operation.operand.text === "P")) {
    // A prompt expansion, or syntax that the parser does not know, may run what is in the value.
    new Context(expansion.frame, "bash").checkCode(createUnknownValue(part.text));
  }
  if (operation.type === "Slice" && isList) {
    evaluateSliceBounds(expansion.frame, operation);
    const start = Number(operation.offset.text) - (parameter === "@" ? 1 : 0);
    return operation.length || !(start >= 0)
      ? [createUnknownValue(part.text, collectTaint(values))]
      : values.slice(start);
  }
  const applyTransform = createTransform(expansion, operation);
  return values.map((value) => {
    const text = value.known ? applyTransform(value.text) : undefined;
    if (text !== undefined) return { ...value, text };
    const fileSelection = value.selection && {
      ...value.selection,
      names: [],
      filtered: true,
      onlyExcludesNames: false,
      isDerived: true,
    };
    const isPlainToken = value.isPlainToken && !value.text.includes("/") && operation.type !== "Replace";
    return {
      text: part.text,
      known: false,
      isPlainToken,
      hasLetters: value.hasLetters,
      taint: value.taint,
      selection: fileSelection,
      ifEmpty: value.ifEmpty,
    };
  });
}
