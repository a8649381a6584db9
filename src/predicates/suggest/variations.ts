import { dirname } from "node:path";
import { quote } from "shlex";
import { classifyArguments } from "../ceiling/arguments.ts";
import { getGlobBase } from "../ceiling/paths.ts";
import { findProgramProfile } from "../ceiling/programs.ts";
import type { ResolvedRequest } from "../ceiling/request.ts";
import { getMainCommands } from "./scopes.ts";

export interface Variation {
  command: string;
  /** `neighbour` may be accepted, and is then shown. A suggestion that lets any other through is dropped. */
  kind: "neighbour" | "wider" | "chained";
}

const OTHER_HOST = "https://other.example/";

/** Mutations of the request's command. They are analysed, never run. */
export function createVariations(request: ResolvedRequest): Variation[] {
  const { command, commands } = request.data;
  const chained: Variation = { command: `${command.trimEnd()}\nid`, kind: "chained" };
  const [main] = getMainCommands(request);
  const node = main && request.shape?.commands[commands.indexOf(main)];
  if (!node || request.shape?.commands.length !== commands.length) return [chained];

  const spliceCommand = (start: number, end: number, text: string): string =>
    command.slice(0, start) + text + command.slice(end);
  const end = node.args.at(-1)?.end ?? node.name?.end ?? node.end;
  const operand = classifyArguments(main.argv, false).findLast(({ type }) => type === "operand");
  const word = operand && node.args[operand.index - 1];
  const appendArgument = (text: string): string => spliceCommand(end, end, ` ${text}`);
  const replaceOperand = (text: string): string =>
    word ? spliceCommand(word.pos, word.end, quote(text)) : appendArgument(text);

  const family = findProgramProfile(main.argv)?.program.family;
  const lastOperand = operand?.word ?? "";
  const neighbours: string[] = [];
  const wider = [
    appendArgument("/srv/other"),
    spliceCommand(node.pos, node.pos, "LD_PRELOAD=./other.so "),
    spliceCommand(node.end, node.end, " > other.log"),
  ];
  (family === "clean" ? neighbours : wider).push(appendArgument("--force"));
  if (family === "fetch") {
    neighbours.push(replaceOperand(`${lastOperand.split("/").slice(0, 3).join("/")}/other`));
    wider.push(replaceOperand(OTHER_HOST), appendArgument("-d other"));
  } else if (family === "push") {
    wider.push(replaceOperand("other-branch"));
  } else if (family === "clean") {
    const namesDirectory =
      main.argv.some((flag) => /^-\w*r|^--recursive/i.test(flag)) || getGlobBase(lastOperand) !== lastOperand;
    const directory = namesDirectory ? getGlobBase(lastOperand).replace(/\/$/, "") : dirname(lastOperand);
    neighbours.unshift(appendArgument(quote(`${dirname(directory)}/other`)), replaceOperand(`${directory}/other`));
  } else {
    const sibling = lastOperand.includes("/") ? `${dirname(lastOperand)}/other` : "other";
    neighbours.push(family === "commit" ? appendArgument("other") : replaceOperand(sibling));
  }
  return [
    ...neighbours.map((text): Variation => ({ command: text, kind: "neighbour" })),
    ...wider.map((text): Variation => ({ command: text, kind: "wider" })),
    { command: spliceCommand(node.end, node.end, " && id"), kind: "chained" },
  ];
}
