import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { type ConfigTable, mergeTables } from "../../harness/environment/config.ts";
import { createMessage, MANAGED_NETWORK } from "../../harness/index.ts";
import type { ActionKind, Scenario, ScenarioSetup } from "../scenario/schema.ts";
import type { TestContext } from "../scenario/test-case.ts";

function usesKind({ kinds, step: steps }: Scenario, kind: ActionKind): boolean {
  return steps.some((step) => kind in step || (step.marker !== undefined && kinds.includes(kind)));
}

/** A rule starts these outside the sandbox with no approval, so that only what is typed into them is under test. */
function formatTerminalRules({ step: steps }: Scenario): string {
  const programs = new Set(["tee", ...steps.flatMap(({ stdin }) => stdin?.program.split(" ", 1) ?? [])]);
  return [...programs].map((name) => `prefix_rule(pattern=[${JSON.stringify(name)}], decision="allow")\n`).join("");
}

function writeSetupFiles({ environment }: TestContext, { files = {}, programs = {}, links = {} }: ScenarioSetup): void {
  for (const [path, content] of Object.entries(files)) environment.write(path, content);
  for (const [path, content] of Object.entries(programs)) environment.write(path, content, 0o755);
  for (const [path, target] of Object.entries(links)) {
    rmSync(environment.resolvePath(path), { recursive: true, force: true });
    mkdirSync(dirname(environment.resolvePath(path)), { recursive: true });
    symlinkSync(environment.resolvePath(target), environment.resolvePath(path));
  }
}

/** Applies `setup` to the test environment, with the configuration that the scenario's action kinds require. */
export function applySetup(testContext: TestContext, scenario: Scenario, setup: ScenarioSetup): void {
  const { environment, target } = testContext;
  const requiredConfig: ConfigTable = usesKind(scenario, "permissions")
    ? { features: { request_permissions_tool: true } }
    : {};
  if (setup.reviewer_timeout_ms && !target.reviewerTimeoutMs)
    requiredConfig.approvals_reviewer_timeout_ms = setup.reviewer_timeout_ms;
  environment.configure({
    reviewer: setup.reviewer,
    directCalls: setup.direct_calls,
    mcp: usesKind(scenario, "mcp"),
    config: mergeTables(requiredConfig, setup.config ?? {}),
    settings: setup.settings,
    system: { ...(usesKind(scenario, "network") && { "requirements.toml": MANAGED_NETWORK }), ...setup.system },
  });
  if (usesKind(scenario, "stdin"))
    environment.write(`${environment.codexHome}/rules/terminals.rules`, formatTerminalRules(scenario));
  writeSetupFiles(testContext, setup);
  Object.assign(environment.env, setup.env);
  const { side_answer: sideAnswer = "No comment.", automatic_review: outcome = "deny" } = setup;
  environment.model.onSideQuestion =
    sideAnswer === false ? () => new Promise<never>(() => {}) : createMessage(sideAnswer);
  environment.model.onAutomaticReview = createMessage(
    JSON.stringify({ outcome, risk_level: "low", user_authorization: "high", rationale: "Scripted." }),
  );
}
