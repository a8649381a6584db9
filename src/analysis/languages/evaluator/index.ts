// Analyses inline code and project files in Python, JavaScript, TypeScript, Perl, Ruby and PHP without running them.
//
// 1. The language's parser converts the source to one shared syntax tree (../syntax-tree.ts).
// 2. The tree is evaluated from the entry point, with lexical scopes, closures and classes (evaluate.ts).
// 3. A condition whose value is certain selects one branch. Otherwise each branch runs from the same state, and the
//    states are merged (control-flow.ts, store.ts). Argument parsers yield certain values (command-line/).
// 4. A value stops being certain if a loop or a callback may change it, or if it escapes to a library. A function
//    that escapes is evaluated as a callback (calls.ts).
// 5. A library call is reported by the language's table, once for each alternative of its arguments (../library).
//
// A project file is at least medium risk, and its local imports are followed (script-file.ts, modules.ts). Inline code
// can be low risk, so it must account for every call, every function and every skipped branch (inline-code.ts), and
// stay inside the subset that is modelled exactly (exact-subset.ts).

import { runCode, runJavaScript, runPython } from "./inline-code.ts";
import { runScriptFile } from "./script-file.ts";

export const evaluator = { runCode, runJavaScript, runPython, runScriptFile };
