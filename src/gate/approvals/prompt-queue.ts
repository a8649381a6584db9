import type { Surface } from "../session/display.ts";
import type { ThreadState } from "../session/threads.ts";

/** Serialises the prompts of a root thread in the TUI, which shows one dialog at a time, so each follows its report. */
export class PromptQueue {
  private readonly lastPrompts = new WeakMap<ThreadState, Promise<unknown>>();
  private readonly surface: Surface;

  constructor(surface: Surface) {
    this.surface = surface;
  }

  enqueue<Result>({ root }: ThreadState, runPrompt: () => Promise<Result>): Promise<Result> {
    if (this.surface !== "tui") return runPrompt();
    const result = (this.lastPrompts.get(root) ?? Promise.resolve()).then(runPrompt, runPrompt);
    this.lastPrompts.set(root, result);
    return result;
  }
}
