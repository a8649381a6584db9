import type { CeilingViolation } from "../ceiling/violation.ts";
import type { Variation } from "./variations.ts";

/** A predicate's result for one variation. The fields are part of `preflight predicates --json`. */
export interface ValidationResult extends Variation {
  codeAccepts: boolean;
  breach?: CeilingViolation;
}

export function isApproved(validationResult: ValidationResult): boolean {
  return validationResult.codeAccepts && !validationResult.breach;
}
