// Runs every action of every scenario on the real Codex with each approval granted, and prints what they printed.
import { resolve } from "node:path";
import { ARBITRARY_TEXT_SCENARIOS } from "../../conformance/checks/arbitrary-text.ts";
import { createReplies } from "../../conformance/demo/script.ts";
import { applySetup } from "../../conformance/execution/setup.ts";
import { PREFLIGHT, SCENARIO_DIRECTORY } from "../../conformance/package-files.ts";
import { loadScenarios } from "../../conformance/scenario/load.ts";
import { ACTION_KINDS, type Scenario } from "../../conformance/scenario/schema.ts";
import { substituteEnvironmentVariables } from "../../conformance/scenario/variables.ts";
import { AppServer, type ModelReply, withTestEnvironment } from "../../harness/index.ts";

const CALLS_PER_THREAD = 30;

await withTestEnvironment({}, async (environment) => {
  const testContext = { environment, target: { codex: resolve("node_modules/.bin/codex"), preflight: PREFLIGHT } };
  const scenarios = substituteEnvironmentVariables(
    [...loadScenarios(SCENARIO_DIRECTORY), ...ARBITRARY_TEXT_SCENARIOS],
    testContext,
  );
  const steps = scenarios.flatMap(({ step }) => step).map(({ says: _says, call: _call, ...step }) => step);
  const operations = steps.map(({ command, patch, stdin, network, mcp }) =>
    JSON.stringify({ command, patch, stdin, network, mcp }),
  );
  const distinct = [...new Set(operations)].map((operation) => JSON.parse(operation));
  const combinedScenario: Scenario = { ...(scenarios[0] as Scenario), kinds: ["command"], step: distinct };
  const markers: Scenario = { ...combinedScenario, kinds: [...ACTION_KINDS], step: [{ marker: "a" }] };
  const programs = Object.assign({}, ...scenarios.map(({ setup }) => setup.programs));
  applySetup(testContext, { ...markers, step: [...distinct, ...markers.step] }, { programs });

  const server = await AppServer.start(environment, testContext.target.codex);
  server.onPrompt = () => "accept";
  const pending: ModelReply[][] = [markers, ...distinct.map((step) => ({ ...combinedScenario, step: [step] }))].map(
    (scenario) => createReplies(scenario, environment),
  );
  const outputs: string[] = [];
  while (pending.length > 0) {
    const script = environment.model.addScript(pending.splice(0, CALLS_PER_THREAD).flat());
    await server.runTurn(await server.startThread(), script.prompt);
    for (const output of script.requests.at(-1)?.outputs.values() ?? []) outputs.push(output);
  }
  console.log(JSON.stringify({ root: environment.root, approvals: server.prompts.length, outputs }));
});
