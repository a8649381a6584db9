import { expect, test } from "vitest";
import { buildReportInFixtureHome, listDisagreements, readProbedCommands } from "./probed.ts";

const rows = readProbedCommands("fixtures/rated/probed.jsonl");

test.each(rows)("$kind: $command", async (row) => {
  expect(listDisagreements(row, await buildReportInFixtureHome(row))).toEqual([]);
});

test("a wrong level, a missing phrase and a forbidden phrase are each listed", async () => {
  const row = { kind: "wrong", command: "cat README.md", shell: "bash", files: {}, risk: ["high"] } as const;
  const expectations = { ...row, says: "Deletes", never: "README" };
  expect(listDisagreements(expectations, await buildReportInFixtureHome(row))).toEqual([
    "low, not high",
    "does not say /Deletes/",
    "says /README/",
  ]);
});
