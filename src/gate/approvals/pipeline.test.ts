import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { createLinePeer } from "../../codex/engine/line-peer.ts";
import { Relay } from "../relay/relay.ts";
import { Display } from "../session/display.ts";
import { EnvironmentTracker } from "../session/environments.ts";
import { ThreadRegistry } from "../session/threads.ts";
import { PendingApprovals } from "./pending-approvals.ts";
import { ApprovalPipeline } from "./pipeline.ts";

const REQUEST = {
  id: 7,
  method: "item/commandExecution/requestApproval",
  params: { threadId: "thread", turnId: "turn", itemId: "call", command: "touch ran", cwd: "/w" },
};

function throwInjectedError() {
  throw new Error("injected failure");
}

function collectMessages(stream) {
  const messages = [];
  stream.on("data", (chunk) => messages.push(...String(chunk).trim().split("\n").map(JSON.parse)));
  return messages;
}

function createPipeline(overrides) {
  const [fromEngine, toEngine, fromClient, toClient] = Array.from({ length: 4 }, () => new PassThrough());
  const relay = new Relay(createLinePeer(fromEngine, toEngine));
  relay.attachClient(createLinePeer(fromClient, toClient));
  const threads = new ThreadRegistry(relay);
  threads.get("thread").cwd = "/w";
  const settings = { locale: "en", probes: false };
  const pipeline = new ApprovalPipeline({
    relay,
    threads,
    settings,
    display: new Display(relay, "app-server", settings),
    environments: new EnvironmentTracker(relay, threads),
    reviewers: {},
    predicates: { useMatchingGrant: throwInjectedError },
    ...overrides,
  });
  new PendingApprovals(relay, (pending) => void pipeline.handleApproval(pending));
  return {
    fromEngine,
    fromClient,
    engineMessages: collectMessages(toEngine),
    clientMessages: collectMessages(toClient),
  };
}

test.each([
  ["before the analysis", { environments: { getEnvironmentId: throwInjectedError } }, "accept"],
  ["in the reviewer's step", { reviewers: { program: {}, isGateReviewing: () => true } }, "decline"],
  ["in the prompt's step", {}, "cancel"],
])("an internal error %s is shown, and only the client answers the request", async (_, overrides, decision) => {
  const { fromEngine, fromClient, engineMessages, clientMessages } = createPipeline(overrides);
  fromEngine.write(`${JSON.stringify(REQUEST)}\n`);
  await expect.poll(() => clientMessages.at(-1), { timeout: 20_000 }).toEqual(REQUEST);
  const { text } = clientMessages.at(-2).params.item;
  expect(text).toContain("could not analyse this request (injected failure)");
  expect(text).toContain("touch ran");
  expect(engineMessages).toEqual([]);

  const response = { id: REQUEST.id, result: { decision } };
  fromClient.write(`${JSON.stringify(response)}\n`);
  await expect.poll(() => engineMessages).toEqual([response]);
});

test("an error after the prompt has opened denies the action, and saves no rule", async () => {
  const predicates = {
    useMatchingGrant: async () => false,
    getSuggestions: async () => [{ id: "0123abcd" }],
    showSuggestions: () => {},
    getOptionTokens: () => [["touch", "[0123abcd: 1 h]"]],
    grantSuggestion: throwInjectedError,
  };
  const logger = { recordDecision: () => {} };
  const { fromEngine, fromClient, engineMessages, clientMessages } = createPipeline({ predicates, logger });
  fromEngine.write(
    `${JSON.stringify({ ...REQUEST, params: { ...REQUEST.params, availableDecisions: ["accept"] } })}\n`,
  );
  await expect.poll(() => clientMessages.at(-1)?.id, { timeout: 20_000 }).toBe(REQUEST.id);
  const decision = clientMessages.at(-1).params.availableDecisions[1];
  fromClient.write(`${JSON.stringify({ id: REQUEST.id, result: { decision } })}\n`);
  await expect.poll(() => engineMessages).toEqual([{ id: REQUEST.id, result: { decision: "decline" } }]);
  await expect.poll(() => clientMessages.at(-1).params.item?.text).toContain("your answer (injected failure)");
});
