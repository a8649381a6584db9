import * as z from "zod/mini";

export const DECISIONS = ["approved", "approved_for_session", "denied", "abort", "ask", "suggest"] as const;
export type Decision = (typeof DECISIONS)[number];

/** What a reviewer program prints on stdout. */
export const reviewResponseSchema = z.object({
  decision: z.enum(DECISIONS),
  rationale: z.nullish(z.string()),
  /** With `approved`: the id of the suggestion to grant. */
  predicate: z.nullish(z.string()),
});
export type ReviewResponse = z.infer<typeof reviewResponseSchema>;
