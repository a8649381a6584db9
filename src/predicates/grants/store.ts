import type { Predicate } from "../../protocol/predicate.ts";
import type { Grant, Grantor } from "../service.ts";
import { getPredicateId } from "../suggest/validate.ts";
import type { ValidationResult } from "../suggest/validation-result.ts";

const MAX_GRANTS_PER_THREAD = 100;

export interface StoredGrant extends Grant {
  threadId: string;
  validationResults: readonly ValidationResult[];
  uses: number;
  /** The expiry on the monotonic clock. */
  deadline: number;
}

/** The wall clock counts system sleep, and the monotonic clock can't be set back, so the earlier expiry applies. */
export function getRemainingMs(grant: StoredGrant): number {
  return Math.min(grant.expiresAt - Date.now(), grant.deadline - performance.now());
}

/** The grants of one Codex process, in memory only. Grants of one predicate in several threads share its id. */
export class GrantStore {
  readonly #grants = new Set<StoredGrant>();

  add(
    threadId: string,
    { code, ceiling, ttl_seconds }: Predicate,
    grantor: Grantor,
    validationResults: readonly ValidationResult[],
  ): StoredGrant {
    const predicate = structuredClone({ code, ceiling, ttl_seconds });
    const id = getPredicateId(predicate);
    const existingGrants = this.listActive(threadId).filter((grant) => grant.grantor === grantor);
    const duplicate = existingGrants.find((grant) => grant.id === id);
    const replaced = duplicate ?? existingGrants.at(-MAX_GRANTS_PER_THREAD);
    if (replaced) this.#grants.delete(replaced);
    const grant = {
      id,
      threadId,
      grantor,
      predicate,
      validationResults,
      uses: 0,
      expiresAt: Date.now() + ttl_seconds * 1000,
      deadline: performance.now() + ttl_seconds * 1000,
    };
    this.#grants.add(grant);
    return grant;
  }

  /** Oldest first; of all threads if none is named. */
  listActive(threadId?: string): StoredGrant[] {
    this.remove((grant) => !(getRemainingMs(grant) > 0));
    return [...this.#grants.values()].filter((grant) => threadId === undefined || grant.threadId === threadId);
  }

  isActive(grant: StoredGrant): boolean {
    return this.#grants.has(grant) && getRemainingMs(grant) > 0;
  }

  remove(shouldRemove: (grant: StoredGrant) => boolean): StoredGrant[] {
    const removed = [...this.#grants.values()].filter(shouldRemove);
    for (const grant of removed) this.#grants.delete(grant);
    return removed;
  }
}
