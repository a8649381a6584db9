import type { LineSearch } from "../model/read-scope.ts";

/** Compiling takes a time that grows with the pattern, and it can't be interrupted. */
const MAX_PATTERN_LENGTH = 4096;
/** Each one is a pass over the content. */
const MAX_FILTER_LITERALS = 8;
const PLAIN_TEXT = /^[\w\s:;,=@#%&~'"<>!/-]*$/;
/** A bracket expression, an escape or any other character. */
const POSIX_TOKEN = /\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|./gs;
/** GNU's anchors and `\h`, which RE2 reads differently or not at all. */
const ESCAPES = new Map([
  ["\\<", "\\b"],
  ["\\>", "\\b"],
  ["\\`", "^"],
  ["\\'", "$"],
  ["\\h", "[ \\t]"],
]);

function translatePosixToken(token: string, index: number, tokens: readonly string[], isBasic: boolean): string {
  // A backslash is an ordinary character in a POSIX bracket expression.
  if (token.length > 1 && token.startsWith("[")) return token.replaceAll("\\", "\\\\");
  // GNU grep reads these escapes as the letter, and BSD grep as a class or a control character.
  if (/^\\[dDtnr]$/.test(token)) return `[${token}${token[1]}]`;
  if (!isBasic) return token;
  if (/^\\[(){}|+?]$/.test(token)) return token.slice(1);
  const startsBranch = /^(?:\\[(|]|)$/.test(tokens[index - 1] ?? "");
  const endsBranch = /^(?:\\[)|]|)$/.test(tokens[index + 1] ?? "");
  const isLiteral =
    /^[(){}|+?]$/.test(token) ||
    (token === "^" && !startsBranch) ||
    (token === "$" && !endsBranch) ||
    (token === "*" && (startsBranch || tokens[index - 1] === "^"));
  return isLiteral ? `\\${token}` : token;
}

function translatePattern(pattern: string, syntax: LineSearch["syntax"]): string {
  if (syntax === "fixed") return pattern.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const tokens = pattern.match(syntax === "perl" ? /\\.|./gs : POSIX_TOKEN) ?? [];
  return tokens
    .map(
      (token, index) =>
        ESCAPES.get(token) ??
        (syntax === "perl" ? token : translatePosixToken(token, index, tokens, syntax === "basic")),
    )
    .join("")
    .replaceAll("{,", "{0,");
}

/** The alternatives of `pattern`, if each is plain text. */
function splitLiterals(pattern: string, syntax: LineSearch["syntax"]): string[] | undefined {
  if (syntax === "fixed") return [pattern];
  const alternatives = pattern.split(syntax === "basic" ? "\\|" : "|");
  return alternatives.every((text) => PLAIN_TEXT.test(text)) ? alternatives : undefined;
}

/** A quick test on a whole file: false only if `search` selects none of its lines. */
export function compileContentFilter({
  patterns,
  syntax,
  ignoreCase,
  invert,
}: LineSearch): (content: Buffer) => boolean {
  const literals = patterns
    .flatMap((text) => text.split("\n"))
    .flatMap((pattern) => splitLiterals(pattern, syntax) ?? "");
  if (invert || ignoreCase || literals.length > MAX_FILTER_LITERALS) return () => true;
  return (content) => literals.some((literal) => content.includes(literal));
}

async function compilePattern(pattern: string, search: LineSearch): Promise<(line: string) => boolean> {
  const { syntax, ignoreCase, wholeWords } = search;
  const literals = wholeWords ? undefined : splitLiterals(pattern, syntax);
  if (literals) {
    const foldCase = (text: string): string => (ignoreCase ? text.toLowerCase() : text);
    return (line) => literals.some((literal) => foldCase(line).includes(foldCase(literal)));
  }
  const { RE2JS } = await import("re2js");
  const source = translatePattern(pattern, syntax);
  const expression = RE2JS.compile(
    wholeWords ? `(?:^|\\W)(?:${source})(?:\\W|$)` : source,
    ignoreCase ? RE2JS.CASE_INSENSITIVE : 0,
  );
  return (line) => expression.test(line);
}

/**
 * Whether a search selects a line, in a time linear in the line's length. Throws for a pattern that needs
 * backtracking, such as one with a back-reference, and for one longer than `MAX_PATTERN_LENGTH`.
 */
export async function compileLineSearch(search: LineSearch): Promise<(line: string) => boolean> {
  const source = search.patterns.join("\n");
  if (source.length > MAX_PATTERN_LENGTH) throw new RangeError(`Patterns exceed ${MAX_PATTERN_LENGTH} characters`);
  const matchers = await Promise.all(source.split("\n").map((pattern) => compilePattern(pattern, search)));
  return (line) => matchers.some((isMatch) => isMatch(line)) !== (search.invert === true);
}
