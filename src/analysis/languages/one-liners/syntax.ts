import {
  type CodeNode,
  CodeSyntaxError,
  createMemberNode,
  createTextNode,
  EMPTY_NODE,
  MAX_NESTING,
} from "../syntax-tree.ts";
import { isAmbiguous } from "./ambiguity.ts";
import { type OneLinerDialect, type OneLinerToken, type StringSegment, tokenize } from "./tokens.ts";

const CLOSING_BRACKETS = new Map(Object.entries({ "(": ")", "[": "]", "{": "}" }));
const KEYWORD =
  /^(?:my|our|local|if|elsif|elseif|else|unless|while|until|for|foreach|do|end|then|begin|rescue|ensure|case|when|in|as|and|or|not|xor|eq|ne|lt|gt|le|ge|cmp|x|return|next|last|break|continue|new|BEGIN|END|true|false|nil|null|undef)$/;
const MAX_INTERPOLATION_NESTING = 8;

/**
 * Parses Perl, Ruby and PHP only as far as needed to find every call and its literal arguments. It ignores precedence
 * and control flow: the operands of an operator form a `computed` node, and any statement may run.
 */
class OneLinerParser {
  private readonly tokens: OneLinerToken[];
  private position = 0;
  private depth = 0;
  private readonly dialect: OneLinerDialect;
  private readonly interpolationDepth: number;

  constructor(source: string, dialect: OneLinerDialect, interpolationDepth: number) {
    this.dialect = dialect;
    this.interpolationDepth = interpolationDepth;
    if (interpolationDepth > MAX_INTERPOLATION_NESTING) throw new CodeSyntaxError();
    this.tokens = tokenize(source, dialect);
  }

  private get nextToken(): OneLinerToken | undefined {
    return this.tokens[this.position];
  }

  private accept(...texts: string[]): boolean {
    const isMatch = texts.includes(this.nextToken?.text ?? "");
    if (isMatch) this.position++;
    return isMatch;
  }

  private isAtBoundary(): boolean {
    const { nextToken } = this;
    // Perl's `do FILE` runs a file.
    if (this.dialect === "perl" && nextToken?.text === "do") return this.tokens[this.position + 1]?.text === "{";
    return (
      !nextToken ||
      (nextToken.type === "word"
        ? KEYWORD.test(nextToken.text)
        : /^(?:[,;\n)\]}]|=>|&&|\|\|)$/.test(nextToken.text ?? ""))
    );
  }

  /** Parses expressions up to `closer`, or to the end of the input. */
  parseItems(closer?: string): CodeNode[] {
    const items: CodeNode[] = [];
    while (closer ? !this.accept(closer) : this.nextToken) {
      if (!this.nextToken) throw new CodeSyntaxError();
      if (this.isAtBoundary()) this.position++;
      else items.push(this.parseExpression());
    }
    return items;
  }

  private parseExpression(): CodeNode {
    if (++this.depth > MAX_NESTING) throw new CodeSyntaxError();
    const parts: CodeNode[] = [];
    let isConcatenation = true;
    while (!this.isAtBoundary()) {
      const last = parts.at(-1);
      if (last?.type === "name" && this.accept("=")) {
        parts[parts.length - 1] = { type: "bind", bindings: [{ name: last.name }], value: this.parseExpression() };
      } else if (last && this.accept(this.dialect === "ruby" ? "+" : ".")) continue;
      else if (this.nextToken?.type === "symbol" && !CLOSING_BRACKETS.has(this.nextToken.text)) {
        const isMutation = /^(?:=~|[.+*/-]=|\+\+|--|<)$/.test(this.nextToken.text);
        if (isMutation && last?.type === "name")
          parts.push({ type: "bind", bindings: [{ name: last.name }], value: { type: "computed", parts: [last] } });
        isConcatenation = false;
        this.position++;
      } else parts.push(this.parseTerm());
    }
    this.depth--;
    if (!isConcatenation) return { type: "computed", parts };
    return parts.length > 1
      ? { type: "join", operator: "+", parts, isTemplate: this.dialect !== "ruby" }
      : (parts[0] ?? EMPTY_NODE);
  }

  private parseInterpolatedText(pieces: StringSegment[]): CodeNode {
    const parts = pieces.map((piece): CodeNode => {
      if (typeof piece === "string") return createTextNode(piece);
      return {
        type: "sequence",
        steps: new OneLinerParser(piece.code, this.dialect, this.interpolationDepth + 1).parseItems(),
      };
    });
    return { type: "join", operator: "+", parts, isTemplate: true };
  }

  private parsePrimary(token: OneLinerToken): CodeNode {
    switch (token.type) {
      case "string":
        return this.parseInterpolatedText(token.pieces);
      case "pattern":
        return { type: "computed", parts: [this.parseInterpolatedText(token.pieces)] };
      case "command":
        return {
          type: "call",
          callee: { type: "name", name: "readpipe" },
          arguments: [this.parseInterpolatedText(token.pieces)],
          keywords: [],
        };
      case "number":
        return { type: "constant", value: token.text };
      case "symbol":
        return this.parseBracketed(token.text);
      default:
        return { type: "name", name: token.text };
    }
  }

  private parseBracketed(opener: string): CodeNode {
    const parameters: CodeNode[] = [];
    if (opener === "{" && this.accept("|")) {
      for (; this.nextToken && !this.accept("|"); this.position++) {
        parameters.push({
          type: "bind",
          bindings: [{ name: this.nextToken.text ?? "" }],
          value: { type: "computed", parts: [] },
        });
      }
    }
    const items = this.parseItems(CLOSING_BRACKETS.get(opener));
    if (opener !== "{")
      return items.length === 1 && opener === "(" ? (items[0] ?? EMPTY_NODE) : { type: "list", items };
    return items.length === 1 && !parameters.length
      ? (items[0] ?? EMPTY_NODE)
      : { type: "choice", arms: [...parameters, ...items], loop: true };
  }

  /** Parses the arguments of a call, with or without parentheses. */
  private parseCallArguments(): CodeNode[] {
    if (this.accept("(")) return this.parseItems(")");
    const list: CodeNode[] = [];
    if ((this.nextToken?.type === "symbol" && this.nextToken.text !== "[") || this.isAtBoundary()) return list;
    do list.push(this.parseExpression());
    while (this.accept(",", "=>"));
    return list;
  }

  private parseTerm(): CodeNode {
    const token = this.tokens[this.position++] ?? { type: "number", text: "" };
    let node = this.parsePrimary(token);
    let isCallable = token.type === "word";
    for (let chainLength = 0; chainLength < MAX_NESTING; chainLength++) {
      const isKey = this.nextToken?.text === "=>" || this.nextToken?.text === ":";
      if (isCallable && isKey && node.type === "name") return createTextNode(node.name);
      const isQualifier =
        this.nextToken?.text === "::" ||
        (node.type === "name" && /^[A-Z]/.test(node.name) && this.nextToken?.text === ".");
      const isValue = this.nextToken?.text === "=" || (node.type === "name" && /^[A-Z_\d]+$/.test(node.name));
      if (isCallable && !isQualifier && !isValue)
        node = { type: "call", callee: node, arguments: this.parseCallArguments(), keywords: [] };
      isCallable = this.accept("::", "->", ...(this.dialect === "ruby" ? [".", "&."] : []));
      if (isCallable && this.nextToken?.type === "word")
        node = createMemberNode(node, this.tokens[this.position++]?.text ?? "");
      else if (this.accept("[")) {
        node = { type: "member", object: node, key: { type: "sequence", steps: this.parseItems("]") } };
        isCallable = false;
      } else if (this.dialect === "perl" && token.type === "variable" && this.accept("{")) {
        const bareKey =
          this.tokens[this.position + 1]?.text === "}" && this.nextToken?.type === "word"
            ? this.tokens[this.position++]?.text
            : undefined;
        const key = this.parseBracketed("{");
        node = { type: "member", object: node, key: bareKey ? createTextNode(bareKey) : key };
        isCallable = false;
      } else if (this.nextToken?.text === "(") isCallable = true;
      else
        return isCallable
          ? { type: "call", callee: { type: "member", object: node, key: EMPTY_NODE }, arguments: [], keywords: [] }
          : node;
    }
    throw new CodeSyntaxError();
  }
}

export function parseOneLiner(source: string, dialect: OneLinerDialect): CodeNode {
  const arms = new OneLinerParser(source, dialect, 0).parseItems();
  if (isAmbiguous(source, dialect)) arms.push({ type: "computed", parts: [], isUnmodelled: true });
  return { type: "choice", arms };
}
