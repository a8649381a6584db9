import { isatty } from "node:tty";
import { join } from "shlex";
import type { Report } from "../../protocol/report.ts";
import { assessAction } from "../../report/assess.ts";
import { type CommandQuery, createCommandContext, SHELLS } from "../../report/command-context.ts";
import { chooseLocale, listLocales, matchLocale } from "../../report/index.ts";
import { loadSettings } from "../../settings/settings.ts";
import { defineCommand, type OptionValues } from "../support/define-command.ts";
import { explainLines } from "../support/explain-lines.ts";
import { parseChoice } from "../support/options.ts";
import { FORMATS, printReport } from "../support/show-report.ts";
import { readInput } from "../support/streams.ts";

const USAGE = `Usage: preflight explain [OPTIONS] -- COMMAND
       preflight explain [OPTIONS] < FILE
       preflight explain --jsonl [OPTIONS] < LINES

Prints the risk report for a command. The command is never run.
Give it as one quoted argument, or your shell will act on its pipes and redirections.

  --format box|plain|json    plain is for screen readers (default: preflight.toml, else box)
  --locale TAG               such as en or zh-CN (default: preflight.toml, else the system's)
  --cwd DIR                  where it would run, which counts as the workspace (default: here)
  --shell NAME               bash, zsh, sh or powershell (default: bash)
  --no-probe                 judge from the text alone, without looking at any file
  --jsonl                    read lines of {"command", "cwd"?, "home"?, "shell"?}; print one JSON report for each
`;

const OPTIONS = {
  format: { type: "string" },
  locale: { type: "string" },
  cwd: { type: "string" },
  shell: { type: "string" },
  "no-probe": { type: "boolean" },
  jsonl: { type: "boolean" },
} as const;

/** One word is a whole script. Several have been split by the caller's shell already, so each stays one word. */
function readCommand(words: string[], shell: CommandQuery["shell"]): string {
  if (words.length > 1 && shell !== "powershell") return join(words);
  if (words.length > 0) return words.join(" ");
  const pipedCommand = isatty(0) ? "" : readInput().replace(/\r?\n$/, "");
  if (pipedCommand === "") throw new Error(`no command to explain\n\n${USAGE}`);
  return pipedCommand;
}

async function runExplain(values: OptionValues<typeof OPTIONS>, positionals: string[]): Promise<number> {
  const settings = loadSettings();
  const format = parseChoice("--format", values.format, FORMATS);
  const shell = parseChoice("--shell", values.shell, SHELLS) ?? "bash";
  const setting = values.locale ?? settings.locale;
  if (setting !== undefined && !matchLocale(setting)) {
    console.error(`preflight: no messages in ${JSON.stringify(setting)}; there are ${listLocales().join(", ")}`);
  }
  const defaults = { shell, cwd: values.cwd, locale: chooseLocale({ setting }) };
  const probes = settings.probes && !values["no-probe"];
  const explainCommand = (query: CommandQuery): Promise<Report> => assessAction(createCommandContext(query), probes);

  if (values.jsonl) {
    if (positionals.length > 0) throw new Error("--jsonl reads its commands from standard input, not from arguments");
    if (format && format !== "json") throw new Error(`--jsonl prints JSON, so it can't take --format ${format}`);
    return explainLines(defaults, explainCommand);
  }
  await printReport(
    await explainCommand({ ...defaults, command: readCommand(positionals, shell) }),
    format ?? settings.format ?? "box",
  );
  return 0;
}

export const run = defineCommand({ usage: USAGE, options: OPTIONS, allowPositionals: true }, runExplain);
