import type { Predicate } from "../../protocol/predicate.ts";
import type { Grantor } from "../service.ts";
import type { ValidationResult } from "../suggest/validation-result.ts";
import { getRemainingMs, type StoredGrant } from "./store.ts";

/** A grant as it is listed, in a thread and by `preflight predicates --json`. */
export interface GrantListing extends Predicate {
  id: string;
  pid: number;
  thread_id: string;
  grantor: Grantor;
  seconds_left: number;
  uses: number;
  trials: readonly ValidationResult[];
}

export function toGrantListing(grant: StoredGrant): GrantListing {
  const { id, threadId, grantor, uses, predicate, validationResults: trials } = grant;
  const secondsLeft = Math.ceil(getRemainingMs(grant) / 1000);
  return { id, pid: process.pid, thread_id: threadId, grantor, seconds_left: secondsLeft, uses, ...predicate, trials };
}
