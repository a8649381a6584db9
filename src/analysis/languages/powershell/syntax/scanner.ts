const MAX_NESTING = 100;

/** The source is invalid PowerShell, or uses syntax that the parser does not support. */
export class PowerShellSyntaxError extends Error {
  readonly position: number;

  constructor(position: number) {
    super(`Unexpected text at offset ${position}`);
    this.position = position;
  }
}

const WHITESPACE = /(?:[^\S\r\n]|`\r?\n)+|#[^\r\n]*/y;
const LINE_ENDS = /[\r\n]+/y;

/** A cursor in PowerShell source. Tokens are context-dependent, so the parser requests each by pattern. */
export class Scanner {
  position = 0;
  private depth = 0;
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }

  get nextCharacter(): string {
    return this.source[this.position] ?? "";
  }

  /** `pattern` must be sticky. */
  peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    return pattern.exec(this.source)?.[0];
  }

  consumeMatch(pattern: RegExp): string | undefined {
    const text = this.peek(pattern);
    this.position += text?.length ?? 0;
    return text;
  }

  accept(text: string): boolean {
    const isMatch = this.source.startsWith(text, this.position);
    if (isMatch) this.position += text.length;
    return isMatch;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.fail();
  }

  skipWhitespace(): void {
    for (;;) {
      if (this.accept("<#")) {
        const end = this.source.indexOf("#>", this.position);
        if (end < 0) this.fail();
        this.position = end + 2;
      } else if (!this.consumeMatch(WHITESPACE)) return;
    }
  }

  skipLines(): void {
    do this.skipWhitespace();
    while (this.consumeMatch(LINE_ENDS));
  }

  /** Consumes `pattern` if it is the next token, on this line or a later one. */
  consumeAcrossLines(pattern: RegExp): string | undefined {
    const start = this.position;
    this.skipLines();
    const text = this.consumeMatch(pattern);
    if (text === undefined) this.position = start;
    return text;
  }

  parseNested<Result>(parse: () => Result): Result {
    if (++this.depth > MAX_NESTING) this.fail();
    const result = parse();
    this.depth--;
    return result;
  }

  fail(): never {
    throw new PowerShellSyntaxError(this.position);
  }
}
