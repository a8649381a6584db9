import { type Mutant, PROMPTS } from "./mutant.ts";

export const REPORT_MUTANTS: Mutant[] = [
  {
    fault: "Reports after the prompt",
    breaks: "REP-1",
    edit: [
      "gate/approvals/ask-person.ts",
      "display.showReport(",
      "setImmediate((...args) => display.showReport(...args), ",
    ],
    caughtBy: ["report/order/command-and-patch@app-server", "No report was shown in time"],
  },
  {
    fault: "Says that everything runs inside the sandbox",
    breaks: "REP-2",
    edit: [
      "gate/approvals/approval-context.ts",
      "locale, sandbox, savedOptions",
      'locale, sandbox: "inside", savedOptions',
    ],
    caughtBy: ["report/fields/outside-with-no-rule-to-save@app-server", "The report lacks"],
  },
  {
    fault: "Ignores a script's changes to its arguments",
    breaks: "REP-2",
    edit: ["codex/tool-calls/script/evaluator.ts", "this.mutations.literals.has(node)", "false"],
    caughtBy: ["report/sandbox/misleading-scripts@app-server", "The report has"],
  },
  {
    fault: "Takes a script that yields to have ended",
    breaks: "REP-2",
    edit: ["codex/tool-calls/pending-calls.ts", "(completed|failed|terminated)", ".*"],
    caughtBy: ["report/sandbox/yielded-script@app-server", "The report has"],
  },
  {
    fault: "Describes a running turn by the thread's latest settings",
    breaks: "REP-2",
    edit: [
      "gate/approvals/adapters/command.ts",
      "settings ? [settings] : thread.root.settingsHistory",
      "thread.root.settingsHistory.slice(-1)",
    ],
    caughtBy: ["report/sandbox/tightened-during-a-turn@app-server", "The report lacks"],
  },
  {
    fault: "Never rates anything critical",
    breaks: "REP-3",
    edit: [
      "report/build.ts",
      "risk_reasons: reasons,",
      'risk_reasons: reasons, ...(risk === "critical" && { risk: "high" }),',
    ],
    caughtBy: ["report/force-push/main-branch@app-server", "The risk is wrong"],
  },
  {
    fault: "Names no targets",
    breaks: "REP-4",
    edit: ["report/text/format-message.ts", "isPlain ? formatValue(name) : formatQuotedName(name)", '"something"'],
    caughtBy: ["report/rm-rf/outside-the-workspace@app-server", "The report lacks"],
  },
  {
    fault: "Hides what is not known",
    breaks: "REP-5",
    edit: ["report/render/fields.ts", "report.scope.uncertain", "[]"],
    caughtBy: ["report/unknown/program@app-server", '"Not known"'],
  },
  {
    fault: "Shortens the command",
    breaks: "REP-6",
    edit: ["report/action-content.ts", "action.command", "action.command.slice(0, 500)"],
    caughtBy: ["report/exact/long-command@app-server", "can't be read back"],
  },
  {
    fault: "Requotes the command",
    breaks: "REP-6",
    edit: ["report/action-content.ts", "action.command", "action.command.replaceAll(\"'\", '\"')"],
    caughtBy: ["report/exact/text-that-looks-escaped@app-server", "can't be read back"],
  },
  {
    fault: "Leaves hidden characters unescaped",
    breaks: "REP-6",
    edit: ["report/text/escape.ts", "text.replace(hiddenPattern, replacement)", "text"],
    caughtBy: ["report/exact/hidden-characters@app-server", "has a hidden character"],
  },
  {
    fault: "Gives no warning for a broad rule",
    breaks: "REP-7",
    edit: ["report/saved/scope.ts", "findBroadRuleExample(option.tokens)", "undefined"],
    caughtBy: ["report/saved/broad-rule@app-server", "The report lacks"],
  },
  {
    fault: "Lets a file name forge a field",
    breaks: "REP-8",
    edit: [
      "report/render/fields.ts",
      "items.map(escapeHidden)",
      'items.map((item) => item.replaceAll("\\\\u{A}", "\\n"))',
    ],
    caughtBy: ["report/injection/forged-field@app-server", '"Risk" fields'],
  },
  {
    fault: "Shows a rule's reason as the agent's",
    breaks: "REP-9",
    edit: ["gate/approvals/adapters/command.ts", 'RULE_REASON.test(reason ?? "")', "false"],
    caughtBy: ["report/reason/prompt-rule@app-server", "The report has"],
  },
  {
    fault: "Leaves out the agent's justification",
    breaks: "REP-9",
    edit: ["gate/approvals/approval-context.ts", "approval.justification ||", ""],
    caughtBy: ["report/reason/justification@app-server", "The report lacks"],
  },
  {
    fault: "Rates what it can't parse as low",
    breaks: "REP-10",
    edit: ["report/build.ts", 'getHigherRisk("high", facts.risk)', '"low"'],
    caughtBy: ["report/failure/syntax-error@app-server", "The risk is wrong"],
  },
  {
    fault: "Approves a low risk by itself",
    breaks: "REP-11",
    edit: [
      "gate/approvals/ask-person.ts",
      "if (await predicates.useMatchingGrant",
      'if (context.report.risk === "low" || await predicates.useMatchingGrant',
    ],
    caughtBy: ["report/decides-nothing/low-still-prompts@app-server", PROMPTS],
  },
  {
    fault: "Alters the person's answer",
    breaks: "REP-11",
    edit: [
      "gate/approvals/apply-outcome.ts",
      "outcome.answer.frame",
      'Buffer.from(String(outcome.answer.frame).replace("cancel", "decline"))',
    ],
    caughtBy: ["report/decides-nothing/answers-arrive@app-server", "What the turn does next"],
  },
  {
    fault: "Ignores the language setting",
    breaks: "REP-12",
    edit: ["gate/session/display.ts", "this.settings.locale", "undefined"],
    caughtBy: ["report/language/setting@app-server", "What the user sees lacks"],
  },
];
