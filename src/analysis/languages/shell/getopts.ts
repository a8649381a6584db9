import type { CompoundList } from "unbash";
import type { Frame } from "../../runtime/frame.ts";
import { INHERITED } from "../../runtime/scope.ts";
import { getCertainParameters, getCertainVariable, getLiteralText, isBuiltin } from "./certain-values.ts";

/** The variables that one call of `getopts` sets. */
type Assignments = Record<string, string>;

/**
 * What each call assigns, if `condition` is `getopts SPEC NAME` on certain, valid arguments. The last call is the one
 * that ends the loop.
 */
export function listGetoptsCalls(frame: Frame, condition: CompoundList): Assignments[] | undefined {
  const [statement, next] = condition.commands;
  const command = statement?.command;
  if (next || command?.type !== "Command" || command.name?.text !== "getopts" || command.prefix.length > 0) return;
  const [spec, name, extra] = command.suffix.map((word) => (word.type === "Word" && getLiteralText(word)) || "");
  const isFirstUse =
    frame.scope.get("OPTIND").every((binding) => binding === INHERITED) || getCertainVariable(frame, "OPTIND") === "1";
  const parameters = getCertainParameters(frame);
  if (!spec || !name || extra !== undefined || !parameters || !isFirstUse || !isBuiltin(frame, "getopts")) return;
  const calls: Assignments[] = [];
  let index = 0;
  while (/^-./.test(parameters[index] ?? "")) {
    let letters = parameters[index++]?.slice(1) ?? "";
    if (letters === "-") break;
    while (letters) {
      const letter = letters.charAt(0);
      if (!/\w/.test(letter) || !spec.includes(letter)) return;
      const takesValue = spec.includes(`${letter}:`);
      const value = takesValue ? letters.slice(1) || parameters[index++] : "";
      if (value === undefined) return;
      letters = takesValue ? "" : letters.slice(1);
      calls.push({ [name]: letter, OPTARG: value, OPTIND: String(index + (letters ? 0 : 1)) });
    }
  }
  return [...calls, { [name]: "?", OPTARG: "", OPTIND: String(index + 1) }];
}
