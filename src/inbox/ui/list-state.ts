import type { ReviewResponse } from "../../protocol/response.ts";
import type { InboxEntry, Resolution } from "../entry-file.ts";
import type { Inbox } from "../inbox.ts";
import { createDenial, createPredicateResponse, RESPONSES_BY_KEY } from "./describe.ts";

/** How long a request must have been on screen, with no stray key, before a key answers it. */
export const ARMING_DELAY_MS = 1000;

export type ListMode = "report" | "predicates" | "reason";
/** Why the last key had no effect. Each is a key in the `inbox` catalogue. */
type ListNotice = "ignored" | "unread" | "too_late";

/**
 * The selection and the meaning of each key. A key answers only the request that the person has had time to see:
 * - an arrival never moves the selection;
 * - after the selection changes, answer keys are ignored for `ARMING_DELAY_MS`;
 * - an ignored key restarts that delay, so a held key or a sentence in progress never reaches the next request;
 * - an approval must be repeated if the end of the report, or of the predicates, has not been on screen.
 */
export class ListState {
  selected?: InboxEntry;
  mode: ListMode = "report";
  /** The first visible line of the report. The screen clamps it. */
  scrollOffset = 0;
  /** The last request that left the list, until the person moves on. */
  lastResolved?: { entry: InboxEntry; resolution: Resolution };
  notice?: ListNotice;
  isArmed = false;
  private drawn?: InboxEntry;
  /** The views of the selected request whose last line has been on screen. */
  private readonly completedViews = new Set<ListMode>();
  /** The approval that the `unread` notice refused. */
  private unconfirmedKey?: string;
  private armingTimer?: NodeJS.Timeout;
  /** The request went while its denial reason was being typed, so keys are text until Enter or Escape. */
  private isReasonOrphaned = false;
  private readonly inbox: Inbox;

  constructor(inbox: Inbox) {
    this.inbox = inbox;
    inbox.on("arrived", (entry) => this.selected ?? this.selectEntry(entry));
    inbox.on("resumed", () => this.restartArmingDelay());
    inbox.on("resolved", (entry, resolution) => {
      // An orphaned reason's notice refers to `lastResolved`.
      if (!this.isReasonOrphaned) this.lastResolved = { entry, resolution };
      if (entry !== this.selected) return;
      this.isReasonOrphaned = this.mode === "reason";
      this.selectEntry(inbox.entries[0]);
    });
  }

  /** Drawing a long report takes time, so the delay starts again once a newly selected request is on screen. */
  markDrawn(): void {
    if (this.drawn !== this.selected) this.restartArmingDelay();
    this.drawn = this.selected;
  }

  markEndShown(): void {
    this.completedViews.add(this.mode === "predicates" ? "predicates" : "report");
  }

  /** `key` is a character or a key name. `line` is the typed reason. Returns false if the person quits. */
  handleKey(key: string, line: string, pageSize: number): boolean {
    this.notice = undefined;
    if (key !== this.unconfirmedKey) this.unconfirmedKey = undefined;
    if (this.mode === "reason") {
      this.handleReasonKey(key, line);
      return true;
    }
    if (key === "q" && this.mode === "report") return false;
    const scrollDistance = { j: 1, k: -1, space: pageSize, pagedown: pageSize, b: -pageSize, pageup: -pageSize }[key];
    if (scrollDistance) this.scrollOffset += scrollDistance;
    else if (key === "up" || key === "down") this.moveSelection(key === "up" ? -1 : 1);
    else if (key === "escape" || key === "q") this.switchMode("report");
    else if (key === "d" && this.selected) this.switchMode("reason");
    else if (key === "p" && this.selected?.request.suggestions?.length) this.switchMode("predicates");
    else if (this.mode === "report") this.sendAnswer(key, RESPONSES_BY_KEY.get(key));
    else this.sendAnswer(key, this.selected && createPredicateResponse(this.selected, key));
    return true;
  }

  private handleReasonKey(key: string, line: string): void {
    if (key === "escape" || (key === "return" && this.isReasonOrphaned)) {
      if (this.isReasonOrphaned) this.restartArmingDelay();
      if (key === "return") this.notice = "too_late";
      this.isReasonOrphaned = false;
      this.switchMode("report");
    } else if (key === "return") {
      this.sendAnswer(key, createDenial(line));
    }
  }

  /** `response` is undefined for a key that means nothing. */
  private sendAnswer(key: string, response: ReviewResponse | undefined): void {
    const { selected, completedViews } = this;
    if (!selected) return;
    const isRead = completedViews.has("report") && completedViews.has(this.mode);
    if (!response || !this.isArmed) {
      this.notice = this.unconfirmedKey ? "unread" : "ignored";
      this.restartArmingDelay();
    } else if (response.decision.startsWith("approved") && !isRead && !this.unconfirmedKey) {
      this.notice = "unread";
      this.unconfirmedKey = key;
      this.restartArmingDelay();
    } else {
      this.switchMode("report");
      if (!this.inbox.answerRequest(selected, response)) this.notice = "too_late";
    }
  }

  private moveSelection(distance: number): void {
    const { entries } = this.inbox;
    const entry = this.selected && entries[entries.indexOf(this.selected) + distance];
    if (!entry) return;
    this.lastResolved = undefined;
    this.selectEntry(entry);
  }

  private selectEntry(entry: InboxEntry | undefined): void {
    this.selected = entry;
    this.completedViews.clear();
    this.unconfirmedKey = undefined;
    if (this.notice === "unread") this.notice = undefined;
    this.switchMode(this.isReasonOrphaned ? "reason" : "report");
    this.restartArmingDelay();
  }

  private switchMode(mode: ListMode): void {
    if (mode !== "reason") this.scrollOffset = 0;
    this.mode = mode;
  }

  private restartArmingDelay(): void {
    this.isArmed = false;
    clearTimeout(this.armingTimer);
    // The immediate lets a key that waited in stdin, while this process was stalled, restart the delay first.
    const timer = setTimeout(() => setImmediate(() => (this.isArmed ||= this.armingTimer === timer)), ARMING_DELAY_MS);
    this.armingTimer = timer.unref();
  }
}
