import { createLiteral, type Value } from "../../model/value.ts";
import type { Context } from "../../runtime/context.ts";
import { getWorkingDirectories } from "../../runtime/frame.ts";
import { isStandardModule } from "./standard-modules.ts";

/** Python loads these modules before it searches any directory. */
const PRELOADED = /^(?:sys|os|io|abc|time|stat|codecs|builtins)$/;

/**
 * The interpreter and its library import further modules, so a file named after any standard module may run.
 * With `anyModule`, third-party code runs, whose imports are not known. `directories` start the module search path.
 */
export function checkSearchPath(
  context: Context,
  anyModule = false,
  directories: readonly Value[] = getWorkingDirectories(context.frame),
): void {
  const { files } = context.frame;
  const writtenModules = files.writtenNames
    .values()
    .filter((file) => anyModule || file === "__init__.py" || isStandardModule(file.replace(/\.(?:pyc?|.*so)$/, "")));
  const names = new Set(writtenModules);
  for (const { known, text, glob } of directories) {
    if (!known || glob || files.changes.isTransferTarget(text)) names.add(`${text}/*.py`);
    else for (const name of context.queryProbes("pythonModules", { path: text, anyModule }) ?? []) names.add(name);
  }
  if (names.size > 0 && !context.frame.executionHost)
    context.recordUnknown("code:unknown.shadowing", { name: [...names] });
}

/** Python searches the working directory first, so `import json` executes a `json.py` located there. */
export function checkShadowing(
  context: Context,
  module: string,
  runPython: (context: Context, code: Value) => void,
): void {
  const name = module.split(".", 1)[0] ?? "";
  if (!/^\w+$/.test(name) || PRELOADED.test(name)) return;
  const { callStack } = context.frame;
  for (const path of [`${name}.py`, `${name}/__init__.py`]) {
    if (callStack.has(path) || (context.getFileText(path) === undefined && !context.getWrittenContent(path))) continue;
    const text = context.loadScript(path);
    context.recordUnknown("code:unknown.module", { name });
    callStack.add(path);
    if (text !== undefined) runPython(context, createLiteral(text));
    callStack.delete(path);
  }
}
