import type { PROBERS } from "../probes/probers.ts";
import type { Phrase } from "./facts.ts";

export type QuestionType = keyof typeof PROBERS;
export type QuestionParameters<Type extends QuestionType> = Parameters<(typeof PROBERS)[Type]>[1];
export type Answer<Type extends QuestionType> = NonNullable<Awaited<ReturnType<(typeof PROBERS)[Type]>>>;

/** A query about this machine whose answer affects the rating. */
export interface Question {
  /** Equal for questions of the same type and parameters. */
  key: string;
  type: QuestionType;
  parameters: { path: string };
}

/** What the probes found. */
export interface Evidence {
  /** By `Question.key`. `null` means that the probe found nothing that affects the rating. */
  answers?: ReadonlyMap<string, unknown>;
  /** The real path of each path that traverses a symlink. */
  links?: ReadonlyMap<string, string>;
  /** The matches of a pattern that a link leads to. */
  linkedMatches?: ReadonlyMap<string, readonly string[]>;
  /** Files that are written and hold data now. */
  existing?: ReadonlySet<string>;
  /** Paths that do not exist, so that writing one only creates it. */
  missing?: ReadonlySet<string>;
  /** Directories that a package builds and git ignores, whatever their names. */
  built?: ReadonlySet<string>;
  measurements?: readonly Phrase[];
  /** More evidence follows on request, so costly work may wait for it. */
  allowsDeferral?: boolean;
}

export function createQuestionKey<Type extends QuestionType>(type: Type, parameters: QuestionParameters<Type>): string {
  return type + JSON.stringify(parameters);
}

/** Evidence that consists of file contents, by absolute path. */
export function createTextEvidence(texts: Iterable<readonly [string, string]>): Evidence {
  return { answers: new Map(Array.from(texts, ([path, text]) => [createQuestionKey("text", { path }), text])) };
}
