// Requests a decision from an external reviewer:
// 1. Start the program in its own process group, with the repository removed from PATH.
// 2. Write the request to its stdin, and read its stdout up to the size limit and the timeout.
// 3. Accept only exit code 0 with exactly one valid decision. Anything else is a failure, never an approval.

import { parseTree } from "jsonc-parser";
import type { Phrase } from "../analysis/model/facts.ts";
import type { ReviewRequest } from "../protocol/request.ts";
import { type ReviewResponse, reviewResponseSchema } from "../protocol/response.ts";
import type { ReviewerProgram } from "./reviewer-process.ts";
import { type ReviewerFailure, runReviewer } from "./reviewer-process.ts";

export type ReviewResult = { stderr: string } & ({ response: ReviewResponse } | { failure: ReviewerFailure });

const EXCERPT_LENGTH = 200;

/** JSON.parse keeps the last of two equal keys, and another reader may keep the first. */
function hasDuplicateDecision(json: string): boolean {
  const keys = parseTree(json)?.children?.map((property) => property.children?.[0]?.value) ?? [];
  return keys.indexOf("decision") !== keys.lastIndexOf("decision");
}

export function describeFailure({ cause, detail = "" }: ReviewerFailure): Phrase {
  return { key: `gate:failure.${cause}`, values: { detail: String(detail) } };
}

export function parseResponse(stdout: Buffer): { response: ReviewResponse } | { failure: ReviewerFailure } {
  const text = new TextDecoder().decode(stdout).trim();
  const detail = text.slice(0, EXCERPT_LENGTH);
  if (text === "") return { failure: { cause: "empty" } };
  try {
    const { data } = reviewResponseSchema.safeParse(JSON.parse(text));
    return data && !hasDuplicateDecision(text) ? { response: data } : { failure: { cause: "decision", detail } };
  } catch {
    return { failure: { cause: "malformed", detail } };
  }
}

export async function requestReview(
  program: ReviewerProgram,
  request: ReviewRequest,
  signal: AbortSignal,
): Promise<ReviewResult> {
  // Computed before the timer starts, so the timeout never precedes the deadline.
  const deadline = new Date(Date.now() + program.timeoutMs).toISOString();
  const input = Buffer.from(`${JSON.stringify({ ...request, deadline })}\n`);
  const { stdout, stderr, failure } = await runReviewer(program, input, request.cwd, signal);
  return { stderr, ...(failure ? { failure } : parseResponse(stdout)) };
}
