/** The extent of a node or token. Lines count from 1, and columns are UTF-8 byte offsets, as in CPython. */
interface Span {
  lineno: number;
  col_offset: number;
  end_lineno?: number;
  end_col_offset?: number;
}

export interface Insertion {
  lineNumber: number;
  column: number;
  text: string;
}

/** Maps the parser's positions to the source text. */
export class SourceText {
  private readonly text: string;
  private readonly lineOffsets: number[];
  /** The UTF-8 bytes of each line that has been read. */
  private readonly encodedLines = new Map<number, Buffer>();

  constructor(text: string) {
    this.text = text;
    this.lineOffsets = [0, ...text.matchAll(/\r\n?|\n/g).map(({ index, 0: lineBreak }) => index + lineBreak.length)];
  }

  getLineOffset(lineNumber: number): number {
    return this.lineOffsets[lineNumber - 1] ?? this.text.length;
  }

  private encodeLine(lineNumber: number): Buffer {
    return this.encodedLines.getOrInsertComputed(lineNumber, () =>
      Buffer.from(this.text.slice(this.getLineOffset(lineNumber), this.getLineOffset(lineNumber + 1))),
    );
  }

  getText({ lineno, col_offset: start, end_lineno: lastLine = lineno, end_col_offset: end }: Span): string {
    const first = this.encodeLine(lineno);
    if (lastLine === lineno) return first.toString("utf8", start, end);
    const middle = this.text.slice(this.getLineOffset(lineno + 1), this.getLineOffset(lastLine));
    return first.toString("utf8", start) + middle + this.encodeLine(lastLine).toString("utf8", 0, end);
  }

  /** The text with `insertions`, which are in source order. */
  insertAll(insertions: readonly Insertion[]): string {
    const byLine = Map.groupBy(insertions, ({ lineNumber }) => lineNumber);
    const pieces = this.lineOffsets.flatMap((_offset, index) => {
      const line = this.encodeLine(index + 1);
      const own = byLine.get(index + 1) ?? [];
      const heads = own.map(({ column, text }, rank) => line.toString("utf8", own[rank - 1]?.column, column) + text);
      return [...heads, line.toString("utf8", own.at(-1)?.column)];
    });
    return pieces.join("");
  }
}
