import { basename } from "node:path";
import { shortenId } from "../../log/entry.ts";
import { describeSuggestions } from "../../predicates/text/describe.ts";
import type { ReviewResponse } from "../../protocol/response.ts";
import { escapeText, formatMessage, renderReport } from "../../report/index.ts";
import { escapeHidden } from "../../report/text/escape.ts";
import type { InboxEntry, Resolution } from "../entry-file.ts";

/** The answers that take one key. Codex's own prompt uses `y` and `a` in the same way. */
export const RESPONSES_BY_KEY: ReadonlyMap<string, ReviewResponse> = new Map([
  ["y", { decision: "approved" }],
  ["a", { decision: "approved_for_session" }],
  ["x", { decision: "abort" }],
  ["h", { decision: "ask" }],
]);

const SUMMARY_LENGTH = 200;

/** One escaped line each. */
export interface EntrySummary {
  risk: string;
  timeLeft: string;
  project: string;
  thread: string;
  command: string;
}

export function formatInboxMessage(name: string, locale: string, escapedValues: Record<string, string> = {}): string {
  return formatMessage({ key: `inbox:${name}` }, locale, escapedValues);
}

function formatTimeLeft(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function toSummaryText(text: string | undefined): string {
  if (!text) return "-";
  return escapeText(text.slice(0, SUMMARY_LENGTH)) + (text.length > SUMMARY_LENGTH ? "…" : "");
}

export function summariseEntry({ request, expiresAt }: InboxEntry, locale: string, now: number): EntrySummary {
  const { report, cwd, thread_title: title, thread_id: threadId } = request;
  // The start of a patch or of a permission profile is only syntax.
  const isStructured = request.request.tool === "apply_patch" || request.request.tool === "request_permissions";
  return {
    risk: formatMessage({ key: `report:risk.${report.risk}` }, locale),
    timeLeft: formatTimeLeft(expiresAt - now),
    project: toSummaryText(cwd && basename(cwd)),
    thread: toSummaryText(title ?? (threadId && shortenId(threadId))),
    command: toSummaryText(isStructured ? report.summary : report.command),
  };
}

/** Two threads may have one title, and two projects one name. */
export function describeOrigin({ request }: InboxEntry, locale: string): string {
  return formatInboxMessage("origin", locale, {
    project: toSummaryText(request.cwd),
    thread: toSummaryText(request.thread_id && shortenId(request.thread_id)),
  });
}

/** The whole report, less its closing line and the options that only the native prompt has. */
export function renderEntryReport({ request }: InboxEntry, format: "box" | "plain", columns: number): string {
  const text = renderReport({ ...request.report, saved_scope: [] }, { format, columns, hasPrompt: false });
  return text.slice(0, text.lastIndexOf("\n"));
}

/** Numbered from 1, whatever their ids. */
export function describePredicates({ request }: InboxEntry, locale: string, columns: number): string[] {
  return (request.suggestions ?? []).map((suggestion, index) => {
    const explanation = escapeHidden(suggestion.explanation);
    return describeSuggestions([{ ...suggestion, id: String(index + 1), explanation }], locale, columns);
  });
}

export function createPredicateResponse({ request }: InboxEntry, number: string): ReviewResponse | undefined {
  const suggestion = /^[1-9]$/.test(number) ? request.suggestions?.[Number(number) - 1] : undefined;
  return suggestion && { decision: "approved", predicate: suggestion.id };
}

export function createDenial(reason: string | undefined): ReviewResponse {
  return { decision: "denied", rationale: reason?.trim() || undefined };
}

export function getResolutionName(resolution: Resolution): string {
  return typeof resolution === "string" ? resolution : resolution.decision;
}

export function describeResolution(resolution: Resolution, subject: string, locale: string): string {
  return formatInboxMessage(`resolved.${getResolutionName(resolution)}`, locale, { subject });
}
