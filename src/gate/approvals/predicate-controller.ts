import type { Grantor, Offer, PredicateService } from "../../predicates/service.ts";
import type { Predicate, Suggestion } from "../../protocol/predicate.ts";
import { toPrintableJson } from "../../report/index.ts";
import type { Relay } from "../relay/relay.ts";
import type { Display } from "../session/display.ts";
import type { ThreadState } from "../session/threads.ts";
import type { ApprovalContext } from "./approval-context.ts";

/** Calls the predicate service, and shows each suggestion, grant and use. */
export class PredicateController {
  private readonly startedAt = Date.now();
  private readonly loadedThreads = new WeakSet<ThreadState>();
  private readonly offers = new WeakMap<ApprovalContext, Offer>();
  private readonly service: PredicateService;
  private readonly relay: Relay;
  private readonly display: Display;
  private readonly areSuggestionsEnabled: boolean;
  /** From `--approval-predicate`; their lifetimes count from the start of the run. */
  private readonly runPredicates: readonly Predicate[];

  constructor(
    service: PredicateService,
    relay: Relay,
    display: Display,
    areSuggestionsEnabled: boolean,
    runPredicates: readonly Predicate[],
  ) {
    this.service = service;
    this.relay = relay;
    this.display = display;
    this.areSuggestionsEnabled = areSuggestionsEnabled;
    this.runPredicates = runPredicates;
  }

  loadRunPredicates(thread: ThreadState): void {
    if (this.loadedThreads.has(thread)) return;
    this.loadedThreads.add(thread);
    const elapsedSeconds = (Date.now() - this.startedAt) / 1000;
    for (const predicate of this.runPredicates.filter(({ ttl_seconds }) => ttl_seconds > elapsedSeconds)) {
      this.service.grant(thread.id, { ...predicate, ttl_seconds: predicate.ttl_seconds - elapsedSeconds }, "person");
    }
  }

  describeGrants(thread: ThreadState): string {
    this.loadRunPredicates(thread);
    return this.service.describeThread(thread.id, this.display.getLocale(thread));
  }

  async useMatchingGrant(context: ApprovalContext, grantor: Grantor): Promise<boolean> {
    this.loadRunPredicates(context.thread);
    const { commandRequest } = context;
    const grants = commandRequest && (await this.service.match(commandRequest, grantor));
    context.predicateId = grants?.map(({ id }) => id).join(",");
    for (const grant of grants ?? [])
      this.display.showText(context, this.service.describeGrant(grant, "used", context.locale));
    if (commandRequest && !grants && grantor === "person" && this.display.surface === "exec") {
      for (const line of await this.service.describeMisses(commandRequest)) this.display.showText(context, line);
    }
    return grants !== undefined;
  }

  async getSuggestions(context: ApprovalContext, modelWaitMs: number | undefined): Promise<Suggestion[]> {
    const { commandRequest } = context;
    if (!commandRequest || !this.areSuggestionsEnabled) return [];
    // A late answer is for a later dialog, and a headless run has none.
    const waitMs = this.display.surface === "exec" ? (modelWaitMs ?? 0) : modelWaitMs;
    const offer = await this.service.suggest(
      commandRequest,
      (prompt, signal) => this.askModel(context, prompt, signal),
      waitMs,
    );
    this.offers.set(context, offer);
    if (offer.notice) this.display.showNotice(context, offer.notice);
    context.addModelReason(offer.modelReason);
    return offer.suggestions;
  }

  cancelQuestion(context: ApprovalContext): void {
    this.offers.get(context)?.cancelQuestion?.();
  }

  showSuggestions(context: ApprovalContext, suggestions: readonly Suggestion[]): void {
    if (suggestions.length === 0) return;
    if (this.display.surface !== "exec") {
      this.display.showText(
        context,
        this.service.describeSuggestions(suggestions, context.locale, this.display.columns),
      );
      return;
    }
    this.display.showNotice(context, { key: "gate:loadable_suggestions" });
    for (const suggestion of suggestions) this.display.showText(context, toPrintableJson(suggestion));
  }

  getOptionTokens(context: ApprovalContext, suggestions: readonly Suggestion[]): string[][] {
    return suggestions.map((suggestion) => this.service.formatOptionTokens(suggestion, context.locale));
  }

  grantSuggestion(context: ApprovalContext, suggestion: Suggestion, grantor: Grantor): void {
    const grant = this.service.grant(context.thread.id, suggestion, grantor);
    context.predicateId = grant.id;
    if (suggestion.ceiling.exact === undefined) this.cancelQuestion(context);
    this.display.showText(context, this.service.describeGrant(grant, "granted", context.locale));
  }

  private async askModel({ thread, turnId }: ApprovalContext, prompt: string, signal: AbortSignal): Promise<string> {
    if (turnId === null) throw new Error("thread/sample needs a turnId, and the approval has none.");
    const { text } = await this.relay.engineSender.callCancellable(
      "thread/sample",
      {
        threadId: thread.id,
        expectedTurnId: turnId,
        allowInProgressTurn: true,
        prompt,
        effort: "low",
        interruptOnCancel: true,
      },
      signal,
      // The engine rejects the cancellation of a sample that has just ended.
      (requestId) => this.relay.call("thread/sample/cancel", { requestId }).catch(() => {}),
    );
    return text ?? "";
  }
}
