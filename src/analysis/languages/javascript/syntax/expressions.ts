import type * as Acorn from "acorn";
import {
  type CodeNode,
  createCallNode,
  createDeletionNode,
  createIfNode,
  createMemberNode,
  createSequenceNode,
  createTestNode,
  createTextNode,
} from "../../syntax-tree.ts";
import { convertAssignment, convertKey, getBindings } from "./bindings.ts";
import { convertClass, convertFunction, convertMethod } from "./definitions.ts";
import { convertChildren, convertNode, THIS_NODE } from "./nodes.ts";
import { state } from "./state.ts";

function convertBinary(operator: string, left: CodeNode, right: CodeNode): CodeNode {
  if (operator === "&&" || operator === "||" || operator === "??") return { type: "logical", operator, left, right };
  if (operator === "+") return { type: "join", operator, parts: [left, right] };
  return { type: "operation", operator, parts: [left, right], isTest: /^(?:[=!<>]=|[<>]$|in)/.test(operator) };
}

/** Whether `node` compares the module's own URL with the path of the entry point. */
function isEntryPointTest({ operator, start, end }: Acorn.BinaryExpression | Acorn.LogicalExpression): boolean {
  const text = /^===?$/.test(operator) && end - start < 200 ? state.source.slice(start, end) : "";
  return text.includes("process.argv[1]") && /import\.meta\.(?:url|filename)|__filename/.test(text);
}

/** The library function that quotes a value in a command template. No identifier can have this name. */
export const QUOTE_FUNCTION = "<quote>";

/** Whether `tag` is the `$` of zx, Bun or execa, perhaps with options. */
function isCommandTag(tag: Acorn.AnyNode): boolean {
  if (tag.type === "CallExpression") return isCommandTag(tag.callee);
  if (tag.type === "MemberExpression") return isCommandTag(tag.object) || isCommandTag(tag.property);
  return tag.type === "Identifier" && /^(?:\$+|execa)$/.test(tag.name);
}

function convertTemplate(node: Acorn.TemplateLiteral, quotesValues = false): CodeNode {
  const parts = node.quasis.flatMap((quasi, index) => {
    const text = createTextNode(quasi.value.cooked ?? quasi.value.raw);
    if (quasi.tail) return [text];
    const value = convertNode(node.expressions[index]);
    // Inside the template's own quotes, as in `sh -c "${line}"`, the value is taken as text.
    const isQuoted = !quotesValues || /["']$/.test(quasi.value.raw);
    return [text, isQuoted ? value : createCallNode({ type: "name", name: QUOTE_FUNCTION }, [value])];
  });
  return { type: "join", operator: "+", parts, isTemplate: true };
}

export function convertExpression(node: Acorn.AnyNode): CodeNode {
  switch (node.type) {
    case "Identifier":
      return { type: "name", name: node.name };
    case "Literal":
      return typeof node.value === "string" ? createTextNode(node.value) : { type: "constant", value: node.raw ?? "" };
    case "TemplateLiteral":
      return convertTemplate(node);
    case "TaggedTemplateExpression":
      return createCallNode(convertNode(node.tag), [convertTemplate(node.quasi, isCommandTag(node.tag))], node.tag.end);
    case "ImportExpression":
      return createCallNode({ type: "name", name: "require" }, [convertNode(node.source)]);
    case "MetaProperty":
      return createMemberNode({ type: "name", name: node.meta.name }, node.property.name);
    case "MemberExpression":
      return { type: "member", object: convertNode(node.object), key: convertKey(node.property, node.computed) };
    case "CallExpression":
    case "NewExpression":
      return createCallNode(convertNode(node.callee), node.arguments.map(convertNode), node.callee.end);
    case "ArrayExpression":
      return { type: "list", items: node.elements.map(convertNode) };
    case "ObjectExpression":
      return {
        type: "record",
        entries: node.properties.map((property) =>
          property.type === "SpreadElement"
            ? [undefined, convertNode(property.argument)]
            : [convertKey(property.key, property.computed), convertMethod(property)],
        ),
      };
    case "AssignmentExpression": {
      const value = convertNode(node.right);
      return convertAssignment(
        node.left,
        node.operator === "=" ? value : convertBinary(node.operator.slice(0, -1), convertNode(node.left), value),
      );
    }
    case "UpdateExpression": {
      const createStep = (operand: CodeNode, value: string): CodeNode =>
        convertBinary("-", operand, { type: "constant", value });
      const isIncrement = node.operator === "++";
      const update = convertAssignment(node.argument, createStep(convertNode(node.argument), isIncrement ? "-1" : "1"));
      return node.prefix ? update : createStep(update, isIncrement ? "1" : "-1");
    }
    case "UnaryExpression":
      if (node.operator !== "delete") return createTestNode(node.operator, convertChildren(node));
      return createDeletionNode([
        convertNode(node.argument.type === "ChainExpression" ? node.argument.expression : node.argument),
      ]);
    case "BinaryExpression":
    case "LogicalExpression":
      if (isEntryPointTest(node))
        return createSequenceNode([
          ...convertChildren(node),
          createMemberNode(createMemberNode({ type: "name", name: "import" }, "meta"), "main"),
        ]);
      return convertBinary(node.operator, convertNode(node.left), convertNode(node.right));
    case "FunctionExpression":
    case "ArrowFunctionExpression": {
      const value = convertFunction(node);
      // Its own name is in scope in its body only.
      return node.id ? createSequenceNode([convertAssignment(node.id, value)], [node.id.name]) : value;
    }
    case "ClassDeclaration":
    case "ClassExpression":
      return {
        type: "bind",
        bindings: node.type === "ClassDeclaration" ? getBindings(node.id) : [],
        value: convertClass(node),
      };
    case "SpreadElement":
      return { type: "computed", parts: [convertNode(node.argument)], isSpread: true };
    case "ThisExpression":
      return THIS_NODE;
    case "Super":
      return { type: "name", name: "super" };
    case "YieldExpression":
      return {
        type: "yield",
        value: node.delegate
          ? { type: "computed", parts: convertChildren(node), isSpread: true }
          : convertNode(node.argument),
      };
    case "ConditionalExpression":
    case "IfStatement":
      return createIfNode(convertNode(node.test), convertNode(node.consequent), convertNode(node.alternate));
    case "AwaitExpression": {
      const operand = convertNode(node.argument);
      return operand.type === "call" ? { ...operand, isAwaited: true } : operand;
    }
    case "EmptyStatement":
    case "ChainExpression":
    case "ExpressionStatement":
    case "SequenceExpression":
      return { type: "sequence", steps: convertChildren(node) };
    default:
      return { type: "computed", parts: convertChildren(node), isUnmodelled: true };
  }
}
