import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { analyse } from "../analysis/analyse.ts";
import { listExampleFiles, readExamples } from "../analysis/test-examples.ts";
import { riskExceeds } from "../protocol/levels.ts";
import { createCommandContext } from "./command-context.ts";
import { describeFinding } from "./describe.ts";
import { formatMessage, listLocales } from "./index.ts";

const UNRESOLVED = /^[a-z]+:\S+$|: [a-z]+:\w+\.does$|\{\{\w+\}\}/;

function readLines(directory, extension) {
  const files = readdirSync(directory, { recursive: true }).filter((file) => file.endsWith(extension));
  return files
    .flatMap((file) => readFileSync(`${directory}/${file}`, "utf8").split("\n"))
    .filter((line) => /^[^#]/.test(line));
}

const examples = listExampleFiles().flatMap(readExamples);
const rated = readLines("fixtures/rated", ".jsonl").map((line) => JSON.parse(line));
const analysed = [...examples, ...rated].map(({ command, shell }) => {
  const context = createCommandContext({ command, shell, cwd: "/home/dev/project", home: "/home/dev" });
  return { context, facts: analyse(context.action, context.surroundings) };
});

test.each(listLocales())("%s has a message for every phrase that the examples produce", (locale) => {
  expect([examples.length, rated.length]).not.toContain(0);
  const faults = new Map();
  for (const { context, facts } of analysed) {
    const { command } = context.action;
    const checkMessage = (key, text) => {
      const fault = text === undefined ? "missing" : UNRESOLVED.exec(text)?.[0];
      if (fault && !command.includes(fault)) faults.set(key, `${key} (${fault}) for: ${command}`);
    };
    for (const phrase of facts.failure ? [facts.failure] : facts.unknowns)
      checkMessage(phrase.key, formatMessage(phrase, locale));
    for (const finding of facts.findings) {
      const { effectText: does, consequence, reason } = describeFinding(finding, { ...context, locale });
      const isSerious = riskExceeds(finding.risk, "medium");
      checkMessage(`${finding.key}.does`, does);
      if (isSerious || consequence) checkMessage(`${finding.key}.consequence`, consequence);
      if (isSerious) checkMessage(`${finding.key} reason`, reason);
    }
  }
  expect([...faults.values()]).toEqual([]);
});
