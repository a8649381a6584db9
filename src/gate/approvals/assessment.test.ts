import { expect, test } from "vitest";
import {
  createAction,
  getSurroundings,
  TEST_TIMEOUT_MS,
  useTestEnvironment,
  writeFiles,
} from "../../analysis/probes/test-environment.ts";
import { assessWithoutBlocking } from "./assessment.ts";

useTestEnvironment();

const LONG_SCRIPT = `${"echo text | tr a-z A-Z\n".repeat(4000)}rm -rf src`;

function assessCommand(command: string) {
  const context = {
    action: createAction(command),
    surroundings: getSurroundings(),
    locale: "en",
    sandbox: "outside",
  } as const;
  return assessWithoutBlocking({ context, probes: true });
}

test.each([
  ["command", LONG_SCRIPT],
  ["script", "sh long.sh"],
])(
  "a long %s is analysed to its end in a worker",
  async (_, command) => {
    writeFiles({ "long.sh": LONG_SCRIPT });
    const { facts, report } = await assessCommand(command);
    expect(report).toMatchObject({ risk: "high", analysed: true, command, scope: { uncertain: [] } });
    // Only the worker truncates the steps.
    expect(facts.steps).toHaveLength(257);
  },
  TEST_TIMEOUT_MS,
);

test("a short command does not wait for a long one", async () => {
  const longAssessment = assessCommand(LONG_SCRIPT);
  expect((await Promise.race([longAssessment, assessCommand("echo short")])).report.command).toBe("echo short");
  await longAssessment;
});
