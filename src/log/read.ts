import { readFile } from "node:fs/promises";
import * as z from "zod/mini";
import { reportSchema } from "../protocol/report.ts";
import type { LogEntry } from "./entry.ts";
import { getLogDirectory, getSegmentPath, ignoreMissing, listSegments } from "./segments.ts";

/** The fields that a reader relies on. */
const readableSchema = z.object({
  version: z.literal(1),
  time: z.string(),
  thread_id: z.string(),
  review_id: z.string(),
  report: reportSchema,
  decision: z.string(),
  decider: z.string(),
  rationale: z.nullish(z.string()),
  predicate_id: z.nullish(z.string()),
});

function parseEntry(line: string): LogEntry | undefined {
  try {
    const entry = JSON.parse(line);
    return readableSchema.safeParse(entry).success ? entry : undefined;
  } catch {
    return undefined;
  }
}

/** Yields entries newest first. Calls `onUnreadable` for each line that is truncated or of another version. */
export async function* readLog(codexHome: string, onUnreadable: () => void = () => {}): AsyncGenerator<LogEntry> {
  const directory = getLogDirectory(codexHome);
  for (const segment of (await listSegments(directory)).reverse()) {
    const text = (await readFile(getSegmentPath(directory, segment), "utf8").catch(ignoreMissing)) ?? "";
    for (const line of text.split("\n").reverse()) {
      if (line.trim() === "") continue;
      const entry = parseEntry(line);
      if (entry) yield entry;
      else onUnreadable();
    }
  }
}
