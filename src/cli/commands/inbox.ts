import { once } from "node:events";
import { Inbox } from "../../inbox/inbox.ts";
import { openSpool } from "../../inbox/spool.ts";
import { createDenial, getResolutionName } from "../../inbox/ui/describe.ts";
import { showList } from "../../inbox/ui/list-prompt.ts";
import { runPlainDialogue } from "../../inbox/ui/plain-dialogue.ts";
import { TERMINATION_SIGNALS } from "../../platform/signals.ts";
import type { ReviewResponse } from "../../protocol/response.ts";
import { chooseLocale, toPrintableJson } from "../../report/index.ts";
import { getCodexHome, loadSettings } from "../../settings/settings.ts";
import { defineCommand, type OptionValues } from "../support/define-command.ts";
import { parseChoice } from "../support/options.ts";
import { writeOutput } from "../support/streams.ts";

const USAGE = `Usage: preflight inbox [--format box|plain] [--locale L]   answer the approvals of every Codex process
       preflight inbox watch --json                        print each request as it arrives and as it goes
       preflight inbox approve ID                          answer one; ID is its review_id
       preflight inbox deny ID [--reason TEXT]

Requests come from "preflight review --inbox", while the list or a watch is open. In config.toml:

  approvals_reviewer = "command"
  approvals_reviewer_command = ["preflight", "review", "--inbox"]
  approvals_reviewer_timeout_ms = 600000
`;

const OPTIONS = {
  format: { type: "string" },
  locale: { type: "string" },
  json: { type: "boolean" },
  reason: { type: "string" },
} as const;
type InboxFlags = OptionValues<typeof OPTIONS>;

/** The options and the number of operands that each subcommand takes. */
const SYNTAX = new Map([
  ["", { options: ["format", "locale"], operandCount: 0 }],
  ["watch", { options: ["json"], operandCount: 0 }],
  ["approve", { options: [], operandCount: 1 }],
  ["deny", { options: ["reason"], operandCount: 1 }],
]);

function answerById(inbox: Inbox, id: string, response: ReviewResponse): number {
  inbox.scanSpool(true);
  const [entry, ...otherEntries] = inbox.entries.filter(({ request }) => request.review_id === id);
  const quotedId = toPrintableJson(id);
  if (otherEntries.length > 0) throw new Error(`${otherEntries.length + 1} pending requests have the id ${quotedId}`);
  if (entry && inbox.answerRequest(entry, response)) return 0;
  console.error("%s", `preflight: no request with the id ${quotedId} is pending; it may have been answered or expired`);
  return 1;
}

async function printEvents(inbox: Inbox, signal: AbortSignal): Promise<void> {
  const printEvent = (event: object): void => void writeOutput(`${toPrintableJson(event)}\n`);
  inbox.on("arrived", ({ request }) => printEvent(request));
  inbox.on("resolved", ({ request }, resolution) =>
    printEvent({ review_id: request.review_id, resolved: getResolutionName(resolution) }),
  );
  console.error("The inbox is open.");
  await once(signal, "abort");
}

function selectInterface(inbox: Inbox, values: InboxFlags): (signal: AbortSignal) => Promise<void> {
  const settings = loadSettings();
  const locale = chooseLocale({ setting: values.locale ?? settings.locale });
  const format = parseChoice("--format", values.format, ["box", "plain"]) ?? settings.format;
  if (format === "plain") return (signal) => runPlainDialogue(inbox, locale, signal);
  if (process.stdin.isTTY && process.stdout.isTTY) return (signal) => showList(inbox, locale, signal);
  throw new Error("the list needs a terminal; use --format plain, or: preflight inbox watch --json");
}

/** SIGTSTP stops the process only while it has no listener. */
function handleSuspension(inbox: Inbox): void {
  process.once("SIGTSTP", () => {
    inbox
      .suspendDuring(() => process.kill(process.pid, "SIGTSTP"))
      .then(
        () => handleSuspension(inbox),
        (error: Error) => inbox.emit("error", error),
      );
  });
}

async function runInbox(values: InboxFlags, [subcommand = "", ...operands]: string[]): Promise<number> {
  const syntax = SYNTAX.get(subcommand);
  const unexpectedOption = Object.keys(values).find((name) => !syntax?.options.includes(name));
  if (!syntax) throw new Error(`unknown subcommand ${toPrintableJson(subcommand)}\n\n${USAGE}`);
  if (unexpectedOption) throw new Error(`--${unexpectedOption} does not apply here\n\n${USAGE}`);
  if (operands.length !== syntax.operandCount)
    throw new Error(`${subcommand} takes ${syntax.operandCount ? "one ID" : "no operand"}\n\n${USAGE}`);
  if (subcommand === "watch" && !values.json) throw new Error("watch needs --json, its only format");

  using inbox = new Inbox(openSpool(getCodexHome()));
  const [id] = operands;
  if (id !== undefined)
    return answerById(inbox, id, subcommand === "deny" ? createDenial(values.reason) : { decision: "approved" });

  const runInterface = subcommand
    ? (signal: AbortSignal) => printEvents(inbox, signal)
    : selectInterface(inbox, values);
  const controller = new AbortController();
  let failure: Error | undefined;
  inbox.on("error", (error) => {
    failure = error;
    controller.abort();
  });
  await inbox.open();
  for (const signal of TERMINATION_SIGNALS) process.on(signal, () => controller.abort());
  handleSuspension(inbox);
  await runInterface(controller.signal);
  if (failure) throw failure;
  return 0;
}

export const run = defineCommand({ usage: USAGE, options: OPTIONS, allowPositionals: true }, runInbox);
