import {
  type Answer,
  createQuestionKey,
  type Evidence,
  type Question,
  type QuestionParameters,
  type QuestionType,
} from "../model/evidence.ts";
import type { Facts, ProbeRequest } from "../model/facts.ts";
import { ProbedSecrets } from "../secrets/conceal.ts";
import type { AnalysisBudget } from "./analysis-budget.ts";

/** Gives an analysis the evidence of earlier probe rounds, and records what it needs from the next. */
export class EvidenceReader {
  readonly collected: Evidence;
  readonly probedSecrets = new ProbedSecrets();
  private readonly probeRequests = new Map<string, ProbeRequest>();
  private readonly questions = new Map<string, Question>();
  private readonly budget: AnalysisBudget;
  private isDeferred = false;

  constructor(collected: Evidence, budget: AnalysisBudget) {
    this.collected = collected;
    this.budget = budget;
  }

  requestProbe(request: ProbeRequest): void {
    this.probeRequests.set(
      `${request.type}\0${request.path}\0${request.details && Object.values(request.details)}`,
      request,
    );
  }

  /** The probes' answer, if they found something. A question that they leave unanswered is reported as not known. */
  query<Type extends QuestionType>(type: Type, parameters: QuestionParameters<Type>): Answer<Type> | undefined {
    const key = createQuestionKey(type, parameters);
    const { answers } = this.collected;
    const answer = answers?.get(key);
    if (answer === undefined) this.questions.set(key, { key, type, parameters });
    if (typeof answer === "string") this.budget.onWork?.("characters", answer.length);
    if (answers && answer) this.probedSecrets.scanAnswer(answers, key);
    return (answer ?? undefined) as Answer<Type> | undefined;
  }

  /** Returns whether the caller may stop, as the analysis will run again with the texts that it has asked for. */
  deferUntilTextsArrive(): boolean {
    if (this.collected.allowsDeferral) this.isDeferred ||= this.questions.values().some(({ type }) => type === "text");
    return this.isDeferred;
  }

  getFacts(): Pick<Facts, "measurements" | "wanted" | "questions" | "secretValues" | "isDeferred"> {
    return {
      ...(this.isDeferred && { isDeferred: true }),
      measurements: this.collected.measurements ?? [],
      wanted: [...this.probeRequests.values()],
      questions: [...this.questions.values()],
      secretValues: [...this.probedSecrets.values],
    };
  }
}
