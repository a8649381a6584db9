import { expect, test } from "vitest";
import { SCENARIO_DIRECTORY } from "../package-files.ts";
import { loadScenarios } from "../scenario/load.ts";
import { PROFILES, REQUIREMENTS } from "../scenario/requirements.ts";
import { getCaseId } from "../scenario/test-case.ts";
import { loadCases, selectCases } from "./catalogue.ts";

const cases = loadCases();
const scenarios = loadScenarios(SCENARIO_DIRECTORY);

test.each(PROFILES)("every requirement of %s has a case within that profile alone", (profile) => {
  const tested = selectCases(cases, { profile: [profile] }).flatMap(({ requirements }) => requirements);
  const untested = REQUIREMENTS.filter(
    (requirement) => requirement.profile === profile && !tested.includes(requirement.id),
  );
  expect(untested).toEqual([]);
});

test("there are at least 150 scenarios, and no two cases share an id", () => {
  expect(scenarios.length).toBeGreaterThanOrEqual(150);
  expect(new Set(cases.map(getCaseId)).size).toBe(cases.length);
});

test.each([
  ["reviewer", /"(ask|suggest|settings|report|pick|rationale|terminal|shown|predicate_options)"/],
  ["report", /"(reviewer|settings|pick|terminal|predicate_options|side_answer|prompt_shows)"/],
])("the %s profile uses nothing from another", (profile, foreignFields) => {
  const names = selectCases(cases, { profile: [profile] }).map(({ name }) => name);
  const profileScenarios = scenarios.filter(({ name }) => names.includes(name));
  expect(
    profileScenarios
      .filter(({ setup, step }) => foreignFields.test(JSON.stringify([setup, step])))
      .map(({ name }) => name),
  ).toEqual([]);
});

test("filters combine, and a pattern may name a directory, a glob or one case", () => {
  const selectIds = (selection) => selectCases(cases, selection).map(getCaseId);
  const denied = "reviewer/decisions/denied";
  expect(selectIds({ scenario: [denied], surface: ["exec"] })).toEqual([`${denied}@exec`]);
  expect(selectIds({ scenario: ["**/denied@tui"] })).toEqual([`${denied}@tui`]);
  expect(selectIds({ scenario: ["reviewer/start-up/"] })).toEqual(selectIds({ requirement: ["REV-1"] }));
  expect(selectIds({ scenario: [denied], profile: ["report"] })).toEqual([]);
});
