import { shortenId } from "../../log/entry.ts";
import type { LogEntry } from "../../log/index.ts";
import { escapeText, truncateText } from "../../report/index.ts";
import { getCodexHome } from "../../settings/settings.ts";
import { getStoreDirectory, listSnapshots } from "../../snapshots/store.ts";

const HEADINGS = ["ID", "TIME", "RISK", "DECISION", "BY", "UNDO", "COMMAND"];
const MIN_COMMAND_COLUMNS = 20;

export function formatLocalTime(time: string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return time;
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

/** One row per entry. `UNDO` says whether its snapshot still exists. */
export function formatLogTable(entries: readonly LogEntry[], columns: number): string {
  const snapshotIds = new Set(listSnapshots(getStoreDirectory(getCodexHome())).map(({ id }) => id));
  const rows = entries.map(({ review_id: id, time, report, decision, decider }) =>
    [
      shortenId(id),
      formatLocalTime(time),
      report.risk,
      decision,
      decider,
      snapshotIds.has(id) ? "yes" : "-",
      report.command.slice(0, columns + 1),
    ].map(escapeText),
  );
  rows.unshift(HEADINGS);
  const widths = HEADINGS.slice(0, -1).map((_, column) =>
    rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0),
  );
  const lines = rows.map((row) => {
    const leadingCells = widths.map((width, column) => row[column]?.padEnd(width + 2)).join("");
    return `${leadingCells}${truncateText(row.at(-1) ?? "", Math.max(columns - leadingCells.length, MIN_COMMAND_COLUMNS))}\n`;
  });
  return lines.join("");
}

export function formatDecisionLine({ time, decision, decider, rationale, thread_id: thread }: LogEntry): string {
  const reason = rationale ? `: ${rationale}` : "";
  return `${escapeText(`${formatLocalTime(time)}, thread ${thread}: ${decision} (${decider})${reason}`)}\n`;
}
