const TOKEN = /([ \t\r\n]+)|'([^']*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|\\(.)|([^ \t\r\n'"\\]+)/gsy;

/**
 * The argv that the engine quoted into `command`. Throws on an unclosed quote. The `shlex` package gives the same
 * result a character at a time, which blocks the relay for 70 ms on a command of 600 kB.
 */
export function splitCommand(command: string): string[] {
  const argv: string[] = [];
  let word: string | undefined;
  let parsedLength = 0;
  for (const [token, separator, singleQuoted, doubleQuoted, escaped, plain] of command.matchAll(TOKEN)) {
    parsedLength += token.length;
    if (separator && word !== undefined) argv.push(word);
    const text = singleQuoted ?? doubleQuoted?.replace(/\\(["\\])/g, "$1") ?? escaped ?? plain;
    word = separator ? undefined : (word ?? "") + text;
  }
  if (parsedLength < command.length) throw new Error("The command ends inside a quote or an escape.");
  return word === undefined ? argv : [...argv, word];
}
