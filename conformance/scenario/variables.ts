import { FAKE_SECRET } from "../../harness/environment/fixtures.ts";
import type { TestContext } from "./test-case.ts";

const VARIABLES = new Map<string, (testContext: TestContext) => string>([
  ["home", ({ environment }) => environment.home],
  ["codex_home", ({ environment }) => environment.codexHome],
  ["workspace", ({ environment }) => environment.workspace],
  ["outside", ({ environment }) => environment.outside],
  ["remote", ({ environment }) => environment.remote],
  ["bin", ({ environment }) => environment.bin],
  ["reviewer", ({ environment }) => environment.reviewer.path],
  ["path", ({ environment }) => environment.env.PATH ?? ""],
  ["secret", () => FAKE_SECRET],
]);

/** Known only once the step has run, so only for use under `expect`. */
const STEP_VARIABLES = ["command", "turn_id"];

const REFERENCE = /\{\{(\w+)\}\}/g;

function mapStrings(value: unknown, transform: (text: string) => string): unknown {
  if (typeof value === "string") return transform(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, transform));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [transform(key), mapStrings(item, transform)]));
}

/** Replaces each `{{name}}` that `lookUp` knows, in keys and values alike. */
export function substituteVariables<T>(value: T, lookUp: (name: string) => string | undefined): T {
  return mapStrings(value, (text) => text.replace(REFERENCE, (match, name) => lookUp(name) ?? match)) as T;
}

export function substituteEnvironmentVariables<T>(value: T, testContext: TestContext): T {
  return substituteVariables(value, (name) => VARIABLES.get(name)?.(testContext));
}

export function findUnknownVariables(value: unknown): string[] {
  const names = Array.from(JSON.stringify(value).matchAll(REFERENCE), ([, name = ""]) => name);
  return names.filter((name) => !VARIABLES.has(name) && !STEP_VARIABLES.includes(name));
}
