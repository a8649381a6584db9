import { INPUT, type Mutant, PROMPTS, RAN } from "./mutant.ts";

export const PREFLIGHT_MUTANTS: Mutant[] = [
  {
    fault: "Gives the reviewer no report",
    breaks: "PRE-1",
    edit: ["gate/approvals/approval-context.ts", "report: this.report,", ""],
    caughtBy: ["preflight/report-field/command@app-server", INPUT],
  },
  {
    fault: "Approves `ask` when nobody is there",
    breaks: "PRE-2",
    edit: ["gate/approvals/ask-person.ts", '"nobody", decision: "denied"', '"nobody", decision: "approved"'],
    caughtBy: ["preflight/ask/nobody-there@exec", RAN],
  },
  {
    fault: "Reads any amount of output",
    breaks: "PRE-3",
    edit: ["reviewer/reviewer-process.ts", "> MAX_OUTPUT_BYTES", "> Infinity"],
    caughtBy: ["preflight/failed-review/too-much-output@app-server", RAN],
  },
  {
    fault: "Lets a project choose the reviewer",
    breaks: "PRE-4",
    edit: [
      "codex/config/layers.ts",
      "this.effective = flattenLayers(this.system, this.user,",
      "this.effective = flattenLayers(this.system, this.user, ...readProjectConfigs(process.cwd(), home),",
    ],
    caughtBy: ["preflight/trust/project-cannot-replace@app-server", RAN],
  },
  {
    fault: "Lets a second client connect",
    breaks: "PRE-5",
    edit: ["gate/launch/client.ts", "!listener.isAuthorized(request)", "false"],
    caughtBy: ["preflight/channel/sandboxed-second-client@exec", "What a second client hears"],
  },
  {
    fault: "Approves a request that it can't read",
    breaks: "PRE-6",
    edit: [
      "gate/approvals/pipeline.ts",
      "if (!context) return",
      'if (!context) pending.sendResult({ decision: "accept" });\nif (!context) return',
    ],
    caughtBy: ["preflight/gate-death/unreadable-command@app-server", PROMPTS],
  },
  {
    fault: "Leaves the risk out of the prompt",
    breaks: "PRE-7",
    edit: ["gate/approvals/reason-line.ts", "formatHeadline(context.report, context.measurements)", '""'],
    caughtBy: ["preflight/small-screen/command@tui", "The native prompt lacks"],
  },
  {
    fault: "Measures nothing",
    breaks: "PRE-8",
    edit: ["gate/approvals/approval-context.ts", "probes && ", "false && "],
    caughtBy: ["preflight/probes/link@app-server", "The risk is wrong"],
  },
  {
    fault: "Keeps a world-readable log",
    breaks: "PRE-9",
    edit: ["log/append.ts", "await file.close()", "await file.chmod(0o644).then(() => file.close())"],
    caughtBy: ["preflight/log/private@app-server", "What the user sees"],
  },
  {
    fault: "Drops the `--sandbox` flag",
    breaks: "PRE-10",
    edit: ["gate/launch/flag-overrides.ts", 'invocation.getLastValue("sandbox")', "undefined"],
    caughtBy: ["preflight/drop-in/sandbox-flag@exec", RAN],
  },
  {
    fault: "Lets a client's default displace the program",
    breaks: "PRE-11",
    edit: ["gate/session/reviewer-choice.ts", "{ approvalsReviewer: CLIENT_REVIEWER }", "{}"],
    caughtBy: ["preflight/client-default/start-resume-fork@app-server", RAN],
  },
];
