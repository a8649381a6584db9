import { checkContainment } from "./containment.ts";
import { ArgumentEvaluator } from "./evaluator.ts";
import { getStaticKey, SyntaxTree } from "./syntax-tree.ts";
import { type CodeModeValue, UNKNOWN, UNKNOWN_NUMBER } from "./value.ts";

const MAX_SOURCE_LENGTH = 256 * 1024;
const MAX_DEPTH = 200;
/** Built-in tools that may start a command with other arguments than `exec_command` has. */
const OTHER_COMMAND_TOOL = /^(?!mcp__).*(shell|exec)/;

function listArguments(tree: SyntaxTree): CodeModeValue[] {
  const containment = checkContainment(tree);
  if (!containment) return [UNKNOWN];
  const evaluator = new ArgumentEvaluator(tree, containment.mutations);
  const isNumber = (value: CodeModeValue): boolean => typeof value === "number" || value === UNKNOWN_NUMBER;
  if (!containment.indexes.every((key) => evaluator.listValues(key).every(isNumber))) return [UNKNOWN];
  return [...tree.globals].flatMap((node) => {
    const member = tree.getParent(node);
    if (node.name !== "tools" || member.type !== "MemberExpression") return [];
    const tool = getStaticKey(member) ?? "";
    if (tool !== "exec_command") return OTHER_COMMAND_TOOL.test(tool) ? [UNKNOWN] : [];
    const call = tree.getParent(member);
    return call.type === "CallExpression" && call.arguments[0] ? evaluator.listValues(call.arguments[0]) : [UNKNOWN];
  });
}

/**
 * Every argument that a code-mode script can pass to `exec_command`. The script is never run.
 *
 * 1. Parse it, and resolve its names.
 * 2. Prove that each tool call is visible in the source, and find what is mutated.
 * 3. Evaluate the argument of each call.
 *
 * The result is `[UNKNOWN]` if any step fails or exceeds a limit.
 */
export function readScript(source: string): CodeModeValue[] {
  if (source.length > MAX_SOURCE_LENGTH) return [UNKNOWN];
  try {
    return listArguments(new SyntaxTree(source, MAX_DEPTH));
  } catch {
    return [UNKNOWN];
  }
}
