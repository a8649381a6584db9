import { posix } from "node:path";
import { createLiteral, type Value } from "../../model/value.ts";
import type { Context } from "../../runtime/context.ts";
import { javaScript } from "../javascript/library.ts";
import { python } from "../python/library.ts";
import { CodeSyntaxError } from "../syntax-tree.ts";
import { DEPENDENCY_PATH } from "./files.ts";
import { Interpreter, ScriptLimitError } from "./interpreter.ts";

/**
 * Analyses the project file at `path`. Python resolves absolute imports in `importRoot`, by default its directory.
 * Returns whether it was read well enough that its name adds no evidence.
 */
export function runScriptFile(
  context: Context,
  languageName: "Python" | "JavaScript",
  { path, source, importRoot }: { path: Value; source: string; importRoot?: string },
  args: readonly Value[],
): boolean {
  const entryPath = context.resolve(path).text;
  let isFullyRead = false;
  if (DEPENDENCY_PATH.test(entryPath)) context.recordUnknownScript(path);
  else
    context.runUnlessRecursive(source, () => {
      const scriptContext = context.createChildContext(context.name);
      const isPython = languageName === "Python";
      try {
        const commandWords = isPython ? [path] : [createLiteral("node"), createLiteral(entryPath)];
        const interpreter = new Interpreter(scriptContext, isPython ? python : javaScript, {
          isScript: true,
          argv: [...commandWords, ...args],
        });
        using _locations = interpreter.locator;
        // An installed project is also importable from its root or from `src`.
        interpreter.importRoots.push(
          ...new Set([importRoot ?? posix.dirname(entryPath), context.cwd.text, `${context.cwd.text}/src`]),
        );
        interpreter.modules.evaluateFile(entryPath, source, "__main__");
        interpreter.flow.runStaleTasks();
        isFullyRead = !interpreter.mayHideEffects;
      } catch (error) {
        if (!(error instanceof ScriptLimitError || error instanceof CodeSyntaxError)) throw error;
        context.recordUnknown("code:unknown.syntax", { language: languageName });
      }
      context.print(scriptContext.output);
    });
  return isFullyRead;
}
