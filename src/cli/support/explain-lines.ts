import type { Report } from "../../protocol/report.ts";
import { type CommandQuery, SHELLS } from "../../report/command-context.ts";
import { escapeText, toPrintableJson } from "../../report/index.ts";
import { parseChoice } from "./options.ts";
import { readLines, writeOutput } from "./streams.ts";

const BLANK_OR_COMMENT = /^\s*(#|\/\/|$)/;

function parseQuery(line: string, defaults: Omit<CommandQuery, "command">): CommandQuery {
  let fields: Record<string, unknown> | null;
  try {
    fields = JSON.parse(line);
  } catch (error) {
    throw new Error(`not JSON (${(error as Error).message})`);
  }
  const getString = (name: string): string | undefined => {
    const value = fields?.[name] ?? undefined;
    if (value === undefined || typeof value === "string") return value;
    throw new Error(`"${name}" must be a string`);
  };
  const command = getString("command");
  if (command === undefined) throw new Error('expected an object with "command"');
  const shell = parseChoice('"shell"', getString("shell"), SHELLS) ?? defaults.shell;
  return { ...defaults, command, shell, cwd: getString("cwd") ?? defaults.cwd, home: getString("home") };
}

/** Answers each line of standard input with one line: a report, or `{"error", "line"}`. Returns the exit code. */
export async function explainLines(
  defaults: Omit<CommandQuery, "command">,
  explainCommand: (query: CommandQuery) => Promise<Report>,
): Promise<number> {
  let exitCode = 0;
  let lineNumber = 0;
  for await (const text of readLines(process.stdin)) {
    lineNumber++;
    if (BLANK_OR_COMMENT.test(text)) continue;
    let output: object;
    try {
      output = await explainCommand(parseQuery(text, defaults));
    } catch (error) {
      const { message } = error as Error;
      console.error(`preflight: line ${lineNumber}: ${escapeText(message)}`);
      output = { error: message, line: lineNumber };
      exitCode = 2;
    }
    await writeOutput(`${toPrintableJson(output)}\n`);
  }
  return exitCode;
}
