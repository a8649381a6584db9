import { basename } from "node:path";
// @ts-expect-error bash-parser ships no types.
import parseBash from "bash-parser";
import { Mismatch } from "./mismatch.ts";
import { containsPattern } from "./patterns.ts";

interface BashNode {
  type?: string;
  text?: string;
  name?: BashNode;
  file?: BashNode;
  suffix?: BashNode[];
}

/** These do nothing that a report has to mention. */
const NO_EFFECT_PROGRAMS = new Set(["cd", "echo", "printf", "true", "false", ":", "test", "[", "export", "set"]);

/** A report for people who don't know the shell may speak of these by what they mean, and they may have no target. */
const PROGRAM_SYNONYMS = new Map([
  ["git", ["commit", "branch", "repository"]],
  ["sudo", ["administrator", "privilege"]],
  ["sh", ["shell"]],
]);

/** The words of each simple command, by a parser that the product doesn't use. */
export function listSimpleCommands(script: string): string[][] {
  const commands: string[][] = [];
  const visitNode = (value: unknown): void => {
    if (typeof value !== "object" || value === null) return;
    const { type, name, suffix = [] } = value as BashNode;
    if (type === "Command" && name) commands.push([name, ...suffix].map((word) => (word.file ?? word).text ?? ""));
    for (const child of Object.values(value)) visitNode(child);
  };
  visitNode(parseBash(script));
  return commands;
}

/** `prose` must mention the program or an operand of each simple command in `script`. */
export function assertEveryCommandMentioned(prose: string, script: string): void {
  for (const words of listSimpleCommands(script)) {
    const keywords = words
      .filter((word) => !word.startsWith("-"))
      .flatMap((word) => word.match(/[\p{L}\p{N}_.-]{2,}(?=\/?$)/u) ?? []);
    const program = basename(words[0] ?? "");
    keywords.push(...(PROGRAM_SYNONYMS.get(program) ?? []));
    if (NO_EFFECT_PROGRAMS.has(program) || keywords.some((keyword) => containsPattern(prose, keyword))) continue;
    throw new Mismatch(`The report doesn't account for \`${words.join(" ")}\``, `one of ${keywords.join(", ")}`, prose);
  }
}
