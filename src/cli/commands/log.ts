import { REDACTION_MARK } from "../../analysis/secrets/redact.ts";
import { DECIDERS } from "../../log/entry.ts";
import { type LogFilter, matchesFilter } from "../../log/filter.ts";
import { getLogDirectory, type LogEntry, readLog } from "../../log/index.ts";
import { EFFECT_KINDS, RISKS } from "../../protocol/levels.ts";
import { escapeLines, toPrintableJson } from "../../report/index.ts";
import { getCodexHome, loadSettings } from "../../settings/settings.ts";
import { defineCommand, type OptionValues } from "../support/define-command.ts";
import { formatDecisionLine, formatLogTable } from "../support/log-table.ts";
import { parseChoice } from "../support/options.ts";
import { FORMATS, printReport } from "../support/show-report.ts";
import { writeOutput } from "../support/streams.ts";

const USAGE = `Usage: preflight log [FILTERS] [--json]                 list decisions, the newest last
       preflight log show [ID] [--format box|plain|json]  show a report again
       preflight log command [ID]                         print its exact command

ID is from the list. Without it, the newest entry that passes the filters is used.

  --risk LEVEL          this risk and above
  --decision DECISION   as the list shows it
  --decider WHO         ${DECIDERS.join(", ")}
  --effect KIND         such as deletion or secret
  --thread ID           a thread's id, or its start
  --since WHEN          30m, 12h, 7d, or a date such as 2026-03-31
  --grep TEXT           commands that contain TEXT
  -n, --limit N         list the newest N (default: 20; 0 for all)
  --json                whole entries, one a line
`;

const STRING_OPTION = { type: "string" } as const;
const OPTIONS = {
  risk: STRING_OPTION,
  decision: STRING_OPTION,
  decider: STRING_OPTION,
  effect: STRING_OPTION,
  thread: STRING_OPTION,
  since: STRING_OPTION,
  grep: STRING_OPTION,
  format: STRING_OPTION,
  limit: { type: "string", short: "n", default: "20" },
  json: { type: "boolean" },
} as const;

const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

function parseStartTime(since: string): number {
  const [, amount, unit] = /^(\d+)([smhdw])$/.exec(since) ?? [];
  if (unit) return Date.now() - Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS];
  // A bare date means local midnight, as the list shows local times.
  const time = /^\d{4}-\d\d-\d\d/.test(since) ? Date.parse(since.length === 10 ? `${since}T00:00` : since) : Number.NaN;
  if (Number.isNaN(time))
    throw new Error(`--since must be like 30m, 12h, 7d or 2026-03-31, not ${JSON.stringify(since)}`);
  return time;
}

/** The newest entries that `isSelected` accepts, oldest first. A `limit` of 0 means all. */
async function readNewestEntries(limit: number, isSelected: (entry: LogEntry) => boolean): Promise<LogEntry[]> {
  const entries: LogEntry[] = [];
  let unreadableCount = 0;
  for await (const entry of readLog(getCodexHome(), () => unreadableCount++)) {
    if (isSelected(entry) && entries.push(entry) === limit) break;
  }
  if (unreadableCount > 0) console.error(`preflight: passed over ${unreadableCount} unreadable line(s) of the log`);
  return entries.reverse();
}

async function findEntry(id: string | undefined, filter: LogFilter): Promise<LogEntry> {
  const hasId = ({ review_id: reviewId }: LogEntry): boolean => !id || reviewId.startsWith(id) || reviewId.endsWith(id);
  const candidates = await readNewestEntries(id ? 0 : 1, (entry) => hasId(entry) && matchesFilter(entry, filter));
  const entry = candidates.findLast(({ review_id }) => review_id === id) ?? candidates.at(-1);
  if (!entry) throw new Error(`no such entry in ${getLogDirectory(getCodexHome())}`);
  if (entry.review_id !== id && candidates.some(({ review_id }) => review_id !== entry.review_id)) {
    throw new Error(`${JSON.stringify(id)} fits ${candidates.length} entries; give more of the id`);
  }
  return entry;
}

/** A pipe gets the exact bytes. A terminal would act on control characters, so it gets escapes. */
function printCommand(command: string): Promise<void> {
  if (!process.stdout.isTTY) return writeOutput(command);
  const escaped = escapeLines(command).join("\n");
  if (escaped !== command) console.error("preflight: shown with \\u{HEX} escapes; use a pipe for the exact text");
  return writeOutput(`${escaped}\n`);
}

async function printEntries(entries: LogEntry[], asJson: boolean): Promise<void> {
  if (asJson) for (const entry of entries) await writeOutput(`${toPrintableJson(entry)}\n`);
  else if (entries.length === 0) console.error(`No decisions to list in ${getLogDirectory(getCodexHome())}`);
  else await writeOutput(formatLogTable(entries, process.stdout.columns ?? 160));
}

async function runLog(values: OptionValues<typeof OPTIONS>, positionals: string[]): Promise<number> {
  const [viewName, id] = positionals;
  const view = parseChoice("the word after log", viewName, ["list", "show", "command"] as const) ?? "list";
  if (positionals.length > (view === "list" ? 1 : 2)) throw new Error(`too many arguments\n\n${USAGE}`);
  if (!/^\d+$/.test(values.limit))
    throw new Error(`--limit must be a whole number, not ${JSON.stringify(values.limit)}`);
  const format = values.json ? "json" : parseChoice("--format", values.format, FORMATS);
  const filter: LogFilter = {
    risk: parseChoice("--risk", values.risk, RISKS),
    decision: values.decision,
    decider: parseChoice("--decider", values.decider, DECIDERS),
    effect: parseChoice("--effect", values.effect, EFFECT_KINDS),
    thread: values.thread,
    since: values.since === undefined ? undefined : parseStartTime(values.since),
    text: values.grep,
  };
  if (view === "list") {
    await printEntries(
      await readNewestEntries(Number(values.limit), (entry) => matchesFilter(entry, filter)),
      format === "json",
    );
    return 0;
  }
  const entry = await findEntry(id, filter);
  if (entry.redacted) console.error(`preflight: secret values in this entry were replaced by ${REDACTION_MARK}`);
  if (view === "command") {
    await printCommand(entry.report.command);
  } else {
    await printReport(entry.report, format ?? loadSettings().format ?? "box");
    if (format !== "json") await writeOutput(formatDecisionLine(entry));
  }
  return 0;
}

export const run = defineCommand({ usage: USAGE, options: OPTIONS, allowPositionals: true }, runLog);
