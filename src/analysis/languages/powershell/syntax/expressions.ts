import type { PowerShellNode } from "./nodes.ts";
import type { Scanner } from "./scanner.ts";
import { parseBlock, parseEnclosed, parseStatement } from "./statements.ts";
import { parseString, parseVariable } from "./strings.ts";

const NUMBER = /(?:0x[\da-f]+|\d+(?:\.\d+)?(?:e[+-]?\d+)?|\.\d+)[dl]?(?:[kmgtp]b)?/iy;
const NAME = /[\p{L}_][\p{L}\d_]*/uy;
const HASH_KEY = /[\p{L}_][\p{L}\d_.-]*/uy;
const TYPE_NAME = /[\w.+`]+(?:\[[\w.,[\] ]{0,200}\](?=\]))?/y;
const UNARY = /[-–—](?:not|bnot|split|join)\b|\+\+|--|[!,+-]/iy;
const BINARY = /[-–—][a-z]+|\.\.|\?\?(?!=)|[-+*/%](?!=)|[?:](?=\s)/iy;
const BINARY_OR_COMMA = new RegExp(`,|${BINARY.source}`, "iy");
const ACCESS = /(?:\??\.|::)(?=[\p{L}_$'"(])/uy;
const OPERAND_START = /[^\S\r\n]*(?:[$@('"‘“[{\d]|-\d)/y;
const MAX_CHAIN_LENGTH = 100;

export const EXPRESSION_START = new RegExp(
  `[$@('"‘’‚‛“”„[{!,+]|[-–—](?:not|split|join|\\d|\\$|-\\$)|${NUMBER.source}(?![\\p{L}_\\\\])`,
  "iuy",
);

function parseHash(scanner: Scanner): PowerShellNode {
  const entries: [PowerShellNode, PowerShellNode][] = [];
  for (;;) {
    do scanner.skipLines();
    while (scanner.accept(";"));
    if (scanner.accept("}")) return { type: "hash", entries };
    const name = scanner.consumeMatch(HASH_KEY);
    const key: PowerShellNode = name ? { type: "text", value: name } : parseOperand(scanner);
    scanner.skipWhitespace();
    scanner.expect("=");
    scanner.skipLines();
    entries.push([key, parseStatement(scanner)]);
  }
}

/** A type, a cast, or an attribute such as `[Parameter(Mandatory)]`. */
function parseType(scanner: Scanner): PowerShellNode {
  const name = scanner.consumeMatch(TYPE_NAME) ?? scanner.fail();
  if (scanner.accept("(")) parseAttributeArguments(scanner);
  scanner.expect("]");
  if (!scanner.peek(OPERAND_START)) return { type: "typeName", name };
  scanner.skipWhitespace();
  return { type: "typeName", name, operand: parseOperand(scanner) };
}

/** Attribute arguments are constants or validators, so they are discarded. */
function parseAttributeArguments(scanner: Scanner): void {
  while (!scanner.accept(")")) {
    if (scanner.nextCharacter === "{") parseBlock(scanner);
    else if (!scanner.consumeMatch(/[\w\s,=$.:[\]-]+/y) && !parseString(scanner)) scanner.fail();
  }
}

function parsePrimary(scanner: Scanner): PowerShellNode {
  const opening = scanner.consumeMatch(/[$@]?\(/y);
  if (opening) return { type: "group", body: parseEnclosed(scanner, ")"), isArray: opening === "@(" };
  if (scanner.accept("@{")) return parseHash(scanner);
  if (scanner.nextCharacter === "{") return parseBlock(scanner);
  if (scanner.accept("[")) return parseType(scanner);
  const number = scanner.consumeMatch(NUMBER);
  if (number) return { type: "text", value: number };
  return parseString(scanner) ?? parseVariable(scanner) ?? scanner.fail();
}

/** Parses the arguments after an opening parenthesis, through the closing one. */
export function parseArguments(scanner: Scanner): PowerShellNode[] {
  const argumentNodes: PowerShellNode[] = [];
  scanner.skipLines();
  while (!scanner.accept(")")) {
    let argument = parseExpression(scanner, BINARY);
    while (argument.type === "typeName" && !argument.operand && scanner.consumeAcrossLines(/(?=[$[])/y)) {
      argument = parseExpression(scanner, BINARY);
    }
    if (scanner.consumeAcrossLines(/=/y)) {
      scanner.skipLines();
      argument = { type: "assignment", target: argument, operator: "=", value: parseExpression(scanner, BINARY) };
    }
    argumentNodes.push(argument);
    scanner.skipLines();
    if (scanner.nextCharacter !== ")") scanner.expect(",");
    scanner.skipLines();
  }
  return argumentNodes;
}

/** Parses a primary expression and its postfix member accesses, calls and indexes. */
export function parseValue(scanner: Scanner): PowerShellNode {
  return scanner.parseNested(() => {
    let object = parsePrimary(scanner);
    for (let chainLength = 0; chainLength < MAX_CHAIN_LENGTH; chainLength++) {
      if (scanner.consumeMatch(ACCESS)) {
        const identifier = scanner.consumeMatch(NAME);
        const name: PowerShellNode = identifier ? { type: "text", value: identifier } : parsePrimary(scanner);
        object = { type: "member", object, name };
        if (scanner.accept("(")) object.arguments = parseArguments(scanner);
        else if (scanner.nextCharacter === "{") object.arguments = [parseBlock(scanner)];
      } else if (object.type !== "typeName" && scanner.accept("[")) {
        object = { type: "operation", operators: ["["], operands: [object, parseExpression(scanner)] };
        scanner.expect("]");
      } else return object;
    }
    return scanner.fail();
  });
}

function parseOperand(scanner: Scanner): PowerShellNode {
  scanner.skipWhitespace();
  const operator = scanner.consumeMatch(UNARY);
  if (operator)
    return { type: "operation", operators: [operator], operands: [scanner.parseNested(() => parseOperand(scanner))] };
  const value = parseValue(scanner);
  const incrementOperator = scanner.consumeMatch(/\+\+|--/y);
  return incrementOperator ? { type: "assignment", target: value, operator: incrementOperator, value } : value;
}

/**
 * Operators stay in a flat list: only concatenation and arrays need values, and `applyOperators` handles their
 * precedence.
 */
export function parseExpression(scanner: Scanner, binary: RegExp = BINARY_OR_COMMA): PowerShellNode {
  const first = parseOperand(scanner);
  const operands = [first];
  const operators: string[] = [];
  for (;;) {
    scanner.skipWhitespace();
    const operator = scanner.consumeMatch(binary);
    if (!operator) return operators.length ? { type: "operation", operators, operands } : first;
    scanner.skipLines();
    operators.push(operator.toLowerCase());
    operands.push(parseOperand(scanner));
  }
}
