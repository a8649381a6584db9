// Analyses PowerShell source without running it.
//
// 1. Parse the source (syntax/). Unsupported syntax fails the analysis.
// 2. Evaluate the tree over abstract values, taking every branch (interpreter.ts). In a script file, a condition on
//    constants selects one branch (conditions.ts).
// 3. Resolve each command (commands.ts) to a control cmdlet, a function, a cmdlet, a script or a native program.
// 4. Bind a cmdlet's arguments to its parameters (cmdlets/bind.ts) and apply its spec. Method calls use dotnet.ts.
// 5. Evaluate the script blocks that were never called, and report secrets in the output.

import { createLiteral } from "../../model/value.ts";
import type { Context } from "../../runtime/context.ts";
import { reportShownCredentials } from "../../runtime/show-output.ts";
import { runPowerShell } from "./interpreter.ts";

export function analysePowerShell(context: Context, command: string): void {
  reportShownCredentials(context.frame, runPowerShell(context, createLiteral(command)));
}
