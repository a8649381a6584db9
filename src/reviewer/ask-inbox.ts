import { findOpenInbox, findOverlappingRoot, getSpoolPath } from "../inbox/spool.ts";
import { computeExpiry, waitForAnswer } from "../inbox/wait-for-answer.ts";
import { TERMINATION_SIGNALS } from "../platform/signals.ts";
import type { Report } from "../protocol/report.ts";
import type { ReviewRequest } from "../protocol/request.ts";
import type { ReviewResponse } from "../protocol/response.ts";
import { formatMessage } from "../report/text/format-message.ts";

interface InboxOptions {
  codexHome: string;
  /** The reviewer's timeout, for a request with no `deadline`. */
  timeoutMs: number;
  /** For a request with no `writable_roots`. */
  listWritableRoots(): string[];
}

type ReportedRequest = ReviewRequest & { report: Report };

function addRationale(
  response: ReviewResponse,
  { report }: ReportedRequest,
  name: string,
  values = {},
): ReviewResponse {
  return { ...response, rationale: formatMessage({ key: `inbox:rationale.${name}`, values }, report.locale) };
}

async function waitInSpool(
  request: ReportedRequest,
  fallback: ReviewResponse,
  { codexHome, timeoutMs, listWritableRoots }: InboxOptions,
): Promise<ReviewResponse> {
  const directory = getSpoolPath(codexHome);
  if (!findOpenInbox(directory)) return fallback;
  const root = findOverlappingRoot(directory, request.writable_roots ?? listWritableRoots());
  if (root !== undefined) return addRationale(fallback, request, "writable", { root });

  const controller = new AbortController();
  for (const signal of TERMINATION_SIGNALS) process.on(signal, () => controller.abort());
  const receivedAt = Date.now();
  const deadline = Date.parse(request.deadline ?? "") || performance.timeOrigin + timeoutMs;
  const entry = {
    request: { ...request, deadline: new Date(deadline).toISOString() },
    receivedAt,
    expiresAt: computeExpiry(receivedAt, deadline),
  };
  const resolution = await waitForAnswer(directory, entry, controller.signal);
  if (typeof resolution === "string") return addRationale(fallback, request, resolution);
  return resolution.rationale || resolution.decision === "ask"
    ? resolution
    : addRationale(resolution, request, "answered");
}

/** Waits for a person if an inbox is open. Without an answer, even on a full disk, the decision is that of `fallback`. */
export function askInbox(
  request: ReportedRequest,
  fallback: ReviewResponse,
  options: InboxOptions,
): Promise<ReviewResponse> {
  return waitInSpool(request, fallback, options).catch((error: Error) =>
    addRationale(fallback, request, "failed", { detail: error.message }),
  );
}
