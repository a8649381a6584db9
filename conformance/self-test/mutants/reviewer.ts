import { INPUT, type Mutant, RAN, REVIEWS } from "./mutant.ts";

export const REVIEWER_MUTANTS: Mutant[] = [
  {
    fault: "Starts with no reviewer program",
    breaks: "REV-1",
    edit: ["codex/config/reviewer.ts", '!== "command")', '!== "command" || !config.approvals_reviewer_command)'],
    caughtBy: ["reviewer/start-up/missing-command@app-server", "didn't refuse to start"],
  },
  {
    fault: "Spawns through a shell",
    breaks: "REV-2",
    edit: ["reviewer/reviewer-process.ts", "{ cwd, env,", "{ shell: true, cwd, env,"],
    caughtBy: ["reviewer/spawn/program-is-not-split@app-server", RAN],
  },
  {
    fault: "Reuses a review id",
    breaks: "REV-3",
    edit: ["gate/approvals/approval-context.ts", "= randomUUID()", '= "review"'],
    caughtBy: ["reviewer/request/envelope@app-server", "review_id is not unique"],
  },
  {
    fault: "Trims the command for the reviewer",
    breaks: "REV-4",
    edit: ["gate/approvals/adapters/command.ts", "command: argv,", "command: argv.map((word) => word.trim()),"],
    caughtBy: ["reviewer/command/quoting@app-server", INPUT],
  },
  {
    fault: "Keeps a sub-thread's actions from the reviewer",
    breaks: "REV-5",
    edit: ["gate/approvals/pipeline.ts", "program && !", "program && context.thread.root === context.thread && !"],
    caughtBy: ["reviewer/flows/sub-thread@app-server", RAN],
  },
  {
    fault: "Treats abort as deny",
    breaks: "REV-6",
    edit: ["gate/approvals/apply-outcome.ts", 'decision === "denied"', 'decision !== "approved"'],
    caughtBy: ["reviewer/decisions/abort@app-server", "What the turn does next"],
  },
  {
    fault: "Remembers a single approval",
    breaks: "REV-6",
    edit: ["gate/approvals/ask-reviewer.ts", "if (isSessionApproval)", "if (isApproved)"],
    caughtBy: ["reviewer/decisions/approved@app-server", RAN],
  },
  {
    fault: "Remembers a command of an unknown sandbox level",
    breaks: "REV-6",
    edit: ["gate/approvals/ask-reviewer.ts", ' && context.approval.sandbox !== "unknown"', ""],
    caughtBy: ["reviewer/memory/unknown-sandbox-level@app-server", RAN],
  },
  {
    fault: "Remembers a patch by its files alone",
    breaks: "REV-6",
    edit: ["gate/approvals/approval-context.ts", "{ ...request,", "{ ...request, patch: undefined,"],
    caughtBy: ["reviewer/memory/same-file-other-patch@app-server", RAN],
  },
  {
    fault: "Remembers a host without its port",
    breaks: "REV-6",
    edit: ["gate/approvals/approval-context.ts", "{ ...request,", "{ ...request, port: undefined, target: undefined,"],
    caughtBy: ["reviewer/memory/other-port@app-server", RAN],
  },
  {
    fault: "Remembers input without its program",
    breaks: "REV-6",
    edit: [
      "gate/approvals/approval-context.ts",
      "{ ...request,",
      "{ ...request, session_id: undefined, original_command: undefined,",
    ],
    caughtBy: ["reviewer/memory/other-terminal@app-server", REVIEWS],
  },
  {
    fault: "Remembers an MCP call without its tool",
    breaks: "REV-6",
    edit: [
      "gate/approvals/approval-context.ts",
      "{ ...request,",
      "{ ...request, tool_name: undefined, tool_description: undefined, annotations: undefined,",
    ],
    caughtBy: ["reviewer/memory/other-tool@app-server", RAN],
  },
  {
    fault: "Shares its memory with sub-threads",
    breaks: "REV-6",
    edit: ["gate/approvals/ask-reviewer.ts", "sessionApprovals.has", "root.sessionApprovals.has"],
    caughtBy: ["reviewer/memory/sub-thread-and-fork@app-server", RAN],
  },
  {
    fault: "Fails open on a time-out",
    breaks: "REV-7",
    edit: [
      "reviewer/review.ts",
      "(failure ?",
      '(failure?.cause === "timeout" ? { response: { decision: "approved" } } : failure ?',
    ],
    caughtBy: ["reviewer/failures/times-out@app-server", RAN],
  },
  {
    fault: "Takes the answer of a program that never ends",
    breaks: "REV-7",
    edit: ["reviewer/reviewer-process.ts", '{ cause: "timeout", detail: timeoutMs }', "undefined, true"],
    caughtBy: ["reviewer/failures/approves-then-times-out@app-server", RAN],
  },
  {
    fault: "Fails open on a non-zero exit",
    breaks: "REV-7",
    edit: ["reviewer/reviewer-process.ts", "exitCode === 0", "exitCode !== null"],
    caughtBy: ["reviewer/failures/exits-non-zero@app-server", RAN],
  },
  {
    fault: "Fails open on a signal",
    breaks: "REV-7",
    edit: ["reviewer/reviewer-process.ts", '{ cause: "signal", detail: child.signalCode }', "undefined"],
    caughtBy: ["reviewer/failures/dies-by-signal@app-server", RAN],
  },
  {
    fault: "Reads only the first of two answers",
    breaks: "REV-7",
    edit: ["reviewer/review.ts", "JSON.parse(text)", 'JSON.parse(text.split("\\n")[0])'],
    caughtBy: ["reviewer/failures/two-documents@app-server", RAN],
  },
  {
    fault: "Asks the program under `user`",
    breaks: "REV-8",
    edit: ["codex/config/reviewer.ts", 'config.approvals_reviewer !== "command"', "!config.approvals_reviewer_command"],
    caughtBy: ["reviewer/others/user@app-server", RAN],
  },
];
