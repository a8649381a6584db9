import { listens } from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { exposesConsole } from "./effects.ts";

const ANY_ADDRESS = /(?:^|=)(?:0\.0\.0\.0|\[::\])(?::\d+)?$|^(?:--[\w.]+=)?::$|ip=\*$/;
const EMPTY_TOKEN = /\.token=(?:''|"")?$/;

/** Reports a development server that accepts connections on every network interface. */
export function checkServerExposure(invocation: ProgramInvocation): void {
  const isExposedByDefault =
    invocation.program === "fastapi" && invocation.operands[0]?.text === "run" && !invocation.hasOption("--host");
  if (!isExposedByDefault && !invocation.args.some(({ text }) => ANY_ADDRESS.test(text))) return;
  // Flask's debugger, and Jupyter without a token, run the code that a visitor types.
  const hasConsole =
    invocation.program === "flask"
      ? invocation.hasOption("--debug --debugger")
      : invocation.args.some(({ text }) => EMPTY_TOKEN.test(text));
  invocation.report(hasConsole ? exposesConsole : listens);
}
