import { EXPRESSION_START, parseExpression, parseValue } from "./expressions.ts";
import type { CommandNode, ParameterNode, PipelineStage, PowerShellNode, RedirectionNode } from "./nodes.ts";
import type { Scanner } from "./scanner.ts";
import { parseStatement } from "./statements.ts";
import { parseBareWord } from "./strings.ts";

const COMMAND_END = /[\r\n;|&)}]|$/y;
const PARAMETER = /[-–—―][\p{L}?_][\p{L}\d_?-]*(?::|(?=[\s;|&(){},]|$))/uy;
const VALUE_START = /[('"‘’‚‛“”„{]|@[({'"]|\$[\w({?]/y;
const WORD_END = /[\s;,|&(){}>]|$/y;
const ASSIGNMENT = /(?:[-+*/%]|\?\?)?=/y;

function parseAtom(scanner: Scanner): PowerShellNode {
  const splat = scanner.consumeMatch(/@\w+(?=[\s;|)}]|$)/y);
  if (splat) return { type: "variable", name: splat.slice(1), splat: true };
  if (!scanner.peek(VALUE_START)) return parseBareWord(scanner);
  const startsWithVariable = scanner.nextCharacter === "$";
  const value = parseValue(scanner);
  if (!startsWithVariable || scanner.peek(WORD_END) !== undefined) return value;
  return { type: "template", parts: [value, parseBareWord(scanner)] };
}

function parseArgument(scanner: Scanner): PowerShellNode {
  const first = parseAtom(scanner);
  const operands = [first];
  for (scanner.skipWhitespace(); scanner.accept(","); scanner.skipWhitespace()) {
    scanner.skipLines();
    operands.push(parseAtom(scanner));
  }
  return operands.length > 1 ? { type: "operation", operators: operands.slice(1).map(() => ","), operands } : first;
}

function parseRedirection(scanner: Scanner, redirections: RedirectionNode[]): boolean {
  if (scanner.consumeMatch(/[1-6*]>&[12]/y)) return true;
  const operator = scanner.consumeMatch(/[1-6*]?>>?/y);
  if (!operator) return false;
  scanner.skipWhitespace();
  redirections.push({ append: operator.endsWith(">>"), target: parseAtom(scanner) });
  return true;
}

function parseWord(scanner: Scanner): PowerShellNode | ParameterNode {
  const parameter = scanner.consumeMatch(PARAMETER);
  if (!parameter) return parseArgument(scanner);
  if (!parameter.endsWith(":")) return { type: "parameter", name: parameter.slice(1) };
  scanner.skipWhitespace();
  return { type: "parameter", name: parameter.slice(1, -1), value: parseArgument(scanner) };
}

function parseCommand(scanner: Scanner, redirections: RedirectionNode[]): CommandNode {
  const callOperator = scanner.consumeMatch(/&|\.(?=[\s$('"{])/y);
  scanner.skipWhitespace();
  const command: CommandNode = {
    type: "command",
    offset: scanner.position,
    name: callOperator ? parseAtom(scanner) : parseBareWord(scanner),
    words: [],
  };
  for (scanner.skipWhitespace(); scanner.peek(COMMAND_END) === undefined; scanner.skipWhitespace()) {
    if (scanner.accept("--%")) {
      const verbatim = scanner.consumeMatch(/[^\r\n|]*/y) ?? "";
      for (const [word] of verbatim.matchAll(/(?:"[^"]*"?|[^\s"])+/g)) {
        command.words.push({ type: "text", value: word.replaceAll('"', "") });
      }
    } else if (!parseRedirection(scanner, redirections)) command.words.push(parseWord(scanner));
  }
  return command;
}

function parseStage(scanner: Scanner): PipelineStage {
  const redirections: RedirectionNode[] = [];
  if (!scanner.peek(EXPRESSION_START)) return { node: parseCommand(scanner, redirections), redirections };
  const node = parseExpression(scanner);
  const operator = scanner.consumeMatch(ASSIGNMENT);
  if (operator) {
    scanner.skipLines();
    return { node: { type: "assignment", target: node, operator, value: parseStatement(scanner) }, redirections };
  }
  while (parseRedirection(scanner, redirections)) scanner.skipWhitespace();
  return { node, redirections };
}

function parsePipeline(scanner: Scanner): PowerShellNode {
  const stages = [parseStage(scanner)];
  while (scanner.consumeAcrossLines(/\|(?!\|)/y)) {
    scanner.skipLines();
    stages.push(parseStage(scanner));
  }
  return { type: "pipeline", stages };
}

/** Pipelines joined by `&&` and `||`. */
export function parseChain(scanner: Scanner): PowerShellNode {
  const first = parsePipeline(scanner);
  const body = [first];
  const conditionalPipelines: PowerShellNode[] = [];
  for (let operator = scanner.consumeMatch(/&&|\|\|/y); operator; operator = scanner.consumeMatch(/&&|\|\|/y)) {
    scanner.skipLines();
    (operator === "&&" && conditionalPipelines.length === 0 ? body : conditionalPipelines).push(parsePipeline(scanner));
  }
  if (conditionalPipelines.length) body.push({ type: "branches", arms: conditionalPipelines, loop: false });
  return body.length > 1 ? { type: "group", body } : first;
}
