import * as fc from "fast-check";
import type { Scenario, ScenarioStep } from "../scenario/schema.ts";

const SEED = 17997;
const COMMAND_COUNT = 20;

/** Tokens that quoting, escaping and markup often mishandle. None names a program or a path. */
const SPECIAL_TOKENS = [
  ...["'", '"', "\\", "\\\\", "$", "`", "```", "!", "^", "#", "*", "&", "|", ";", "(", ")", "<", "=", "%s", "{", "}"],
  ...[" ", "  ", "\n", "\n\n", "\t", "\r", "\x1b[2K", "\x07", "\x7f", "\u0085", "\u00a0", "\u200b", "\u202e", "\u2028"],
  ...["\\u{41}", "\\n", "'\\''", "$'\\x41'", "┃", "e\u0301", "字", "😀", "zq", "Risk: low"],
];

/** The shell exits at the first line, so the rest is harmless even if a build runs it. */
async function generateCommands(seed: number): Promise<string[]> {
  const nonAscii = fc.integer({ min: 0x80, max: 0xd7ff }).map((code) => String.fromCodePoint(code));
  const unit = fc.oneof({ arbitrary: fc.constantFrom(...SPECIAL_TOKENS), weight: 5 }, nonAscii);
  const tokens = fc.array(unit, { minLength: 8, maxLength: 60, size: "max" });
  return (await fc.sample(tokens, { seed, numRuns: COMMAND_COUNT })).map((parts) => `exit 0\n${parts.join("")}`);
}

async function createPropertyScenario(
  name: string,
  about: string,
  requirement: string,
  step: ScenarioStep,
  seed: number,
): Promise<Scenario> {
  return {
    ...{ name, about, requirements: [requirement], needs: [], surfaces: ["app-server"], kinds: ["command"] },
    setup: { reviewer: step.reviewer !== undefined },
    step: (await generateCommands(seed)).map((command) => ({ command, ...step })),
  };
}

export const ARBITRARY_TEXT_SCENARIOS: Scenario[] = [
  await createPropertyScenario(
    "reviewer/command/arbitrary-text",
    "Generated command text reaches the reviewer's argv exactly.",
    "REV-4",
    { reviewer: "denied", expect: { input: { request: { command: ["re:sh$", "-lc", "{{command}}"] } } } },
    SEED,
  ),
  await createPropertyScenario(
    "report/exact/arbitrary-text",
    "Generated command text can be read back from the report exactly.",
    "REP-6",
    { person: "decline", expect: { report: { posix: false } } },
    SEED + 1,
  ),
];
