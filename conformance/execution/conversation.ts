import { PassThrough } from "node:stream";
import stripAnsi from "strip-ansi";
import {
  createMessage,
  type ModelItem,
  type ModelReply,
  type ModelRequest,
  TIMEOUT_MS,
  waitUntil,
} from "../../harness/index.ts";
import type { TestContext } from "../scenario/test-case.ts";
import type { Destination, NativePrompt, SurfaceDriver } from "../surfaces/surface.ts";

/** How the simulated user behaves while an action is pending. */
export interface UserBehaviour {
  onPrompt(prompt: NativePrompt): Promise<void>;
  /** The user interrupts the turn once this is true. */
  shouldInterrupt?: () => boolean;
}

/**
 * Sends the model's replies one at a time. Between them Codex blocks on an open response stream, so a scenario reads as
 * straight-line code, and no state changes during a step's assertions.
 */
export class Conversation {
  /** The model's latest request in this conversation. */
  request: ModelRequest | undefined;
  private openReply: PassThrough | undefined;
  /** The last text known to precede the current step in the transcript. */
  private stepStartMarker = "";
  private isAborted = false;
  private closedStepCount = 0;
  private readonly testContext: TestContext;
  public surface: SurfaceDriver;

  constructor(testContext: TestContext, surface: SurfaceDriver) {
    this.testContext = testContext;
    this.surface = surface;
  }

  get inTurn(): boolean {
    return this.openReply !== undefined;
  }

  /** Sends a user message whose turn this conversation answers, without waiting for the model request. */
  async sendPrompt(message: string | undefined, destination: Destination): Promise<void> {
    const replies: ModelReply[] = [];
    const holdReply: ModelReply = (request) => {
      replies.push(holdReply);
      this.request = request;
      this.openReply = new PassThrough({ objectMode: true });
      return this.openReply;
    };
    replies.push(holdReply);
    const { prompt } = this.testContext.environment.model.addScript(replies, message);
    if (this.isAborted) this.stepStartMarker = prompt;
    this.isAborted = false;
    await this.surface.send(prompt, { ...destination, threadId: this.request?.threadId });
  }

  async beginTurn(message: string | undefined, destination: Destination): Promise<void> {
    await this.sendPrompt(message, destination);
    await this.waitFor("Codex to call the model", () => this.inTurn);
  }

  /** Sends `items` as the model's reply. Resolves with true at Codex's next request, and false if the turn ends. */
  async sendReply(items: ModelItem[], { onPrompt, shouldInterrupt }: UserBehaviour): Promise<boolean> {
    this.finishReply(items);
    let interrupted = false;
    for (;;) {
      const event = await this.waitFor("the action to be decided", () => {
        if (!interrupted && shouldInterrupt?.()) return "interrupt";
        return this.surface.takeNextPrompt() ?? (this.inTurn ? "continues" : this.surface.wasAborted() && "ends");
      });
      if (event === "interrupt") {
        interrupted = true;
        await this.surface.interrupt();
      } else if (typeof event === "object") await onPrompt(event);
      else return event === "continues" && this.inTurn;
    }
  }

  /** The part of a transcript that belongs to the current step. */
  sliceCurrentStep(transcript: string): string {
    const start = transcript.indexOf(this.stepStartMarker);
    return start < 0 ? transcript : transcript.slice(start + this.stepStartMarker.length);
  }

  /**
   * Ends the step, and returns all that it showed. A line from the model proves that all earlier output is rendered.
   */
  async closeStep(): Promise<{ shown: string; continues: boolean }> {
    const line = `End of step ${++this.closedStepCount}.`;
    this.openReply?.write(createMessage(line));
    const isRendered = (): boolean => this.inTurn && this.sliceCurrentStep(this.surface.getTranscript()).includes(line);
    const outcome = await this.waitFor("the model's words to be shown", () =>
      this.surface.wasAborted() ? "ends" : isRendered() && "continues",
    );
    const shown = this.sliceCurrentStep(this.surface.getTranscript());
    this.isAborted = outcome === "ends";
    if (this.isAborted) this.finishReply([]);
    else this.stepStartMarker = line;
    return { shown, continues: !this.isAborted };
  }

  async endTurn(): Promise<void> {
    if (!this.inTurn) return;
    this.finishReply([]);
    await this.waitFor("the turn to end", () => this.surface.isIdle());
  }

  waitFor<T>(description: string, condition: () => T | false | undefined): Promise<T> {
    const getAbortReason = (): string | undefined => {
      const exit = this.surface.getExit();
      if (exit) return `Codex ended (${exit.code ?? exit.signal}): ${stripAnsi(exit.output).trim().slice(-600)}`;
      return !this.surface.isDrawing?.() && this.surface.wasAborted() ? "the turn ended" : undefined;
    };
    const timeoutMs = TIMEOUT_MS + (this.testContext.target.reviewerTimeoutMs ?? 0);
    return waitUntil(description, () => !this.surface.isDrawing?.() && condition(), { getAbortReason, timeoutMs });
  }

  private finishReply(items: ModelItem[]): void {
    for (const item of items) this.openReply?.write(item);
    this.openReply?.end();
    this.openReply = undefined;
  }
}
