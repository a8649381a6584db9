import { posix } from "node:path";
import { isWithin } from "../../platform/path-containment.ts";
import type { Surroundings } from "../model/action.ts";
import type { Answer, Question } from "../model/evidence.ts";
import type { Facts, Finding, ProbeRequest } from "../model/facts.ts";
import { isBuildName } from "../paths/names.ts";
import { isBuildOutput } from "./build-output.ts";
import { expandGlob } from "./expand.ts";
import { isKernelPath } from "./mounts.ts";
import type { ProbeContext } from "./probe-context.ts";
import { PROBERS, type Prober } from "./probers.ts";

const MAX_QUESTIONS = 20_000;
const PATH_REQUEST_TYPES = ["delete", "write", "permissions", "read"];

/** A requested path and its resolution. */
export interface ResolvedOperand {
  probeRequest: ProbeRequest;
  /** The real paths of what the operation reaches: several for a wildcard. */
  paths: string[];
  complete: boolean;
  /** Set if the path resolves through a link. */
  linkDestination?: string;
  /** The absolute path with its `..` components, where those were applied after a link. */
  unnormalizedPath?: string;
}

/** A path that is missing now may be a file or a link by the time that a later step writes to it. */
function mayCreateUntrackedPath({ steps, findings }: Facts): boolean {
  const isPlain = ({ key, risk }: Finding): boolean => risk === "low" || key === "files:overwrite";
  return (
    steps.length > 1 &&
    (!findings.every(isPlain) || steps.some(({ argv }) => /(?:^|\/)(?:ln|mv|cp)$/.test(argv[0] ?? "")))
  );
}

/** The paths of the requests and questions in `facts` that affect the rating and that `collector` has not answered. */
export function listUncheckedPaths(
  { wanted: probeRequests = [], questions = [] }: Facts,
  collector?: EvidenceCollector,
): string[] {
  const unresolved = probeRequests.filter(
    (probeRequest) => PATH_REQUEST_TYPES.includes(probeRequest.type) && !collector?.hasResolved(probeRequest),
  );
  const unanswered = questions.filter(({ key }) => collector?.evidence.answers.get(key) !== null);
  return [...new Set([...unresolved, ...unanswered.map(({ parameters }) => parameters)].map(({ path }) => path))];
}

/** Runs the probes that an analysis requests, and stores the results as evidence for the next analysis. */
export class EvidenceCollector {
  readonly evidence = {
    answers: new Map<string, unknown>(),
    links: new Map<string, string>(),
    linkedMatches: new Map<string, string[]>(),
    existing: new Set<string>(),
    missing: new Set<string>(),
    built: new Set<string>(),
  };
  readonly operands: ResolvedOperand[] = [];
  /** The paths whose files were not all scanned for keys. */
  readonly partlyScannedPaths = new Set<string>();
  private readonly attemptedKeys = new Set<string>();
  private latestTextKeys: string[] = [];
  private readonly operandsByRequest = new Map<string, ResolvedOperand>();
  readonly probeContext: ProbeContext;
  readonly surroundings: Surroundings;

  constructor(probeContext: ProbeContext, surroundings: Surroundings) {
    this.probeContext = probeContext;
    this.surroundings = surroundings;
  }

  get complete(): boolean {
    return this.operands.every((operand) => operand.complete);
  }

  hasResolved(probeRequest: ProbeRequest): boolean {
    return this.operandsByRequest.get(JSON.stringify(probeRequest))?.complete === true;
  }

  /** Returns whether any evidence was added. */
  async collectEvidence(facts: Facts): Promise<boolean> {
    const { wanted: probeRequests = [], questions = [], steps } = facts;
    const { links, built } = this.evidence;
    const countEvidence = (): number =>
      links.size +
      this.evidence.linkedMatches.size +
      built.size +
      this.operands.filter(({ probeRequest }) => probeRequest.type === "write").length;
    const initialCount = countEvidence();
    const directories = [...new Set([this.surroundings.cwd, ...steps.flatMap((step) => step.cwd ?? [])])];
    // Destructive operations come first, in case of a timeout.
    for (const probeRequest of PATH_REQUEST_TYPES.flatMap((type) =>
      probeRequests.filter((item) => item.type === type),
    )) {
      const key = JSON.stringify(probeRequest);
      if (!this.startAttempt(key)) continue;
      const operand = await this.resolveOperand(probeRequest, directories);
      this.operands.push(operand);
      this.operandsByRequest.set(key, operand);
    }
    if (mayCreateUntrackedPath(facts)) this.evidence.missing.clear();
    return (await this.answerQuestions(questions)) || countEvidence() > initialCount;
  }

  discardLatestTexts(): void {
    for (const key of this.latestTextKeys) this.evidence.answers.delete(key);
  }

  /** Returns false if `key` has been tried before or a limit is reached. */
  private startAttempt(key: string): boolean {
    if (
      this.attemptedKeys.has(key) ||
      this.attemptedKeys.size >= MAX_QUESTIONS ||
      this.probeContext.disk.budget.isExhausted
    )
      return false;
    this.attemptedKeys.add(key);
    return true;
  }

  /** Returns whether any answer affects the rating. */
  private async answerQuestions(questions: readonly Question[]): Promise<boolean> {
    let isInformative = false;
    this.latestTextKeys = [];
    for (const [type, prober] of Object.entries(PROBERS)) {
      for (const { key, parameters } of questions.filter((question) => question.type === type)) {
        if (!this.startAttempt(key)) continue;
        const answer = await (prober as Prober)(this.probeContext, parameters).catch(() => undefined);
        // A prober that the timeout interrupted may have taken a failed call for an absent file.
        if (answer === undefined || this.probeContext.disk.budget.isExhausted) continue;
        this.evidence.answers.set(key, answer);
        if (answer === null) continue;
        isInformative = true;
        if ((answer as Partial<Answer<"secrets">>).isPartial) this.partlyScannedPaths.add(parameters.path);
        if (type === "text") this.latestTextKeys.push(key);
      }
    }
    return isInformative;
  }

  /** Rewrites `real` relative to the unresolved workspace, home or /tmp, if that directory is itself behind a link. */
  async toLogicalPath(real: string): Promise<string> {
    for (const directory of [this.surroundings.workspace, this.surroundings.home, "/tmp"]) {
      const realDirectory = await this.probeContext.disk.resolvePath(directory);
      if (realDirectory && isWithin(real, realDirectory))
        return posix.join(directory, posix.relative(realDirectory, real));
    }
    return real;
  }

  private async resolveOperand(probeRequest: ProbeRequest, directories: readonly string[]): Promise<ResolvedOperand> {
    const { disk } = this.probeContext;
    const { written = probeRequest.path, glob, globOptions = "{}" } = probeRequest.details ?? {};
    if (isKernelPath(probeRequest.path)) return { probeRequest, paths: [], complete: probeRequest.type === "read" };
    // The kernel applies `..` after resolving links, whereas the analysis normalises it lexically.
    const baseDirectory = directories.find((directory) => posix.resolve(directory, written) === probeRequest.path);
    const path =
      baseDirectory === undefined
        ? probeRequest.path
        : written.startsWith("/")
          ? written
          : `${baseDirectory}/${written}`;
    const followsLast = probeRequest.type !== "delete" || /[/\\]\.?$/.test(written);
    const expansion = glob === "true" ? await expandGlob(disk, path, followsLast, JSON.parse(globOptions)) : undefined;
    const real = expansion ? expansion.pattern : await disk.resolvePath(path, followsLast);
    if (real === undefined) return { probeRequest, paths: [], complete: false };
    const destination = real === probeRequest.path ? real : await this.toLogicalPath(real);
    const linkDestination = destination === probeRequest.path ? undefined : destination;
    if (expansion?.linkedPaths.length && probeRequest.type !== "read") {
      this.evidence.linkedMatches.set(
        probeRequest.path,
        await Promise.all(expansion.linkedPaths.map((item) => this.toLogicalPath(item))),
      );
    }
    const replaced = probeRequest.type === "write" && !expansion ? await disk.getStats(real) : undefined;
    if (replaced?.isFile() && replaced.size > 0) this.evidence.existing.add(probeRequest.path);
    if (linkDestination) this.evidence.links.set(probeRequest.path, linkDestination);
    else if (probeRequest.type === "write" && !expansion && (await disk.getStats(real)) === null)
      this.evidence.missing.add(probeRequest.path);
    const mayBeBuilt =
      probeRequest.type === "delete" && probeRequest.details?.recursive === "true" && !expansion && !linkDestination;
    if (mayBeBuilt && !isBuildName(posix.basename(real)) && (await isBuildOutput(this.probeContext, real))) {
      this.evidence.built.add(probeRequest.path);
    }
    return {
      probeRequest,
      paths: expansion?.paths ?? [real],
      complete: expansion?.complete ?? (isKernelPath(real) || (await disk.getStats(real)) !== undefined),
      linkDestination,
      unnormalizedPath: linkDestination && /[^./]\/\.\.(?:\/|$)/.test(written) ? path : undefined,
    };
  }
}
