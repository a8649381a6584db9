import { LruCache } from "../../platform/lru-cache.ts";
import { findProgramProfile } from "../ceiling/programs.ts";
import type { ResolvedRequest } from "../ceiling/request.ts";
import { computeDigest } from "../digest.ts";
import type { AskModel, Offer } from "../service.ts";
import { createModelPrompt, type ModelAnswer, parseModelAnswer } from "./model-prompt.ts";
import { type CandidateScope, createProposedScope, getMainCommands } from "./scopes.ts";

const MAX_KINDS = 64;
const MAX_PENDING_QUERIES = 4;

interface ModelQuery {
  /** The model's reason is about this command alone. */
  commandDigest: string;
  settled: Promise<void>;
  abortController: AbortController;
  answer?: ModelAnswer;
}

/** Commands are of one kind when they share their programs and subcommands. */
function getCommandKind(request: ResolvedRequest): string {
  const heads = getMainCommands(request).map(({ argv }) => {
    const [program = "", next = ""] = argv;
    const hasSubcommand = !program.includes("/") && /^\w/.test(next);
    return argv.slice(0, findProgramProfile(argv)?.headLength ?? (hasSubcommand ? 2 : 1));
  });
  return computeDigest(JSON.stringify(heads));
}

/** Whether a scope wider than the exact command is derived without the model. */
export function hasClass(scopes: readonly CandidateScope[]): boolean {
  return scopes.some(({ name, needsModel }) => name !== "exact" && !needsModel);
}

function acceptsSomePrefix(request: ResolvedRequest): boolean {
  const argv = getMainCommands(request)[0]?.argv ?? [];
  return [1, 2, 3].some((length) => createProposedScope(request, argv.slice(0, length)));
}

/** Code can't narrow an exact scope, and a reason is of use only if it arrives before the report is shown. */
function canAnswerAddSomething(
  request: ResolvedRequest,
  scopes: readonly CandidateScope[],
  isAwaited: boolean,
): boolean {
  return (
    scopes.some(({ name }) => name !== "exact") ||
    acceptsSomePrefix(request) ||
    (isAwaited && !request.commandRequest.agentReason)
  );
}

/** Asks one thread's model for predicates, once for each kind of command. */
export class ProposalRequester {
  readonly #queries = new LruCache<ModelQuery>(MAX_KINDS);
  readonly #defaultWaitMs: number;
  readonly #pendingQueries = new Set<ModelQuery>();
  #isSlow = false;

  constructor(defaultWaitMs: number) {
    this.#defaultWaitMs = defaultWaitMs;
  }

  /** The model's proposals for this kind of command, requested now or cached from an earlier prompt. */
  async getProposals(
    request: ResolvedRequest,
    scopes: readonly CandidateScope[],
    askModel: AskModel,
    waitMs: number | undefined,
  ): Promise<ModelAnswer & Pick<Offer, "cancelQuestion">> {
    const kind = getCommandKind(request);
    const commandDigest = computeDigest(request.data.command);
    const isExtendedWait = (waitMs ?? 0) > this.#defaultWaitMs;
    const isWorthAsking =
      waitMs !== 0 &&
      this.#pendingQueries.size < MAX_PENDING_QUERIES &&
      canAnswerAddSomething(request, scopes, waitMs !== undefined);
    let query = this.#queries.get(kind);
    if (!query && (isExtendedWait || isWorthAsking)) {
      query = this.#queries.set(kind, this.#startQuery(createModelPrompt(request, scopes), commandDigest, askModel));
    }
    if (query && !query.answer && waitMs && (isExtendedWait || !this.#isSlow)) await this.#waitForAnswer(query, waitMs);
    const { proposals = [], reason } = query?.answer ?? {};
    return {
      proposals,
      reason: query?.commandDigest === commandDigest ? reason : undefined,
      cancelQuestion: () => query?.abortController.abort(),
    };
  }

  cancelQuestions(): void {
    for (const { abortController } of this.#pendingQueries) abortController.abort();
  }

  /** A query that fails or is cancelled counts as answered with nothing, so its kind is not asked about again. */
  #startQuery(prompt: string, commandDigest: string, askModel: AskModel): ModelQuery {
    const abortController = new AbortController();
    const fetchAnswer = async (): Promise<ModelAnswer> =>
      parseModelAnswer(await askModel(prompt, abortController.signal));
    const query: ModelQuery = {
      commandDigest,
      abortController,
      settled: fetchAnswer()
        .catch((): ModelAnswer => ({ proposals: [] }))
        .then((answer) => {
          query.answer = answer;
          this.#pendingQueries.delete(query);
        }),
    };
    this.#pendingQueries.add(query);
    return query;
  }

  async #waitForAnswer(query: ModelQuery, waitMs: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise((resolve) => {
      timer = setTimeout(resolve, waitMs);
    });
    await Promise.race([query.settled, timeout]);
    clearTimeout(timer);
    if (!query.answer) this.#isSlow = true;
  }
}
