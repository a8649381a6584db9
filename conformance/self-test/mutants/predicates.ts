import { type Mutant, PROMPTS, RAN } from "./mutant.ts";

export const PREDICATES_MUTANTS: Mutant[] = [
  {
    fault: "Offers predicates without showing their code",
    breaks: "PRD-1",
    edit: ["gate/approvals/ask-person.ts", "predicates.showSuggestions(context, suggestions);", ""],
    caughtBy: ["predicates/offer/code-explanation-and-expiry@app-server", "What the user sees"],
  },
  {
    fault: "Asks the model though told never to",
    breaks: "PRD-2",
    edit: [
      "gate/approvals/ask-person.ts",
      "context, settings.model_wait_ms",
      "context, settings.model_wait_ms || 60_000",
    ],
    caughtBy: ["predicates/model/never-asked@app-server", "Side questions"],
  },
  {
    fault: "Approves when a predicate hits a limit",
    breaks: "PRD-3",
    edit: ["predicates/create-service.ts", '"answers" in result &&', '"fault" in result ||'],
    caughtBy: ["predicates/sandbox/endless-loop@exec", RAN],
  },
  {
    fault: "Offers code that rejects the command at hand",
    breaks: "PRD-4",
    edit: ["predicates/suggest/validate.ts", "result.answers[0] === true", "true"],
    caughtBy: ["predicates/vetting/must-accept-the-command@app-server", "What the user sees"],
  },
  {
    fault: "Ignores the ceiling",
    breaks: "PRD-5",
    edit: ["predicates/create-service.ts", "findViolation(grant.predicate.ceiling, request)", "false"],
    caughtBy: ["predicates/ceiling/more-than-the-command@app-server", PROMPTS],
  },
  {
    fault: "Ignores expiry",
    breaks: "PRD-6",
    edit: ["predicates/grants/store.ts", "Math.min(", "Math.max(1, "],
    caughtBy: ["predicates/grant/expires@app-server", RAN],
  },
  {
    fault: "Writes a predicate to the rule files",
    breaks: "PRD-6",
    edit: [
      "gate/approvals/ask-person.ts",
      'return { decider: "person", decision: "approved"',
      'pending.sendResult({ decision: createAmendmentDecision(choice.ceiling.prefixes[0]) });\nreturn { decider: "person", decision: "approved"',
    ],
    caughtBy: ["predicates/grant/one-thread-only@app-server", "default.rules exists"],
  },
  {
    fault: "Lets a person's predicate override the reviewer",
    breaks: "PRD-6",
    edit: [
      "gate/approvals/ask-reviewer.ts",
      'useMatchingGrant(context, "reviewer")',
      'useMatchingGrant(context, "person")',
    ],
    caughtBy: ["predicates/grant/never-overrides-the-reviewer@app-server", RAN],
  },
  {
    fault: "Sends the listing command to the model",
    breaks: "PRD-7",
    edit: ["gate/session/inspect-command.ts", "=== INSPECT_COMMAND", '=== ""'],
    caughtBy: ["predicates/inspect/in-exec@exec", "Calls to the model"],
  },
  {
    fault: "Treats the reviewer's pick as a plain approval",
    breaks: "PRD-8",
    edit: ["gate/approvals/ask-reviewer.ts", "if (isApproved && selectedSuggestion)", "if (false)"],
    caughtBy: ["predicates/headless/suggest@app-server", RAN],
  },
];
