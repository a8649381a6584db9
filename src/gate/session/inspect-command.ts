import { randomUUID } from "node:crypto";
import type * as Codex from "../../codex/generated/protocol.d.ts";
import type { InterceptedRequest } from "../relay/client-request.ts";
import type { Relay } from "../relay/relay.ts";
import type { Display } from "./display.ts";
import { getInputText, type ThreadRegistry, type ThreadState } from "./threads.ts";

const INSPECT_COMMAND = "/inspect-approval-predicates";

function isInspectCommand(input: Codex.UserInput[]): boolean {
  return getInputText(input).trim() === INSPECT_COMMAND;
}

/** Answers the slash command with a synthetic turn, which never reaches the engine or the model. */
export function handleInspectCommand(
  relay: Relay,
  threads: ThreadRegistry,
  display: Display,
  describePredicates: (thread: ThreadState) => string,
): void {
  function emulateTurn(request: InterceptedRequest<"turn/start">, thread: ThreadState): void {
    const turn = {
      id: randomUUID(),
      items: [] as Codex.ThreadItem[],
      itemsView: "full",
      status: "inProgress",
      error: null,
    } as Codex.Turn;
    const target = { thread, turnId: turn.id };
    request.respond({ turn }, () => {
      relay.notify("turn/started", { threadId: thread.id, turn });
      if (display.surface === "exec") display.sendAgentMessage(target, describePredicates(thread), "final_answer");
      else display.showText(target, describePredicates(thread));
      relay.notify("turn/completed", { threadId: thread.id, turn: { ...turn, status: "completed" } });
    });
  }

  function answerInCurrentTurn(request: InterceptedRequest<"turn/steer">, thread: ThreadState): void {
    const { expectedTurnId: turnId, input, clientUserMessageId } = request.params;
    const item: Codex.ThreadItem = {
      type: "userMessage",
      id: randomUUID(),
      clientId: clientUserMessageId ?? null,
      content: input,
    };
    request.respond({ turnId }, () => {
      // Without its echo the TUI would send the text again after the turn.
      relay.notify("item/completed", { threadId: thread.id, turnId, item, completedAtMs: Date.now() });
      display.showText({ thread, turnId }, describePredicates(thread));
    });
  }

  relay.onRequest(["turn/start"], (request) => {
    if (isInspectCommand(request.params.input)) emulateTurn(request, threads.get(request.params.threadId));
  });
  relay.onRequest(["turn/steer"], (request) => {
    if (isInspectCommand(request.params.input)) answerInCurrentTurn(request, threads.get(request.params.threadId));
  });
}
