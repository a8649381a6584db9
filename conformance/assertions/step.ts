import type { ReviewerInvocation } from "../../harness/index.ts";
import type { ScenarioStep, StepExpectation } from "../scenario/schema.ts";
import type { SurfaceName } from "../scenario/test-case.ts";
import type { NativePrompt } from "../surfaces/surface.ts";
import { assertEqual, Mismatch } from "./mismatch.ts";
import { assertInOrder, assertMentions, assertNoMention, matchesExpected } from "./patterns.ts";
import { assertReport } from "./report.ts";

/** What happened to one action. */
export interface Observation {
  surface: SurfaceName;
  command: string | undefined;
  /** How many actions were sent together with it, itself included. */
  actionCount: number;
  ran: boolean;
  turn: "continues" | "ends";
  reviews: ReviewerInvocation[];
  earlierReviews: ReviewerInvocation[];
  /** Each with what the step had shown when it opened. */
  prompts: (NativePrompt & { shownBefore: string; ranBefore: boolean })[];
  shown: string;
  modelRead: string;
  sideQuestions: number;
  automaticReviews: number;
}

/** A program that is never spawned, or is killed early, may not be recorded. */
function countImpliedReviews({ reviewer = [] }: ScenarioStep): number | undefined {
  return reviewer === "hang" ? undefined : [reviewer].flat().filter((answer) => answer !== "unspawnable").length;
}

function assertReviews(step: ScenarioStep, expected: StepExpectation, { reviews, earlierReviews }: Observation): void {
  const count = expected.reviews ?? countImpliedReviews(step);
  if (count !== undefined) assertEqual("How often the reviewer was started", reviews.length, count);
  const review = reviews.at(-1);
  if (expected.input && !matchesExpected(review?.input, expected.input)) {
    throw new Mismatch("The reviewer's input is wrong", expected.input, review?.input ?? review?.stdin);
  }
  if (expected.reviewer_args) assertEqual("The reviewer's arguments", review?.args, expected.reviewer_args);
  if (expected.reviewer_cwd) assertEqual("The reviewer's working folder", review?.cwd, expected.reviewer_cwd);
  const usedIds = earlierReviews.map(({ input }) => input?.review_id);
  if (expected.new_review_id && [undefined, ...usedIds].includes(review?.input?.review_id)) {
    throw new Mismatch("review_id is not unique", `none of ${usedIds.join(", ")}`, review?.input?.review_id);
  }
}

function assertPrompts(step: ScenarioStep, expected: StepExpectation, { surface, prompts }: Observation): void {
  // `exec` is non-interactive, so it has no prompts.
  if (surface === "exec") return;
  assertEqual("How many native prompts opened", prompts.length, step.person ? 1 : 0);
  const [prompt] = prompts;
  if (prompt?.ranBefore) throw new Mismatch("The action ran before the prompt was answered", "it waits", "it ran");
  assertMentions("The native prompt", prompt?.text ?? "", expected.prompt_shows);
  const options = prompt?.predicateOptions ?? [];
  const [minimum = 0, maximum = Number.POSITIVE_INFINITY] = expected.predicate_options ?? [];
  if (options.length < minimum || options.length > maximum) {
    throw new Mismatch("The number of predicate options is wrong", `${minimum} to ${maximum}`, options);
  }
  assertNoMention("A predicate option", options.join("\n"), expected.options_never_say);
}

export function assertShown(expected: StepExpectation, shown: string): void {
  assertMentions("What the user sees", shown, expected.shown);
  assertInOrder("What the user sees", shown, expected.shown_in_order);
  assertNoMention("What the user sees", shown, expected.never_shown);
}

export function assertAction(step: ScenarioStep, expected: StepExpectation, observation: Observation): void {
  if (expected.ran !== undefined) assertEqual("Whether the action really ran", observation.ran, expected.ran);
  assertReviews(step, expected, observation);
  assertPrompts(step, expected, observation);
  // Declining ends the turn in some dialogs and not in others.
  const turn = expected.turn ?? (step.person === "decline" ? observation.turn : "continues");
  assertEqual("What the turn does next", observation.turn, turn);
  if (expected.report !== undefined) {
    const shown = observation.prompts[0]?.shownBefore ?? observation.shown;
    assertReport(expected.report, {
      ...observation,
      shown,
      hasPrompt: observation.prompts.length > 0,
      rewrapped: observation.surface === "tui",
    });
  }
  assertShown(expected, observation.shown);
  assertMentions("What the model reads", observation.modelRead, expected.model_reads);
  assertNoMention("What the model reads", observation.modelRead, expected.model_never_reads);
  if (expected.side_questions !== undefined)
    assertEqual("Side questions to the model", observation.sideQuestions, expected.side_questions);
  if (expected.automatic_reviews !== undefined)
    assertEqual("Automatic reviews", observation.automaticReviews, expected.automatic_reviews);
}
