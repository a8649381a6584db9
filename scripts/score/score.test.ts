import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { readRatedCommands, scoreCommands } from "./score.ts";

const directory = mkdtempSync(join(tmpdir(), "score-"));
afterAll(() => rmSync(directory, { recursive: true }));

function readFromText(text: string) {
  writeFileSync(join(directory, "rated.jsonl"), text);
  return readRatedCommands(join(directory, "rated.jsonl"));
}

test.each([
  ["cases", 179],
  ["fresh-1", 330],
  ["fresh-2", 330],
])("the analyser agrees with all of %s", (name, count) => {
  const score = scoreCommands(readRatedCommands(`fixtures/rated/${name}.jsonl`));
  expect(score.faults).toEqual([]);
  expect(score.level.of).toBe(count);
});

test("each kind of disagreement is counted", () => {
  const lines = [
    { command: "ls", risk: ["high"], effects: ["deletion"], uncertain: true },
    { command: "rm -rf src", risk: ["low", "medium"], not_effects: ["deletion"], paths: ["docs"] },
    { command: "rm -rf src", risk: ["medium", "high"], effects: ["deletion"], paths: ["src"], uncertain: false },
  ];
  expect(scoreCommands(readFromText(lines.map((line) => JSON.stringify(line)).join("\n")))).toMatchObject({
    missed: { count: 1, of: 1 },
    missedAsLow: { count: 1, of: 1 },
    falseAlarms: { count: 1, of: 1 },
    level: { count: 1, of: 3 },
    effects: { count: 1, of: 3 },
    scope: { count: 1, of: 3 },
  });
});

test("a file with a BOM, CRLF and blank lines reads like a clean one", () => {
  const line = '{"command": "ls", "risk": ["low"]}';
  expect(readFromText(`\uFEFF${line}\r\n\r\n${line}\r\n`)).toEqual(readFromText(`${line}\n${line}`));
});

test("a malformed line is named", () => {
  expect(() => readFromText('\n{"command": "ls", "risk": ["mild"]}')).toThrow(/rated\.jsonl:2/);
});
