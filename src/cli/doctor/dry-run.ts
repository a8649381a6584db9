import { randomUUID } from "node:crypto";
import { homedir } from "node:os";
import { analyse } from "../../analysis/analyse.ts";
import { createPredicateService } from "../../predicates/index.ts";
import type { CommandRequest, Offer } from "../../predicates/service.ts";
import { actionOf, buildReport, formatMessage } from "../../report/index.ts";
import { describeFailure, requestReview } from "../../reviewer/review.ts";
import type { ReviewerProgram } from "../../reviewer/reviewer-process.ts";
import { type CheckResult, createFailure, createSuccess } from "./check.ts";

/** Only ever analysed and shown to the reviewer; nothing runs it. */
const COMMAND = "echo preflight doctor";
const ARGV = ["/bin/bash", "-lc", COMMAND];

function createSampleRequest(cwd: string): CommandRequest {
  const action = actionOf({ tool: "shell", command: ARGV }) as CommandRequest["action"];
  const surroundings = { cwd, workspace: cwd, home: homedir() };
  return {
    threadId: "doctor",
    action,
    surroundings,
    facts: analyse(action, surroundings),
    sandbox: "inside",
    locale: "en",
  };
}

export async function checkReviewer(program: ReviewerProgram, cwd: string): Promise<CheckResult> {
  const { facts, ...context } = createSampleRequest(cwd);
  const request = { tool: "shell", command: ARGV, cwd, sandbox_permissions: "use_default" } as const;
  const envelope = { version: 1, review_id: randomUUID(), turn_id: "doctor", cwd } as const;
  const startedAt = Date.now();
  const result = await requestReview(
    program,
    { ...envelope, request, report: buildReport(facts, context), suggestions: [] },
    new AbortController().signal,
  );
  if ("response" in result) {
    return createSuccess(
      "reviewer",
      `${program.argv[0]} answered "${result.response.decision}" to \`${COMMAND}\` in ${Date.now() - startedAt} ms.`,
    );
  }
  const fixes: Record<string, string> = {
    spawn:
      "Give approvals_reviewer_command the absolute path of an executable file, with each argument as its own string.",
    timeout: "Make the program answer once stdin ends, or raise approvals_reviewer_timeout_ms.",
  };
  const fix =
    fixes[result.failure.cause] ??
    'Make it print one JSON object, such as {"decision": "ask"}, log to stderr only, and exit with 0.';
  const stderr = result.stderr.trim() && `\nThe end of its stderr:\n${result.stderr.trim()}`;
  return createFailure(
    "reviewer",
    `${formatMessage(describeFailure(result.failure), "en")}\nEvery action would be denied.${stderr}`,
    fix,
  );
}

export async function checkPredicates(codexHome: string, cwd: string): Promise<CheckResult> {
  const service = createPredicateService({ codexHome, ttlSeconds: 1, modelWaitMs: 0 });
  try {
    const request = createSampleRequest(cwd);
    const requestSuggestions = (): Promise<Offer> => service.suggest(request, async () => "", 0);
    const [suggestion] = (await requestSuggestions()).suggestions;
    // Derived code would be answered without the interpreter.
    const code = "def predicate(request):\n    return True";
    if (suggestion) service.grant(request.threadId, { ...suggestion, code, ttl_seconds: 60 }, "person");
    if (await service.match(request, "person"))
      return createSuccess("predicates", "The Python sandbox runs a predicate.");
    const { notice } = await requestSuggestions();
    const fix = "Reinstall codex-preflight, or set predicates = false in preflight.toml.";
    return createFailure(
      "predicates",
      notice ? formatMessage(notice, "en") : "The Python sandbox did not run a predicate.",
      fix,
    );
  } finally {
    service.close();
  }
}
