import type { Report } from "../protocol/report.ts";
import type { ActionRequest } from "../protocol/request.ts";

export const DECIDERS = ["person", "reviewer", "session", "predicate", "failure", "nobody"] as const;
export type Decider = (typeof DECIDERS)[number];

export interface LogEntry {
  /** ISO 8601. */
  time: string;
  thread_id: string;
  turn_id?: string | undefined;
  review_id: string;
  request: ActionRequest;
  report: Report;
  decision: string;
  decider: Decider;
  rationale?: string | undefined;
  predicate_id?: string | undefined;
  /** Secret values were replaced, so the entry is not exact. */
  redacted?: true;
}

/** The end of an id is random in every kind of UUID. */
export function shortenId(id: string): string {
  return id.slice(-8);
}
