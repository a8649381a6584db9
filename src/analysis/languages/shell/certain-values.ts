// The values on which a branch may be skipped. A wrong one would hide an effect, so one binding alone is not enough.

import type { Word } from "unbash";
import { type Frame, RECURSIVE_CALL } from "../../runtime/frame.ts";
import { FLAG, INHERITED, MAY_HAVE_JUMPED, type Scope } from "../../runtime/scope.ts";
import { Expansion, expandString } from "./expand.ts";

const PLAIN_TEXT = /^[\w./:=@+-]*$/;
const SIMPLE_PARAMETER = /^("?)\$(?:([1-9#]|[a-z_]\w*)|\{([1-9]|[a-z_]\w*)(?::-[\w./-]*|-)?\})\1$/i;
/** The shell sets these, or ignores what is assigned to them. */
const SPECIAL_VARIABLE = /^(?:_|RANDOM|SECONDS|LINENO|REPLY|(?:OLD)?PWD|PIPESTATUS|BASH\w*|EPOCH\w+|status)$/;
/** After one of these, code that was not analysed may have changed any parameter. */
const UNREAD_CODE_KEYS = ["shell:unknown.script", "shell:unknown.code", "shell:unknown.syntax"];

export function hasFlag(scope: Scope, name: string): boolean {
  return scope.get(name).some((binding) => binding !== INHERITED);
}

/** Marks the variables that `scope` assigns, as the shell may have skipped or repeated an assignment. Returns whether any is new. */
export function markAssignmentsUncertain(scope: Scope): boolean {
  const names = scope
    .listAssignedNames()
    .filter((name) => /^[\w@]/.test(name) && !hasFlag(scope, `+uncertain ${name}`));
  for (const name of names) scope.set(`+uncertain ${name}`, FLAG);
  return names.length > 0;
}

/** Ends the function call or the loop iteration that ran in `scope`. Returns whether it may have ended early. */
export function settleJumps(scope: Scope, parent: Scope): boolean {
  if (!scope.listAssignedNames().includes(MAY_HAVE_JUMPED)) return false;
  markAssignmentsUncertain(scope);
  scope.set(MAY_HAVE_JUMPED, ...parent.get(MAY_HAVE_JUMPED));
  return true;
}

export function isDecidable({ callStack, findings }: Frame): boolean {
  return (
    callStack.size > 0 &&
    !callStack.has(RECURSIVE_CALL) &&
    callStack.values().some((entry) => typeof entry === "string") &&
    !findings.hidesCode &&
    !UNREAD_CODE_KEYS.some((key) => findings.unknownCounts.has(key))
  );
}

export function isBuiltin({ scope }: Frame, name: string): boolean {
  return !hasFlag(scope, `+function ${name}`) && !hasFlag(scope, `+alias ${name}`);
}

function getCertainElements(frame: Frame, name: string): string[] | undefined {
  const { scope } = frame;
  const [binding, alternative] = scope.get(name);
  if (!binding || alternative || binding === INHERITED || SPECIAL_VARIABLE.test(name)) return undefined;
  if (hasFlag(scope, `+uncertain ${name}`) || (name !== "@" && hasFlag(scope, MAY_HAVE_JUMPED))) return undefined;
  frame.budget.consume("words", binding.elements.length / 16);
  const isKnown = isDecidable(frame) && binding.elements.every(({ known, glob }) => known && !glob);
  return isKnown ? binding.elements.map(({ text }) => text) : undefined;
}

export function getCertainParameters(frame: Frame): string[] | undefined {
  return getCertainElements(frame, "@");
}

export function getCertainVariable(frame: Frame, name: string): string | undefined {
  const elements = getCertainElements(frame, name);
  return elements?.length === 1 ? elements[0] : undefined;
}

export function getLiteralText({ text, value }: Word): string | undefined {
  return PLAIN_TEXT.test(value) && !text.includes("$") ? value : undefined;
}

/** The value of a literal or a parameter, if it is certain. Where the shell `splitsWords`, it must stay one word. */
export function getCertainText(frame: Frame, word: Word, splitsWords: boolean): string | undefined {
  if (!isDecidable(frame)) return undefined;
  const [, quote, bareName, bracedName] = SIMPLE_PARAMETER.exec(word.text) ?? [];
  const name = bareName ?? bracedName;
  if (name === undefined) return getLiteralText(word);
  if (name === "#") return getCertainParameters(frame)?.length.toString();
  if ((/^\d/.test(name) ? getCertainParameters(frame) : getCertainVariable(frame, name)) === undefined)
    return undefined;
  const { text, known } = expandString(new Expansion(frame), word);
  return known && PLAIN_TEXT.test(text) && (!splitsWords || quote || text) ? text : undefined;
}
