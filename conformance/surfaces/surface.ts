import type { ExitStatus } from "../../harness/drivers/process.ts";
import { Mismatch } from "../assertions/mismatch.ts";
import { containsPattern } from "../assertions/patterns.ts";
import type { UserChoice } from "../scenario/schema.ts";

export interface NativePrompt {
  /** The screen in the TUI; elsewhere the request's reason. */
  text: string;
  /** The request in full, to tell parallel prompts apart. */
  requestText: string;
  /** The labels of the options that aren't Codex's own. */
  predicateOptions: string[];
  /** The transcript when the prompt opened. */
  transcript: string;
  answer(choice: Exclude<UserChoice, "interrupt">): Promise<void>;
}

/** The thread that a message goes to. */
export interface Destination {
  mode: "same" | "thread" | "resume" | "fork";
  threadId?: string;
  /** Parameters that an app-server client adds when it opens the thread. */
  client?: object;
}

/** One way of using Codex, as a scenario sees it. Codex starts with the first message. */
export interface SurfaceDriver {
  /** Sends a user's message, which starts a turn. */
  send(message: string, destination: Destination): Promise<void>;
  /** True once the turn has ended before the model finished it. */
  wasAborted(): boolean;
  isIdle(): boolean;
  /** While true, the screen holds a partial frame and must not be read. */
  isDrawing?(): boolean;
  /** All that the user has been shown. */
  getTranscript(): string;
  /** A prompt that is open and hasn't been returned before. */
  takeNextPrompt(): NativePrompt | undefined;
  interrupt(): Promise<void>;
  request?(method: string, params: object): Promise<unknown>;
  /** How Codex ended, if it has, and what it printed. */
  getExit(): (ExitStatus & { output: string }) | undefined;
  stop(): Promise<void>;
}

/** `selector` is a pattern for the label, or a position that counts from 1. */
export function findOptionIndex(labels: string[], selector: string | number): number {
  const index = labels.findIndex((label, index) =>
    typeof selector === "number" ? index + 1 === selector : containsPattern(label, selector),
  );
  if (index < 0) throw new Mismatch("No such predicate is offered", selector, labels);
  return index;
}
