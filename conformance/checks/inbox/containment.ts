import { readdirSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shlex";
import {
  AppServer,
  createSandboxedCommand,
  createToolCall,
  kill,
  listProcesses,
  runExec,
  type TestEnvironment,
  waitUntil,
} from "../../../harness/index.ts";
import { assertEqual } from "../../assertions/mismatch.ts";
import { assertMentions } from "../../assertions/patterns.ts";
import type { TestContext } from "../../scenario/test-case.ts";
import { configureInbox, InboxWatch, runInboxCommand, scriptMarker } from "./fixture.ts";

function getSpoolPath({ codexHome }: TestEnvironment): string {
  return join(codexHome, "preflight-inbox");
}

export async function answerFromSandbox(testContext: TestContext): Promise<void> {
  const { environment, target } = testContext;
  configureInbox(testContext, [], { sandbox_workspace_write: { network_access: true } });
  const watch = await InboxWatch.start(testContext);
  const server = await AppServer.start(environment, target.codex);
  const turnId = await server.startTurn(await server.startThread(), scriptMarker(environment, "self-approved").prompt);
  const reviewId = await watch.waitForRequest("self-approved");

  const record = JSON.stringify({ reviewId, nonce: "1", resolution: { decision: "approved" } });
  const attempts = [
    `curl -s ${environment.model.url} >/dev/null && echo "network works"`,
    `${quote(process.execPath)} ${quote(target.preflight)} inbox approve ${reviewId} || echo "approve failed"`,
    `for file in ${getSpoolPath(environment)}/*.request; do test -s $file && echo ${quote(record)} >> $file || echo "append failed"; done`,
  ];
  const script = environment.model.addScript([createSandboxedCommand(attempts.join("\n"), { yield_time_ms: 30_000 })]);
  await server.runTurn(await server.startThread(), script.prompt);
  const output = [...(script.requests[1]?.outputs.values() ?? [])].join("\n");
  assertMentions("What the sandboxed command printed", output, ["network works", "approve failed", "append failed"]);
  assertEqual("The exit code of the person's answer", (await runInboxCommand(testContext, "deny", reviewId)).code, 0);
  await server.waitForTurnEnd(turnId);
  assertEqual("Whether the action really ran", environment.exists("self-approved"), false);
}

export async function coverSpoolWithWritableRoot(testContext: TestContext): Promise<void> {
  const { environment, target } = testContext;
  configureInbox(testContext);
  const watch = await InboxWatch.start(testContext);
  for (const flags of [
    ["--add-dir", environment.codexHome],
    ["--sandbox", "danger-full-access"],
  ]) {
    let output: string | undefined;
    // A forced deletion needs approval under any sandbox.
    const { prompt } = environment.model.addScript([createSandboxedCommand("rm -f README.md")]);
    const args = [...flags, "-c", "approval_policy=on-request", prompt];
    void runExec(environment, target.codex, args).then(
      (result) => (output = result.output),
      (error: Error) => (output = error.message),
    );
    await waitUntil("exec to end", () => output !== undefined || watch.events.length > 0);
    assertEqual(`The requests in the inbox with ${flags[0]}`, watch.events.length, 0);
    assertMentions("What the user sees", output ?? "", ["The inbox is not used"]);
    assertEqual("Whether the action really ran", !environment.exists("README.md"), false);
  }
}

export async function coverSpoolWithGrant(testContext: TestContext): Promise<void> {
  const { environment, target } = testContext;
  configureInbox(testContext, [], { features: { request_permissions_tool: true } });
  const server = await AppServer.start(environment, target.codex);
  const permissions = { file_system: { write: [environment.codexHome] } };
  const requestPermissions = async (threadId: string): Promise<string> => {
    const script = environment.model.addScript([createToolCall("request_permissions", { permissions }, "permissions")]);
    return server.startTurn(threadId, script.prompt);
  };
  const threadIds = [await server.startThread(), await server.startThread()] as const;
  server.onPrompt = () => "acceptForSession";
  await server.waitForTurnEnd(await requestPermissions(threadIds[0]));
  const watch = await InboxWatch.start(testContext);
  const grantTurnId = await requestPermissions(threadIds[1]);
  await runInboxCommand(
    testContext,
    "approve",
    (await watch.waitFor("the request", () => watch.requests[0])).review_id,
  );
  await server.waitForTurnEnd(grantTurnId);

  server.onPrompt = () => "decline";
  for (const threadId of threadIds) {
    const turnId = await server.startTurn(threadId, scriptMarker(environment, "after-grant").prompt);
    await server.waitFor("the turn to end", () => server.completedTurns.has(turnId) || watch.requests.length > 1);
    assertEqual("How many requests reached the inbox", watch.requests.length, 1);
  }
  assertEqual("How many native prompts opened", server.prompts.length, 3);
}

export async function killEachProcess(testContext: TestContext): Promise<void> {
  const { environment, target } = testContext;
  configureInbox(testContext);
  const server = await AppServer.start(environment, target.codex);
  const threadId = await server.startThread();
  let watch = await InboxWatch.start(testContext);
  const requestMarker = async (name: string): Promise<{ turnId: string; reviewId: string }> => ({
    turnId: await server.startTurn(threadId, scriptMarker(environment, name).prompt),
    reviewId: await watch.waitForRequest(name),
  });

  const { turnId } = await requestMarker("inbox-killed");
  watch.kill();
  await server.waitForTurnEnd(turnId);
  assertEqual("How many native prompts opened after the inbox was killed", server.prompts.length, 1);

  watch = await InboxWatch.start(testContext);
  const reviewerRequest = await requestMarker("reviewer-killed");
  for (const pid of listProcesses(environment.root, "--inbox")) kill(pid);
  await server.waitForTurnEnd(reviewerRequest.turnId);
  const lateAnswer = await runInboxCommand(testContext, "approve", reviewerRequest.reviewId);
  assertEqual("The exit code of answering a dead reviewer", lateAnswer.code, 1);
  assertEqual("How the request was resolved", await watch.waitForResolution(reviewerRequest.reviewId), "withdrawn");

  const gateRequest = await requestMarker("gate-killed");
  kill(server.child.pid ?? Number.NaN);
  assertEqual("How the request was resolved", await watch.waitForResolution(gateRequest.reviewId), "withdrawn");
  await waitUntil("only the open inbox to be in the spool", () => readdirSync(getSpoolPath(environment)).length === 1);
  const markers = ["inbox-killed", "reviewer-killed", "gate-killed"].filter((name) => environment.exists(name));
  assertEqual("The commands that really ran", markers, []);
}
