import { forEachChild, type ParsedScript, type SyntaxNode, type WordPart } from "unbash";
import type { Dialect } from "../../model/action.ts";
import { createWordSet } from "../../paths/names.ts";
import type { Frame } from "../../runtime/frame.ts";

type NodePredicate = (node: SyntaxNode, source: string) => boolean;

const POSIX_NODES = `Script Statement CompoundList AndOr Pipeline Negation Command Redirected If Elif For While Function
  Subshell BraceGroup Case CaseItem Word Literal Glob SingleQuoted DoubleQuoted SimpleExpansion ParameterExpansion Default
  Remove CommandExpansion ArithmeticExpansion ArithmeticBinary ArithmeticUnary ArithmeticTernary ArithmeticGroup
  ArithmeticWord ArithmeticCommandExpansion Assignment Redirect FileDescriptor HereDoc HereDocDelimiter HereDocBody Time`;

/** The syntax that a dialect reads as bash does, or whose difference is modelled. */
const ALLOWED_NODES = {
  sh: createWordSet(POSIX_NODES),
  zsh: createWordSet(`${POSIX_NODES} ArithmeticFor ArithmeticCommand TestCommand TestUnary TestBinary TestLogical TestNot TestGroup
    AnsiCQuoted BraceExpansion ExtendedGlob ProcessSubstitution HereString ArrayValue Replace Slice Unknown`),
};

/** Whether `parts` has a parameter's subscript, modifier or flag that the parser treated as literal text. */
function hasUnparsedParameter(parts: readonly WordPart[]): boolean {
  return parts.some((part, index) => {
    const next = parts[index + 1];
    if (part.type === "Literal") return /(?<!\\)(?:\\\\){0,8}\$[~=^+]+[\w{@*]/.test(part.text);
    if (part.type !== "SimpleExpansion" || !next || (next.type !== "Literal" && next.type !== "Glob")) return false;
    const continuesName = /^\$[#\d]$/.test(part.text) && (part.text === "$#" ? /^\w/ : /^\d/).test(next.text);
    return continuesName || /^(?:\[|:(?:[fgwFW].?)?[aAcehlPqQrsStux&])/.test(next.text);
  });
}

/** zsh expands ranges of any characters, and between variables. */
function hasUnusualRange(parts: readonly WordPart[]): boolean {
  const unquoted = parts.map((part) => (/Literal|Brace|Glob/.test(part.type) ? part.text : "$")).join("");
  if (!unquoted.includes("..")) return false;
  const bodies = unquoted.match(/\{[^{},]*\}/g) ?? [];
  return bodies.some(
    (body) => body.includes("..") && !/^\{(?:-?\d+\.\.-?\d+(?:\.\.\d+)?|[a-z]\.\.[a-z])\}$/i.test(body),
  );
}

const hasZshMeaning: NodePredicate = (node) => {
  switch (node.type) {
    case "Word": {
      const parts = node.parts ?? [{ ...node, type: "Literal" as const, text: node.text, value: node.value }];
      return hasUnparsedParameter(parts) || hasUnusualRange(parts);
    }
    case "DoubleQuoted":
    case "HereDocBody":
      return hasUnparsedParameter(node.parts ?? []);
    case "Redirect":
      return node.target?.text.startsWith("!") === true || /^\d*-\d*$(?<!^-)/.test(node.target?.text ?? "");
    case "ExtendedGlob":
      return node.operator !== "@";
    case "ParameterExpansion":
      return node.prefix === "!";
    case "FileDescriptor":
      return node.value > 9;
    default:
      return false;
  }
};

const hasBashMeaning: NodePredicate = (node, source) => {
  switch (node.type) {
    case "Redirect":
      return node.operator.startsWith("&");
    case "ParameterExpansion":
      return node.prefix === "!" || node.index !== undefined;
    case "Assignment":
      return node.append === true || node.index !== undefined;
    case "ArithmeticExpansion":
      return node.text.startsWith("$[");
    case "Function":
      return source.startsWith("function", node.pos) && node.name.pos > node.pos;
    case "FileDescriptor":
      return node.value > 9;
    default:
      return false;
  }
};

const MAX_EXCERPT_LENGTH = 60;

/** Records `construct` as syntax whose meaning in the frame's shell is not modelled. */
export function recordUnknownSyntax({ findings, dialect }: Frame, construct: string): void {
  const excerpt = construct.length > MAX_EXCERPT_LENGTH ? `${construct.slice(0, MAX_EXCERPT_LENGTH)}…` : construct;
  findings.recordUnknown("shell:unknown.construct", { shell: dialect, construct: excerpt });
}

/** The first construct in `script` that `dialect` may read differently from the analysis. */
export function findUnknownSyntax(dialect: Dialect, script: ParsedScript, source: string): string | undefined {
  if (dialect === "bash") return undefined;
  const hasDifferentMeaning = dialect === "zsh" ? hasZshMeaning : hasBashMeaning;
  const pending: [SyntaxNode, string, SyntaxNode?][] = [[script, source]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, outerSource, parent] = next;
    const text = node.type === "Script" ? (node.source ?? outerSource) : outerSource;
    if (!ALLOWED_NODES[dialect].has(node.type) || hasDifferentMeaning(node, text))
      return parent?.type === "ParameterExpansion" ? parent.text : text.slice(node.pos, node.end);
    forEachChild(node, (child) => void pending.push([child, text, node]));
  }
  return undefined;
}
