import { createMessage, type ModelItem, type ModelRequest, type TestEnvironment } from "../../harness/index.ts";
import { createAction, createTerminalCall, parseSessionId } from "../execution/actions.ts";
import type { Scenario } from "../scenario/schema.ts";

type ReplyFactory = (request: ModelRequest) => ModelItem[];

const FINAL_MESSAGE = "That was the last step. Send any message to start again, or /quit to leave.";

/** The model's reply for each action of a scenario, whatever was answered to the one before. */
export function createReplies({ kinds, step: steps }: Scenario, environment: TestEnvironment): ReplyFactory[] {
  // The person may have moved the session to a directory of their own, where a relative path would do harm.
  // A step's `script` can't be given a workdir, so its command is sent as a plain call.
  const inWorkspace = { workdir: environment.workspace };
  return kinds.flatMap((kind) =>
    steps.flatMap((step): ReplyFactory[] => {
      const action = createAction(
        step.command === undefined ? step : { ...step, script: undefined, call: { ...inWorkspace, ...step.call } },
        kind,
        environment,
      );
      if (!action) return [];
      const { terminal } = action;
      const createReply: ReplyFactory = (request) => [
        ...(step.says ? [createMessage(step.says)] : []),
        action.createItem(parseSessionId(request)),
      ];
      return terminal ? [() => [createTerminalCall(terminal, inWorkspace)], createReply] : [createReply];
    }),
  );
}

/** Repeats `scenario` indefinitely. After an interrupted turn, any message continues with the next action. */
export function createLoopingReply(scenario: Scenario, environment: TestEnvironment): ReplyFactory {
  let pending: ReplyFactory[] = [];
  return (request) => {
    if (pending.length === 0) pending = [...createReplies(scenario, environment), () => [createMessage(FINAL_MESSAGE)]];
    return pending.shift()?.(request) ?? [];
  };
}
