import picomatch from "picomatch";
import { stringify } from "smol-toml";
import { ARBITRARY_TEXT_SCENARIOS } from "../checks/arbitrary-text.ts";
import { GATE_DEATH_CHECKS } from "../checks/gate-death.ts";
import { INBOX_CHECKS } from "../checks/inbox/index.ts";
import { SECOND_CLIENT_CHECKS } from "../checks/second-client.ts";
import { runScenario } from "../execution/scenario-runner.ts";
import { getShareKey } from "../execution/sharing.ts";
import { SCENARIO_DIRECTORY } from "../package-files.ts";
import { loadScenarios } from "../scenario/load.ts";
import { REQUIREMENTS } from "../scenario/requirements.ts";
import type { Scenario } from "../scenario/schema.ts";
import { getCaseId, type TestCase } from "../scenario/test-case.ts";

export interface CaseSelection {
  /** A directory of scenarios to use in place of the suite's own. */
  fixtures?: string;
  profile?: string[];
  requirement?: string[];
  scenario?: string[];
  surface?: string[];
}

function createCases(scenario: Scenario): TestCase[] {
  const { name, about, requirements, needs, setup, step } = scenario;
  const usesReviewer = setup.reviewer && !setup.config?.approvals_reviewer && !setup.args && !step[0]?.setup;
  const isSlow = step.some(({ after_seconds }) => after_seconds);
  return scenario.surfaces.map((surface) => ({
    ...{ name, about, requirements, needs, surface, isSlow, usesReviewer },
    formatSteps: () => stringify({ setup, step }).replace(/^\n/gm, ""),
    shareKey: getShareKey(scenario, surface),
    run: (testContext) => runScenario(scenario, surface, testContext),
  }));
}

export function loadCases(fixtures?: string): TestCase[] {
  if (fixtures) return loadScenarios(fixtures).flatMap(createCases);
  const scenarios = [...loadScenarios(SCENARIO_DIRECTORY), ...ARBITRARY_TEXT_SCENARIOS];
  return [...scenarios.flatMap(createCases), ...GATE_DEATH_CHECKS, ...SECOND_CLIENT_CHECKS, ...INBOX_CHECKS];
}

/** A pattern names a case, a scenario or a directory of them, and may be a glob. */
export function createCaseMatcher(pattern: string): (testCase: TestCase) => boolean {
  const isMatch = picomatch([pattern, `${pattern.replace(/\/$/, "")}/**`]);
  return (testCase) => isMatch(testCase.name) || isMatch(getCaseId(testCase));
}

/** The profiles that a build must implement for the case to apply to it. */
function listRequiredProfiles({ requirements, needs }: TestCase): string[] {
  return [...REQUIREMENTS.filter(({ id }) => requirements.includes(id)).map(({ profile }) => profile), ...needs];
}

export function selectCases(cases: TestCase[], { profile, requirement, scenario, surface }: CaseSelection): TestCase[] {
  const matchers = scenario?.map(createCaseMatcher);
  return cases.filter(
    (testCase) =>
      (!profile || listRequiredProfiles(testCase).every((name) => profile.includes(name))) &&
      (!requirement || testCase.requirements.some((id) => requirement.includes(id))) &&
      (!matchers || matchers.some((matches) => matches(testCase))) &&
      (!surface || surface.includes(testCase.surface)),
  );
}
