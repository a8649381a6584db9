import type { Word } from "unbash";
import { createLiteral, createToken, createUnknownValue, type Value } from "../../model/value.ts";
import { createWordSet } from "../../paths/names.ts";
import { Context } from "../../runtime/context.ts";
import { getInheritedValue } from "../../runtime/environment.ts";
import { createChildFrame, type Frame } from "../../runtime/frame.ts";
import { INHERITED } from "../../runtime/scope.ts";
import { assignVariable } from "./assign.ts";
import { type Expansion, expandString } from "./expand.ts";

// Arithmetic evaluates the value of each name as arithmetic in turn. Text such as `a[$(command)]` runs the command
// and `PATH=1` assigns, so all text that reaches it must be known, or known to be a number.

/** The shell's own variables that hold numbers. Most of them evaluate what is assigned to them. */
const INTEGER_VARIABLES = createWordSet(`
  RANDOM SRANDOM SECONDS LINENO PPID BASHPID UID EUID COLUMNS LINES SHLVL EPOCHSECONDS EPOCHREALTIME PIPESTATUS OPTIND
  HISTCMD HISTSIZE SAVEHIST MAILCHECK FUNCNEST KEYTIMEOUT LISTMAX TRY_BLOCK_ERROR TRY_BLOCK_INTERRUPT ERRNO status`);
/** The placeholders whose values are numeric. */
const NUMBER =
  /\$\(\(…\)\)|\{-?\d+(?:\.\.-?\d+){1,2}\}|\$\{#[^}]*\}|\$[?$!#]|\$\((?:wc|date(?: [-+][%\w:-]+| …){0,2}|seq|nproc|id|getconf|grep|rg|tr|cut|git rev-list)\)/g;
/** A numeric constant, or a name with the operators that may assign to it. */
const OPERAND = /\d[\w#@]*|(\+\+\s*|--\s*)?([A-Za-z_]\w*)(\s*(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--))?/g;

export function createNumber(): Value {
  return createToken("$((…))");
}

/** Whether `value` is a number, known or not, with at most white space around it. */
export function isNumber({ text, known, isPlainToken, hasLetters }: Value): boolean {
  return (known || isPlainToken === true) && !hasLetters && /^[-\d\s]+$/.test(known ? text : text.replace(NUMBER, "0"));
}

export function isInteger({ scope }: Frame, name: string): boolean {
  return INTEGER_VARIABLES.has(name) || scope.get(`+integer ${name}`).some((binding) => binding !== INHERITED);
}

export function isAssociative({ scope }: Frame, name: string): boolean {
  return !scope.get(`+associative ${name}`).includes(INHERITED);
}

/** Records what the `options` of a declaration, such as `-i`, say about how `name` is evaluated. */
export function setAttributes({ scope, locals }: Frame, name: string, options: string): void {
  if (options.includes("i")) scope.set(`+integer ${name}`, { elements: [] });
  if (options.includes("A")) scope.set(`+associative ${name}`, { elements: [] });
  else if (locals) scope.set(`+associative ${name}`, INHERITED);
  if (!options.includes("g")) locals?.add(`+associative ${name}`);
}

function recordUnknownText({ findings }: Frame, value: string): void {
  findings.recordUnknown("shell:unknown.arithmetic", { value });
}

function checkVariableValue(frame: Frame, name: string, visited: Set<string>): void {
  if (visited.has(name) || INTEGER_VARIABLES.has(name)) return;
  visited.add(name);
  for (const binding of frame.scope.get(name)) {
    if (binding === INHERITED) recordUnknownText(frame, `$${name}`);
    for (const element of binding.elements) checkArithmetic(createChildFrame(frame), element, `$${name}`, visited);
  }
}

function removeNumbers(frame: Frame, text: string): string {
  // A counter keeps the name of its variable as its placeholder.
  const isCounter = (name: string): boolean =>
    INTEGER_VARIABLES.has(name) || !getInheritedValue(frame, name).isPlainToken;
  return text.replace(NUMBER, "0").replace(/\$([A-Za-z_]\w*)/g, (match, name) => (isCounter(name) ? "0" : match));
}

/** Models the arithmetic evaluation of `value`. `label` is its display text in the report. */
export function checkArithmetic(frame: Frame, value: Value, label = value.text, visited = new Set<string>()): void {
  frame.budget.consume("words", 1);
  frame.budget.consume("characters", value.text.length);
  const text = value.known ? value.text : removeNumbers(frame, value.text);
  if (value.known && /\$\(|`/.test(text)) new Context(frame, frame.dialect).checkCode(createUnknownValue(text));
  else if (!(value.known || value.isPlainToken) || value.glob || value.hasLetters || /[$`…]/.test(text))
    recordUnknownText(frame, label);
  else if (!value.known && text.includes("[") && /\$[A-Za-z_]/.test(value.text)) recordUnknownText(frame, label);
  else {
    const assigned = new Set<string>();
    for (const { 1: before, 2: name, 3: after, index } of text.matchAll(OPERAND)) {
      if (!name) continue;
      frame.budget.consume("words", 1);
      const isOverwritten = after?.trim() === "=" && !before;
      if (!isOverwritten) checkVariableValue(frame, name, visited);
      if (before || after || (text[index + name.length] === "[" && /\]\s*\S{0,2}=(?!=)/.test(text))) assigned.add(name);
    }
    for (const name of assigned) assignNumber(frame, name, /[?&|[]/.test(text));
  }
}

/** With `isConditional`, the variable may keep its value. */
export function assignNumber(frame: Frame, name: string, isConditional: boolean): void {
  const before = frame.scope.get(name);
  assignVariable(frame, name, [createToken(`$${name}`)]);
  if (isConditional)
    frame.scope.set(name, ...frame.scope.get(name), ...before.filter((binding) => binding !== INHERITED));
}

/** Models the use of `value` as a variable name, which may have a subscript. */
export function checkVariableName(frame: Frame, value: Value): void {
  const [, name, subscript] = /^([A-Za-z_]\w*)\[(.*)\]/s.exec(value.text) ?? [];
  if (!value.known || (value.glob && !name)) recordUnknownText(frame, value.text);
  else if (name && subscript && (!isAssociative(frame, name) || /[$`]/.test(subscript))) {
    const expression = subscript.replace(/\$(\w+)/g, (match, variable) =>
      INTEGER_VARIABLES.has(variable) ? "0" : match,
    );
    checkArithmetic(frame, createLiteral(expression), value.text);
  }
}

/** Expands the subscript of the array `name`, which is arithmetic unless the array is associative. */
export function checkSubscriptWord(expansion: Expansion, name: string, subscript: Word): Value {
  const value = expandString(expansion, subscript, true);
  if (!/^[@*]$/.test(subscript.text) && !isAssociative(expansion.frame, name)) {
    checkArithmetic(expansion.frame, value, subscript.text);
  }
  return value;
}
