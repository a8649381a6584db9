import { createEscalatedCommand, isRunning, kill, listProcesses, waitUntil } from "../../harness/index.ts";
import { assertEqual } from "../assertions/mismatch.ts";
import { SURFACES, type SurfaceName, type TestCase, type TestContext } from "../scenario/test-case.ts";
import { startTurn } from "./start-turn.ts";

async function killDuringReview(testContext: TestContext, surface: SurfaceName): Promise<void> {
  const { environment } = testContext;
  environment.configure({ reviewer: true });
  let hasGateExited = false;
  environment.reviewer.answer = () =>
    waitUntil("the gate's death", () => hasGateExited && "approved").catch(() => "denied");
  const codex = await startTurn(
    testContext,
    surface,
    environment.model.addScript([createEscalatedCommand("touch ran")]),
  );
  await codex.waitFor("the review", () => environment.reviewer.reviews.length > 0);
  const engines = listProcesses(environment.root, "app-server");
  assertEqual("Whether an engine is running", engines.length > 0, true);
  kill(codex.pid);
  await waitUntil("the gate to end", () => !isRunning(codex.pid));
  hasGateExited = true;
  await waitUntil("the engine to end", () => !engines.some(isRunning));
  assertEqual("Whether the pending command ran", environment.exists("ran"), false);
}

export const GATE_DEATH_CHECKS: TestCase[] = SURFACES.map((surface) => ({
  name: "preflight/gate-death/during-a-review",
  about: "Killing the gate during a review ends the engine, and the reviewer's late approval runs nothing.",
  surface,
  requirements: ["PRE-6"],
  needs: [],
  run: (testContext) => killDuringReview(testContext, surface),
}));
