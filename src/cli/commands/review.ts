import { appendFileSync } from "node:fs";
import { EFFECT_KINDS, RISKS, riskExceeds } from "../../protocol/levels.ts";
import { DEFAULT_REVIEW_TIMEOUT_MS } from "../../protocol/request.ts";
import { DECISIONS, type ReviewResponse } from "../../protocol/response.ts";
import { decide, type Policy } from "../../reviewer/policy.ts";
import { parseReviewRequest } from "../../reviewer/read-request.ts";
import { defineCommand, type OptionValues } from "../support/define-command.ts";
import { parseChoice } from "../support/options.ts";
import { readInput, writeJsonResponse } from "../support/streams.ts";

const USAGE = `Usage: preflight review [OPTIONS] < REQUEST

The reference reviewer: reads one JSON request and prints one decision. With no options it answers "ask".

As a policy (LEVEL is ${RISKS.join(", ")}):
  --approve-up-to LEVEL     approve this risk and below, but never what was not understood
  --deny-from LEVEL         deny this risk and above
  --deny-effect KIND        deny a kind of effect, such as secret; repeat it or use commas for several
  --otherwise ask|denied    the answer when no rule decides (default: ask)

With a person behind it:
  --inbox                   what no rule decides waits in "preflight inbox", if one is open
  --timeout-ms MS           the reviewer's timeout, for a Codex that sends no deadline (default: ${DEFAULT_REVIEW_TIMEOUT_MS})

As a test double:
  --decision DECISION       always answer ${DECISIONS.join(", ")}
  --rationale TEXT          give this reason with the answer
  --record FILE             append each request to FILE, one a line
`;

const OPTIONS = {
  "approve-up-to": { type: "string" },
  "deny-from": { type: "string" },
  "deny-effect": { type: "string", multiple: true },
  otherwise: { type: "string" },
  inbox: { type: "boolean" },
  "timeout-ms": { type: "string" },
  decision: { type: "string" },
  rationale: { type: "string" },
  record: { type: "string" },
} as const;

function parsePolicy(values: OptionValues<typeof OPTIONS>): Policy | undefined {
  const kinds = values["deny-effect"]?.flatMap((list) => list.split(","));
  const policy = {
    approveUpTo: parseChoice("--approve-up-to", values["approve-up-to"], RISKS),
    denyFrom: parseChoice("--deny-from", values["deny-from"], RISKS),
    denyEffects: kinds?.map((kind) => parseChoice("--deny-effect", kind, EFFECT_KINDS)),
    otherwise: parseChoice("--otherwise", values.otherwise, ["ask", "denied"] as const),
  };
  if (Object.values(policy).every((rule) => rule === undefined)) return undefined;
  if (values.decision) throw new Error("--decision is a fixed answer, so it can't be combined with a policy");
  if (policy.approveUpTo && policy.denyFrom && !riskExceeds(policy.denyFrom, policy.approveUpTo)) {
    throw new Error(`--approve-up-to ${policy.approveUpTo} overlaps --deny-from ${policy.denyFrom}`);
  }
  return policy;
}

function readDocument(): unknown {
  try {
    return JSON.parse(readInput());
  } catch (error) {
    throw new Error(`expected one JSON request on standard input (${(error as Error).message})`);
  }
}

async function applyPolicy(document: unknown, policy: Policy): Promise<ReviewResponse> {
  const request = parseReviewRequest(document);
  // The analyser is loaded only for a request that brings no report.
  const report = request.report ?? (await (await import("../../reviewer/request-report.ts")).reportOnRequest(request));
  return decide(report, policy);
}

function parseInboxTimeout(values: OptionValues<typeof OPTIONS>): number {
  const { "timeout-ms": timeout = String(DEFAULT_REVIEW_TIMEOUT_MS) } = values;
  if (values.inbox && values.decision)
    throw new Error("--decision is a fixed answer, so it can't be combined with --inbox");
  if (!/^[1-9]\d{0,9}$/.test(timeout))
    throw new Error(`--timeout-ms must be a positive whole number, not ${JSON.stringify(timeout)}`);
  return Number(timeout);
}

async function runReview(values: OptionValues<typeof OPTIONS>): Promise<number> {
  const policy = parsePolicy(values);
  const decision = parseChoice("--decision", values.decision, DECISIONS) ?? "ask";
  const timeoutMs = parseInboxTimeout(values);
  const document = readDocument();
  if (values.record) appendFileSync(values.record, `${JSON.stringify(document)}\n`, { mode: 0o600 });
  let response: ReviewResponse = { decision };
  if (values.inbox) {
    const { reviewWithInbox } = await import("../support/review-with-inbox.ts");
    response = await reviewWithInbox(parseReviewRequest(document), policy ?? {}, timeoutMs);
  } else if (policy) {
    response = await applyPolicy(document, policy);
  }
  await writeJsonResponse({ ...response, rationale: values.rationale ?? response.rationale });
  return 0;
}

export const run = defineCommand({ usage: USAGE, options: OPTIONS }, runReview);
