import type { Arguments, Call, Comprehension, Constant, ExprNode } from "py-ast";
import {
  type CodeNode,
  CodeSyntaxError,
  createCallNode,
  createComputedNode,
  createIfNode,
  createIndexSelector,
  createMemberNode,
  createSequenceNode,
  createTestNode,
  createTextNode,
  type FunctionNode,
  limitDepth,
  MAX_NESTING,
  type NameBinding,
  prependSelector,
  SKIPPED_NODE,
  UNKNOWN_NODE,
} from "../../syntax-tree.ts";
import { checkFormatString } from "./format-strings.ts";
import type { PythonNode } from "./nodes.ts";
import { collectDeclarations, createBindNode, getSourceText, normaliseName, state } from "./state.ts";

const RAW_STRING = /^b?rb?(?:"[^"]*"|'[^']*'|"""[^"]*"""|'''[^']*''')$/i;
const NONE_NODE: CodeNode = { type: "constant", value: "none" };

/** The symbol of each operator, by the name of its node. */
export const OPERATORS = {
  ...{ Add: "+", Sub: "-", Mult: "*", MatMult: "@", Div: "/", FloorDiv: "//", Mod: "%", Pow: "**" },
  ...{ LShift: "<<", RShift: ">>", BitOr: "|", BitXor: "^", BitAnd: "&" },
  ...{ Not: "!", Invert: "~", UAdd: "+", USub: "-" },
  ...{ Eq: "==", NotEq: "!=", Lt: "<", LtE: "<=", Gt: ">", GtE: ">=", Is: "is", IsNot: "is", In: "in", NotIn: "in" },
} as const;

type OptionalExpression = ExprNode | null | undefined;

export function convertExpressions(nodes: readonly OptionalExpression[]): CodeNode[] {
  return nodes.filter((node) => node !== undefined && node !== null).map(convertExpression);
}

export function convertOptional(node: OptionalExpression): CodeNode {
  return node ? convertExpression(node) : NONE_NODE;
}

/** The variables that an assignment to `target` sets. */
export function getBindings(target: ExprNode): NameBinding[] {
  if (target.nodeType === "Name") return [{ name: normaliseName(target.id) }];
  if (target.nodeType === "Starred") return getBindings(target.value);
  if (target.nodeType !== "Tuple" && target.nodeType !== "List") return [];
  const starIndex = target.elts.findIndex(({ nodeType }) => nodeType === "Starred");
  return target.elts.flatMap((element, index) => {
    const selector =
      starIndex < 0 || index < starIndex
        ? createIndexSelector(index)
        : starIndex === target.elts.length - 1
          ? { restIndex: index }
          : { key: UNKNOWN_NODE };
    return prependSelector(selector, getBindings(element));
  });
}

/** The members that an assignment to the destructuring `target` sets, each to an unknown value. */
export function convertMemberTargets(target: ExprNode): CodeNode[] {
  if (target.nodeType === "Starred") return convertMemberTargets(target.value);
  if (target.nodeType === "Tuple" || target.nodeType === "List") return target.elts.flatMap(convertMemberTargets);
  return target.nodeType === "Name" ? [] : [convertAssignment(target, UNKNOWN_NODE)];
}

export function convertAssignment(target: ExprNode, value: CodeNode): CodeNode {
  if (target.nodeType === "Name") return createBindNode(getBindings(target), value);
  if (target.nodeType === "Tuple" || target.nodeType === "List") {
    const binding = createBindNode(getBindings(target), value);
    const stores = convertMemberTargets(target);
    return stores.length > 0 ? createSequenceNode([binding, ...stores]) : binding;
  }
  const member = convertExpression(target);
  if (member.type !== "member") throw new CodeSyntaxError();
  return { type: "store", object: member.object, key: member.key, value };
}

function convertComprehension(element: CodeNode, clauses: readonly Comprehension[], isLazy = false): CodeNode {
  if (clauses.length > MAX_NESTING) throw new CodeSyntaxError();
  const comprehension = clauses.reduceRight((inner: CodeNode, { target, iter, ifs }): CodeNode => {
    const bindings = getBindings(target);
    const filtered = convertExpressions(ifs).reduceRight((body, test) => createIfNode(test, body, SKIPPED_NODE), inner);
    const stores = convertMemberTargets(target);
    const body = stores.length > 0 ? createSequenceNode([...stores, filtered]) : filtered;
    return {
      type: "each",
      bindings,
      locals: bindings.map(({ name }) => name),
      iterable: convertExpression(iter),
      body,
      isLazy,
    };
  }, element);
  return clauses
    .slice(1)
    .reduce((nested): CodeNode => ({ type: "operation", operator: "flatten", parts: [nested] }), comprehension);
}

function convertCall({ func, args, keywords }: Call): CodeNode {
  const callee = convertExpression(func);
  // A generator that is an argument is consumed in order, like a list.
  const values = args.map((argument) =>
    argument.nodeType === "GeneratorExp"
      ? convertComprehension(convertExpression(argument.elt), argument.generators, true)
      : convertExpression(argument),
  );
  const call = createCallNode(callee, values, state.source.getLineOffset(func.end_lineno ?? func.lineno));
  for (const { arg, value } of keywords) call.keywords.push([normaliseName(arg ?? ""), convertExpression(value)]);
  return call;
}

/** A bare `*` counts as an unnamed rest parameter. */
export function convertFunction(signature: Arguments, convertBody: () => CodeNode): FunctionNode {
  const { posonlyargs, args, vararg, kwonlyargs, kwarg, defaults, kw_defaults: keywordDefaults } = signature;
  const positional = [...posonlyargs, ...args];
  const rest = vararg || kwonlyargs.length > 0 ? [vararg] : [];
  const parameters = [...positional, ...rest, ...kwonlyargs, ...(kwarg ? [kwarg] : [])];
  const defaultValues = [
    ...positional.map((_parameter, index) => defaults[index - positional.length + defaults.length]),
    ...rest.map(() => undefined),
    ...keywordDefaults,
  ].map((node) => (node ? convertExpression(node) : undefined));
  const { body, names, isGenerator } = collectDeclarations(convertBody);
  return {
    type: "function",
    parameters: parameters.map((parameter) => (parameter ? [{ name: normaliseName(parameter.arg) }] : [])),
    body,
    locals: names,
    restIndex: rest.length > 0 ? positional.length : -1,
    keywordRestIndex: kwarg ? parameters.length - 1 : -1,
    defaults: defaultValues,
    annotations: parameters.map((parameter) => parameter?.annotation && getSourceText(parameter.annotation)),
    isGenerator,
  };
}

function convertComparison({ left, ops, comparators }: PythonNode<"Compare">): CodeNode {
  const parts = convertExpressions([left, ...comparators]);
  const nodeType = ops[0]?.nodeType;
  // `a < b < c` does not compare the result of `a < b`.
  if (!nodeType || ops.length > 1) return createTestNode("", parts);
  const test = createTestNode(OPERATORS[nodeType], parts);
  return nodeType === "IsNot" || nodeType === "NotIn" ? createTestNode("!", [test]) : test;
}

/** The parser does not decode every escape as Python does, so text that has a numeric or rare one is unknown. */
function convertText(node: Constant): CodeNode {
  const source = getSourceText(node);
  const text = createTextNode(String(node.value));
  const isExact = RAW_STRING.test(source) || !/\\[\dxNuUabfv]/.test(source.replaceAll("\\\\", ""));
  return isExact ? text : createComputedNode([text]);
}

function convertConstant(node: Constant): CodeNode {
  const value: unknown = node.value;
  if (typeof value === "string") return value === "..." && !node.quote_style ? UNKNOWN_NODE : convertText(node);
  if (value === null) return NONE_NODE;
  // A number keeps its spelling, because `1.0` is no index and `0o777` is a file mode.
  return { type: "constant", value: typeof value === "boolean" ? String(value) : getSourceText(node).toLowerCase() };
}

function convertFormatString(node: PythonNode<"JoinedStr">): CodeNode {
  checkFormatString(node);
  const { values } = node;
  const parts = values.map((part) => (part.nodeType === "Constant" ? convertText(part) : convertExpression(part)));
  if (parts.length > 1 || (parts[0] && values[0]?.nodeType !== "Constant"))
    return { type: "join", operator: "+", parts, isTemplate: true };
  return parts[0] ?? createTextNode("");
}

function convertYield(value: CodeNode): CodeNode {
  state.declarations.isGenerator = true;
  return { type: "yield", value };
}

const createSpreadNode = (value: CodeNode): CodeNode => ({ type: "computed", parts: [value], isSpread: true });
const createUnorderedNode = (list: CodeNode): CodeNode => ({ type: "operation", operator: "unordered", parts: [list] });

export const convertExpression: (node: ExprNode) => CodeNode = limitDepth((node: ExprNode): CodeNode => {
  switch (node.nodeType) {
    case "Name":
      return { type: "name", name: normaliseName(node.id) };
    case "Constant":
      return convertConstant(node);
    case "JoinedStr":
      return convertFormatString(node);
    case "FormattedValue":
    case "Interpolation":
      return node.conversion < 0 && !node.format_spec
        ? convertExpression(node.value)
        : createComputedNode(convertExpressions([node.value, node.format_spec]));
    case "TemplateStr":
      checkFormatString(node);
      return createComputedNode(convertExpressions(node.values));
    case "Attribute":
      return createMemberNode(convertExpression(node.value), normaliseName(node.attr));
    case "Subscript":
      return {
        type: "member",
        object: convertExpression(node.value),
        key: convertExpression(node.slice),
        isSubscript: true,
      };
    case "Slice":
      return { type: "list", items: [node.lower, node.upper, ...(node.step ? [node.step] : [])].map(convertOptional) };
    case "Call":
      return convertCall(node);
    case "BinOp": {
      const operator = OPERATORS[node.op.nodeType];
      const parts = [convertExpression(node.left), convertExpression(node.right)];
      return operator === "+" || operator === "/" || operator === "%"
        ? { type: "join", operator, parts }
        : { type: "operation", operator, parts };
    }
    case "UnaryOp":
      return createTestNode(OPERATORS[node.op.nodeType], [convertExpression(node.operand)]);
    case "Compare":
      return convertComparison(node);
    case "BoolOp": {
      const operator = node.op.nodeType === "And" ? "&&" : "||";
      return convertExpressions(node.values).reduce((left, right) => ({ type: "logical", operator, left, right }));
    }
    case "IfExp":
      return createIfNode(convertExpression(node.test), convertExpression(node.body), convertExpression(node.orelse));
    case "NamedExpr":
      return convertAssignment(node.target, convertExpression(node.value));
    case "Lambda":
      return convertFunction(node.args, () => ({ type: "return", value: convertExpression(node.body) }));
    case "List":
      return { type: "list", items: convertExpressions(node.elts) };
    case "Tuple":
      return { type: "list", items: convertExpressions(node.elts), kind: "tuple" };
    case "Set":
      return { type: "list", items: convertExpressions(node.elts), kind: "set" };
    case "Starred":
      return createSpreadNode(convertExpression(node.value));
    case "Dict":
      return {
        type: "record",
        entries: node.values.map((value, index) => [
          convertExpressions([node.keys[index]])[0],
          convertExpression(value),
        ]),
      };
    case "ListComp":
      return convertComprehension(convertExpression(node.elt), node.generators);
    case "SetComp":
    case "GeneratorExp":
      return createUnorderedNode(
        convertComprehension(convertExpression(node.elt), node.generators, node.nodeType === "GeneratorExp"),
      );
    case "DictComp":
      return createUnorderedNode(
        convertComprehension(createComputedNode(convertExpressions([node.key, node.value])), node.generators),
      );
    case "Await": {
      const operand = convertExpression(node.value);
      return operand.type === "call" ? { ...operand, isAwaited: true } : operand;
    }
    case "Yield":
      return convertYield(convertOptional(node.value));
    case "YieldFrom":
      return convertYield(createSpreadNode(convertExpression(node.value)));
  }
});
