import { createRequire } from "node:module";
import type { parser } from "@lezer/python";

type PythonNode = ReturnType<typeof parser.parse>["topNode"];

const MAX_CODE_LENGTH = 4000;

const createWordSet = (text: string): Set<string> => new Set(text.split(/\s+/));

const SYNTAX = createWordSet(`Script Comment FunctionDefinition ParamList TypeDef Body ReturnStatement IfStatement
  ForStatement WhileStatement BreakStatement ContinueStatement PassStatement AssignStatement ExpressionStatement
  AssignOp BinaryExpression UnaryExpression ConditionalExpression ParenthesizedExpression CallExpression ArgList
  MemberExpression Subscript Slice PropertyName VariableName String Number Boolean None ArithOp CompareOp
  ArrayExpression TupleExpression SetExpression DictionaryExpression ArrayComprehensionExpression
  def return if elif else for while break continue pass in is not and or ( ) [ ] { } , : .`);

const HELPERS = ["runs", "under", "matches"] as const;
const FUNCTIONS = createWordSet("all any len bool list tuple set isinstance");
/** These are lazy in CPython and lists in Monty, which shows unless they are consumed at once. */
const LAZY_FUNCTIONS = createWordSet("zip enumerate reversed range");
const CONSUMERS = createWordSet("all any list tuple set");

/** The numbers of arguments with which a method means what it does in CPython. */
export const METHODS = new Map(
  Object.entries({
    startswith: [1],
    endswith: [1],
    removeprefix: [1],
    removesuffix: [1],
    partition: [1],
    split: [1, 2],
    rsplit: [1, 2],
    strip: [1],
    lstrip: [1],
    rstrip: [1],
    lower: [0],
    count: [1],
    join: [1],
    get: [1, 2],
    issubset: [1],
    isdisjoint: [1],
  }),
);
const TRIMS_WHITESPACE = createWordSet("split rsplit strip lstrip rstrip");

function getChildren(node: PythonNode): PythonNode[] {
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (child.name !== "Comment") children.push(child);
  }
  return children;
}

class SubsetChecker {
  readonly #code: string;
  readonly #definedFunctions: Set<string>;

  constructor(code: string, script: PythonNode) {
    this.#code = code;
    this.#definedFunctions = new Set(
      script.getChildren("FunctionDefinition").map((node) => this.#getText(getChildren(node)[1])),
    );
  }

  get definesPredicate(): boolean {
    return this.#definedFunctions.has("predicate");
  }

  #getText(node: PythonNode | null | undefined): string {
    return node ? this.#code.slice(node.from, node.to) : "";
  }

  /** The unsupported construct at `node`, if any. Its children are not checked. */
  checkNode(node: PythonNode): string | undefined {
    const text = this.#getText(node);
    if (!SYNTAX.has(node.name)) return node.name === "Escape" ? undefined : `\`${text.split("\n")[0]?.slice(0, 30)}\``;
    switch (node.name) {
      case "Number":
        return /^\d{1,15}$/.test(text) ? undefined : `the number ${text}`;
      case "String":
        return /^[rR]?["']/.test(text) && !/\\[^\\"'nt]/.test(text.replaceAll("\\\\", ""))
          ? undefined
          : "this kind of string";
      case "ArithOp":
        return text === "+" || text === "-" ? undefined : `the operator ${text}`;
      case "AssignOp":
        return node.parent?.name === "AssignStatement" ? undefined : "a keyword or default argument";
      case "AssignStatement":
        return getChildren(node)
          .slice(
            0,
            getChildren(node).findLastIndex((child) => child.name === "AssignOp"),
          )
          .some((child) => !["VariableName", ",", "AssignOp"].includes(child.name))
          ? "assignment to anything but a name"
          : undefined;
      case "FunctionDefinition":
        return node.parent?.name === "Script" ? undefined : "a nested function";
      case "CompareOp":
        return this.#checkComparison(node, text);
      case "is":
        return this.#checkIdentity(node);
      case "VariableName":
        return this.#checkName(node, text);
      case "PropertyName":
        return this.#checkMethod(node, text);
      case "CallExpression":
        return this.#checkCall(node);
      default:
        return undefined;
    }
  }

  #isInteger(node: PythonNode | null | undefined): boolean {
    if (node?.name === "Number") return true;
    if (node?.name === "CallExpression") return /^len$|\.count$/.test(this.#getText(node.firstChild));
    const [left, operator, right] = node ? getChildren(node) : [];
    if (node?.name === "UnaryExpression") return left?.name === "ArithOp" && this.#isInteger(operator);
    return operator?.name === "ArithOp" && this.#isInteger(left) && this.#isInteger(right);
  }

  /** Monty orders sets, lists and mixed types differently, without an error. */
  #checkComparison(node: PythonNode, operator: string): string | undefined {
    if (operator === "==" || operator === "!=") return undefined;
    const before = node.prevSibling;
    const chained = before?.name === "BinaryExpression" && before.getChild("CompareOp");
    return this.#isInteger(chained ? before.lastChild : before) && this.#isInteger(node.nextSibling)
      ? undefined
      : `${operator} on anything but len(), count() and numbers`;
  }

  #checkIdentity(node: PythonNode): string | undefined {
    const right = node.parent?.lastChild?.name;
    return right === "None" || right === "Boolean" ? undefined : "`is` with anything but None, True or False";
  }

  #checkName(node: PythonNode, name: string): string | undefined {
    if (!/^[A-Za-z]\w*$|^_$/.test(name)) return `the name ${name}`;
    const isBuiltIn = FUNCTIONS.has(name) || LAZY_FUNCTIONS.has(name);
    if (!isBuiltIn || node.parent?.name === "CallExpression") return undefined;
    for (let ancestor = node.parent; ancestor; ancestor = ancestor.parent) {
      if (ancestor.name === "TypeDef" || this.#getText(ancestor.parent?.firstChild) === "isinstance") return undefined;
    }
    return `${name} as a value`;
  }

  #checkMethod(node: PythonNode, name: string): string | undefined {
    const list = node.parent?.nextSibling;
    if (!METHODS.has(name) || list?.name !== "ArgList") return `.${name}`;
    const parts = getChildren(list).slice(1, -1);
    const count = list.getChild("for") ? 1 : parts.filter((part) => part.name !== ",").length;
    const hasExplicitSeparator = !TRIMS_WHITESPACE.has(name) || parts[0]?.name === "String";
    return METHODS.get(name)?.includes(count) && hasExplicitSeparator ? undefined : `.${name}() with these arguments`;
  }

  #checkCall(node: PythonNode): string | undefined {
    const callee = node.firstChild;
    const isMethod = callee?.lastChild?.name === "PropertyName";
    const name = this.#getText(isMethod ? callee?.lastChild : callee);
    if (node.lastChild?.getChild("for") && !(isMethod ? name === "join" : CONSUMERS.has(name))) {
      return "a generator outside all(), any(), list(), tuple(), set() and join()";
    }
    if (isMethod) return undefined;
    if (LAZY_FUNCTIONS.has(name)) {
      const isLoopSource = node.prevSibling?.name === "in" && node.parent?.name !== "BinaryExpression";
      return isLoopSource ? undefined : `${name}() outside a for`;
    }
    const isKnown =
      FUNCTIONS.has(name) || this.#definedFunctions.has(name) || HELPERS.some((helper) => helper === name);
    return isKnown ? undefined : `${name.slice(0, 30)}()`;
  }
}

/**
 * Why this code is refused, if it is. Only Python whose answers are the same in Monty and CPython is accepted, so that
 * the code that a person reads is the code that decides. With no `try`, an error in Monty can only withhold a grant.
 */
export function findSubsetViolation(code: string): string | undefined {
  if (code.length > MAX_CODE_LENGTH) return `it is longer than ${MAX_CODE_LENGTH} characters`;
  if (/[\p{C}\p{Zl}\p{Zp}]/u.test(code.replace(/\r?\n|\t/g, ""))) return "it holds a control or invisible character";
  // Loaded here, as its tables would slow every start of the gate.
  const python: { parser: typeof parser } = createRequire(import.meta.filename)("@lezer/python");
  const tree = python.parser.parse(`${code}\n`);
  const checker = new SubsetChecker(code, tree.topNode);
  const cursor = tree.cursor();
  do {
    const { isError } = cursor.type;
    const problem = isError || checker.checkNode(cursor.node);
    if (!problem) continue;
    const line = code.slice(0, cursor.from).split("\n").length;
    return `line ${line}: ${isError ? "invalid syntax" : `${problem} is not accepted`}`;
  } while (cursor.next());
  return checker.definesPredicate ? undefined : "it has no `def predicate(request)`";
}
