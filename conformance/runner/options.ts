import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { isRequirementId, PROFILES, REQUIREMENT_IDS } from "../scenario/requirements.ts";
import { SURFACES } from "../scenario/test-case.ts";
import type { CaseSelection } from "./catalogue.ts";
import { resolveExecutable } from "./command-line.ts";

export interface ConformOptions extends CaseSelection {
  codex?: string;
  reviewerTimeout?: number;
  knownFailures?: string;
  bail?: boolean;
  jobs?: number;
  shard?: { index: number; count: number };
  junit?: string;
  json?: string;
  html?: string;
  list?: boolean;
}

function createListParser(allowed: readonly string[]): (value: string, previous?: string[]) => string[] {
  return (value, previous = []) => {
    const names = value
      .split(",")
      .map((name) => allowed.find((candidate) => candidate.toLowerCase() === name.trim().toLowerCase()));
    if (names.includes(undefined)) throw new InvalidArgumentError(`Choose from ${allowed.join(", ")}.`);
    return [...previous, ...(names as string[])];
  };
}

function parseRequirementIds(value: string, previous?: string[]): string[] {
  const requestedIds = value.split(",").map((id) => id.trim().toUpperCase());
  return createListParser([...REQUIREMENT_IDS, ...requestedIds.filter(isRequirementId)])(value, previous);
}

function parsePositiveInteger(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(value);
}

function parseShard(value: string): ConformOptions["shard"] {
  const [, index = 0, count = 0] = /^(\d{1,2})\/(\d{1,2})$/.exec(value)?.map(Number) ?? [];
  if (index < 1 || index > count) throw new InvalidArgumentError("It must look like 1/3.");
  return { index, count };
}

function resolvePath(path: string): string {
  return resolve(path);
}

export function parseOptions(args: string[]): ConformOptions {
  return new Command("preflight conform")
    .description(
      "Test a Codex executable from outside. Exits 0 if it conforms, 1 if not, and 2 if it could not be tested.",
    )
    .option("--codex <path>", "the executable to test (default: the patched build)", resolveExecutable)
    .option("--profile <names>", `only these profiles: ${PROFILES.join(", ")}`, createListParser(PROFILES))
    .option("--requirement <ids>", "only these requirements, such as REV-6,REV-7", parseRequirementIds)
    .option(
      "--scenario <pattern>",
      "only this scenario, folder or glob; may be repeated",
      (value, previous: string[] = []) => [...previous, value],
    )
    .option("--surface <names>", `only these surfaces: ${SURFACES.join(", ")}`, createListParser(SURFACES))
    .option("--fixtures <folder>", "run your own scenarios instead; their commands may really run", resolvePath)
    .option(
      "--reviewer-timeout <ms>",
      "the reviewer's deadline, in a build that can't configure it",
      parsePositiveInteger,
    )
    .option("--known-failures <file>", "cases that must fail; one that passes is an error")
    .option("--bail", "stop at the first failure")
    .option("--jobs <count>", "cases to run at once (default: three for each core)", parsePositiveInteger)
    .option("--shard <i/n>", "run one of n parts", parseShard)
    .option("--junit <file>", "write JUnit XML", resolvePath)
    .option("--json <file>", "write the results as JSON", resolvePath)
    .option("--html <file>", "write a page with the matrix and each failure's trace", resolvePath)
    .option("--list", "list the chosen cases, and run nothing")
    .exitOverride()
    .parse(args, { from: "user" })
    .opts();
}
