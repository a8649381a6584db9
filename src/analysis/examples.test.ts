import { describe, expect, test } from "vitest";
import { analyse } from "./analyse.ts";
import { listExampleFiles, readExamples } from "./test-examples.ts";

const surroundings = { cwd: "/home/dev/project", workspace: "/home/dev/project", home: "/home/dev" };
const exampleFiles = listExampleFiles();

function analyseExample({ command, shell }) {
  return analyse({ type: "command", command, shell }, surroundings);
}

function satisfiesMark(facts, mark: string): boolean {
  const kinds = facts.findings.flatMap((finding) => finding.kinds);
  const targets = facts.findings.flatMap((finding) => [
    finding.place ?? "",
    ...finding.targets.map(({ value }) => value),
  ]);
  const operand = mark.slice(1);
  if (mark.startsWith("+")) return kinds.includes(operand);
  if (mark.startsWith("-")) return !kinds.includes(operand);
  if (mark.startsWith("@")) return targets.some((target) => target.includes(operand));
  if (mark === "?" || mark === "!") return facts.unknowns.length > 0 === (mark === "?");
  return mark === "hides" && facts.hidesCode;
}

function findMismatches(example): string[] {
  const { line, expectedRisks, marks } = example;
  const facts = analyseExample(example);
  if (facts.failure)
    return expectedRisks.join() === "fails" ? [] : [`${line}\n    failed: ${JSON.stringify(facts.failure)}`];
  const unsatisfied = [
    ...(expectedRisks.includes(facts.risk) ? [] : [expectedRisks.join("|")]),
    ...marks.filter((mark) => !satisfiesMark(facts, mark)),
  ];
  const actual = [
    facts.risk,
    ...facts.findings.map(({ key }) => key),
    ...facts.unknowns.map((unknown) => JSON.stringify(unknown)),
  ];
  return unsatisfied.length > 0 ? [`${line}\n    expected ${unsatisfied.join(" ")}; actual ${actual.join(" ")}`] : [];
}

describe("examples", () => {
  test("exist", () => expect(exampleFiles).not.toEqual([]));

  test.each(exampleFiles)("%s", (file) => {
    const mismatches = readExamples(file).flatMap(findMismatches);
    if (mismatches.length > 0) expect.fail(`\n${mismatches.join("\n")}`);
  });
});
