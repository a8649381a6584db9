import { LruCache } from "../platform/lru-cache.ts";
import { isTooLarge, type ResolvedRequest, resolveRequest } from "./ceiling/request.ts";
import { mayCommitSecret } from "./ceiling/staged-secrets.ts";
import { findViolation } from "./ceiling/violation.ts";
import { toGrantListing } from "./grants/listing.ts";
import { openChannel } from "./grants/server.ts";
import { GrantStore, type StoredGrant } from "./grants/store.ts";
import { PythonInterpreter } from "./python/interpreter.ts";
import { runPredicate } from "./python/run-predicate.ts";
import type { AskModel, CommandRequest, Offer, PredicateService } from "./service.ts";
import { deriveCode } from "./suggest/derived.ts";
import type { Proposal } from "./suggest/model-prompt.ts";
import { hasClass, ProposalRequester } from "./suggest/proposal-requester.ts";
import { type CandidateScope, createProposedScope, createScopes } from "./suggest/scopes.ts";
import { type Candidate, CandidateValidator, type ValidatedCandidate } from "./suggest/validate.ts";
import { describeGrant, describeSuggestions, describeThread } from "./text/describe.ts";
import { formatBriefExplanation } from "./text/explanation.ts";
import { formatLabel, formatOptionTokens } from "./text/label.ts";
import { createTranslator } from "./text/terms.ts";

const MAX_SUGGESTIONS = 3;
const MAX_THREADS = 128;

export interface PredicateOptions {
  codexHome: string;
  ttlSeconds: number;
  /** False to open no socket through which other processes list and revoke grants. */
  hasChannel?: boolean;
  /** The `model_wait_ms` setting. A call that waits longer than this waits even for a model that has proved slow. */
  modelWaitMs?: number;
}

function createCandidates(
  proposals: readonly Proposal[],
  scopes: readonly CandidateScope[],
  request: ResolvedRequest,
): Candidate[] {
  const modelCandidates = proposals.flatMap(({ code, prefix, scope: requestedScope }): Candidate[] => {
    const scope =
      prefix && !hasClass(scopes)
        ? createProposedScope(request, prefix)
        : (scopes.find(({ name }) => name === requestedScope) ?? scopes[0]);
    return scope ? [{ code, ceiling: scope.ceiling, source: "model" }] : [];
  });
  const derivedCandidates = scopes
    .filter(({ needsModel }) => !needsModel)
    .map(({ ceiling }): Candidate => ({ code: deriveCode(ceiling), ceiling, source: "derived" }));
  return [...modelCandidates, ...derivedCandidates];
}

export function createPredicateService(
  { codexHome, hasChannel = true, ttlSeconds, modelWaitMs = 0 }: PredicateOptions,
  interpreter: PythonInterpreter = new PythonInterpreter(),
): PredicateService {
  const validator = new CandidateValidator(interpreter);
  const store = new GrantStore();
  const threads = new LruCache<{ adviser: ProposalRequester; lastOffer: ValidatedCandidate[] }>(MAX_THREADS);
  let closeChannel: (() => void) | undefined = hasChannel ? undefined : () => {};
  let channelError: string | undefined;
  let hasReportedLoadError = false;

  async function createOffer(
    commandRequest: CommandRequest,
    askModel: AskModel,
    waitMs: number | undefined,
  ): Promise<Offer> {
    if (isTooLarge(commandRequest)) return { suggestions: [] };
    const request = resolveRequest(commandRequest);
    const scopes = createScopes(request);
    if (scopes.length === 0) return { suggestions: [] };
    const { threadId, locale } = commandRequest;
    const thread =
      threads.get(threadId) ?? threads.set(threadId, { adviser: new ProposalRequester(modelWaitMs), lastOffer: [] });
    const { proposals, reason, cancelQuestion } = await thread.adviser.getProposals(request, scopes, askModel, waitMs);
    const offered = await validator.selectValid(createCandidates(proposals, scopes, request), request, MAX_SUGGESTIONS);
    thread.lastOffer = offered;
    const suggestions = offered.map(({ id, source, code, ceiling, validationResults }) => {
      const predicate = { code, ceiling, ttl_seconds: ttlSeconds };
      const explanation = formatBriefExplanation(ceiling, validationResults, locale);
      const modelExplanation = source === "model" && proposals.find((proposal) => proposal.code === code)?.explanation;
      const modelFields = modelExplanation ? { model_explanation: modelExplanation } : {};
      return { id, source, label: formatLabel(predicate, locale), explanation, ...modelFields, ...predicate };
    });
    return { suggestions, modelReason: reason, cancelQuestion };
  }

  async function evaluateGrant(grant: StoredGrant, request: ResolvedRequest): Promise<boolean> {
    if (findViolation(grant.predicate.ceiling, request)) return false;
    const result = await runPredicate(interpreter, grant.predicate, [request]);
    return "answers" in result && result.answers[0] === true;
  }

  /** One grant that admits all of `request`, or else one for each of its parts; none if any part has none. */
  async function findGrants(grants: readonly StoredGrant[], request: ResolvedRequest): Promise<StoredGrant[]> {
    for (const grant of grants) if (await evaluateGrant(grant, request).catch(() => false)) return [grant];
    if (request.parts.length < 2) return [];
    const matches: StoredGrant[][] = [];
    for (const part of request.parts) matches.push(await findGrants(grants, part));
    return matches.every(({ length }) => length > 0) ? [...new Set(matches.flat())] : [];
  }

  async function findFailedLimit(grant: StoredGrant, commandRequest: CommandRequest): Promise<string> {
    if (isTooLarge(commandRequest)) return "barred";
    const request = resolveRequest(commandRequest);
    const { ceiling } = grant.predicate;
    return findViolation(ceiling, request) ?? ((await evaluateGrant(grant, request)) ? "secret" : "code");
  }

  return {
    async suggest(commandRequest, askModel, waitMs) {
      const offer = await createOffer(commandRequest, askModel, waitMs).catch((): Offer => ({ suggestions: [] }));
      if (!interpreter.loadError || hasReportedLoadError) return offer;
      hasReportedLoadError = true;
      const cause = interpreter.loadError.split("\n")[0] ?? "";
      return { ...offer, notice: { key: "predicates:cannot_load", values: { cause } } };
    },

    grant(threadId, predicate, grantor) {
      closeChannel ??= openChannel(codexHome, store, (error) => {
        channelError = error.message;
      });
      return store.add(threadId, predicate, grantor, validator.getValidationResults(predicate));
    },

    async match(commandRequest, grantor) {
      try {
        const grants = store.listActive(commandRequest.threadId).filter((grant) => grant.grantor === grantor);
        if (grants.length === 0 || isTooLarge(commandRequest)) return undefined;
        const request = resolveRequest(commandRequest);
        const matched = await findGrants(grants.reverse(), request);
        if (matched.length === 0 || (await mayCommitSecret(commandRequest))) return undefined;
        // One may have expired or been revoked while these checks ran.
        if (!matched.every((grant) => store.isActive(grant))) return undefined;
        for (const grant of matched) grant.uses++;
        return matched;
      } catch {
        // A path that can't be resolved satisfies no ceiling.
      }
      return undefined;
    },

    async describeMisses(commandRequest) {
      const translate = createTranslator(commandRequest.locale);
      const grants = store.listActive(commandRequest.threadId).filter(({ grantor }) => grantor === "person");
      const lines: string[] = [];
      for (const grant of grants) {
        const limit = await findFailedLimit(grant, commandRequest).catch(() => "path");
        lines.push(translate("missed", { id: grant.id, limit: translate(`limit.${limit}`) }));
      }
      return lines;
    },

    forgetThread(threadId) {
      threads.get(threadId)?.adviser.cancelQuestions();
      threads.delete(threadId);
      store.remove((grant) => grant.threadId === threadId);
    },

    close() {
      store.remove(() => true);
      interpreter.close();
      closeChannel?.();
      closeChannel = () => {};
    },

    describeSuggestions,
    describeGrant: (grant, event, locale) => describeGrant(grant, event, locale, channelError),
    describeThread: (threadId, locale) =>
      describeThread(store.listActive(threadId).map(toGrantListing), threads.get(threadId)?.lastOffer ?? [], locale),
    formatOptionTokens,
  };
}
