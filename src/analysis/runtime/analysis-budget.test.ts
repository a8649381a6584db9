import { expect, test } from "vitest";
import { WORST_CASES } from "../../../bench/worst-cases.ts";
import { analyse } from "../analyse.ts";

const surroundings = { cwd: "/home/dev/project", workspace: "/home/dev/project", home: "/home/dev" };

function countSteps(command, shell = "bash") {
  let stepCount = 0;
  const facts = analyse({ type: "command", command, shell }, surroundings, {}, (unit, amount) => {
    if (unit === "words") stepCount += amount;
  });
  return { facts, stepCount };
}

test.each(Object.entries(WORST_CASES))("the steps of %s are bounded by the input length", (_, { command, shell }) => {
  const { facts, stepCount } = countSteps(command, shell);
  expect(command.length).toBeLessThan(1024);
  expect(stepCount).toBeLessThan(6500);
  expect(facts.risk).not.toBe("low");
});

test("a summarised loop leaves budget for the commands after it", () => {
  const { facts } = countSteps(`${WORST_CASES["nested loops"].command}; rm -rf ~`);
  expect([facts.failure, facts.risk]).toEqual([undefined, "critical"]);
});

test.each(["bash", "zsh"])("the steps of an ordinary %s script are linear in its length", (shell) => {
  const [small, large] = [200, 2000].map((lineCount) => countSteps("grep -c a src/a.txt\n".repeat(lineCount), shell));
  expect(large.facts.failure).toBeUndefined();
  expect(large.stepCount).toBeLessThanOrEqual(small.stepCount * 10);
});
