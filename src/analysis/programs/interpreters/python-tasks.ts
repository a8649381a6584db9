import { loadEvaluator } from "../../languages/evaluator/load.ts";
import { createLiteral, type Value } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";

/** For each task runner: its task file, and the class of the first argument that it passes to a task. */
const TASK_FILES = new Map([
  ["invoke", { file: "tasks.py", module: "invoke", className: "Context" }],
  ["fab", { file: "fabfile.py", module: "fabric", className: "Connection" }],
  ["nox", { file: "noxfile.py", module: "nox", className: "Session" }],
]);

/** Analyses the function that defines `task`, with unknown options. Returns whether it was fully read. */
export function runPythonTask(invocation: ProgramInvocation, task: Value): boolean {
  const runner = TASK_FILES.get(invocation.program);
  if (!runner || !task.known || !/^[\w-]+$/.test(task.text)) return false;
  const { file, module, className } = runner;
  const functionName = task.text.replaceAll("-", "_");
  const source = invocation.getFileText(file);
  if (!source?.includes(`\ndef ${functionName}(`)) return false;
  invocation.loadScript(file);
  const entryCall = `\nimport ${module}\n${functionName}(${module}.${className}(), **${module}.options)\n`;
  return loadEvaluator().runScriptFile(
    invocation,
    "Python",
    { path: createLiteral(file), source: source + entryCall },
    [],
  );
}
