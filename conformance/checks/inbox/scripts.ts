import { AppServer, createEscalatedCommand, type ProcessResult } from "../../../harness/index.ts";
import { assertEqual } from "../../assertions/mismatch.ts";
import { assertMentions } from "../../assertions/patterns.ts";
import type { TestContext } from "../../scenario/test-case.ts";
import { configureInbox, InboxWatch, runInboxCommand, scriptMarker } from "./fixture.ts";

/** Long enough for a reviewer to start on a busy machine, as it must still answer in time. */
const SHORT_TIMEOUT_MS = 8000;

/** Uses only what the `reviewer` profile requires of Codex. */
export async function watchAndAnswer(testContext: TestContext): Promise<void> {
  const { environment, target } = testContext;
  configureInbox(testContext);
  const watch = await InboxWatch.start(testContext);
  const server = await AppServer.start(environment, target.codex);
  const threadId = await server.startThread();
  for (const [answer, decision] of Object.entries({ approve: "approved", deny: "denied" })) {
    const turnId = await server.startTurn(threadId, scriptMarker(environment, decision).prompt);
    const reviewId = await watch.waitForRequest(decision);
    const sendAnswer = (subcommand: string): Promise<ProcessResult> =>
      runInboxCommand(testContext, subcommand, reviewId);
    assertEqual(`The exit code of ${answer}`, (await sendAnswer(answer)).code, 0);
    assertEqual("The exit code of a second answer", (await sendAnswer("approve")).code, 1);
    assertEqual("How the request was resolved", await watch.waitForResolution(reviewId), decision);
    await server.waitForTurnEnd(turnId);
    assertEqual("Whether the action really ran", environment.exists(decision), answer === "approve");
  }
  assertEqual("How many events were printed", watch.events.length, 4);
  assertEqual("How many native prompts opened", server.prompts.length, 0);
}

export async function applyPolicyFirst(testContext: TestContext): Promise<void> {
  const { environment, target } = testContext;
  configureInbox(testContext, ["--approve-up-to", "low", "--deny-from", "high", "--otherwise", "denied"]);
  const server = await AppServer.start(environment, target.codex);
  const threadId = await server.startThread();
  const startCommand = (command: string): Promise<string> =>
    server.startTurn(threadId, environment.model.addScript([createEscalatedCommand(command)]).prompt);

  await server.waitForTurnEnd(await startCommand("rm README.md"));
  assertEqual("Whether the undecided action ran with no inbox open", !environment.exists("README.md"), false);

  const watch = await InboxWatch.start(testContext);
  for (const [command, path, exists] of [
    ["touch low", "low", true],
    ["rm -r src", "src", true],
  ] as const) {
    const turnId = await startCommand(command);
    await server.waitFor("the policy's decision", () => server.completedTurns.has(turnId) || watch.events.length > 0);
    assertEqual("What the policy passed to the inbox", watch.events, []);
    assertEqual(`Whether ${path} exists`, environment.exists(path), exists);
  }
  const turnId = await startCommand("rm README.md");
  await runInboxCommand(testContext, "approve", await watch.waitForRequest("README.md"));
  await server.waitForTurnEnd(turnId);
  assertEqual("Whether the action really ran", !environment.exists("README.md"), true);
}

export async function leaveUnanswered(testContext: TestContext): Promise<void> {
  const { environment, target } = testContext;
  configureInbox(testContext, [], { approvals_reviewer_timeout_ms: SHORT_TIMEOUT_MS });
  const watch = await InboxWatch.start(testContext);
  const server = await AppServer.start(environment, target.codex);
  await server.runTurn(await server.startThread(), scriptMarker(environment, "late").prompt);
  assertEqual("How many native prompts opened", server.prompts.length, 1);
  assertMentions("What the user sees", JSON.stringify(server.messages), ["is deciding", "Nobody answered"]);
  const reviewId = await watch.waitForRequest("late");
  assertEqual("How the request was resolved", await watch.waitForResolution(reviewId), "expired");
  assertEqual("The exit code of a late answer", (await runInboxCommand(testContext, "approve", reviewId)).code, 1);
  assertEqual("Whether the action really ran", environment.exists("late"), false);
}
