import type { Action, Surroundings } from "../analysis/model/action.ts";
import type { Facts, Phrase } from "../analysis/model/facts.ts";
import type { SandboxLevel } from "../protocol/levels.ts";
import type { Predicate, Suggestion } from "../protocol/predicate.ts";

/** A command that awaits a decision. */
export interface CommandRequest {
  threadId: string;
  action: Extract<Action, { type: "command" }>;
  surroundings: Surroundings;
  facts: Facts;
  sandbox: SandboxLevel;
  locale: string;
  agentReason?: string;
  /** The prefix that Codex offers to save as a permanent rule. */
  proposedPrefix?: readonly string[];
}

/** A predicate applies only to approvals addressed to its grantor. */
export type Grantor = "person" | "reviewer";

export interface Grant {
  id: string;
  grantor: Grantor;
  expiresAt: number;
  predicate: Predicate;
}

/** Asks the thread's own model a side question, and resolves with the text of its answer. `signal` cancels it. */
export type AskModel = (prompt: string, signal: AbortSignal) => Promise<string>;

export interface Offer {
  suggestions: Suggestion[];
  /** The model's one sentence on why the command is needed. */
  modelReason?: string;
  /** Cancels the question about this kind of command, if the model has not answered it yet. */
  cancelQuestion?: () => void;
  /** A notice for the user, such as an interpreter load error. Returned only once. */
  notice?: Phrase;
}

/** All that the gate needs of predicates. No method rejects: a failure suggests and grants nothing. */
export interface PredicateService {
  /**
   * Up to three validated suggestions. Waits `modelWaitMs` at most for the model; 0 never asks it, and `undefined` asks
   * it without waiting.
   */
  suggest(commandRequest: CommandRequest, askModel: AskModel, modelWaitMs: number | undefined): Promise<Offer>;
  grant(threadId: string, predicate: Predicate, grantor: Grantor): Grant;
  /** The active grants of `grantor` that together admit `commandRequest`. */
  match(commandRequest: CommandRequest, grantor: Grantor): Promise<Grant[] | undefined>;
  /** For each active grant of the person, a line that names the limit which `commandRequest` exceeds. */
  describeMisses(commandRequest: CommandRequest): Promise<string[]>;
  forgetThread(threadId: string): void;
  close(): void;

  /** Texts for a person, already escaped for a terminal. */
  describeSuggestions(suggestions: readonly Suggestion[], locale: string, columns: number): string;
  describeGrant(grant: Grant, event: "granted" | "used", locale: string): string;
  describeThread(threadId: string, locale: string): string;
  /** The tokens of a dialog option, which Codex shows after "commands that start with". */
  formatOptionTokens(suggestion: Suggestion, locale: string): string[];
}
