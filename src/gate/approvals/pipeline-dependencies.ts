import type { Settings } from "../../settings/settings.ts";
import type { Relay } from "../relay/relay.ts";
import type { Display } from "../session/display.ts";
import type { EnvironmentTracker } from "../session/environments.ts";
import type { ReviewerSelector } from "../session/reviewer-choice.ts";
import type { ThreadRegistry } from "../session/threads.ts";
import type { DecisionLogger } from "./decision-logger.ts";
import type { PredicateController } from "./predicate-controller.ts";

/** The session's services that the steps of the pipeline use. */
export interface PipelineDependencies {
  relay: Relay;
  threads: ThreadRegistry;
  display: Display;
  reviewers: ReviewerSelector;
  predicates: PredicateController;
  settings: Settings;
  logger: DecisionLogger;
  environments: EnvironmentTracker;
  onDenial?(): void;
}
