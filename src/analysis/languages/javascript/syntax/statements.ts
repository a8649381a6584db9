import type * as Acorn from "acorn";
import {
  type CodeNode,
  createIfNode,
  createMemberNode,
  createSequenceNode,
  createTextNode,
  EMPTY_NODE,
  type NameBinding,
  UNKNOWN_NODE,
} from "../../syntax-tree.ts";
import {
  convertAssignment,
  convertKey,
  convertMemberTargets,
  getBindings,
  getKeyName,
  listDeclaredNames,
} from "./bindings.ts";
import { convertFunction } from "./definitions.ts";
import { convertNode, UNDEFINED_NODE } from "./nodes.ts";
import { state } from "./state.ts";

function convertImport(node: Acorn.ImportDeclaration): CodeNode {
  const bindings = node.specifiers.map((specifier): NameBinding => {
    const { name } = specifier.local;
    if (specifier.type === "ImportSpecifier")
      return { name, selectors: [{ key: convertKey(specifier.imported, false) }] };
    const isLocalDefault =
      specifier.type === "ImportDefaultSpecifier" && /^\.{0,2}\/(?!.*\.json$)/.test(String(node.source.value));
    return isLocalDefault ? { name, selectors: [{ key: createTextNode("default") }] } : { name };
  });
  return { type: "bind", bindings, value: { type: "module", name: String(node.source.value) } };
}

/** An export is a variable of the module. */
function convertExport(node: Acorn.ExportNamedDeclaration): CodeNode {
  const source: CodeNode | undefined = node.source ? { type: "module", name: String(node.source.value) } : undefined;
  const aliases = node.specifiers
    .filter(({ local, exported }) => source || getKeyName(local) !== getKeyName(exported))
    .map(
      ({ local, exported }): CodeNode => ({
        type: "bind",
        bindings: [{ name: getKeyName(exported) }],
        value: source ? createMemberNode(source, getKeyName(local)) : convertNode(local),
      }),
    );
  return createSequenceNode([source ?? convertNode(node.declaration), ...aliases]);
}

function convertForEach(node: Acorn.ForOfStatement | Acorn.ForInStatement): CodeNode {
  const source = convertNode(node.right);
  const iterable: CodeNode =
    node.type === "ForOfStatement" ? source : { type: "operation", operator: "keys", parts: [source] };
  if (node.left.type === "VariableDeclaration" && node.left.kind === "var")
    state.hoistedNames.push(...listDeclaredNames(node.left, true));
  return {
    type: "each",
    bindings: getBindings(node.left),
    iterable,
    body: createSequenceNode([...convertMemberTargets(node.left), convertNode(node.body)]),
    locals: listDeclaredNames(node.left),
  };
}

function convertTry({ block, handler, finalizer }: Acorn.TryStatement): CodeNode {
  const bindings = getBindings(handler?.param);
  const steps: CodeNode[] = [{ type: "bind", bindings, value: UNKNOWN_NODE }, convertNode(handler?.body)];
  return {
    type: "try",
    body: convertNode(block),
    handlers: handler
      ? [
          createSequenceNode(
            steps,
            bindings.map(({ name }) => name),
          ),
        ]
      : [],
    finalizer: finalizer ? convertNode(finalizer) : undefined,
  };
}

function convertSwitch({ discriminant, cases }: Acorn.SwitchStatement): CodeNode {
  const branches = cases.map(({ test, consequent }) => ({
    test: test ? convertNode(test) : undefined,
    body: convertBlock(consequent, false),
  }));
  return createSequenceNode(
    [{ type: "switch", value: convertNode(discriminant), cases: branches }],
    cases.flatMap(({ consequent }) => consequent.flatMap((statement) => listDeclaredNames(statement))),
  );
}

function convertBlock(body: readonly Acorn.AnyNode[], hasScope: boolean): CodeNode {
  const isHoisted = (node: Acorn.AnyNode): boolean =>
    /^(?:Function|Import)Declaration$/.test(("declaration" in node ? node.declaration : node)?.type ?? "");
  return createSequenceNode(
    [...body.filter(isHoisted), ...body.filter((node) => !isHoisted(node))].map(convertNode),
    hasScope ? body.flatMap((node) => listDeclaredNames(node)) : undefined,
  );
}

/** Returns `undefined` if `node` is an expression, or has the same form as one. */
export function convertStatement(node: Acorn.AnyNode): CodeNode | undefined {
  switch (node.type) {
    case "Program":
    case "BlockStatement":
      return convertBlock(node.body, node.type !== "Program");
    case "ImportDeclaration":
      return convertImport(node);
    case "ExportAllDeclaration":
      return {
        type: "bind",
        bindings: [{ name: node.exported ? getKeyName(node.exported) : "*" }],
        value: { type: "module", name: String(node.source.value) },
      };
    case "ExportNamedDeclaration":
      return convertExport(node);
    case "ExportDefaultDeclaration":
      return { type: "bind", bindings: [{ name: "default" }], value: convertNode(node.declaration) };
    case "VariableDeclaration": {
      const isVar = node.kind === "var";
      if (isVar) state.hoistedNames.push(...listDeclaredNames(node, true));
      const declarations = node.declarations.filter(({ init }) => init || !isVar);
      return createSequenceNode(
        declarations.map(({ id, init }) => convertAssignment(id, init ? convertNode(init) : UNDEFINED_NODE)),
      );
    }
    case "FunctionDeclaration":
      return { type: "bind", bindings: getBindings(node.id), value: convertFunction(node) };
    case "ReturnStatement":
      return { type: "return", value: node.argument ? convertNode(node.argument) : UNDEFINED_NODE };
    case "ThrowStatement":
      return { type: "throw", value: convertNode(node.argument) };
    case "BreakStatement":
    case "ContinueStatement":
      return { type: node.type === "BreakStatement" ? "break" : "continue", label: node.label?.name };
    case "LabeledStatement":
      return { type: "label", label: node.label.name, body: convertNode(node.body) };
    case "ForOfStatement":
    case "ForInStatement":
      return convertForEach(node);
    case "ForStatement": {
      const test: CodeNode = node.test ? convertNode(node.test) : { type: "constant", value: "true" };
      return createSequenceNode(
        [
          convertNode(node.init),
          { type: "loop", test, body: convertNode(node.body), update: convertNode(node.update) },
        ],
        listDeclaredNames(node.init),
      );
    }
    case "WhileStatement":
      return { type: "loop", test: convertNode(node.test), body: convertNode(node.body) };
    case "DoWhileStatement":
      return {
        type: "loop",
        test: { type: "constant", value: "true" },
        body: convertNode(node.body),
        update: createIfNode(convertNode(node.test), EMPTY_NODE, { type: "break" }),
      };
    case "SwitchStatement":
      return convertSwitch(node);
    case "TryStatement":
      return convertTry(node);
    default:
      return undefined;
  }
}
