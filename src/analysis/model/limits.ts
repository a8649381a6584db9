export const LIMITS = {
  /** Characters in one command. */
  length: 4_000_000,
  /** Compound commands, substitutions, wrappers and scripts inside one another. */
  nesting: 100,
  /** Words evaluated, with loops unrolled and functions called. */
  words: 2_500_000,
  /** Words that one brace expansion produces. */
  braces: 10_000,
  /** Characters produced by expansions or parsed again as inner code. */
  characters: 64_000_000,
} as const;

export type Limit = keyof typeof LIMITS;

/** Aborts the analysis, which then reports no findings. */
export class AnalysisFailure extends Error {
  readonly key: string;
  readonly values: Record<string, string | number>;

  constructor(key: string, values: Record<string, string | number> = {}) {
    super(key);
    this.key = key;
    this.values = values;
  }
}

export function enforceLimit(limit: Limit, amount: number): void {
  if (amount > LIMITS[limit]) throw new AnalysisFailure(`shell:failure.${limit}`, { limit: LIMITS[limit] });
}
