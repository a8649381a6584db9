import type { Action } from "../model/action.ts";
import type { Evidence } from "../model/evidence.ts";
import { AnalysisFailure, LIMITS } from "../model/limits.ts";

export type WorkUnit = "words" | "characters";

/** Called before each unit of work; may abort the analysis by throwing. */
export type WorkListener = (unit: string, amount: number) => void;

/** The base allowance, and the increment per input character. An ordinary script uses under one word a character. */
const ALLOWANCES = {
  words: { base: 3000, perCharacter: 3 },
  characters: { base: 500_000, perCharacter: 500 },
} as const;

/** The characters of `action` and of the files that were fetched for it. */
export function getInputLength(action: Action, { answers }: Evidence): number {
  let length = action.type === "command" ? action.command.length : JSON.stringify(action).length;
  for (const answer of answers?.values() ?? []) if (typeof answer === "string") length += answer.length;
  return length;
}

/** Bounds the work of one analysis, in all its interpreters, in proportion to the size of its input. */
export class AnalysisBudget {
  private readonly consumed = { words: 0, characters: 0 };
  private readonly limits: Record<WorkUnit, number>;

  readonly onWork: WorkListener | undefined;

  constructor(inputLength: number, onWork?: WorkListener) {
    this.onWork = onWork;
    const getLimit = (unit: WorkUnit): number =>
      Math.min(ALLOWANCES[unit].base + ALLOWANCES[unit].perCharacter * inputLength, LIMITS[unit]);
    this.limits = { words: getLimit("words"), characters: getLimit("characters") };
  }

  /** Whether half the word budget is consumed. Loops are then summarised, which leaves the rest for the commands after them. */
  get isLow(): boolean {
    return this.consumed.words * 2 > this.limits.words;
  }

  /** Whether 80% of either budget is consumed. The rest of a script file is then reported as not examined. */
  get isNearlyExhausted(): boolean {
    return this.consumed.words > this.limits.words * 0.8 || this.consumed.characters > this.limits.characters * 0.8;
  }

  consume(unit: WorkUnit, amount: number): void {
    this.onWork?.(unit, amount);
    this.consumed[unit] += amount;
    const limit = this.limits[unit];
    if (this.consumed[unit] > limit) throw new AnalysisFailure(`shell:failure.${unit}`, { limit });
  }
}
