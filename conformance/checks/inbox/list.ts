import { setTimeout as sleep } from "node:timers/promises";
import { AppServer, createEscalatedCommand, KEYS, type ModelScript, type Tui } from "../../../harness/index.ts";
import { assertEqual } from "../../assertions/mismatch.ts";
import { assertMentions } from "../../assertions/patterns.ts";
import type { TestContext } from "../../scenario/test-case.ts";
import { startTurn } from "../start-turn.ts";
import { ARMING_WAIT_MS, configureInbox, InboxWatch, openList, runInboxCommand, scriptMarker } from "./fixture.ts";

/** Waits until the report of `command` has been on screen long enough to be answered. */
async function waitUntilArmed(list: Tui, command: string): Promise<void> {
  await list.waitFor(`the report of ${command}`, () => list.getScreen().includes(`\n  ${command}\n`));
  await sleep(ARMING_WAIT_MS);
}

function formatModelInput({ requests }: ModelScript): string {
  return JSON.stringify(requests.at(-1)?.body.input);
}

export async function answerThreeSurfaces(testContext: TestContext): Promise<void> {
  const { environment, target } = testContext;
  configureInbox(testContext);
  const list = await openList(testContext);
  const tuiScript = scriptMarker(environment, "from-tui");
  const execScript = scriptMarker(environment, "from-exec");
  const waitForCount = (count: number): Promise<void> => list.waitForText(`Pending approvals: ${count}`);
  const tui = await startTurn({ environment, target }, "tui", tuiScript);
  await tui.waitFor("its request", () => list.getScreen().includes("from-tui"));
  const exec = await startTurn(testContext, "exec", execScript);
  await waitForCount(2);
  const server = await AppServer.start(environment, target.codex);
  const turnId = await server.startTurn(await server.startThread(), scriptMarker(environment, "from-ide").prompt);
  await waitForCount(3);
  assertMentions("The list", list.getScreen(), [
    String.raw`re:LOW +\d:\d\d +project +Make from-tui`,
    "Make from-exec",
    "Make from-ide",
    "Codex authorization pre-report",
  ]);

  list.press(KEYS.down);
  await waitUntilArmed(list, "touch from-exec");
  list.press("d");
  await list.waitForText("Reason for the agent");
  list.press(`Not on a Friday${KEYS.enter}`);
  await waitForCount(2);
  await exec.waitFor("the denied turn to go on", () => execScript.requests[1]);
  assertMentions("What the model of exec reads", formatModelInput(execScript), ["Not on a Friday"]);

  await waitUntilArmed(list, "touch from-tui");
  list.press("y");
  await tui.waitFor("the approved turn to go on", () => tuiScript.requests[1]);

  await waitUntilArmed(list, "touch from-ide");
  list.press("x");
  assertEqual("The status of the aborted turn", (await server.waitForTurnEnd(turnId)).status, "interrupted");
  const markers = ["from-tui", "from-exec", "from-ide"].filter((name) => environment.exists(name));
  assertEqual("The commands that really ran", markers, ["from-tui"]);
  await list.waitForText("No approval is pending");
}

export async function grantAndHandBack(testContext: TestContext): Promise<void> {
  const { environment, target } = testContext;
  configureInbox(testContext);
  const list = await openList(testContext);
  const server = await AppServer.start(environment, target.codex);
  const [repeated, covered, handedBack] = ["echo x >> count", "git fetch origin", "touch handed-back"];
  const commands = [repeated, repeated, covered, covered, handedBack];
  const script = environment.model.addScript(commands.map((command) => () => createEscalatedCommand(command)));
  const turnId = await server.startTurn(await server.startThread(), script.prompt);

  await waitUntilArmed(list, repeated);
  list.press("a");
  await waitUntilArmed(list, covered);
  list.press("p");
  await list.waitForText("def predicate");
  list.press("1");
  await waitUntilArmed(list, handedBack);
  assertEqual("How many native prompts opened", server.prompts.length, 0);
  server.onPrompt = () => "accept";
  list.press("h");
  await server.waitForTurnEnd(turnId);
  assertEqual("How many native prompts opened", server.prompts.length, 1);
  assertEqual("What the repeated command wrote", environment.read("count"), "x\nx\n");
  assertEqual("Whether the fetch really ran", environment.exists(".git/FETCH_HEAD"), true);
  assertEqual("Whether the last command really ran", environment.exists("handed-back"), true);
}

export async function pressKeyAfterArrival(testContext: TestContext): Promise<void> {
  const { environment, target } = testContext;
  configureInbox(testContext);
  const [list, watch] = await Promise.all([openList(testContext), InboxWatch.start(testContext)]);
  const server = await AppServer.start(environment, target.codex);
  const requestMarker = async (name: string): Promise<string> =>
    server.startTurn(await server.startThread(), scriptMarker(environment, name).prompt);
  const pressWhenShown = (text: string): void => {
    const subscription = list.pty.onData((output) => {
      if (!output.includes(text)) return;
      list.press("y");
      subscription.dispose();
    });
  };

  pressWhenShown("touch first");
  const firstTurnId = await requestMarker("first");
  await list.waitFor("the key to be handled", () => /Key ignored|Approved/.test(list.getScreen()));
  assertMentions("The list after a key that came with the request", list.getScreen(), ["Key ignored"]);

  await sleep(ARMING_WAIT_MS);
  pressWhenShown("touch second");
  const secondTurnId = await requestMarker("second");
  await server.waitForTurnEnd(firstTurnId);
  const { code } = await runInboxCommand(testContext, "deny", await watch.waitForRequest("second"));
  assertEqual("The exit code of denying the request that had just arrived", code, 0);
  await server.waitForTurnEnd(secondTurnId);
  const markers = ["first", "second"].filter((name) => environment.exists(name));
  assertEqual("The commands that really ran", markers, ["first"]);
}
