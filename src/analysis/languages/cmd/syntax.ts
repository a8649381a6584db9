export interface CmdCommand {
  /** With quotes removed. */
  words: string[];
  redirections: { operator: string; target: string }[];
  /** The token between the previous command and this one: `&`, `&&`, `||`, `|`, a newline or a parenthesis. */
  precedingSeparator: string;
}

const TOKEN = /(&&|\|\||[&|()\n])|(\d?>&\d)|\d?(>>|>|<)|((?:"[^"\n]*"?|\^[\s\S]?|[^\s"^&|()<>])+)/g;

function removeQuotes(word: string): string {
  return word.replace(/"([^"]*)"?|\^([\s\S]?)/g, (_, quoted, escaped) => quoted ?? escaped.trim());
}

/** Splits a line for cmd.exe into commands. A backslash escapes nothing there, and a caret only outside quotes. */
export function parseCmd(line: string): CmdCommand[] {
  let current: CmdCommand = { words: [], redirections: [], precedingSeparator: "&" };
  const commands = [current];
  let pendingOperator: string | undefined;
  let depth = 0;
  for (const [, separator, , operator, word] of line.matchAll(TOKEN)) {
    const opensGroup =
      separator === "(" && (current.words.length === 0 || /^@?(?:if|for|else|do)$/i.test(current.words[0] ?? ""));
    const isText = (separator === "(" && !opensGroup) || (separator === ")" && depth === 0);
    if (separator && !isText) {
      depth += separator === "(" ? 1 : separator === ")" ? -1 : 0;
      current = { words: [], redirections: [], precedingSeparator: separator };
      commands.push(current);
    } else if (operator) pendingOperator = operator;
    else if (word && pendingOperator) {
      current.redirections.push({ operator: pendingOperator, target: removeQuotes(word) });
      pendingOperator = undefined;
    } else if (word ?? separator) current.words.push(removeQuotes(word ?? separator ?? ""));
  }
  return commands.filter((command) => command.words.length + command.redirections.length > 0);
}
