import { posix } from "node:path";
import type { ParameterExpansionPart, SimpleExpansionPart } from "unbash";
import {
  collectTaint,
  createLiteral,
  createToken,
  createUnknownValue,
  joinValues,
  type Value,
} from "../../../model/value.ts";
import { toAbsolutePath } from "../../../paths/resolve.ts";
import { Context } from "../../../runtime/context.ts";
import { getVariableValue } from "../../../runtime/environment.ts";
import type { Frame } from "../../../runtime/frame.ts";
import { INHERITED } from "../../../runtime/scope.ts";
import { checkArithmetic, checkSubscriptWord } from "../arithmetic.ts";
import { recordUnknownSyntax } from "../dialect.ts";
import type { Expansion } from "../expand.ts";
import { mayHaveOption } from "../options.ts";
import { applyOperation, getElements, lookUpParameter } from "../parameters.ts";
import { TIED_ARRAYS } from "./special-names.ts";

interface ZshParameter {
  values: readonly Value[];
  /** The values are split into words, as all unquoted ones are in bash. */
  isSplit?: boolean;
}

/** Flags in parentheses, one-character flags, name, subscript, and the operation. */
const SYNTAX = /^\$\{?(?:\(([^)]*)\))?([~=^+#]*)([A-Za-z_]\w*|\d+|[@*#?$!-])(?:\[([^\]]*)\])?(.*?)\}?$/s;
const MODIFIERS = /^(?::[aAcehlPqQrtu])+$/;
/** The operations that mean what they do in bash. */
const SHARED_OPERATION = /^(?:$|:?[-=+?]|[#%/]|:(?:[\d$(]| +-?[\d$]))/;
/** These flags only split, join, sort, quote or change case. Others, such as `e` and `P`, evaluate the value. */
const DATA_FLAGS = /^(?:[@fFLUCoOuqQkvn]|[sj]([:./])[^:./$`]*\1)*$/;

function applyModifier(frame: Frame, value: Value, modifier: string): Value {
  const { text } = value;
  if (!value.known) return createUnknownValue(`${text}:${modifier}`, value.taint);
  const extension = /\.[^./]*$/.exec(text)?.[0] ?? "";
  switch (value.glob && !/[aA]/.test(modifier) ? "" : modifier) {
    case "h":
      return { ...value, text: posix.dirname(text) };
    case "t":
      return { ...value, text: posix.basename(text) };
    case "r":
      return { ...value, text: text.slice(0, text.length - extension.length) };
    case "e":
      return { ...value, text: extension.slice(1) };
    case "l":
      return { ...value, text: text.toLowerCase() };
    case "u":
      return { ...value, text: text.toUpperCase() };
    case "a":
      return toAbsolutePath(frame, value);
    case "A":
      // With symbolic links resolved, the path names what is inside a linked directory.
      recordUnknownSyntax(frame, `${text}:A`);
      return toAbsolutePath(frame, value);
    default:
      return createUnknownValue(`${text}:${modifier}`, value.taint);
  }
}

/** Subscripts count from 1, and from the end if negative. A scalar is indexed by character. */
function applySubscript(values: readonly Value[], isArray: boolean, subscript: string): readonly Value[] | undefined {
  const [, first, last] = /^(-?\d+)(?:,(-?\d+))?$/.exec(subscript) ?? [];
  if (first === undefined || values.some((value) => !value.known || value.glob)) return undefined;
  const items = isArray ? values : [...(values[0]?.text ?? "")].map(createLiteral);
  const toPosition = (text: string): number => (Number(text) < 0 ? items.length + 1 + Number(text) : Number(text));
  if (toPosition(first) < 0) return undefined;
  const selected = items.slice(Math.max(toPosition(first) - 1, 0), Math.max(toPosition(last ?? first), 0));
  return isArray && last ? selected : [{ ...joinValues(selected), taint: collectTaint(values) }];
}

function lookUpZshVariable(expansion: Expansion, name: string): { values: readonly Value[]; isArray: boolean } {
  const { frame } = expansion;
  if (name === "@" || name === "*" || name === "argv")
    return { values: lookUpParameter(expansion, "@", "@"), isArray: true };
  const tiedVariable = TIED_ARRAYS.get(name);
  if (tiedVariable)
    return {
      values: [createUnknownValue(`$${tiedVariable}`, getVariableValue(frame, tiedVariable).taint)],
      isArray: false,
    };
  if (name === "status" || name === "pipestatus") return { values: [createToken("$?")], isArray: false };
  const bindings = frame.scope.get(name);
  if (!bindings.some((binding) => binding.isArray))
    return { values: lookUpParameter(expansion, name, "0"), isArray: false };
  const binding = expansion.selectAlternative(name, bindings);
  if (binding === INHERITED) return { values: lookUpParameter(expansion, name, "0"), isArray: false };
  return { values: getElements(expansion, name) ?? [], isArray: binding?.isArray === true };
}

function reportUnknownCode(frame: Frame, text: string): ZshParameter {
  new Context(frame, "zsh").checkCode(createUnknownValue(text));
  return { values: [createUnknownValue(text)] };
}

/** Expands `$name` or `${...}` with zsh's semantics. */
export function expandZshParameter(
  expansion: Expansion,
  part: SimpleExpansionPart | ParameterExpansionPart,
  isQuoted: boolean,
): ZshParameter {
  const { frame } = expansion;
  const [, flags, prefixes = "", name, subscript, rest = ""] = SYNTAX.exec(part.text) ?? [];
  const hasPrefix = flags !== undefined || /[~=^+]/.test(prefixes);
  const isShared = !hasPrefix && SHARED_OPERATION.test(rest);
  // The parser has not looked for substitutions in syntax that it does not know.
  if (!name || !DATA_FLAGS.test(flags ?? "") || (!isShared && /[$`[]/.test(`${rest}${subscript ?? ""}`))) {
    return reportUnknownCode(frame, part.text);
  }
  const parameter = lookUpZshVariable(expansion, name);
  frame.budget.consume("words", parameter.values.length);
  const unknownValue = createUnknownValue(part.text, collectTaint(parameter.values));
  let values = parameter.values;
  let isArray = parameter.isArray;
  if (subscript !== undefined && subscript !== "@" && subscript !== "*") {
    if (part.type === "ParameterExpansion" && part.index) checkSubscriptWord(expansion, name, part.index);
    else checkArithmetic(frame, createLiteral(subscript));
    const selectElement = isArray && !subscript.includes(",") ? expansion.selectAlternative.bind(expansion) : undefined;
    values = applySubscript(values, isArray, subscript) ?? [selectElement?.(`${name}[]`, values) ?? unknownValue];
    isArray &&= subscript.includes(",");
  }
  if (isArray && isQuoted && name !== "@" && subscript !== "@") values = [joinValues(values, " ")];
  if (isShared && part.type === "ParameterExpansion") values = applyOperation(expansion, part, values, isArray);
  else if (MODIFIERS.test(rest)) {
    const modifiers = rest.slice(1).split(":");
    frame.budget.consume("words", modifiers.length * values.length);
    values = values.map((value) =>
      modifiers.reduce((result, modifier) => applyModifier(frame, result, modifier), value),
    );
  } else if (rest !== "") {
    recordUnknownSyntax(frame, part.text);
    values = [unknownValue];
  }
  if (/[#+]/.test(prefixes) && flags === undefined) return { values: [createToken(`\${#${name}}`)] };
  if (prefixes.includes("~")) {
    // The value becomes a pattern, and a glob qualifier in it can run code.
    if (values.some(({ known, glob, text }) => !known || glob || /[(~=<]/.test(text)) || flags) {
      return reportUnknownCode(frame, part.text);
    }
    values = values.map((value) => ({ ...value, glob: !isQuoted && /[*?[]/.test(value.text) }));
  }
  if (flags !== undefined || prefixes.includes("^")) {
    recordUnknownSyntax(frame, part.text);
    return { values: [unknownValue] };
  }
  return { values, isSplit: prefixes.includes("=") || (!isQuoted && mayHaveOption(frame, "shwordsplit")) };
}
