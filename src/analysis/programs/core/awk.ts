import { createLiteral, createUnknownValue, mergeTaint, type Value, WHOLE_ENVIRONMENT } from "../../model/value.ts";
import { isCredentialName } from "../../paths/secrets.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable } from "../../spec/spec.ts";
import { readInputs } from "./text.ts";
import { printVariableNames } from "./variable-names.ts";

const TOKEN = /"(?:\\[\s\S]|[^"\\])*"?|#[^\n]*|[\w$.]+|\|\||>>|>=|<=|\|&|\n|\S/g;
const REGULAR_EXPRESSION = /(?:\\[\s\S]|\[[^\]\n]{0,200}\]|[^/\\\n])*\/?/y;

function tokeniseAwk(program: string): string[] {
  const tokens: string[] = [];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(program); match; match = TOKEN.exec(program)) {
    const previous = tokens.at(-1) ?? "";
    const isDivision = /[\w$)\]"+-]$/.test(previous.slice(-1)) && !/^(?:print|printf|return|in|case)$/.test(previous);
    if (match[0] === "/" && !isDivision) {
      REGULAR_EXPRESSION.lastIndex = TOKEN.lastIndex;
      TOKEN.lastIndex += REGULAR_EXPRESSION.exec(program)?.[0].length ?? 0;
      tokens.push("0");
    } else if (!match[0].startsWith("#")) tokens.push(match[0]);
  }
  return tokens;
}

/** The string literal at `index`; an unknown value if the token at `adjacentIndex` continues the expression. */
function parseStringOperand(
  invocation: ProgramInvocation,
  tokens: readonly string[],
  index: number,
  adjacentIndex = index + 1,
): Value {
  const token = tokens[index] ?? "";
  const isWholeExpression = /^(?:[;{}()<>\n]|)$/.test(tokens[adjacentIndex] ?? "");
  if (token.startsWith('"') && isWholeExpression) return createLiteral(token.slice(1, -1).replace(/\\(["\\/])/g, "$1"));
  // awk computes this text and does not print it, so `{}` marks the substitution as a stand-in.
  return createUnknownValue(
    token.startsWith('"') ? `${token.slice(1, -1)}$(awk {})` : "$(awk {})",
    invocation.stdin?.taint,
  );
}

/** The string literal assigned to the variable `name`, if every other use of it is `name | getline` or `close(name)`. */
function getConstantCommand(invocation: ProgramInvocation, tokens: readonly string[], name: string): Value | undefined {
  // Upper-case variables are set by awk itself, and other sources or `name=value` arguments can set any.
  if (
    !/^[a-z]\w*$/.test(name) ||
    tokens.includes("SYMTAB") ||
    tokens.includes("\\") ||
    invocation.hasOption("-f -e -i")
  )
    return undefined;
  const assignments = [...invocation.getOptionValues("-v"), ...invocation.operands.slice(1)];
  if (assignments.some(({ text, known }) => !known || text.includes(`${name}=`))) return undefined;
  const [index = 0, ...otherIndexes] = tokens.flatMap((token, index) =>
    !token.endsWith(name) ||
    (/^[;{(\n]$/.test(tokens[index - 1] ?? "") && tokens.slice(index + 1, index + 3).join(" ") === "| getline") ||
    tokens.slice(index - 2, index + 2).join("") === `close(${name})`
      ? []
      : [index],
  );
  if (
    otherIndexes.length > 0 ||
    tokens[index] !== name ||
    tokens[index + 1] !== "=" ||
    !/^[;}\n]$/.test(tokens[index + 3] ?? "")
  )
    return undefined;
  const command = parseStringOperand(invocation, tokens, index + 2);
  return command.known ? command : undefined;
}

function readEnvironment(invocation: ProgramInvocation, name: string | undefined): void {
  const credentials = name?.startsWith('"') ? [name.slice(1, -1)].filter(isCredentialName) : [WHOLE_ENVIRONMENT];
  if (credentials.length > 0) invocation.taint = mergeTaint(invocation.taint, { credentials });
}

function analyseAwkSource(invocation: ProgramInvocation, program: string): void {
  const tokens = tokeniseAwk(program);
  const firstPipeIndex = tokens.indexOf("|");
  let depth = 0;
  let printDepth: number | undefined;
  for (const [index, token] of tokens.entries()) {
    if (token === "(") depth++;
    else if (token === ")") depth--;
    else if (token === "print" || token === "printf") printDepth = depth;
    else if (token === ";" || token === "}" || (token === "\n" && !/^[,\\]$/.test(tokens[index - 1] ?? "")))
      printDepth = undefined;
    else if (token === "system") invocation.runShell(parseStringOperand(invocation, tokens, index + 2));
    else if (token === "ENVIRON")
      readEnvironment(invocation, tokens[index + 1] === "[" ? tokens[index + 2] : undefined);
    else if (token === "@" || token.startsWith('"/inet')) invocation.checkCode(createUnknownValue(token));
    else if (token === "<" && tokens.slice(Math.max(index - 2, 0), index).includes("getline"))
      invocation.read(parseStringOperand(invocation, tokens, index + 1));
    else if (token === "|" || token === "|&") {
      // Only the first, so that the cost stays linear in the number of tokens.
      const isFirstPipe = index === firstPipeIndex;
      const feedsGetline = tokens[index + 1] === "getline";
      const command = feedsGetline
        ? (isFirstPipe && getConstantCommand(invocation, tokens, tokens[index - 1] ?? "")) ||
          parseStringOperand(invocation, tokens, index - 1, index - 2)
        : parseStringOperand(invocation, tokens, index + 1);
      invocation.runShell(command, { stdin: createUnknownValue("$(awk)", invocation.taint) });
    } else if ((token === ">" || token === ">>") && printDepth === depth) {
      invocation[token === ">" ? "overwrite" : "append"](parseStringOperand(invocation, tokens, index + 1));
    }
  }
}

function analyseAwk(invocation: ProgramInvocation): void {
  const hasProgramOption = invocation.hasOption("-f -e");
  const paths = invocation.operands.slice(hasProgramOption ? 0 : 1).filter(({ text }) => !/^\w+=/.test(text));
  const namesOnly =
    invocation.getOptionValue("-F")?.text === "=" && /^\{ ?print \$1 ?\}$/.test(invocation.operands[0]?.text ?? "");
  const setsVariables = invocation.hasOption("-v -i -W --csv") || paths.length < invocation.operands.length - 1;
  if (namesOnly && !hasProgramOption && !setsVariables && printVariableNames(invocation, paths)) return;
  const inPlace = invocation.getOptionValues("-i").some(({ text }) => text === "inplace");
  if (inPlace) for (const path of paths) invocation.edit(path);
  else readInputs(invocation, paths);
  for (const program of hasProgramOption ? invocation.getOptionValues("-e") : invocation.operands.slice(0, 1)) {
    if (!program.known && !program.isPlainToken) invocation.recordUnknown("shell:unknown.code");
    analyseAwkSource(invocation, program.text);
  }
  for (const path of [...invocation.getOptionValues("-f"), ...(inPlace ? [] : invocation.getOptionValues("-i"))])
    analyseAwkSource(invocation, invocation.loadScript(path) ?? "");
  invocation.print(createUnknownValue("$(awk)", invocation.taint));
}

function analyseQueryTool(invocation: ProgramInvocation): void {
  const operands = invocation.operands.slice(
    /^(?:e|eval|ea|eval-all)$/.test(invocation.operands[0]?.text ?? "") ? 1 : 0,
  );
  const hasOnlyFileOperand =
    invocation.program === "yq" && operands.length === 1 && /\w\.(?:ya?ml|json)$/.test(operands[0]?.text ?? "");
  const expression = invocation.hasOption("-f") || hasOnlyFileOperand ? undefined : operands[0];
  // Version 3 of yq takes a subcommand, one file and then a path expression and a value.
  const hasSubcommand =
    invocation.program === "yq" && operands.length > 1 && /^(?:r|read|w|write|d|delete)$/.test(expression?.text ?? "");
  // Only the operands after `--args` are not files.
  const argumentsIndex = invocation.args.findIndex(({ text }) => /^--(?:json)?args$/.test(text));
  const paths = operands
    .slice(expression ? 1 : 0, hasSubcommand ? 2 : undefined)
    .filter((operand) => argumentsIndex < 0 || invocation.args.indexOf(operand) < argumentsIndex);
  for (const [call, path] of expression?.text.matchAll(
    /(?<![.\w"$])(?:str)?load(?:_?(?:str|xml|props|base64))?\((?:"([^"\\]*)"\))?/g,
  ) ?? [])
    invocation.read(path ?? createUnknownValue(`${call}…)`));
  for (const [index, value] of invocation.getOptionValues("--slurpfile --rawfile").entries())
    if (index % 2 === 1) invocation.read(value);
  for (const [, name] of expression?.text.matchAll(/(?:\$ENV|(?<![.\w"$])(?:str)?env)\b(?:[.(](\w+))?/g) ?? []) {
    readEnvironment(invocation, name && `"${name}"`);
  }
  if (invocation.hasOption("-i")) for (const path of paths) invocation.edit(path);
  else readInputs(invocation, paths);
}

export const queryPrograms: ProgramTable = {
  "awk gawk mawk nawk": {
    options:
      "-F|--field-separator= -v|--assign= -f|--file= -e|--source= -i|--include= -W= -[bMP] --posix --re-interval --csv",
    stopAtOperand: true,
    effects: analyseAwk,
  },
  "jq gojq jaq": {
    options: `-r|--raw-output -j|--join-output -c|--compact-output -n|--null-input -s|--slurp -e|--exit-status -S|--sort-keys
      -R|--raw-input -C|--color-output -M|--monochrome-output -a|--ascii-output --tab --indent= --stream --seq --unbuffered
      --raw-output0 --arg== --argjson== --slurpfile== --rawfile== --args|--jsonargs -f|--from-file=read -L=`,
    effects: analyseQueryTool,
  },
  "yq xq tomlq": {
    options: `-[rcnePCMNyYjS] -i|--inplace|--in-place -o|--output-format= -p|--input-format= -I|--indent= --prettyPrint --no-doc
      --arg== -f|--from-file=read`,
    effects: analyseQueryTool,
  },
};
