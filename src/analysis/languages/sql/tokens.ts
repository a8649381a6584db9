export type SqlDialect = "postgres" | "mysql" | "sqlite" | "mssql" | "standard";

export interface SqlToken {
  /** A `command` is a line for the client itself, such as `\i file` or `.tables`. */
  type: "word" | "name" | "string" | "symbol" | "command";
  text: string;
  /** A word in upper case, or a symbol. Empty for anything quoted, which is never a keyword. */
  key: string;
}

const SPACE = /\s+/y;
/** An unexpanded shell variable counts as a word. */
const WORD = /\$\{?\w+\}?|[\w\u0080-\uffff@][\w\u0080-\uffff$@]*/y;
const DOLLAR_TAG = /\$(?:[a-z_]\w{0,62})?\$/iy;
const STATEMENT_IN_ROWS =
  /(?:^|;)[ \t]{0,40}(?:drop|delete|truncate|update|alter|grant|revoke|create|copy|select|do|with|call)\s|\\(?![Nnrtbfv\\\d])/im;
const LINE_COMMANDS: Readonly<Record<SqlDialect, RegExp | undefined>> = {
  postgres: undefined,
  mysql: /(?:system|source|tee|pager|delimiter)[ \t]/iy,
  sqlite: /\.[a-z]/y,
  mssql: /:?!!|:[a-z]/iy,
  standard: /(?:host|source|spool)[ \t]|[@!]/iy,
};

/** A single-pass tokenizer. An unterminated string or comment extends to the end, as it does for the server. */
class SqlScanner {
  readonly tokens: SqlToken[] = [];
  private position = 0;
  /** What ends a statement besides `;`, after MySQL's `DELIMITER`. */
  private delimiter = ";";
  /** The end of the text that was last searched for the rows of a `COPY`. */
  private searchedPosition = 0;
  private readonly text: string;
  private readonly dialect: SqlDialect;

  constructor(text: string, dialect: SqlDialect) {
    this.text = text;
    this.dialect = dialect;
  }

  scan(): SqlToken[] {
    while (this.position < this.text.length) {
      const space = this.peek(SPACE);
      if (space) this.position += space.length;
      else if (this.startsWith(this.delimiter) || this.startsWith(";")) this.readTerminator();
      else if (!this.skipComment() && !this.readCommand() && !this.readQuoted()) this.readWordOrSymbol();
    }
    return this.tokens;
  }

  private readTerminator(): void {
    this.position += this.startsWith(this.delimiter) ? this.delimiter.length : 1;
    const [from, source] = this.tokens.slice(-2);
    this.tokens.push({ type: "symbol", text: ";", key: ";" });
    if (this.dialect === "postgres" && from?.key === "FROM" && source?.key === "STDIN") this.skipCopyRows();
  }

  /** A dump has its rows after `COPY ... FROM stdin;`, where a quotation mark opens no string. */
  private skipCopyRows(): void {
    if (this.position < this.searchedPosition) return;
    const end = this.text.indexOf("\n\\.", this.position);
    this.searchedPosition = end < 0 ? this.text.length : end;
    // If the `COPY` fails, psql may run its rows as SQL.
    if (end >= 0 && !STATEMENT_IN_ROWS.test(this.text.slice(this.position, end))) this.position = end + 3;
  }

  private peek(pattern: RegExp | undefined): string | undefined {
    if (!pattern) return undefined;
    pattern.lastIndex = this.position;
    return pattern.exec(this.text)?.[0];
  }

  private startsWith(text: string): boolean {
    return this.text.startsWith(text, this.position);
  }

  /** Consumes the input through the next `end`, and returns the text before it. */
  private readUntil(end: string): string {
    const endIndex = this.text.indexOf(end, this.position);
    const content = this.text.slice(this.position, endIndex < 0 ? undefined : endIndex);
    this.position += content.length + end.length;
    return content;
  }

  private skipComment(): boolean {
    const isMysql = this.dialect === "mysql";
    const isLineComment = this.startsWith("--") && (!isMysql || (this.text[this.position + 2] ?? " ") <= " ");
    const executableMarker = isMysql ? this.peek(/\/\*M?!\d*|\*\//y) : undefined;
    if (isLineComment || (isMysql && this.startsWith("#"))) this.readUntil("\n");
    // MySQL executes the content of `/*! ... */`.
    else if (executableMarker) this.position += executableMarker.length;
    else if (this.startsWith("/*")) this.skipBlockComment();
    else return false;
    return true;
  }

  private skipBlockComment(): void {
    const allowsNesting = this.dialect === "postgres" || this.dialect === "mssql";
    let depth = 1;
    this.position += 2;
    while (depth > 0 && this.position < this.text.length) {
      const depthChange = this.startsWith("*/") ? -1 : allowsNesting && this.startsWith("/*") ? 1 : 0;
      depth += depthChange;
      this.position += depthChange === 0 ? 1 : 2;
    }
  }

  private readCommand(): boolean {
    const last = this.tokens.at(-1);
    const isBetweenStatements = !last || last.key === ";" || last.type === "command";
    const startsLine = isBetweenStatements || (this.dialect === "mssql" && this.text[this.position - 1] === "\n");
    const isBackslashCommand = this.startsWith("\\") && (this.dialect === "postgres" || this.dialect === "mysql");
    if (!isBackslashCommand && !(startsLine && this.peek(LINE_COMMANDS[this.dialect]))) return false;
    const text = (isBackslashCommand ? this.readEscape() : this.readUntil("\n")).trim();
    this.tokens.push({ type: "command", text, key: "" });
    this.delimiter = /^delimiter\s+([^\s\w]{1,8})$/i.exec(text)?.[1] ?? this.delimiter;
    return true;
  }

  /** SQL may follow on the same line: after `\\` in psql, and after most two-character commands in mysql. */
  private readEscape(): string {
    const shortCommand = this.peek(this.dialect === "mysql" ? /\\[^!.TPd]/y : /\\(?!!|copy\b)(?:\\|[^\\\n]*)/y);
    if (!shortCommand) return this.readUntil("\n");
    this.position += shortCommand.length;
    return shortCommand;
  }

  private readQuoted(): boolean {
    const { dialect } = this;
    const quote = this.text[this.position] as string;
    const tag = dialect === "postgres" || dialect === "standard" ? this.peek(DOLLAR_TAG) : undefined;
    const isBracketed = quote === "[" && (dialect === "mssql" || dialect === "sqlite");
    if (tag || isBracketed) {
      this.position += tag?.length ?? 1;
      this.tokens.push({ type: tag ? "string" : "name", text: this.readUntil(tag ?? "]"), key: "" });
    } else if (quote === "'" || quote === '"' || (quote === "`" && dialect !== "postgres")) {
      const isEscapeString =
        dialect === "postgres" && this.tokens.at(-1)?.key === "E" && /e/i.test(this.text[this.position - 1] ?? "");
      const text = this.readUntilQuote(quote, dialect === "mysql" ? quote !== "`" : isEscapeString && quote === "'");
      this.tokens.push({ type: quote === "'" ? "string" : "name", text, key: "" });
    } else return false;
    return true;
  }

  private readUntilQuote(quote: string, allowsBackslashEscapes: boolean): string {
    const start = ++this.position;
    while (this.position < this.text.length) {
      const isEscape = (allowsBackslashEscapes && this.startsWith("\\")) || this.startsWith(quote + quote);
      if (!isEscape && this.startsWith(quote)) break;
      this.position += isEscape ? 2 : 1;
    }
    return this.text.slice(start, this.position++).replaceAll(quote + quote, quote);
  }

  private readWordOrSymbol(): void {
    const word = this.peek(WORD);
    const text = word ?? (this.text[this.position] as string);
    this.tokens.push({ type: word ? "word" : "symbol", text, key: text.toUpperCase() });
    this.position += text.length;
  }
}

export function tokenizeSql(text: string, dialect: SqlDialect): SqlToken[] {
  return new SqlScanner(text, dialect).scan();
}
