// Approves low risk, denies critical risk and secrets, and leaves the rest to you.
// approvals_reviewer_command = ["node", "/abs/path/to/reviewer.ts"]
import { json } from "node:stream/consumers";
import type { ReviewRequest, ReviewResponse } from "codex-preflight";

function review({ report }: ReviewRequest): ReviewResponse {
  if (!report) return { decision: "denied", rationale: "This reviewer needs a report." };
  if (report.risk === "critical" || report.effects.some(({ kind }) => kind === "secret")) {
    return { decision: "denied", rationale: report.summary };
  }
  return { decision: report.risk === "low" ? "approved" : "ask" };
}

console.log(JSON.stringify(review((await json(process.stdin)) as ReviewRequest)));
