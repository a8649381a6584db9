import { type Risk, riskExceeds } from "../protocol/levels.ts";
import type { Decider, LogEntry } from "./entry.ts";

export interface LogFilter {
  /** This risk and above. */
  risk?: Risk | undefined;
  decision?: string | undefined;
  decider?: Decider | undefined;
  effect?: string | undefined;
  /** The start of a thread's id. */
  thread?: string | undefined;
  /** Milliseconds since the epoch. */
  since?: number | undefined;
  /** Text in the command, in either case. */
  text?: string | undefined;
}

export function matchesFilter(
  entry: LogEntry,
  { risk, decision, decider, effect, thread, since, text }: LogFilter,
): boolean {
  const { report } = entry;
  return (
    !(risk && riskExceeds(risk, report.risk)) &&
    (!decision || entry.decision === decision) &&
    (!decider || entry.decider === decider) &&
    (!effect || report.effects.some(({ kind }) => kind === effect)) &&
    (!thread || entry.thread_id.startsWith(thread)) &&
    (since === undefined || Date.parse(entry.time) >= since) &&
    (!text || report.command.toLowerCase().includes(text.toLowerCase()))
  );
}
