import { expect, test } from "vitest";
import { readProbedCommands } from "../../../../scripts/score/probed.ts";
import { analyseInProject } from "./test-support.ts";

// The probes' answers are the row's files. `scripts/score-probed.ts` scores the same rows with the real probes.
test.each(readProbedCommands("fixtures/rated/scripts.jsonl"))("%# $command", ({ command, shell, files, risk }) => {
  expect(risk).toContain(analyseInProject(command, files, shell).risk);
});
