import type { Action } from "../model/action.ts";
import { defineEffect } from "../model/effects.ts";
import { enforceLimit } from "../model/limits.ts";
import { createLiteral } from "../model/value.ts";
import type { Context } from "../runtime/context.ts";
import { reportIfDangerous } from "./possible-command.ts";

const waits = defineEffect("actions:waits", "low", "read");
const interrupts = defineEffect("actions:interrupts", "medium", "process_termination");
const types = defineEffect("actions:types", "medium", "execution");

const STOP_KEYS = ["\x03", "\x04", "\x1a", "\x1c"];
const ERASE_KEYS = ["\b", "\x7f"];

/** The text after terminal line editing. Other control keys become line breaks, so that the text on each side is seen. */
function applyLineEditing(chars: string): string {
  const characters: string[] = [];
  for (const character of chars) {
    if (!ERASE_KEYS.includes(character)) characters.push(character < " " && character !== "\t" ? "\n" : character);
    else if (characters.at(-1) !== "\n") characters.pop();
  }
  return characters.join("");
}

export function analyseStdin(context: Context, { chars, program }: Extract<Action, { type: "stdin" }>): void {
  enforceLimit("length", chars.length + (program?.length ?? 0));
  if (chars === "") {
    context.report(waits);
    return;
  }
  const text = applyLineEditing(chars);
  const hasStopKey = STOP_KEYS.some((key) => chars.includes(key));
  if (hasStopKey) context.report(interrupts, [program]);
  if (hasStopKey && text.trim() === "") return;
  context.report(types, [program]);
  context.recordUnknown(program ? "actions:unknown.state" : "actions:unknown.receiver");
  // Input decides what a shell, an interpreter or a client does, and a "y" lets any other program proceed.
  if (program) context.runShell(program, { stdin: createLiteral(text) });
  if (!program || context.frame.findings.steps.some((step) => !step.knownProgram)) reportIfDangerous(context, text);
}
