import { CodeSyntaxError, MAX_NESTING } from "../syntax-tree.ts";
import { decodeEscapes } from "./escapes.ts";

export type OneLinerDialect = "perl" | "ruby" | "php";

/** Literal text, or code that is interpolated into a string. */
export type StringSegment = string | { code: string };

export type OneLinerToken =
  | { type: "word" | "variable" | "number" | "symbol"; text: string }
  /** A `pattern` is a regular expression or substitution, and a `command` is passed to the shell. */
  | { type: "string" | "pattern" | "command"; pieces: StringSegment[]; text?: undefined };

const CLOSING_DELIMITERS = new Map(Object.entries({ "(": ")", "[": "]", "{": "}", "<": ">" }));
const WHITESPACE = { perl: /(?:\s|#.*)+/y, ruby: /(?:[^\S\n]|\\\n|#.*)+/y, php: /(?:\s|#.*|\/\/.*|<\?php|\?>)+/y };
const VARIABLES = {
  perl: /\$#?\w+|[@%][A-Za-z_]\w*|\$\{\w+\}|\$\^[A-Z]|\$[.,/\\&!@;|"'`+?]/y,
  ruby: /(?:\$|@@?)\w+|\$[.,/\\&!@;<>~*?]/y,
  php: /\$\w+/y,
};
const QUOTE_OPERATORS = {
  perl: /(?:s|m|y|tr|q[qwrx]?)(?:(?=[^\w\s;)=])|\s+(?=[{(/'"]))/y,
  ruby: /%[qQwWirx]?(?=[({[</|!])/y,
  php: /(?!)/y,
};
const INTERPOLATIONS = {
  perl: /@\{\[|\$\{\\|\(\?\??\{|\$\{\w+\}|\$\w+(?:\{[\w'"]{1,99}\})?/y,
  ruby: /#\{/y,
  php: /\{\$|\$\w+/y,
};
const SYMBOL = /<<~?["'A-Z]|=>|->|::|&\.|[=!]~|[=!]==?|<=>|[<>.+*/|&-]=|&&|\|\||\+\+|--|\.\.|[\s\S]/y;

class Tokenizer {
  readonly tokens: OneLinerToken[] = [];
  private position = 0;
  private readonly source: string;
  private readonly dialect: OneLinerDialect;

  constructor(source: string, dialect: OneLinerDialect) {
    this.source = source;
    this.dialect = dialect;
    for (
      this.consumeMatch(WHITESPACE[dialect]);
      this.position < source.length;
      this.consumeMatch(WHITESPACE[dialect])
    ) {
      this.tokens.push(this.readToken());
    }
  }

  private consumeMatch(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    const text = pattern.exec(this.source)?.[0];
    this.position += text?.length ?? 0;
    return text;
  }

  /** Reads up to the delimiter that matches `opener`, which is already consumed. */
  private readDelimited(opener: string): string {
    const closer = CLOSING_DELIMITERS.get(opener) ?? opener;
    const start = this.position;
    for (let depth = 1; depth > 0; this.position++) {
      const character = this.source[this.position];
      if (character === undefined || depth > MAX_NESTING) throw new CodeSyntaxError();
      if (character === "\\") this.position++;
      else if (character === closer) depth--;
      else if (character === opener) depth++;
    }
    return this.source.slice(start, this.position - 1);
  }

  private splitInterpolations(text: string): StringSegment[] {
    const pieces: StringSegment[] = [];
    const pattern = INTERPOLATIONS[this.dialect];
    let start = 0;
    for (let index = 0; index < text.length; index += text[index] === "\\" ? 2 : 1) {
      pattern.lastIndex = index;
      const match = pattern.exec(text)?.[0];
      if (!match) continue;
      const opensBlock = !/^\$\{?\w/.test(match);
      const codeStart = opensBlock ? index + match.indexOf("{") : index;
      const codeEnd = opensBlock ? findBlockEnd(text, codeStart) : index + match.length;
      pieces.push(decodeEscapes(text.slice(start, index)), { code: text.slice(codeStart, codeEnd) });
      start = codeEnd;
      index = codeEnd - 1;
    }
    return [...pieces, decodeEscapes(text.slice(start))];
  }

  private readQuoted(operator: string): OneLinerToken {
    const opener = this.source[this.position++] ?? "";
    const body = this.readDelimited(opener);
    if (/^%?q?[qw]$/.test(operator) && operator !== "qq")
      return { type: "string", pieces: [body.replace(/\\(['\\])/g, "$1")] };
    if (/^(?:qq|%[QWi]?)$/.test(operator)) return { type: "string", pieces: this.splitInterpolations(body) };
    if (operator.endsWith("x")) return { type: "command", pieces: this.splitInterpolations(body) };
    const isSubstitution = /^(?:s|y|tr)$/.test(operator);
    const replacementOpener =
      isSubstitution && CLOSING_DELIMITERS.has(opener) ? (this.consumeMatch(/\s*\S/y)?.at(-1) ?? "") : opener;
    const replacement = isSubstitution ? this.readDelimited(replacementOpener) : "";
    const evalFlagCount = (this.consumeMatch(/[a-z]*/y) ?? "").split("e").length - 1;
    const code = evalFlagCount > 1 ? `eval(${replacement})` : replacement;
    return {
      type: "pattern",
      pieces: [
        ...this.splitInterpolations(body),
        ...(evalFlagCount ? [{ code }] : this.splitInterpolations(replacement)),
      ],
    };
  }

  private readToken(): OneLinerToken {
    const previousToken = this.tokens.at(-1);
    const isAfterValue =
      previousToken !== undefined &&
      (previousToken.type === "symbol"
        ? /^[)\]}]$/.test(previousToken.text)
        : previousToken.type !== "word" ||
          !/^(?:if|unless|and|or|not|split|grep|while|until|when|return|print|for|foreach|x)$/.test(
            previousToken.text,
          ));
    const isName =
      previousToken?.text === "->" ||
      (previousToken?.text === "{" && /^\w+\}/.test(this.source.slice(this.position, this.position + 4)));
    const operator =
      isName || (this.dialect === "ruby" && isAfterValue && previousToken?.type !== "word")
        ? undefined
        : this.consumeMatch(QUOTE_OPERATORS[this.dialect]);
    if (operator) return this.readQuoted(operator.trim());
    const character = this.source[this.position] ?? "";
    const quoteOperator = { "'": "q", '"': "qq", "`": "qx", "/": isAfterValue || this.dialect === "php" ? "" : "m" }[
      character
    ];
    if (quoteOperator) return this.readQuoted(quoteOperator);
    // In `"-"x3`, the repetition operator touches its count.
    const endsOperand = isAfterValue && previousToken?.type !== "word" && previousToken?.text !== "}";
    if (this.dialect === "perl" && endsOperand && this.consumeMatch(/x(?=\d+\b(?!\s*\())/y))
      return { type: "word", text: "x" };
    const symbolName =
      this.dialect === "ruby" && previousToken?.type !== "word" ? this.consumeMatch(/:\w+[?!]?/y) : undefined;
    if (symbolName) return { type: previousToken?.text === "&" ? "word" : "number", text: symbolName.slice(1) };
    for (const [type, pattern] of [
      ["variable", VARIABLES[this.dialect]],
      ["number", this.dialect === "perl" ? /\d\w*(?:\.\d+)?|-[defilprswxzM]\b(?!\s*\()/y : /\d\w*(?:\.\d+)?/y],
      ["word", this.dialect === "ruby" ? /[A-Za-z_]\w*(?:[?!](?!=))?/y : /[A-Za-z_]\w*/y],
    ] as const) {
      const text = this.consumeMatch(pattern);
      if (text) return { type, text: text.replace(/[{}]/g, "") };
    }
    const text = this.consumeMatch(SYMBOL) ?? "";
    if (text.length > 2 && text.startsWith("<<")) throw new CodeSyntaxError();
    return { type: "symbol", text };
  }
}

function findBlockEnd(text: string, openingIndex: number): number {
  let depth = 0;
  for (let index = openingIndex; index < text.length; index++) {
    if (text[index] === "{") depth++;
    else if (text[index] === "}" && --depth === 0) return index + 1;
  }
  throw new CodeSyntaxError();
}

export function tokenize(source: string, dialect: OneLinerDialect): OneLinerToken[] {
  return new Tokenizer(source, dialect).tokens;
}
