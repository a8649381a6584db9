import { INBOX_MUTANTS } from "./inbox.ts";
import type { Mutant } from "./mutant.ts";
import { PREDICATES_MUTANTS } from "./predicates.ts";
import { PREFLIGHT_MUTANTS } from "./preflight.ts";
import { REPORT_MUTANTS } from "./report.ts";
import { REVIEWER_MUTANTS } from "./reviewer.ts";
import { UNDO_MUTANTS } from "./undo.ts";

export const MUTANTS: Mutant[] = [
  ...REVIEWER_MUTANTS,
  ...REPORT_MUTANTS,
  ...PREDICATES_MUTANTS,
  ...PREFLIGHT_MUTANTS,
  ...UNDO_MUTANTS,
  ...INBOX_MUTANTS,
];
