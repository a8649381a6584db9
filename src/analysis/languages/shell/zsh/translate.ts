import { enforceLimit } from "../../../model/limits.ts";

// The parser reads bash. This rewrites zsh-specific syntax so that it builds the tree that zsh would:
//
//   >! >>| &>! >>&       the plain redirection           $a[1] $x:h $#x $~x    ${a[1]} and so on
//   &! &|                &                               *.c(N)  (a|b)         *.c@(N)  @(a|b)
//   =(command)           <(command)                      { a }                 { a; }
//   for i (a b) c        for i in a b; do c; done        repeat 3 c            while ((3)); do c; done
//
// All other text is copied. What is left of zsh's syntax is a parse error, or is reported by `findUnknownSyntax`.

const REDIRECTION = /(?:&>>?|>>?&|>>?)[|!]?/y;
const HERE_DOCUMENT = /<<(-?)[ \t]*((?:'[^']*'|"[^"]*"|\\.|[^\s;&|<>()'"\\])+)/y;
const VERBATIM = /\\.|'[^']*'|\$'(?:\\.|[^'\\])*'/sy;
const PARAMETER =
  /\$([~=^+#]*(?:[A-Za-z_]\w*(?:\[[^\][\s"'`;&|<>()]{1,80}\])?|\d+)|[@*]\[[\d,-]{1,20}\])((?::[aAcehlPqQrtu])*)(?!(?<=:[ht])\d)/y;
const NUMERIC_GLOB = /<\d{0,20}-\d{0,20}>/y;
const KEYWORD = /(?:if|then|elif|else|do|while|until|time|coproc|!)(?=[\s(])/y;
const FOR_HEADER = /for[ \t]+(\w+)[ \t]+(?:(\()(?!\()|in(?=[\s;]))/y;
const REPEAT_HEADER = /repeat[ \t]+(\d+|\$\w+)(?=[\s;])/y;
const FUNCTION_HEADER = /function[ \t]+[\w:.-]+(?=[\s(])/y;
const EMPTY_PARENTHESES = /\([ \t]*\)/y;
const LONG_LOOP_BODY = /do\s|\{\s/y;
const ARRAY_ASSIGNMENT = /[A-Za-z_]\w*\+?=\(/y;
const PLAIN_TEXT = /[\w./,:@%+*?~^-]+/y;
const WORD_END = /[ \t\n;&|<>)]|$/y;
const SPACE = /(?:[ \t]|\\\n)+/y;
const COMMENT = /#[^\n]*/y;
const SEPARATORS = /(?:[ \t\n;]|\\\n|#[^\n]*)*/y;
const GROUP_END = /\}(?=[ \t\n;&|<>)]|$)/y;

class Translator {
  private index = 0;
  private depth = 0;
  private readonly output: string[] = [];
  private hereDocuments: { delimiter: string; stripsTabs: boolean }[] = [];
  private readonly source: string;

  constructor(source: string) {
    this.source = source;
  }

  translate(): string {
    while (!this.isAtEnd) {
      this.readCommands();
      this.copy(1);
    }
    return this.output.join("");
  }

  private get isAtEnd(): boolean {
    return this.index >= this.source.length;
  }

  private peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.index;
    return pattern.exec(this.source);
  }

  private startsWith(text: string): boolean {
    return this.source.startsWith(text, this.index);
  }

  private replace(length: number, text: string): void {
    this.output.push(text);
    this.index = Math.min(this.index + length, this.source.length);
  }

  private copy(length: number): void {
    this.replace(length, this.source.slice(this.index, this.index + length));
  }

  private copyMatch(pattern: RegExp): boolean {
    const match = this.peek(pattern);
    if (match) this.copy(match[0].length);
    return match !== null;
  }

  /** Copies `length` opening characters, what `read` consumes, and the closing character. */
  private readEnclosed(length: number, read: () => void): void {
    enforceLimit("nesting", ++this.depth);
    this.copy(length);
    read();
    this.copy(1);
    this.depth--;
  }

  /** Copies up to the matching bracket, with no translation. */
  private copyBalanced(open: string, close: string): void {
    let depth = 0;
    do {
      if (this.copyMatch(VERBATIM)) continue;
      if (this.startsWith(open)) depth++;
      else if (this.startsWith(close)) depth--;
      this.copy(1);
    } while (depth > 0 && !this.isAtEnd);
  }

  private readExpansion(): void {
    const parameter = this.peek(PARAMETER);
    if (parameter) {
      const [text, name = "", modifiers] = parameter;
      this.replace(text.length, /^\$(?:[A-Za-z_]\w*|\d)$/.test(text) ? text : `\${${name}${modifiers}}`);
    } else if (this.startsWith("$((")) {
      this.copy(1);
      this.copyBalanced("(", ")");
    } else if (this.startsWith("${")) {
      this.copy(1);
      this.copyBalanced("{", "}");
    } else if (this.startsWith("$(")) this.readEnclosed(2, () => this.readCommands());
    else this.copy(this.startsWith("$$") ? 2 : 1);
  }

  private readDoubleQuoted(): void {
    while (!this.isAtEnd && !this.startsWith('"')) {
      if (this.startsWith("$")) this.readExpansion();
      else if (!this.copyMatch(PLAIN_TEXT)) this.copy(this.startsWith("\\") ? 2 : 1);
    }
  }

  /** Stops before a final `}` that closes a group. */
  private readWord(): void {
    if (this.startsWith("=(")) {
      this.replace(1, "<");
      this.readEnclosed(1, () => this.readCommands());
    }
    const assignment = this.peek(ARRAY_ASSIGNMENT);
    if (assignment) this.readEnclosed(assignment[0].length, () => this.readWords(")"));
    for (let braces = 0; ;) {
      const range = this.peek(NUMERIC_GLOB);
      if (range) this.replace(range[0].length, "@(0|9)");
      else if (this.peek(WORD_END) || this.peek(EMPTY_PARENTHESES)) return;
      else if (this.copyMatch(PLAIN_TEXT) || this.copyMatch(VERBATIM)) continue;
      else if (this.startsWith("$")) this.readExpansion();
      else if (this.startsWith('"')) this.readEnclosed(1, () => this.readDoubleQuoted());
      else if (this.startsWith("(")) {
        this.output.push("@");
        this.copyBalanced("(", ")");
      } else if (braces === 0 && this.peek(GROUP_END)) return;
      else {
        if (this.startsWith("{")) braces++;
        else if (this.startsWith("}") && braces > 0) braces--;
        this.copy(1);
      }
    }
  }

  /** Reads a list of words, up to one of the characters in `terminators`. */
  private readWords(terminators: string): void {
    while (!this.isAtEnd && !terminators.includes(this.source.charAt(this.index))) {
      const start = this.index;
      if (!this.copyMatch(SPACE) && !this.copyMatch(COMMENT)) this.readWord();
      if (this.index === start) this.copy(1);
    }
  }

  private copyHereDocuments(): void {
    for (const { delimiter, stripsTabs } of this.hereDocuments) {
      while (!this.isAtEnd) {
        const line = this.peek(/[^\n]*/y)?.[0] ?? "";
        this.copy(line.length + 1);
        if ((stripsTabs ? line.replace(/^\t+/, "") : line) === delimiter) break;
      }
    }
    this.hereDocuments = [];
  }

  private readRedirection(): boolean {
    const hereDocument = this.peek(HERE_DOCUMENT);
    const [operator] = this.peek(REDIRECTION) ?? [];
    if (hereDocument) {
      const [text, dash, word = ""] = hereDocument;
      this.hereDocuments.push({ delimiter: word.replace(/["'\\]/g, ""), stripsTabs: dash === "-" });
      this.copy(text.length);
    } else if (this.peek(/[<>]\(/y)) this.readEnclosed(2, () => this.readCommands());
    else if (operator) {
      const bashOperator = operator.replace(/[|!]/, "");
      this.replace(
        operator.length,
        `${bashOperator === ">>&" ? "&>>" : bashOperator}${bashOperator === operator ? "" : " "}`,
      );
    } else return !this.peek(NUMERIC_GLOB) && this.copyMatch(/<<<|<[&>]?/y);
    return true;
  }

  /** Returns whether a short body follows, which needs a `done`; `undefined` if no loop starts here. */
  private readLoopHeader(): boolean | undefined {
    const [repeat, count] = this.peek(REPEAT_HEADER) ?? [];
    const [header, name, parenthesis] = this.peek(FOR_HEADER) ?? [];
    if (repeat) this.replace(repeat.length, `while ((${count}))`);
    else if (header) {
      this.replace(header.length, `for ${name} in `);
      this.readWords(parenthesis ? ")" : ";\n");
      if (parenthesis) this.replace(1, "");
    } else return undefined;
    this.index += this.peek(SEPARATORS)?.[0].length ?? 0;
    const isShort = !this.peek(repeat ? /do\s/y : LONG_LOOP_BODY);
    this.output.push(isShort ? "; do " : "; ");
    return isShort;
  }

  /** Reads up to the `)` that closes the list. */
  private readCommands(): void {
    let isCommandStart = true;
    let isPattern = false;
    let caseDepth = 0;
    let groupDepth = 0;
    /** For each short loop that is open, the `groupDepth` at its header. */
    const shortLoops: number[] = [];
    const closeShortLoops = (): void => {
      for (; shortLoops.at(-1) === groupDepth; shortLoops.pop()) this.output.push("; done");
    };
    while (!this.isAtEnd && !this.startsWith(")")) {
      if (this.copyMatch(SPACE)) continue;
      if (this.peek(/[\n;#]|&(?![&>])/y) && !isCommandStart) closeShortLoops();
      if (this.copyMatch(COMMENT)) continue;
      if (this.copyMatch(/\n/y)) {
        this.copyHereDocuments();
        isCommandStart = true;
      } else if ((isPattern || (isCommandStart && caseDepth > 0)) && this.copyMatch(/esac\b/y)) {
        caseDepth--;
        isPattern = isCommandStart = false;
      } else if (isPattern) {
        this.copyMatch(/\(/y);
        this.readEnclosed(0, () => this.readWords(")"));
        isPattern = false;
        isCommandStart = true;
      } else if (this.copyMatch(/;[;&]/y)) isPattern = caseDepth > 0;
      else if (this.peek(/&[|!]/y)) {
        this.replace(2, "& ");
        isCommandStart = true;
      } else if (this.copyMatch(/&&|\|[|&]?|;|&(?!>)/y) || this.copyMatch(EMPTY_PARENTHESES)) isCommandStart = true;
      else if (this.readRedirection()) isCommandStart = false;
      else if (this.peek(GROUP_END)) {
        closeShortLoops();
        this.replace(1, isCommandStart ? "}" : "; }");
        groupDepth--;
        isCommandStart = false;
      } else if (!isCommandStart) this.readWord();
      else if (this.copyMatch(KEYWORD) || this.copyMatch(FUNCTION_HEADER)) continue;
      else if (this.peek(/\{(?!\})/y)) {
        this.replace(1, "{ ");
        groupDepth++;
      } else if (this.copyMatch(/case[ \t]+/y)) {
        this.readWord();
        isPattern = this.copyMatch(/\s+in\b/y);
        caseDepth++;
      } else {
        const isShort = this.readLoopHeader();
        if (isShort) shortLoops.push(groupDepth);
        if (isShort !== undefined) continue;
        this.readCommandWord();
        isCommandStart = false;
      }
    }
    closeShortLoops();
  }

  private readCommandWord(): void {
    if (this.copyMatch(/(?:for[ \t]*)?(?=\(\()/y)) this.copyBalanced("(", ")");
    else if (this.startsWith("(")) this.readEnclosed(1, () => this.readCommands());
    else if (this.copyMatch(/\[\[(?=\s)/y)) {
      while (!this.isAtEnd && !this.copyMatch(/\s\]\]/y)) {
        if (this.copyMatch(VERBATIM)) continue;
        if (this.startsWith('"')) this.readEnclosed(1, () => this.readDoubleQuoted());
        else this.readExpansion();
      }
    } else this.readWord();
  }
}

/** zsh text in the syntax of bash. The words keep their zsh meaning, so the result must be evaluated as zsh. */
export function translateZsh(source: string): string {
  return new Translator(source).translate();
}
