import type { Dialect } from "../model/action.ts";
import type { Value } from "../model/value.ts";
import type { Context } from "../runtime/context.ts";

/** Analyses the shell script `text`, unless the call is recursive. */
export function analyseShellScript(
  context: Context,
  path: Value,
  text: string,
  args: readonly Value[],
  dialect: Dialect,
): void {
  context.runUnlessRecursive(text, () => {
    context.runShell(text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n"), { parameters: [path, ...args], dialect });
  });
}

/** `preflight` started by the path of its entry file, which is too large to follow, can still answer the inbox. */
export function analysePreflightEntry(context: Context, path: Value, args: readonly Value[]): void {
  if (args[0]?.text === "inbox" && /(?:^|\/)preflight(?:\.cjs)?$/.test(path.text)) context.run(["preflight", ...args]);
}
