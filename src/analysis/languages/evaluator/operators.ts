import { createToken, mergeTaint } from "../../model/value.ts";
import {
  createInstance,
  createUnknown,
  deriveValue,
  joinPath,
  joinText,
  toPlainValue,
} from "../library/abstract-value.ts";
import { formatTemplate } from "../library/methods.ts";
import { createEqualityTest, negateNameTest } from "./name-tests.ts";
import {
  createListObject,
  decodeKey,
  encodeKey,
  getElements,
  getTruthiness,
  isList,
  listEntries,
  recordMutation,
  takeSnapshot,
  UNKNOWN_KEY,
  updateElements,
} from "./objects.ts";
import type { ScriptRuntime } from "./runtime.ts";
import {
  createBoolean,
  createConstant,
  decideAll,
  getNumber,
  getString,
  hasIdentity,
  isNullish,
  mapAlternatives,
  type ScriptValue,
  UNDEFINED,
} from "./values.ts";

/** A longer computed text is unknown. */
const MAX_TEXT_LENGTH = 50_000;
const NUMERIC_OPERATORS: Readonly<Record<string, (left: number, right: number) => number | boolean>> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
};

export function decideEquality(left: ScriptValue, right: ScriptValue, isStrict: boolean): boolean | undefined {
  return decideAll(left, (first) =>
    decideAll(right, (second) => {
      if (first.constant && second.constant) {
        const [one, other] = [first.constant.value, second.constant.value];
        if (isStrict || typeof one === typeof other) return one === other;
        // Other values of different types may be equal after a conversion.
        return isNullish(first) || isNullish(second) ? isNullish(first) && isNullish(second) : undefined;
      }
      const [constant, other] = first.constant ? [first, second] : [second, first];
      if (
        constant.constant &&
        isNullish(constant) &&
        (hasIdentity(other) || (other.qualifiedName === "Path#" && other.known))
      )
        return false;
      return first.kind === "module" && second.kind === "module" ? first === second : undefined;
    }),
  );
}

function decideMembership(runtime: ScriptRuntime, element: ScriptValue, container: ScriptValue): boolean | undefined {
  return decideAll(container, (one) => {
    const text = getString(one);
    if (text !== undefined)
      return decideAll(element, (part) => (getString(part) === undefined ? undefined : text.includes(part.text)));
    if (!isList(one)) return one.kind === "dict" ? decideHasKey(runtime, one, element) : undefined;
    const { items, isExact } = getElements(runtime, one);
    if (!isExact) return undefined;
    const answers = items.map((item) => decideEquality(item, element, !runtime.isPython));
    return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
  });
}

export function decideHasKey(runtime: ScriptRuntime, { table }: ScriptValue, key: ScriptValue): boolean | undefined {
  return decideAll(key, (one) => {
    const name = encodeKey(runtime, one);
    if (!table || (name === UNKNOWN_KEY && !one.constant) || name in Object.prototype || !runtime.store.isStable(table))
      return undefined;
    return table.values.get(name)?.mayBeAbsent ? undefined : table.values.has(name);
  });
}

/** The text of `value` in a template. */
export function convertToString(runtime: ScriptRuntime, value: ScriptValue): ScriptValue {
  return mapAlternatives(value, (one) => {
    if (getString(one) !== undefined) return one;
    if (getNumber(one) !== undefined) return createConstant(one.text);
    if (!one.table) return toPlainValue(one);
    // A template tag that runs a command expands a list to words.
    const { items } = !runtime.isPython && isList(one) ? getElements(runtime, one) : { items: [] };
    return items.length > 0 && items.every(({ known }) => known)
      ? toPlainValue(joinText(items, " "))
      : deriveValue([takeSnapshot(runtime, one)]);
  });
}

/** Inside a longer text, an unknown value is written as a variable, so that its name is not read as a word. */
function markUnknown(value: ScriptValue): ScriptValue {
  const name =
    value.known || value.isPlainToken || value.selection ? undefined : /^([a-z_]\w*)(?:\(…\))?$/i.exec(value.text)?.[1];
  return name ? { ...value, text: `\${${name}}` } : value;
}

export function concatenate(runtime: ScriptRuntime, parts: readonly ScriptValue[], separator = ""): ScriptValue {
  const [first = createConstant(""), ...rest] = parts.map((part) =>
    mapAlternatives(convertToString(runtime, part), markUnknown),
  );
  return rest.reduce(
    (prefix, part) =>
      mapAlternatives(prefix, (left) =>
        mapAlternatives(part, (right) => {
          const joined =
            left.known && left.text === "" && !separator ? toPlainValue(right) : joinText([left, right], separator);
          runtime.consumeSteps(joined.text.length / 512);
          if (joined.text.length > MAX_TEXT_LENGTH) return deriveValue([joined]);
          return left.constant && right.constant ? { ...joined, constant: { value: joined.text } } : joined;
        }),
      ),
    first,
  );
}

function applyArithmetic(runtime: ScriptRuntime, operator: string, left: ScriptValue, right: ScriptValue): ScriptValue {
  const [first, second] = [getNumber(left), getNumber(right)];
  const result = first === undefined || second === undefined ? undefined : NUMERIC_OPERATORS[operator]?.(first, second);
  if (typeof result === "boolean" || Number.isSafeInteger(result)) return createConstant(result);
  if (/^[<>]=?$/.test(operator)) return createBoolean(undefined);
  if (operator === "+" && runtime.language.name !== "JavaScript" && (isList(left) || isList(right))) {
    const sides = [left, right].map((side) => getElements(runtime, side));
    return createListObject(
      runtime,
      sides.flatMap(({ items }) => items),
      sides.every(({ isExact }) => isExact),
    );
  }
  const isNumeric = ({ text, isPlainToken }: ScriptValue): boolean =>
    /^-?\d+$/.test(text) || (isPlainToken === true && text === "…");
  if ([left, right].every((side) => isNumeric(side) && getString(side) === undefined)) return createToken("…");
  if (operator === "+") return concatenate(runtime, [left, right]);
  if (operator === "/" && [left, right].some(({ qualifiedName }) => qualifiedName === "Path#"))
    return createInstance("Path", joinPath([left, right], true));
  if (operator === "%" && left.known)
    return formatTemplate(
      toPlainValue(left),
      (isList(right) ? getElements(runtime, right).items : [right]).map(toPlainValue),
      /%[sd]/,
    );
  runtime.escape(left);
  runtime.escape(right);
  return deriveValue([left, right]);
}

/** Python's augmented assignment changes a list, set or dictionary in place. */
function applyInPlace(runtime: ScriptRuntime, operator: string, left: ScriptValue, right: ScriptValue): ScriptValue {
  return runtime.flow.runAlternatives(left, (target) => {
    if (!target.table || target.kind === "tuple") return applyOperator(runtime, operator, [target, right]);
    const added = getElements(runtime, right);
    if (!isList(target)) {
      recordMutation(runtime, target, [right]);
      runtime.escape(target);
    } else
      updateElements(runtime, target, ({ items, isExact }) => ({
        items: [...items, ...added.items],
        isExact: isExact && added.isExact && operator === "+",
      }));
    return target;
  });
}

function applyUnary(runtime: ScriptRuntime, operator: string, operand: ScriptValue): ScriptValue {
  if (operator === "!") {
    const isTruthy = getTruthiness(runtime, operand);
    return {
      ...createBoolean(isTruthy === undefined ? undefined : !isTruthy),
      nameTest: negateNameTest(operand.nameTest),
    };
  }
  if (operator === "void") return UNDEFINED;
  if (operator === "flatten" || operator === "unordered") {
    const { items, isExact } = getElements(runtime, operand);
    const parts =
      operator === "flatten" ? items.map((item) => getElements(runtime, item)) : [{ items, isExact: false }];
    return createListObject(
      runtime,
      parts.flatMap((part) => part.items),
      isExact && parts.every((part) => part.isExact),
    );
  }
  return mapAlternatives(operand, (one) => {
    if (operator === "keys") {
      if (!one.table || one.kind !== "dict") return deriveValue([one]);
      const { entries, isExact } = listEntries(runtime, one.table);
      return createListObject(
        runtime,
        entries.map(([key]) => decodeKey(key)),
        isExact,
      );
    }
    if (operator === "typeof" && one.constant) return createConstant(typeof one.constant.value);
    if (operator === "typeof" && one.definition) return createConstant("function");
    const number = getNumber(one);
    // The negated id of a process is that of its group.
    if (operator === "-" && one.property === "pid") return one;
    return operator === "-" && number !== undefined ? createConstant(-number) : createUnknown();
  });
}

export function applyOperator(runtime: ScriptRuntime, operator: string, operands: readonly ScriptValue[]): ScriptValue {
  const [left = createUnknown(), right] = operands;
  if (operator === "del") {
    for (const container of operands) runtime.escape(container);
    return createUnknown();
  }
  if (!right) return applyUnary(runtime, operator, left);
  if (/^(?:[=!]==?|is)$/.test(operator)) {
    const isStrict = operator.length === 3 || (operator === "is" && getString(right) === undefined);
    const isEqual = {
      ...createBoolean(decideEquality(left, right, isStrict)),
      nameTest: createEqualityTest(left, [right]),
    };
    return operator.startsWith("!") ? applyUnary(runtime, "!", isEqual) : isEqual;
  }
  if (operator === "in") {
    if (!runtime.isPython) return createBoolean(right.kind === "dict" ? decideHasKey(runtime, right, left) : undefined);
    return testMembership(runtime, left, right);
  }
  if (operator === "" || operator === "instanceof") return createBoolean(undefined);
  if (/^(?![<>]=$).+=$/.test(operator)) return applyInPlace(runtime, operator.slice(0, -1), left, right);
  const result = mapAlternatives(left, (first) =>
    mapAlternatives(right, (second) => applyArithmetic(runtime, operator, first, second)),
  );
  return result.constant && !/^[<>]/.test(operator)
    ? { ...result, taint: mergeTaint(left.taint, right.taint) }
    : result;
}

export function testMembership(runtime: ScriptRuntime, element: ScriptValue, container: ScriptValue): ScriptValue {
  const elements = isList(container) ? getElements(runtime, container) : undefined;
  const nameTest = elements?.isExact ? createEqualityTest(element, elements.items) : undefined;
  return { ...createBoolean(decideMembership(runtime, element, container)), nameTest };
}
