import { quote } from "shlex";
import { runProcess, waitUntil } from "../../harness/index.ts";
import { assertEqual, Mismatch } from "../assertions/mismatch.ts";
import { assertMentions, containsPattern } from "../assertions/patterns.ts";
import { assertShown } from "../assertions/step.ts";
import type { StepExpectation } from "../scenario/schema.ts";
import type { Destination } from "../surfaces/surface.ts";
import type { ScenarioContext } from "./run-actions.ts";

/** Runs a script as the user would in another terminal, where `codex` and `preflight` are the build under test. */
export async function runTerminalScript(
  { testContext }: ScenarioContext,
  script: string,
  expected: StepExpectation,
): Promise<void> {
  const { codex, preflight } = testContext.target;
  const prelude = `set -eo pipefail\ncodex() { ${quote(codex)} "$@"; }\npreflight() { ${quote(process.execPath)} ${quote(preflight)} "$@"; }\n`;
  const { code, output } = await runProcess(testContext.environment, "bash", ["-c", prelude + script]);
  if (code !== 0) throw new Mismatch(`The script failed (${code})`, script, output);
  assertShown(expected, output);
}

/** Sends a message that Codex must answer by itself. */
export async function typeMessage(
  { testContext, conversation }: ScenarioContext,
  message: string,
  destination: Destination,
  expected: StepExpectation,
): Promise<void> {
  const { surface } = conversation;
  const countTurnRequests = (): number =>
    testContext.environment.model.requests.filter(({ kind }) => kind === "turn").length;
  const initialRequestCount = countTurnRequests();
  const getShownText = (): string => conversation.sliceCurrentStep(surface.getTranscript());
  await surface.send(message, { ...destination, threadId: conversation.request?.threadId });
  const isAnswered = (): boolean =>
    (expected.shown ?? []).every((pattern) => containsPattern(getShownText(), pattern)) && surface.isIdle();
  await conversation.waitFor(
    "an answer",
    () => countTurnRequests() > initialRequestCount || surface.wasAborted() || isAnswered(),
  );
  assertEqual("Calls to the model", countTurnRequests() - initialRequestCount, 0);
  assertShown(expected, getShownText());
}

export async function assertStartupRefusal({ conversation }: ScenarioContext, pattern: string): Promise<void> {
  const { surface } = conversation;
  await conversation.sendPrompt(undefined, { mode: "thread" }).catch(() => surface.stop());
  await waitUntil("Codex to start or stop", () => conversation.inTurn || surface.getExit());
  const exit = surface.getExit();
  if (!exit?.code) throw new Mismatch("Codex didn't refuse to start", "a non-zero exit", exit ?? "a call to the model");
  assertMentions("Codex's message", exit.output, [pattern]);
}
