import { createInterface } from "node:readline";
import type { ReviewResponse } from "../../protocol/response.ts";
import type { InboxEntry } from "../entry-file.ts";
import type { Inbox } from "../inbox.ts";
import {
  createDenial,
  createPredicateResponse,
  describeOrigin,
  describePredicates,
  describeResolution,
  formatInboxMessage,
  RESPONSES_BY_KEY,
  renderEntryReport,
  summariseEntry,
} from "./describe.ts";

const ANSWER_LINE = /^(?<key>[a-z])\s*(?<number>\d+)(?:\s+(?<argument>.*))?$/;

/** The form for screen readers. Each answer names a request by a number that is never reused. */
class PlainDialogue {
  private readonly numbers = new Map<InboxEntry, string>();
  private arrivalCount = 0;
  private readonly inbox: Inbox;
  private readonly locale: string;

  constructor(inbox: Inbox, locale: string) {
    this.inbox = inbox;
    this.locale = locale;
    inbox.on("arrived", (entry) => {
      const number = String(++this.arrivalCount);
      this.numbers.set(entry, number);
      console.log("%s", (process.stdout.isTTY ? "\x07" : "") + this.describeEntry(entry, number));
    });
    inbox.on("resolved", (entry, resolution) => {
      const subject = formatInboxMessage("plain.subject", locale, { number: this.numbers.get(entry) ?? "" });
      this.numbers.delete(entry);
      console.log("%s", describeResolution(resolution, subject, locale));
    });
  }

  /** Returns the reply to a typed line, if it has one besides the inbox's events. */
  handleLine(line: string): string | undefined {
    const help = formatInboxMessage("plain.help", this.locale);
    if (line === "l") return this.listEntries();
    const { key, number = "", argument } = ANSWER_LINE.exec(line)?.groups ?? {};
    if (!key) return help;
    const entry = this.numbers.keys().find((candidate) => this.numbers.get(candidate) === number);
    const notPending = formatInboxMessage("plain.not_pending", this.locale, { number });
    if (!entry) return notPending;
    if (key === "r") return this.describeEntry(entry, number);
    if (key === "p" && !argument) {
      const predicates = describePredicates(entry, this.locale, Number.POSITIVE_INFINITY);
      const hint = predicates.length > 0 ? "plain.pick" : "plain.no_predicates";
      return [...predicates, formatInboxMessage(hint, this.locale, { number })].join("\n");
    }
    const response = parseResponse(entry, key, argument);
    if (!response) return help;
    return this.inbox.answerRequest(entry, response) ? undefined : notPending;
  }

  private listEntries(): string {
    const lines = Array.from(this.numbers, ([entry, number]) => this.formatSummary(entry, number));
    return lines.join("\n") || formatInboxMessage("title_zero", this.locale);
  }

  private formatSummary(entry: InboxEntry, number: string): string {
    const summary = summariseEntry(entry, this.locale, Date.now());
    return formatInboxMessage("plain.summary", this.locale, { ...summary, number });
  }

  private describeEntry(entry: InboxEntry, number: string): string {
    return [
      this.formatSummary(entry, number),
      describeOrigin(entry, this.locale),
      renderEntryReport(entry, "plain", Number.POSITIVE_INFINITY),
      formatInboxMessage("plain.question", this.locale, { number }),
    ].join("\n");
  }
}

function parseResponse(entry: InboxEntry, key: string, argument: string | undefined): ReviewResponse | undefined {
  if (key === "d") return createDenial(argument);
  if (key === "p") return createPredicateResponse(entry, argument ?? "");
  return argument ? undefined : RESPONSES_BY_KEY.get(key);
}

/** Reads answers line by line until `q`, the end of input, or `signal` aborts. */
export async function runPlainDialogue(inbox: Inbox, locale: string, signal: AbortSignal): Promise<void> {
  const dialogue = new PlainDialogue(inbox, locale);
  console.log("%s", formatInboxMessage("plain.opened", locale));
  // The terminal's own line editing redraws nothing.
  using lines = createInterface({ input: process.stdin, terminal: false, signal });
  for await (const line of lines) {
    if (line.trim() === "q") return;
    const reply = dialogue.handleLine(line.trim());
    if (reply) console.log("%s", reply);
  }
}
