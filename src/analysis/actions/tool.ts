import { loadEvaluator } from "../languages/evaluator/load.ts";
import type { Action } from "../model/action.ts";
import { defineEffect, type Effect } from "../model/effects.ts";
import { enforceLimit } from "../model/limits.ts";
import { createLiteral } from "../model/value.ts";
import { isCredentialName } from "../paths/secrets.ts";
import type { Context } from "../runtime/context.ts";
import { reportIfDangerous } from "./possible-command.ts";
import {
  findDangers,
  mayDelete,
  mayPay,
  mayRunCode,
  maySend,
  mayUseCredentials,
  splitWords,
  WRITING_VERBS,
} from "./tool-keywords.ts";

type ToolCallAction = Extract<Action, { type: "tool" }>;
/** A text in the arguments, and the name of the field that holds it, in snake_case. */
type ArgumentField = [name: string, text: string];

const callsTool = defineEffect("actions:callsTool", "medium", "execution");
const controlsComputer = defineEffect("actions:controlsComputer", "medium", "execution");

const COMPUTER_USE_NAME =
  /computer|desktop|browser|playwright|puppeteer|chrome|selenium|\b(?:cua|click|tap|press|keypress|mouse|keyboard|fill|type text)\b/;
const SCREEN_LOCATION_FIELD = /^(?:element|selector|app|window)(?:_|$)/;
const OPERATION_FIELD = /^(?:action|operation|op|method|verb|type|mode|tool|tool_name)$/;
const UI_CONTROL_FIELD =
  /^(?:element|label|selector|button|target|name|title|description|field|placeholder|element_\w+|instructions?|task|goal)$/;
const PATH_FIELD = /^(?:(?:\w+_)?paths?|files?|file_?name|dir|directory|folder|source|destination)$/;
const TARGET_FIELD = /^(?:(?:\w+_)?(?:id|ids|name)|path|repo|repository|table|to|recipients?|channel|element)$/;
const CREDENTIAL_VALUE =
  /\b(?:gh[pousr]_\w{20}|github_pat_|sk-[\w-]{20}|[sr]k_live_|AKIA[A-Z\d]{16}|xox[abp]-)|PRIVATE KEY-----/;
const CARD_NUMBER = /^[3-6]\d{3}(?:[ -]?\d{4}){3}$/;

function collectFields(value: unknown, name: string, depth: number, fields: ArgumentField[]): ArgumentField[] {
  enforceLimit("nesting", depth);
  if (typeof value === "string") fields.push([name, value]);
  else if (Array.isArray(value) && /^(?:command|cmd|argv)$/.test(name))
    fields.push([name, value.map((word) => `'${String(word).replaceAll("'", `'\\''`)}'`).join(" ")]);
  else if (typeof value === "object" && value !== null) {
    for (const [key, child] of Object.entries(value)) {
      collectFields(child, Array.isArray(value) ? name : splitWords(key).join("_"), depth + 1, fields);
    }
  }
  return fields;
}

function findFieldDangers([name, text]: ArgumentField, isComputerUse: boolean): Effect[] {
  const isCursor =
    /page|next|cursor|continuation|^(?:\w+_)?keys?$/.test(name) && !/api|secret|private|access/.test(name);
  if ((text && isCredentialName(name) && !isCursor) || CREDENTIAL_VALUE.test(text)) return [mayUseCredentials];
  if (/^(?:card_number|cvv|cvc|iban)$/.test(name) || CARD_NUMBER.test(text)) return [mayPay];
  if (name === "method" && /^(?:put|patch)$/i.test(text)) return [maySend];
  if (isComputerUse && /^keys?$/.test(name))
    return /(?:cmd|super|meta|shift)\W(?:delete|backspace)/i.test(text) ? [mayDelete] : [];
  if (!OPERATION_FIELD.test(name) && !(isComputerUse && UI_CONTROL_FIELD.test(name))) return [];
  return [...findDangers(splitWords(text)), ...(isComputerUse && /check ?out/i.test(text) ? [mayPay] : [])];
}

/** The arguments that probably identify the call's target. */
function findTargets(fields: readonly ArgumentField[]): string[] {
  const isTarget = (field: ArgumentField): boolean =>
    TARGET_FIELD.test(field[0]) &&
    field[1] !== "" &&
    field[1].length <= 100 &&
    findFieldDangers(field, false).length === 0;
  return fields
    .filter(isTarget)
    .slice(0, 3)
    .map(([, text]) => text);
}

/** Reports what a field would do if it means what its name suggests. */
function analyseField(context: Context, [name, text]: ArgumentField, verbs: readonly string[]): void {
  if (PATH_FIELD.test(name) && /^(?:[/~]|\.\w|\.\.\/|[a-z]:\\)/i.test(text)) {
    const path = text.replace(/^~(?=\/|$)/, () => context.getVariable("HOME").text);
    if (findDangers(verbs).includes(mayDelete)) context.delete(path, { recursive: true });
    else if (verbs.some((verb) => WRITING_VERBS.has(verb))) context.edit(path);
    else context.read(path);
  } else if (
    /^(?:command|cmd|argv|script|keys|keystrokes|input)$/.test(name) ||
    (name === "text" && verbs.includes("type"))
  ) {
    reportIfDangerous(context, text);
  } else if (/^(?:sql|query|statement)$/.test(name) && /(?:^|;)\s{0,9}(?:drop|truncate|delete\s+from)\s/i.test(text)) {
    context.report(mayDelete);
  } else if (name === "code" && verbs.some((verb) => /^(?:python|py|ipython|jupyter)$/.test(verb))) {
    loadEvaluator().runPython(context, createLiteral(text));
  } else if (name === "code" && verbs.some((verb) => /^(?:js|javascript|node)$/.test(verb))) {
    loadEvaluator().runJavaScript(context, createLiteral(text));
  } else if (
    /^(?:code|function|expression)$/.test(name) &&
    verbs.some((verb) => /^(?:run|exec|execute|eval|evaluate)$/.test(verb))
  ) {
    context.report(mayRunCode);
  }
}

/** Only the server knows what a tool does. Its name, arguments and annotations can raise the rating, never lower it. */
export function analyseToolCall(
  context: Context,
  { server, name, arguments: toolArguments, annotations = {} }: ToolCallAction,
): void {
  context.name = name;
  const fields = collectFields(toolArguments, "", 0, []);
  enforceLimit(
    "length",
    fields.reduce((sum, [, text]) => sum + text.length, name.length),
  );
  const verbs = splitWords(name);
  const isComputerUse =
    COMPUTER_USE_NAME.test([...splitWords(server), ...verbs].join(" ")) ||
    fields.some(([field]) => SCREEN_LOCATION_FIELD.test(field));
  context.report(isComputerUse ? controlsComputer : callsTool, [], { server });
  context.recordUnknown(isComputerUse ? "actions:unknown.screen" : "actions:unknown.tool", { server });
  const operations = fields.flatMap(([field, text]) => (OPERATION_FIELD.test(field) ? splitWords(text) : []));
  const allVerbs = [...new Set([...verbs, ...operations])].slice(0, 32);
  for (const field of fields) analyseField(context, field, allVerbs);
  const dangers = new Set([
    ...findDangers(verbs),
    ...fields.flatMap((field) => findFieldDangers(field, isComputerUse)),
  ]);
  if (dangers.size === 0 && (annotations.destructiveHint ?? annotations.destructive_hint) === true)
    dangers.add(mayDelete);
  // Credentials are reported last: their taint would otherwise turn a login into a leak.
  for (const danger of dangers) if (danger !== mayUseCredentials) context.report(danger, findTargets(fields));
  if (dangers.has(mayUseCredentials)) context.report(mayUseCredentials);
  if ((annotations.readOnlyHint ?? annotations.read_only_hint) === true)
    context.recordUnknown("actions:unknown.readOnlyClaim", { server });
}
