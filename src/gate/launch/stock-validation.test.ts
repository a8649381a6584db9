import { resolve } from "node:path";
import { expect, test } from "vitest";
import { CodexInvocation } from "./invocation.ts";
import { findUnknownSubcommand } from "./stock-validation.ts";

test("Codex is asked whether a word that the gate doesn't know is a subcommand", () => {
  const findSubcommand = (possibleSubcommand: string) =>
    findUnknownSubcommand(
      resolve("node_modules/.bin/codex"),
      Object.assign(new CodexInvocation([]), { possibleSubcommand }),
    );
  expect(findSubcommand("doctor")).toBe("doctor");
  expect(findSubcommand("hello")).toBeUndefined();
});
