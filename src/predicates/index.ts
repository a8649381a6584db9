// Expiring approval predicates:
// 1. Derive candidate ceilings from the command alone (suggest/scopes.ts).
// 2. Pair each with derived code, or with code that the model proposes.
// 3. Validate each candidate against variations of the command, and offer up to three.
// 4. Store a granted predicate in memory until it expires or is revoked (grants/).
// 5. Approve a later command only if the ceiling admits it (ceiling/) and the code returns True (python/).

export { createPredicateService } from "./create-service.ts";
export { loadPredicateFile } from "./file.ts";
export type { Grant, PredicateService } from "./service.ts";
