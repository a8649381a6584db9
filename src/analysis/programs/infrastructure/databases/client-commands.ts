import type { Context } from "../../../runtime/context.ts";
import { attachDatabaseFile, type DatabaseConnection, reportOnConnection } from "./connection.ts";
import { addsData, changesGrants, queries, restores, runsUnseen } from "./effects.ts";

// Lines that a SQL client handles itself: psql's and mysql's backslash commands, SQLite's dot commands and the like.

interface SqlRunners {
  runFile(path: string): void;
  runText(sql: string): void;
}

const SHELL_COMMAND = /^(?:\\!|\\P|:?!!|!|\.shell|\.system|system|host|pager)$/;
const INCLUDE_COMMAND = /^(?:\\ir?|\\include(?:_relative)?|\\\.|\.read|:r|source|@)$/;
const OUTPUT_COMMAND =
  /^(?:\\(?:o|out|g|gx|w|write|s|T)|\.(?:output|once|backup|save|clone|log|trace)|:out|tee|spool)$/;
const HARMLESS_COMMAND =
  /^(?:\\(?:d[a-zA-Z]*\+?|l\+?|list|[acfhqtxzGHrunW?\\]|connect|conninfo|timing|pset|set|unset|echo|qecho|encoding|gset|sf\+?|sv\+?|watch|if|elif|else|endif|quit|restrict|unrestrict)|\.(?:tables?|schema|fullschema|indexes|indices|databases|dbinfo|dump|headers?|mode|width|separator|nullvalue|timer|timeout|stats|show|help|print|echo|bail|changes|eqp|explain|quit|exit|parameter|recover|maxrows)|:setvar|:on)$/;

function stripQuotes(text: string): string {
  return text.replace(/^(["'])(.*)\1;?$|;$/s, "$2");
}

function writeOutput(context: Context, argument: string): void {
  const destination = stripQuotes(argument);
  if (destination.startsWith("|")) context.runShell(destination.slice(1), { stdin: null });
  else if (destination && !/^(?:stdout|stderr|off)$/.test(destination)) context.overwrite(destination);
}

/** psql's `\copy` is `COPY` with files and programs of this machine. */
function analysePsqlCopy(
  context: Context,
  argument: string,
  connection: DatabaseConnection,
  runners: SqlRunners,
): void {
  const directionMatch = [...argument.matchAll(/\b(from|to)\s+(program\s+)?('[^']*'|[^\s;)]+)/gi)].at(-1);
  const [, direction = "to", program, endpoint = "stdout"] = directionMatch ?? [];
  const source = argument.slice(0, directionMatch?.index).trim();
  const isImport = direction.toLowerCase() === "from";
  const path = /^p?std(?:in|out)$/i.test(endpoint) ? undefined : stripQuotes(endpoint);
  if (path && program) context.runShell(path, { stdin: null });
  else if (path && isImport) context.read(path);
  if (source.startsWith("(")) runners.runText(source);
  else reportOnConnection(context, connection, isImport ? addsData : queries, [source.split(/[\s(]/)[0]]);
  if (path && !program && !isImport) context.overwrite(path);
}

export function runClientCommand(
  context: Context,
  line: string,
  connection: DatabaseConnection,
  runners: SqlRunners,
): void {
  const spelling = /^(?:\\[!.]|:?!!|[!@]|\S*)/.exec(line)?.[0] ?? "";
  const name = spelling.startsWith("\\") ? spelling.replace(/;$/, "") : spelling.toLowerCase();
  const argument = line.slice(spelling.length).trim();
  const operands = argument
    .split(/\s+/)
    .filter((word) => !word.startsWith("-"))
    .map(stripQuotes);
  // psql runs backquoted text as a shell command.
  if (!SHELL_COMMAND.test(name))
    for (const [, command = ""] of argument.matchAll(/`([^`]*)`/g)) context.runShell(command);
  if (SHELL_COMMAND.test(name)) context.runShell(argument, { stdin: null });
  else if (INCLUDE_COMMAND.test(name)) runners.runFile(stripQuotes(argument));
  else if (name === "\\copy") analysePsqlCopy(context, argument, connection, runners);
  else if (name === "\\password") reportOnConnection(context, connection, changesGrants, operands);
  else if (name === ".open" && !argument.includes("--new")) attachDatabaseFile(connection, operands[0] ?? ":memory:");
  else if (name === ".restore") reportOnConnection(context, connection, restores);
  else if (name === ".import") {
    context.read(operands[0] ?? "-");
    reportOnConnection(context, connection, addsData, operands.slice(1));
  } else if (OUTPUT_COMMAND.test(name) || HARMLESS_COMMAND.test(name)) {
    reportOnConnection(context, connection, queries);
    if (OUTPUT_COMMAND.test(name)) writeOutput(context, argument.replace(/^(?:--?\w+\s+|main\s+)+/, ""));
  } else {
    // `\gexec` runs each result as SQL, so the command's text does not show what runs.
    if (name === "\\gexec") context.checkCode({ text: name, known: false });
    reportOnConnection(context, connection, runsUnseen);
    context.recordUnknown("databases:unknown.statement", { statement: name });
  }
}
