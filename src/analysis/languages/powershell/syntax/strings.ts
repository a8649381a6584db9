import type { PowerShellNode, VariableNode } from "./nodes.ts";
import type { Scanner } from "./scanner.ts";
import { parseEnclosed } from "./statements.ts";

// PowerShell treats typographic quotes as ASCII quotes.
const SINGLE_QUOTE = /['‘’‚‛]/y;
const DOUBLE_QUOTE = /["“”„]/y;
const LITERAL_RUN = /[^'‘’‚‛]*/y;
const EXPANDABLE_RUN = /[^"“”„`$\r\n]+/y;
const BARE_RUN = /[^\s'‘’‚‛"“”„`$;,|&(){}]+/y;
const HERE_START = /@['‘’‚‛"“”„][^\S\r\n]*(?:\r\n?|\n)/y;
const HERE_LITERAL_END = /(?:\r\n?|\n)['‘’‚‛]@/g;
const HERE_EXPANDABLE_END = /(?:\r\n?|\n)["“”„]@/y;
const VARIABLE = /\$(?:\{[^}$]{0,999}\}|(?:\w+:(?=\w))?[\p{L}\d_]+|[$?^])/uy;
const CODE_POINT = /u\{(?:10|[\da-f])?[\da-f]{1,4}\}/iy;
const ESCAPES = new Map(Object.entries({ 0: "\0", a: "\x07", b: "\b", e: "\x1b", f: "\f", n: "\n", r: "\r", t: "\t" }));

export function parseVariable(scanner: Scanner): VariableNode | undefined {
  const text = scanner.consumeMatch(VARIABLE);
  if (text) return { type: "variable", name: text[1] === "{" ? text.slice(2, -1) : text.slice(1) };
}

function consumeCharacter(scanner: Scanner): string {
  return scanner.source[scanner.position++] ?? scanner.fail();
}

/** An escape, a variable, a subexpression or one plain character. */
function parseSpecial(scanner: Scanner): PowerShellNode {
  if (scanner.accept("`")) {
    const codePoint = scanner.consumeMatch(CODE_POINT);
    if (codePoint) return { type: "text", value: String.fromCodePoint(Number.parseInt(codePoint.slice(2), 16)) };
    const character = consumeCharacter(scanner);
    return { type: "text", value: ESCAPES.get(character) ?? character };
  }
  if (scanner.accept("$(")) return { type: "group", body: parseEnclosed(scanner, ")") };
  return parseVariable(scanner) ?? { type: "text", value: consumeCharacter(scanner) };
}

function parseExpandable(scanner: Scanner, end: RegExp): PowerShellNode {
  const parts: PowerShellNode[] = [];
  for (;;) {
    if (scanner.consumeMatch(end)) {
      if (end !== DOUBLE_QUOTE || !scanner.consumeMatch(DOUBLE_QUOTE)) return { type: "template", parts };
      parts.push({ type: "text", value: '"' });
    } else {
      const value = scanner.consumeMatch(EXPANDABLE_RUN);
      parts.push(value ? { type: "text", value } : parseSpecial(scanner));
    }
  }
}

function parseLiteral(scanner: Scanner): PowerShellNode {
  let value = "";
  for (;;) {
    value += scanner.consumeMatch(LITERAL_RUN);
    if (!scanner.consumeMatch(SINGLE_QUOTE)) scanner.fail();
    if (!scanner.consumeMatch(SINGLE_QUOTE)) return { type: "text", value };
    value += "'";
  }
}

function parseHereString(scanner: Scanner, opening: string): PowerShellNode {
  const start = scanner.position;
  // The line break that opens an empty here-string also closes it.
  scanner.position--;
  if (/["“”„]/.test(opening)) {
    if (scanner.consumeMatch(HERE_EXPANDABLE_END)) return { type: "text", value: "" };
    scanner.position = start;
    return parseExpandable(scanner, HERE_EXPANDABLE_END);
  }
  HERE_LITERAL_END.lastIndex = scanner.position;
  const end = HERE_LITERAL_END.exec(scanner.source) ?? scanner.fail();
  scanner.position = HERE_LITERAL_END.lastIndex;
  return { type: "text", value: scanner.source.slice(start, end.index) };
}

export function parseString(scanner: Scanner): PowerShellNode | undefined {
  if (scanner.consumeMatch(SINGLE_QUOTE)) return parseLiteral(scanner);
  if (scanner.consumeMatch(DOUBLE_QUOTE)) return parseExpandable(scanner, DOUBLE_QUOTE);
  const opening = scanner.consumeMatch(HERE_START);
  if (opening) return parseHereString(scanner, opening);
}

/** An unquoted argument, which may hold quoted parts and variables. */
export function parseBareWord(scanner: Scanner): PowerShellNode {
  const parts: PowerShellNode[] = [];
  for (;;) {
    const value = scanner.consumeMatch(BARE_RUN);
    const isSpecial = scanner.nextCharacter === "$" || (scanner.nextCharacter === "`" && !scanner.peek(/`[\r\n]/y));
    const part: PowerShellNode | undefined = value
      ? { type: "text", value, bare: true }
      : isSpecial
        ? parseSpecial(scanner)
        : parseString(scanner);
    if (!part) return parts.length > 1 ? { type: "template", parts } : (parts[0] ?? scanner.fail());
    parts.push(part);
  }
}
