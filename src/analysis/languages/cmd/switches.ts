import { createLiteral, sliceValue, type Value } from "../../model/value.ts";
import { applySpec } from "../../spec/apply.ts";
import type { Spec } from "../../spec/spec.ts";
import { expandWindowsPath } from "../powershell/environment.ts";
import { enforceArgumentLimit } from "../powershell/limits.ts";

const SWITCHES = /^(?:\/\/?[a-z?][\w-]*)+(?=:|$)/i;

function toLongOptions(word: Value): Value[] {
  const switches = SWITCHES.exec(word.text)?.[0];
  const names = switches?.toLowerCase().split("/").filter(Boolean) ?? [];
  // `/s/q` is two switches, and `/tmp/out` a path.
  if (!switches || (names.length > 1 && names.some((name) => name.length > 1))) return [word];
  const value = sliceValue(word, switches.length + 1);
  return names.map((name) =>
    value.text ? { ...value, text: `--${name}=${value.text}` } : createLiteral(`--${name === "?" ? "help" : name}`),
  );
}

/**
 * A program that takes `/X` and `/X:value` in any case. Its spec lists them as `--x`, and only those that matter.
 * Its subcommands are in lower case.
 */
export function defineSlashProgram(spec: Spec): Spec {
  const translatedSpec: Spec = { otherOptions: "switch", slashOptions: true, ...spec };
  return {
    raw: true,
    operandsAreData: true,
    effects: (invocation) => {
      enforceArgumentLimit(invocation.args.length);
      const words = invocation.args.flatMap(toLongOptions).map((word) => expandWindowsPath(invocation, word));
      if (spec.commands && words[0]) words[0] = { ...words[0], text: words[0].text.toLowerCase() };
      invocation.print(applySpec({ ...invocation.frame, windows: true }, invocation.program, translatedSpec, words));
    },
  };
}
