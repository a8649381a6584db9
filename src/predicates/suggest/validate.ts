import { analyse } from "../../analysis/analyse.ts";
import { LruCache } from "../../platform/lru-cache.ts";
import type { Ceiling } from "../../protocol/predicate.ts";
import { type ResolvedRequest, resolveRequest } from "../ceiling/request.ts";
import { findViolation } from "../ceiling/violation.ts";
import { computeDigest } from "../digest.ts";
import type { PythonInterpreter } from "../python/interpreter.ts";
import { runPredicate } from "../python/run-predicate.ts";
import { isApproved, type ValidationResult } from "./validation-result.ts";
import { createVariations } from "./variations.ts";

export interface Candidate {
  code: string;
  ceiling: Ceiling;
  source: "model" | "derived";
}

export interface ValidatedCandidate extends Candidate {
  id: string;
  validationResults: ValidationResult[];
}

const MAX_SHOWN_LENGTH = 200;

/** Independent of the order of the ceiling's fields, which loading a predicate file changes. */
export function getPredicateId({ code, ceiling }: Omit<Candidate, "source">): string {
  const fields = Object.entries(ceiling).filter(([, value]) => value !== undefined);
  return computeDigest(JSON.stringify([code, fields.sort(([left], [right]) => (left < right ? -1 : 1))])).slice(0, 8);
}

function analyseVariation({ commandRequest }: ResolvedRequest, command: string): ResolvedRequest {
  const action = { ...commandRequest.action, command };
  return resolveRequest({ ...commandRequest, action, facts: analyse(action, commandRequest.surroundings) });
}

/** Keeps both ends, where a variation differs. */
function truncateMiddle(command: string): string {
  if (command.length <= MAX_SHOWN_LENGTH) return command;
  return `${command.slice(0, MAX_SHOWN_LENGTH / 2)}…${command.slice(-MAX_SHOWN_LENGTH / 2)}`;
}

export class CandidateValidator {
  readonly #interpreter: PythonInterpreter;
  /** By predicate id: each predicate is validated against variations once, however often it is offered. */
  readonly #validationResults = new LruCache<ValidationResult[]>(256);
  /** By predicate and request. */
  readonly #accepts = new LruCache<boolean>(256);
  /** Model-written code that was rejected or exceeded a limit, and is not run again. */
  readonly #failedCode = new LruCache<true>(256);

  constructor(interpreter: PythonInterpreter) {
    this.#interpreter = interpreter;
  }

  getValidationResults(predicate: Omit<Candidate, "source">): ValidationResult[] {
    return this.#validationResults.get(getPredicateId(predicate)) ?? [];
  }

  /** The first `maxCount` candidates that accept the request and no variation that is wider. */
  async selectValid(
    candidates: readonly Candidate[],
    request: ResolvedRequest,
    maxCount: number,
  ): Promise<ValidatedCandidate[]> {
    const variationCache = new Map<string, ResolvedRequest>();
    const passed: ValidatedCandidate[] = [];
    for (const candidate of candidates) {
      if (passed.length === maxCount) break;
      const id = getPredicateId(candidate);
      if (this.#failedCode.get(candidate.code) || passed.some((other) => other.id === id)) continue;
      const validationResults = await this.#validateCandidate(candidate, id, request, variationCache);
      if (
        validationResults?.every(
          (validationResult) => validationResult.kind === "neighbour" || !isApproved(validationResult),
        )
      ) {
        passed.push({ ...candidate, id, validationResults });
      }
    }
    return passed;
  }

  /** The validation results of `candidate`, if it accepts `request`. `variationCache` is keyed by command. */
  async #validateCandidate(
    candidate: Candidate,
    id: string,
    request: ResolvedRequest,
    variationCache: Map<string, ResolvedRequest>,
  ): Promise<ValidationResult[] | undefined> {
    const { code, ceiling, source } = candidate;
    const key = id + computeDigest(JSON.stringify(request.data));
    const cachedResults = this.#validationResults.get(id);
    const accepts = this.#accepts.get(key);
    if (cachedResults && accepts !== undefined) return accepts ? cachedResults : undefined;

    const allVariations = cachedResults ? [] : createVariations(request);
    // An exact ceiling refuses every variation alike.
    const variations =
      ceiling.exact === undefined
        ? allVariations
        : allVariations.filter((_, index) => index === 0 || index === allVariations.length - 1);
    const analysedVariations = variations.map((variation) => {
      const variedRequest = variationCache.get(variation.command) ?? analyseVariation(request, variation.command);
      variationCache.set(variation.command, variedRequest);
      return { ...variation, variedRequest };
    });
    const requests = [request, ...analysedVariations.map(({ variedRequest }) => variedRequest)];
    const result = await runPredicate(this.#interpreter, candidate, requests);
    if ("fault" in result) {
      if (source === "model") this.#failedCode.set(code, true);
      return undefined;
    }
    if (!this.#accepts.set(key, result.answers[0] === true)) return undefined;
    const validationResults = analysedVariations.map(({ kind, command, variedRequest }, index) => ({
      kind,
      command: truncateMiddle(command),
      codeAccepts: result.answers[index + 1] === true,
      breach: findViolation(ceiling, variedRequest),
    }));
    return cachedResults ?? this.#validationResults.set(id, validationResults);
  }
}
