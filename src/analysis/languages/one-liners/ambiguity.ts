import type { OneLinerDialect } from "./tokens.ts";

/**
 * The parser ignores precedence and aliases, so the arguments of these are approximate. They count even in a string or
 * a comment, but not as one alternative of a regular expression.
 */
const EFFECTFUL_WORD =
  /`|\bqx\b|\b(?<![/|](?=\w+[/|]))(?:system|exec|spawn|popen|proc_open|passthru|shell_exec|readpipe|eval|syscall|unlink|truncate|Open3)\b/;

/** The text that the language may tokenize differently, or that changes how files are opened. */
const AMBIGUOUS_TEXT: Readonly<Record<OneLinerDialect, RegExp>> = {
  // A comment with code in it, a block or a call in an interpolation, and the variables that `<>` opens files by.
  perl: /#[^#\n;(]*[;(]|[$@]\{(?!\w+\})|[$@]\w+(?:->)?[[{][^\]}]{0,99}(?:\(|[a-z] )|\$\^I|\$[("]?#\{|@ARGV\s*=(?![=>~])|(?:push|unshift|splice)\W+ARGV|\$ARGV\[\w*\]\s*\.?=[^=~]|^=\w/m,
  // A comment with code in it, a character literal, a command literal, and a path that starts a command.
  ruby: /#(?!\{)[^#\n;(]*(?:#\{|[;(])|(?<![\w)\]])\?["'#/%]|%x|["']\||^=begin/m,
  // A comment with code in it, an expression in an interpolation, and a reference.
  php: /\/\*|(?:#|(?<!:)\/\/).{0,500}[;(]|\$\{|\$\$|&\s*\$\w+\s*[;,)]/,
};

/** Whether the parser's reading of `source` is too approximate for a low rating. */
export function isAmbiguous(source: string, dialect: OneLinerDialect): boolean {
  return EFFECTFUL_WORD.test(source) || AMBIGUOUS_TEXT[dialect].test(source);
}
