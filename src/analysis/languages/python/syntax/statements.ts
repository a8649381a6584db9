import type { Alias, ExprNode, StmtNode } from "py-ast";
import {
  type CodeNode,
  createCallNode,
  createComputedNode,
  createDeletionNode,
  createIfNode,
  createSequenceNode,
  createTextNode,
  EMPTY_NODE,
  limitDepth,
} from "../../syntax-tree.ts";
import {
  convertAssignment,
  convertExpression,
  convertExpressions,
  convertFunction,
  convertMemberTargets,
  convertOptional,
  getBindings,
  OPERATORS,
} from "./expressions.ts";
import type { PythonNode } from "./nodes.ts";
import { convertPattern } from "./patterns.ts";
import { collectDeclarations, createBindNode, declareNames, getSourceText, normaliseName, state } from "./state.ts";

/** The names of the library decorators that leave the behaviour of a function or class as it is. */
const TRANSPARENT_DECORATOR = /^[\w.]*(?:method|property|cache|dataclass|contextmanager|wraps|override|unique)\b/;
/** Any other context manager may suppress an exception. */
const PROPAGATING_MANAGER =
  /^(?:[\w.]*(?:open|Temporary\w+|connect|cursor|begin|Session|Client|Executor)\(|\w*(?:lock|conn)\w*$)/;

export function convertBlock(statements: readonly StmtNode[]): CodeNode {
  return createSequenceNode(statements.map(convertStatement));
}

function convertOptionalBlock(statements: readonly StmtNode[]): CodeNode | undefined {
  return statements.length > 0 ? convertBlock(statements) : undefined;
}

/** Before Python 3.14 an annotation is evaluated where it stands, so the calls in it run before `node`. */
function prependAnnotations(annotations: readonly (ExprNode | undefined)[], node: CodeNode): CodeNode {
  const calls = annotations.filter((annotation) => annotation && getSourceText(annotation).includes("("));
  return calls.length > 0 ? createSequenceNode([...convertExpressions(calls), node]) : node;
}

function convertImport({ name: rawPath, asname: alias }: Alias): CodeNode {
  const path = normaliseName(rawPath);
  const name = alias ? path : (path.split(".")[0] ?? path);
  const binding = createBindNode([{ name: normaliseName(alias ?? name) }], { type: "module", name });
  return name === path ? binding : createSequenceNode([{ type: "module", name: path }, binding]);
}

function convertImportFrom({ module, level, names }: PythonNode<"ImportFrom">): CodeNode {
  const source: CodeNode = { type: "module", name: ".".repeat(level ?? 0) + normaliseName(module ?? "") };
  return createSequenceNode(
    names.map(({ name, asname: alias }) => {
      const selectors = name === "*" ? undefined : [{ key: createTextNode(normaliseName(name)) }];
      return createBindNode([{ name: normaliseName(alias ?? name), selectors }], source);
    }),
  );
}

/** Binds `name` to `definition` after applying `decorators`. */
function bindDefinition(name: string, decorators: readonly ExprNode[], definition: CodeNode): CodeNode {
  const value = decorators.reduceRight(
    (inner: CodeNode, decorator): CodeNode =>
      TRANSPARENT_DECORATOR.test(getSourceText(decorator))
        ? { type: "operation", operator: "decorate", parts: [convertExpression(decorator), inner] }
        : createCallNode(convertExpression(decorator), [inner]),
    definition,
  );
  return createBindNode([{ name: normaliseName(name) }], value);
}

function convertFunctionDefinition(node: PythonNode<"FunctionDef" | "AsyncFunctionDef">): CodeNode {
  const decorators = node.decorator_list.map(getSourceText);
  const definition = convertFunction(node.args, () => convertBlock(node.body));
  definition.name = node.name;
  definition.isAsync = node.nodeType === "AsyncFunctionDef";
  definition.receiver = decorators.includes("staticmethod") ? undefined : "first";
  definition.isGetter = decorators.some((text) => /^[\w.]*property\b/.test(text));
  const { posonlyargs, args, vararg, kwonlyargs, kwarg } = node.args;
  const annotations = [...posonlyargs, ...args, vararg, ...kwonlyargs, kwarg].map((parameter) => parameter?.annotation);
  return prependAnnotations([...annotations, node.returns], bindDefinition(node.name, node.decorator_list, definition));
}

function convertClass({ name, bases, keywords, body: statements, decorator_list }: PythonNode<"ClassDef">): CodeNode {
  const { body, names } = collectDeclarations(() => convertBlock(statements));
  return bindDefinition(name, decorator_list, {
    type: "class",
    // Like an unknown base, a metaclass may call any method.
    bases: [
      ...convertExpressions(bases),
      ...keywords.map(({ value }) => createComputedNode([convertExpression(value)])),
    ],
    body,
    memberNames: names,
    attributeNames: statements.flatMap((statement) =>
      statement.nodeType === "AnnAssign" ? getBindings(statement.target).map((binding) => binding.name) : [],
    ),
  });
}

/** An `elif` chain is converted in a loop, so that its length does not count as nesting. */
function convertIf(node: PythonNode<"If">): CodeNode {
  const clauses = [node];
  for (const { orelse } of clauses) if (orelse.length === 1 && orelse[0]?.nodeType === "If") clauses.push(orelse[0]);
  return clauses.reduceRight(
    (alternate, { test, body }) => createIfNode(convertExpression(test), convertBlock(body), alternate),
    convertOptionalBlock(clauses.at(-1)?.orelse ?? []) ?? EMPTY_NODE,
  );
}

function convertTry({ body, handlers, orelse, finalbody }: PythonNode<"Try" | "TryStar">): CodeNode {
  return {
    type: "try",
    body: convertBlock([...body, ...orelse]),
    handlers: handlers.map(({ type, name, body: statements }) =>
      createSequenceNode([
        createBindNode(name ? [{ name: normaliseName(name) }] : [], createComputedNode(convertExpressions([type]))),
        convertBlock(statements),
      ]),
    ),
    finalizer: convertOptionalBlock(finalbody),
  };
}

function convertWith({ items, body: statements }: PythonNode<"With" | "AsyncWith">): CodeNode {
  const steps = items.map(({ context_expr: manager, optional_vars: target }) => {
    const value: CodeNode = { type: "operation", operator: "enter", parts: [convertExpression(manager)] };
    return target ? convertAssignment(target, value) : value;
  });
  const body = convertBlock(statements);
  const propagates = items.every(({ context_expr: manager }) => PROPAGATING_MANAGER.test(getSourceText(manager)));
  return createSequenceNode([
    ...steps,
    propagates ? body : { type: "try", body, handlers: [], suppressesErrors: true },
  ]);
}

function convertMatch({ subject, cases }: PythonNode<"Match">): CodeNode {
  const name = "<subject>";
  const chain = cases.reduceRight((alternate: CodeNode, { pattern, guard, body }) => {
    const left = convertPattern(pattern, { type: "name", name });
    const test: CodeNode = guard ? { type: "logical", operator: "&&", left, right: convertExpression(guard) } : left;
    return createIfNode(test, convertBlock(body), alternate);
  }, EMPTY_NODE);
  return createSequenceNode([{ type: "bind", bindings: [{ name }], value: convertExpression(subject) }, chain], [name]);
}

const convertStatement: (node: StmtNode) => CodeNode = limitDepth((node: StmtNode): CodeNode => {
  switch (node.nodeType) {
    case "Expr":
      return convertExpression(node.value);
    case "Assign":
      return node.targets.reduce((value, target) => convertAssignment(target, value), convertExpression(node.value));
    case "AnnAssign":
      return prependAnnotations(
        [node.annotation, node.value ? undefined : node.target],
        node.value ? convertAssignment(node.target, convertExpression(node.value)) : EMPTY_NODE,
      );
    case "AugAssign":
      return convertAssignment(node.target, {
        type: "operation",
        operator: `${OPERATORS[node.op.nodeType]}=`,
        parts: convertExpressions([node.target, node.value]),
      });
    case "TypeAlias":
      return prependAnnotations([node.value], EMPTY_NODE);
    case "Import":
      return createSequenceNode(node.names.map(convertImport));
    case "ImportFrom":
      return convertImportFrom(node);
    case "FunctionDef":
    case "AsyncFunctionDef":
      return convertFunctionDefinition(node);
    case "ClassDef":
      return convertClass(node);
    case "If":
      return convertIf(node);
    case "For":
    case "AsyncFor":
      return {
        type: "each",
        bindings: declareNames(getBindings(node.target)),
        iterable: convertExpression(node.iter),
        body: createSequenceNode([...convertMemberTargets(node.target), ...node.body.map(convertStatement)]),
        otherwise: convertOptionalBlock(node.orelse),
      };
    case "While":
      return {
        type: "loop",
        test: convertExpression(node.test),
        body: convertBlock(node.body),
        otherwise: convertOptionalBlock(node.orelse),
      };
    case "Try":
    case "TryStar":
      return convertTry(node);
    case "With":
    case "AsyncWith":
      return convertWith(node);
    case "Match":
      return convertMatch(node);
    case "Return":
      return { type: "return", value: convertOptional(node.value) };
    case "Raise":
      return { type: "throw", value: createComputedNode(convertExpressions([node.exc, node.cause])) };
    case "Assert":
      return createComputedNode(convertExpressions([node.test, node.msg]));
    case "Delete":
      return createDeletionNode(convertExpressions(node.targets));
    case "Break":
      return { type: "break" };
    case "Continue":
      return { type: "continue" };
    case "Global":
    case "Nonlocal":
      for (const name of node.names) state.declarations.outerNames.add(normaliseName(name));
      return EMPTY_NODE;
    case "Pass":
    case "Comment":
      return EMPTY_NODE;
  }
});
