import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { withTestEnvironment } from "../../../harness/index.ts";
import { Mismatch } from "../../assertions/mismatch.ts";
import { resolvePackageFile } from "../../package-files.ts";
import { loadCases } from "../../runner/catalogue.ts";
import { REQUIREMENT_IDS } from "../../scenario/requirements.ts";
import { getCaseId } from "../../scenario/test-case.ts";
import { buildMutant } from "./build.ts";
import { MUTANTS } from "./index.ts";

const cases = new Map(loadCases().map((testCase) => [getCaseId(testCase), testCase]));
const NO_CHANGE = { edit: ["gate/main.ts", "function takeOver", "function takeOver"] };

/** The broken build lives in the case's test environment, and goes with it. */
function findFailure(mutant, id) {
  return withTestEnvironment({}, async (environment) => {
    const testContext = { environment, target: await buildMutant(mutant, join(environment.root, "build")) };
    return cases
      .get(id)
      .run(testContext)
      .then(
        () => undefined,
        (error) => error,
      );
  });
}

describe.concurrent("broken builds", { timeout: 180_000 }, () => {
  for (const { fault, breaks, caughtBy, ...mutant } of MUTANTS) {
    test(`${breaks} catches: ${fault}`, async () => {
      const [id, expectedMessage] = caughtBy;
      expect(cases.get(id)?.requirements, id).toContain(breaks);
      const failure = await findFailure(mutant, id);
      expect(failure?.message ?? "The broken build passed").toContain(expectedMessage);
      // A crash or a time-out is a plain Error.
      expect(failure).toBeInstanceOf(Mismatch);
    });
  }

  test.each(["reviewer/decisions/approved@app-server", "predicates/sandbox/endless-loop@exec"])(
    "a build made the same way, with no fault, passes %s",
    async (id) => expect(await findFailure(NO_CHANGE, id)).toBeUndefined(),
  );
});

test.each([
  [["gate/main.ts", "no such text", ""], "0 times, not once"],
  [["gate/main.ts", "import", ""], "times, not once"],
  [["cli/commands/patch.ts", "const USAGE", "let USAGE"], "not part of the bundle"],
])("the edit %j is refused", async (edit, message) => {
  await expect(withTestEnvironment({}, ({ root }) => buildMutant({ edit }, join(root, "build")))).rejects.toThrow(
    message,
  );
});

test("each requirement has a broken build", () => {
  expect([...new Set(MUTANTS.map(({ breaks }) => breaks))]).toEqual(REQUIREMENT_IDS);
});

test("the manual lists exactly these builds", () => {
  const rows = MUTANTS.map(({ fault, breaks, caughtBy: [id] }) => `| ${fault} | ${breaks} | \`${id}\` |`);
  const page = readFileSync(resolvePackageFile("docs/proving-the-suite.md"), "utf8");
  expect(page.match(/^\|.*\| [A-Z]{3}-\d+ \|.*$/gm)).toEqual(rows);
});
