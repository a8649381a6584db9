import { parseArguments, parseValue } from "./expressions.ts";
import type { BlockNode, ParameterDeclaration, PowerShellNode } from "./nodes.ts";
import { parseChain } from "./pipelines.ts";
import { Scanner } from "./scanner.ts";
import { parseBareWord, parseVariable } from "./strings.ts";

const KEYWORD =
  /(?:if|while|for|foreach|switch)(?=\s*\(|\s+-)|(?:do|try|trap|begin|process|end)(?=\s*\{)|(?:function|filter)(?=\s)|(?:class|enum)(?=\s+\w+\s*[:{])|(?:return|throw|exit|break|continue)(?![^\s;)}])/iy;
const PARAMETERS = /(?:\[(?:CmdletBinding|OutputType)\([\w\s=$,.'"[\]]*\)\]\s*){0,2}param\s*\(/iy;
/** The modifiers, type and name of a class member. */
const MEMBER_HEADER = /[\w$[][\w \t$.,[\]]*/y;
const STATEMENT_END = /[\r\n;&)}]|$/y;

function parseStatements(scanner: Scanner): PowerShellNode[] {
  const body: PowerShellNode[] = [];
  for (;;) {
    do scanner.skipLines();
    while (scanner.accept(";"));
    if (scanner.peek(/[)}]|$/y) !== undefined) return body;
    const statement = parseStatement(scanner);
    body.push(statement);
    scanner.skipWhitespace();
    if (statement.type !== "pipeline") continue;
    if (scanner.peek(STATEMENT_END) === undefined) scanner.fail();
    scanner.accept("&");
  }
}

/** The statements after an opening bracket, up to `closing`. */
export function parseEnclosed(scanner: Scanner, closing: string): PowerShellNode[] {
  const body = parseStatements(scanner);
  scanner.expect(closing);
  return body;
}

function getDeclarations(node: PowerShellNode | undefined): ParameterDeclaration[] {
  if (node?.type === "assignment")
    return getDeclarations(node.target).map((parameter) => ({ ...parameter, defaultValue: node.value }));
  if (node?.type === "typeName")
    return getDeclarations(node.operand).map((parameter) => ({
      ...parameter,
      isSwitch: parameter.isSwitch || /^switch$/i.test(node.name),
    }));
  return node?.type === "variable" ? [{ name: node.name.toLowerCase(), isSwitch: false }] : [];
}

function createBlock(declarations: PowerShellNode[], body: PowerShellNode[]): BlockNode {
  return { type: "block", parameters: declarations.flatMap(getDeclarations), body };
}

export function parseBlock(scanner: Scanner, headerParameters: PowerShellNode[] = []): BlockNode {
  scanner.skipLines();
  scanner.expect("{");
  const declarations = scanner.consumeAcrossLines(PARAMETERS) ? parseArguments(scanner) : headerParameters;
  return createBlock(declarations, parseEnclosed(scanner, "}"));
}

function parseBody(scanner: Scanner): PowerShellNode {
  return { type: "group", body: parseBlock(scanner).body };
}

function parseCondition(scanner: Scanner): PowerShellNode {
  if (!scanner.consumeAcrossLines(/\(/y)) scanner.fail();
  return { type: "group", body: parseEnclosed(scanner, ")") };
}

function parseIf(scanner: Scanner): PowerShellNode {
  const arms: PowerShellNode[] = [];
  do arms.push(parseCondition(scanner), parseBody(scanner));
  while (scanner.consumeAcrossLines(/elseif\b/iy));
  if (scanner.consumeAcrossLines(/else\b/iy)) arms.push(parseBody(scanner));
  return { type: "if", arms };
}

function parseTry(scanner: Scanner): PowerShellNode {
  const arms = [parseBody(scanner)];
  while (scanner.consumeAcrossLines(/catch\b[\w\s.,[\]]*|finally\b/iy)) arms.push(parseBody(scanner));
  return { type: "branches", arms, loop: false };
}

function parseForeach(scanner: Scanner): PowerShellNode {
  if (!scanner.consumeAcrossLines(/\(\s*/y)) scanner.fail();
  const variable = parseVariable(scanner) ?? scanner.fail();
  if (!scanner.consumeAcrossLines(/in\b/iy)) scanner.fail();
  const iterable: PowerShellNode = { type: "group", body: parseEnclosed(scanner, ")") };
  return { type: "foreach", variable, iterable, body: parseBlock(scanner).body };
}

function parseSwitch(scanner: Scanner): PowerShellNode {
  let hasOptions = false;
  while (scanner.consumeAcrossLines(/-\w+/y)) hasOptions = true;
  const subject = parseCondition(scanner);
  if (!scanner.consumeAcrossLines(/\{/y)) scanner.fail();
  const arms: PowerShellNode[] = [];
  while (!scanner.consumeAcrossLines(/\}/y)) {
    scanner.skipLines();
    const label = scanner.nextCharacter === "{" ? parseBody(scanner) : undefined;
    arms.push(label ?? (scanner.peek(/[$('"]/y) ? parseValue(scanner) : parseBareWord(scanner)), parseBody(scanner));
    scanner.consumeAcrossLines(/;/y);
  }
  return { type: "switch", subject, arms, hasOptions };
}

function parseFunction(scanner: Scanner): PowerShellNode {
  const name = scanner.consumeAcrossLines(/[^\s(){};]+/y) ?? scanner.fail();
  const headerParameters = scanner.consumeAcrossLines(/\(/y) ? parseArguments(scanner) : [];
  return { type: "function", name: name.replace(/^\w+:/, ""), block: parseBlock(scanner, headerParameters) };
}

/** Calls of methods are not resolved, so each method and property initializer counts as code that may run. */
function parseClass(scanner: Scanner): PowerShellNode {
  if (!scanner.consumeAcrossLines(/[\w\s:,.]+\{/y)) scanner.fail();
  const arms: PowerShellNode[] = [];
  while (!scanner.consumeAcrossLines(/\}/y)) {
    if (!scanner.consumeAcrossLines(MEMBER_HEADER)) scanner.fail();
    if (scanner.accept("(")) {
      parseArguments(scanner);
      if (scanner.consumeAcrossLines(/:\s*base\s*\(/iy)) arms.push(...parseArguments(scanner));
      arms.push(parseBody(scanner));
    } else if (scanner.accept("=")) {
      scanner.skipWhitespace();
      arms.push(parseStatement(scanner));
    }
    scanner.consumeAcrossLines(/;/y);
  }
  return { type: "branches", arms, loop: false };
}

function parseKeyword(scanner: Scanner, keyword: string): PowerShellNode {
  switch (keyword) {
    case "if":
      return parseIf(scanner);
    case "class":
      return parseClass(scanner);
    case "enum":
      if (!scanner.consumeAcrossLines(/[\w\s:]+\{[\w\s=;-]*\}/y)) scanner.fail();
      return { type: "group", body: [] };
    case "try":
      return parseTry(scanner);
    case "foreach":
      return parseForeach(scanner);
    case "switch":
      return parseSwitch(scanner);
    case "function":
    case "filter":
      return parseFunction(scanner);
    case "while":
    case "for":
      return { type: "branches", arms: [parseCondition(scanner), parseBody(scanner)], loop: true };
    case "do": {
      const body = parseBody(scanner);
      if (!scanner.consumeAcrossLines(/while|until/iy)) scanner.fail();
      return { type: "branches", arms: [body, parseCondition(scanner)], loop: true };
    }
    case "trap":
    case "begin":
    case "process":
    case "end":
      return { type: "branches", arms: [parseBody(scanner)], loop: false };
    default:
      scanner.skipWhitespace();
      return {
        type: "jump",
        keyword,
        value: scanner.peek(STATEMENT_END) === undefined ? parseChain(scanner) : undefined,
      };
  }
}

export function parseStatement(scanner: Scanner): PowerShellNode {
  return scanner.parseNested(() => {
    const keyword = scanner.consumeMatch(KEYWORD);
    return keyword ? parseKeyword(scanner, keyword.toLowerCase()) : parseChain(scanner);
  });
}

/** Throws `PowerShellSyntaxError` if `source` is invalid or unsupported. */
export function parseScript(source: string): BlockNode {
  const scanner = new Scanner(source);
  const declarations = scanner.consumeAcrossLines(PARAMETERS) ? parseArguments(scanner) : [];
  const body = parseStatements(scanner);
  if (scanner.position < source.length) scanner.fail();
  return createBlock(declarations, body);
}
