import { createLiteral, type Value } from "../../model/value.ts";
import type { Context } from "../../runtime/context.ts";
import { applySpec } from "../../spec/apply.ts";

/** Runs a native program. On Windows some names, such as `format` and `net`, have their own specs. */
export function runNative(context: Context, argv: readonly Value[]): Value {
  const [command = createLiteral(""), ...args] = argv;
  const name = command.text.toLowerCase().replace(/\.(?:exe|com)$/, "");
  const spec = command.known ? context.frame.runners.findWindowsProgram(name) : undefined;
  if (!spec) return context.run(argv, { origin: context.frame.origin });
  context.recordStep(argv, true);
  return applySpec(context.frame, name, spec, args);
}
