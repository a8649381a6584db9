import { createLiteral, createSelection, joinValues, type Value } from "../../model/value.ts";
import { getDirectoryPrefix } from "../../paths/resolve.ts";

/** Shows `$name` in braces if `next` would read as part of the name. */
function delimitVariable(piece: Value, next: Value | undefined): Value {
  const isAmbiguous = !piece.known && /^\w/.test(next?.text.charAt(0) ?? "") && /^\$[A-Za-z_]\w*$/.test(piece.text);
  return isAmbiguous ? { ...piece, text: `\${${piece.text.slice(1)}}` } : piece;
}

/** Concatenates `inputPieces` into one word, and keeps the file selection that it refers to. */
export function assembleWord(inputPieces: readonly Value[]): Value {
  const pieces =
    inputPieces.length > 1 ? inputPieces.filter((piece) => piece.text !== "" || !piece.known) : inputPieces;
  if (pieces.length <= 1) return pieces[0] ?? createLiteral("");
  const word = joinValues(pieces.map((piece, index) => delimitVariable(piece, pieces[index + 1])));
  if (word.known || word.isPlainToken) return word;
  const [first, second] = pieces as [Value, Value];
  const isPlain = (piece: Value): boolean =>
    piece.known || piece.isPlainToken === true || piece.selection !== undefined;
  const startsKnown = first.known && /\w/.test(first.text);
  word.template = startsKnown && pieces.every((piece) => isPlain(piece) || piece.ifEmpty !== undefined);
  if (!pieces.every(isPlain) || pieces.some(({ known, text }) => known && /\.\.|\s/.test(text))) return word;
  // A name derived from a selected file, such as `$file.bak` or `backup/$file`, is its sibling or is under the prefix.
  const last = pieces.at(-1) as Value;
  const names = last.known && last.text !== "*" ? [`*${last.text}`.replace(/^.*\//, "")] : [];
  if (first.selection) word.selection = { roots: first.selection.roots, names, filtered: true, isDerived: true };
  else if (second.selection && !first.text.startsWith("-")) {
    word.selection = createSelection([{ ...first, text: getDirectoryPrefix(first.text) || "." }], names).selection;
  }
  return word;
}

/** Replaces each `marker` in `word` with `item`, as `find -exec` and `xargs -I` do. */
export function replacePlaceholder(word: Value, marker: string, item: Value): Value {
  if (!word.text.includes(marker) || word.selection) return word;
  const segments = word.text.split(marker).map((text) => ({ ...word, text }));
  const pieces = segments.flatMap((piece, index) => (index === 0 ? [piece] : [item, piece]));
  return assembleWord(word.isPlainToken ? pieces.filter((piece) => piece === item || piece.text !== "") : pieces);
}

/** Field splitting: collects the expanded pieces of one source word into arguments. */
export class FieldSplitter {
  private readonly fields: Value[] = [];
  private currentPieces: Value[] = [];
  private readonly getSeparators: () => string;

  /** `getSeparators` returns the value of `IFS`. */
  constructor(separators: () => string) {
    this.getSeparators = separators;
  }

  add(piece: Value): void {
    this.currentPieces.push(piece);
  }

  /** Adds the result of an unquoted expansion, which is split into words. With `mayGlob` its wildcards count. */
  addUnquoted(piece: Value, mayGlob: boolean): void {
    if (!piece.known && !piece.isPlainToken) {
      this.add(piece);
      return;
    }
    const separators = this.getSeparators().replace(/[\\\]^-]/g, "\\$&");
    const texts = piece.known && separators ? piece.text.split(new RegExp(`[${separators}]+`)) : [piece.text];
    for (const [index, text] of texts.entries()) {
      if (index > 0) this.endField();
      if (text !== "") this.add({ ...piece, text, glob: piece.glob || (mayGlob && piece.known && /[*?[]/.test(text)) });
    }
  }

  endField(): void {
    if (this.currentPieces.length > 0) this.fields.push(assembleWord(this.currentPieces));
    this.currentPieces = [];
  }

  finish(): Value[] {
    this.endField();
    return this.fields;
  }
}
