import { setTimeout } from "node:timers/promises";
import { waitUntil } from "../../harness/index.ts";
import { assertEqual } from "../assertions/mismatch.ts";
import { assertAction } from "../assertions/step.ts";
import type { ActionKind, Scenario, ScenarioSetup, ScenarioStep } from "../scenario/schema.ts";
import type { SurfaceName, TestContext } from "../scenario/test-case.ts";
import { substituteEnvironmentVariables, substituteVariables } from "../scenario/variables.ts";
import { AppServerSurface } from "../surfaces/app-server.ts";
import { ExecSurface } from "../surfaces/exec.ts";
import type { Destination, SurfaceDriver } from "../surfaces/surface.ts";
import { TuiSurface } from "../surfaces/tui.ts";
import { createAction } from "./actions.ts";
import { Conversation } from "./conversation.ts";
import { hasReviewerExited } from "./reviewer.ts";
import { type PlannedAction, runActions, type ScenarioContext } from "./run-actions.ts";
import { applySetup } from "./setup.ts";
import { getShareKey } from "./sharing.ts";
import { findFirstSuggestion } from "./suggestions.ts";
import { assertStartupRefusal, runTerminalScript, typeMessage } from "./user-steps.ts";

const SURFACE_TYPES = { "app-server": AppServerSurface, exec: ExecSurface, tui: TuiSurface };
/** Less than a hanging reviewer's own lifetime, so that a natural exit can't pass the assertion. */
const REVIEWER_EXIT_TIMEOUT_MS = 10_000;

/** Steps marked `parallel` join the step before them. */
function groupParallelSteps(steps: ScenarioStep[]): [ScenarioStep, ...ScenarioStep[]][] {
  const replies: [ScenarioStep, ...ScenarioStep[]][] = [];
  for (const step of steps) {
    const last = replies.at(-1);
    if (step.parallel && last) last.push(step);
    else replies.push([step]);
  }
  return replies;
}

class ScenarioRunner {
  private setup: ScenarioSetup;
  private readonly context: ScenarioContext;
  private nextThreadMode: Destination["mode"] = "thread";
  private grantedAt = performance.now();
  private readonly scenario: Scenario;

  constructor(scenario: Scenario, surface: SurfaceName, testContext: TestContext) {
    this.scenario = scenario;
    this.setup = scenario.setup;
    applySetup(testContext, scenario, this.setup);
    const conversation = new Conversation(testContext, new SURFACE_TYPES[surface](testContext, this.setup));
    const reviewerTimeoutMs = testContext.target.reviewerTimeoutMs ?? this.setup.reviewer_timeout_ms ?? 0;
    this.context = { testContext, surface, conversation, terminals: new Map(), reviewerTimeoutMs };
  }

  async runStepGroup(steps: [ScenarioStep, ...ScenarioStep[]], kind: ActionKind): Promise<void> {
    const { context } = this;
    const [step] = steps;
    const expected = step.expect ?? {};
    await this.prepareStep(step);
    if (expected.refusal) await assertStartupRefusal(context, expected.refusal);
    else if (step.terminal !== undefined) await runTerminalScript(context, step.terminal, expected);
    else if (step.type !== undefined) await typeMessage(context, step.type, this.takeDestination(step), expected);
    else if (step.rpc) await this.sendRequest(step.rpc.method, step.rpc.params);
    else await this.runActionSteps(steps, kind);
    if (expected.reviewer_ended) {
      await waitUntil("the reviewer and its child to end", () => hasReviewerExited(context.testContext.environment), {
        timeoutMs: REVIEWER_EXIT_TIMEOUT_MS,
      });
    }
    for (const path of expected.missing ?? [])
      assertEqual(`Whether ${path} exists`, context.testContext.environment.exists(path), false);
  }

  endTurn(): Promise<void> {
    return this.context.conversation.endTurn();
  }

  private async prepareStep({
    begin,
    setup,
    type,
    rpc,
    during_turn: isDuringTurn,
    after_seconds: seconds,
  }: ScenarioStep): Promise<void> {
    const { conversation, testContext, surface } = this.context;
    if (begin || setup || type !== undefined || (rpc && !isDuringTurn)) await conversation.endTurn();
    // The build's clock can't be advanced from outside, so expiry takes real time.
    if (seconds) await setTimeout(Math.max(0, this.grantedAt + seconds * 1000 - performance.now()));
    if (setup || begin === "restart" || begin === "resume") {
      await conversation.surface.stop();
      if (setup) applySetup(testContext, this.scenario, setup);
      this.setup = setup ?? this.setup;
      conversation.surface = new SURFACE_TYPES[surface](testContext, this.setup) as SurfaceDriver;
      this.nextThreadMode = "thread";
    }
    if (begin === "thread" || begin === "resume" || begin === "fork") this.nextThreadMode = begin;
    if (this.nextThreadMode !== "same" || surface === "exec") this.context.terminals.clear();
  }

  private takeDestination({ client }: ScenarioStep): Destination {
    const mode = this.nextThreadMode;
    this.nextThreadMode = "same";
    return { mode, client };
  }

  private async sendRequest(method: string, params: object): Promise<void> {
    const { surface } = this.context.conversation;
    if (!surface.request) throw new Error("An rpc step needs the app-server surface");
    await surface.request(method, params);
  }

  private async runActionSteps(steps: [ScenarioStep, ...ScenarioStep[]], kind: ActionKind): Promise<void> {
    const { conversation, testContext } = this.context;
    const plannedActions = steps.map((step): PlannedAction => {
      const action = createAction(step, kind, testContext.environment);
      if (!action) throw new Error("Only actions can be parallel");
      return { step, action };
    });
    if (!conversation.inTurn) await conversation.beginTurn(this.setup.user_says, this.takeDestination(steps[0]));
    const turnId = conversation.request?.turnId;
    for (const [index, observation] of (await runActions(this.context, plannedActions)).entries()) {
      const step = steps[index] ?? {};
      const variables = new Map([
        ["command", observation.command],
        ["turn_id", turnId],
      ]);
      assertAction(
        step,
        substituteVariables(step.expect ?? {}, (name) => variables.get(name)),
        observation,
      );
      if (step.save_suggestion)
        testContext.environment.write(step.save_suggestion, findFirstSuggestion(observation.shown));
      if ([step.person, step.reviewer].flat().some((answer) => typeof answer === "object" && "pick" in answer)) {
        this.grantedAt = performance.now();
      }
    }
  }
}

/**
 * Runs a scenario once for each of its action kinds, and throws at the first step that fails.
 * 1. Substitute the environment's paths for the variables, and apply the setup.
 * 2. For each group of parallel steps, restart Codex or change the thread if the step requires it.
 * 3. Send the actions as one model reply, and answer the reviews and prompts as the steps specify.
 * 4. Assert each step's expectations against what was observed.
 */
export async function runScenario(template: Scenario, surface: SurfaceName, testContext: TestContext): Promise<void> {
  const scenario = substituteEnvironmentVariables(template, testContext);
  const runner = new ScenarioRunner(scenario, surface, testContext);
  for (const kind of scenario.kinds) {
    for (const steps of groupParallelSteps(scenario.step)) {
      await runner.runStepGroup(steps, kind).catch((error: Error) => {
        const kindSuffix = scenario.kinds.length > 1 ? ` (${kind})` : "";
        error.message = `Step ${scenario.step.indexOf(steps[0]) + 1}${kindSuffix}: ${error.message}`;
        throw error;
      });
    }
  }
  if (getShareKey(template, surface)) await runner.endTurn();
}
