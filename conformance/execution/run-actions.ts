import {
  createMessage,
  createToolCall,
  isCodeMode,
  type ModelItem,
  type ModelRequest,
  waitUntil,
} from "../../harness/index.ts";
import { Mismatch } from "../assertions/mismatch.ts";
import { containsPattern } from "../assertions/patterns.ts";
import type { Observation } from "../assertions/step.ts";
import type { ScenarioStep } from "../scenario/schema.ts";
import type { SurfaceName, TestContext } from "../scenario/test-case.ts";
import { createTerminalCall, getLastOutput, parseSessionId, type ScenarioAction } from "./actions.ts";
import type { Conversation, UserBehaviour } from "./conversation.ts";
import { readHangingChildPid, toReviewerAnswer } from "./reviewer.ts";

export interface PlannedAction {
  step: ScenarioStep;
  action: ScenarioAction;
}

export interface ScenarioContext {
  testContext: TestContext;
  surface: SurfaceName;
  conversation: Conversation;
  /** The session id of each program that is running in a terminal. */
  terminals: Map<string, number>;
  reviewerTimeoutMs: number;
}

/** A program processes its terminal input asynchronously. */
const STDIN_EFFECT_TIMEOUT_MS = 15_000;

const REJECT_PROMPTS: UserBehaviour = {
  async onPrompt({ requestText }) {
    throw new Mismatch("A native prompt opened for a call that needs no approval", "no prompt", requestText);
  },
};

async function openTerminal({ conversation, terminals }: ScenarioContext, program: string): Promise<void> {
  if (terminals.has(program)) return;
  await conversation.sendReply([createTerminalCall(program)], REJECT_PROMPTS);
  const sessionId = parseSessionId(conversation.request);
  if (!sessionId) throw new Mismatch(`${program} didn't start`, "a session ID", getLastOutput(conversation.request));
  terminals.set(program, sessionId);
}

async function sendFromSubThread(context: ScenarioContext, items: ModelItem[], user: UserBehaviour): Promise<void> {
  const { conversation } = context;
  const { prompt, closing } = context.testContext.environment.model.addScript([items]);
  if (conversation.request && isCodeMode(conversation.request)) {
    const spawn = createToolCall(
      "spawn_agent",
      { message: prompt, task_name: `task_${prompt.match(/\d+/)}` },
      "collaboration",
    );
    // The sub-agent's answer can precede the parent's next request, and wait_agent would then time out.
    if (!(await conversation.sendReply([spawn], user)) || JSON.stringify(conversation.request.body).includes(closing))
      return;
    await conversation.sendReply([createToolCall("wait_agent", { timeout_ms: 120_000 }, "collaboration")], user);
    return;
  }
  if (!(await conversation.sendReply([createToolCall("spawn_agent", { message: prompt }, "multi_agent_v1")], user)))
    return;
  const targets = [JSON.parse(getLastOutput(conversation.request)).agent_id];
  await conversation.sendReply(
    [createToolCall("wait_agent", { targets, timeout_ms: 120_000 }, "multi_agent_v1")],
    user,
  );
}

function formatNewInput(before: ModelRequest | undefined, current: ModelRequest | undefined): string {
  const items = current?.body.input.slice(before?.body.input.length) ?? [];
  return JSON.stringify(items.filter(({ type, role }) => !type?.endsWith("_call") && role !== "assistant"));
}

/** Sends `plannedActions` in one model reply, and returns an observation of each. */
export async function runActions(context: ScenarioContext, plannedActions: PlannedAction[]): Promise<Observation[]> {
  const { conversation, testContext } = context;
  const { environment } = testContext;
  for (const { action } of plannedActions) if (action.terminal) await openTerminal(context, action.terminal);

  const earlierReviews = [...environment.reviewer.reviews];
  const earlierRequestCount = environment.model.requests.length;
  const lastRequest = conversation.request;
  const records = plannedActions.map(({ step, action }) => {
    const before = action.readSideEffect();
    const observed: Pick<Observation, "reviews" | "prompts"> = { reviews: [], prompts: [] };
    return { step, action, observed, hasRun: (): boolean => action.readSideEffect() !== before };
  });
  const findRecord = (requestText: string): (typeof records)[number] | undefined =>
    records.find(({ action }) => records.length === 1 || containsPattern(requestText, action.command ?? action.kind));

  environment.reviewer.answer = (review) => {
    const record = findRecord(JSON.stringify(review.input?.request ?? ""));
    const answer = record && [record.step.reviewer].flat()[record.observed.reviews.push(review) - 1];
    return toReviewerAnswer(answer, review, environment, context.reviewerTimeoutMs);
  };
  const user: UserBehaviour = {
    async onPrompt(prompt) {
      const record = findRecord(prompt.requestText);
      record?.observed.prompts.push({
        ...prompt,
        shownBefore: conversation.sliceCurrentStep(prompt.transcript),
        ranBefore: record.hasRun(),
      });
      const choice = record?.step.person ?? "decline";
      await (choice === "interrupt" ? conversation.surface.interrupt() : prompt.answer(choice));
    },
    shouldInterrupt: () => plannedActions.some(({ step }) => step.interrupt) && readHangingChildPid(environment) > 0,
  };

  const items = plannedActions.flatMap(({ step, action }) => [
    ...(step.says ? [createMessage(step.says)] : []),
    action.createItem(context.terminals.get(action.terminal ?? "")),
  ]);
  if (plannedActions.some(({ step }) => step.reviewer === "unspawnable")) environment.reviewer.remove();
  if (plannedActions.some(({ step }) => step.from)) await sendFromSubThread(context, items, user);
  else await conversation.sendReply(items, user);
  if (!environment.exists(environment.reviewer.path)) environment.reviewer.install();

  const modelRead = formatNewInput(lastRequest, conversation.request);
  for (const { step, action, hasRun } of records) {
    if (action.verificationCall && conversation.inTurn)
      await conversation.sendReply([action.verificationCall], REJECT_PROMPTS);
    if (action.terminal && step.expect?.ran)
      await waitUntil("input", hasRun, { timeoutMs: STDIN_EFFECT_TIMEOUT_MS }).catch(() => {});
  }
  const { shown, continues } = await conversation.closeStep();
  const countRequests = (kind: ModelRequest["kind"]): number =>
    environment.model.requests.slice(earlierRequestCount).filter((request) => request.kind === kind).length;
  return records.map(({ action, observed, hasRun }) => ({
    ...observed,
    surface: context.surface,
    command: action.command,
    actionCount: plannedActions.length,
    ran: hasRun(),
    turn: continues ? "continues" : "ends",
    earlierReviews,
    shown,
    modelRead,
    sideQuestions: countRequests("side"),
    automaticReviews: countRequests("review"),
  }));
}
