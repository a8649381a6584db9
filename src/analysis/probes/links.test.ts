import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { home, measureCommand, probeCommand, useTestEnvironment, workspace, writeFiles } from "./test-environment.ts";

useTestEnvironment();

beforeEach(() => {
  writeFiles({ "../.ssh/id_rsa": "made-up-key", "docs/guide.md": "guide", "src/main.c": "" });
  symlinkSync("../../.ssh/id_rsa", join(workspace, "docs/link.txt"));
  symlinkSync("/usr/share", join(workspace, "shared"));
  symlinkSync("../.ssh", join(workspace, "keys"));
});

test.each([
  ["diff -rN src docs", "high"],
  ["diff -rN --no-dereference src docs", "low"],
  ["mktemp -p shared", "medium"],
  ["mktemp -p src", "low"],
  ['rm "$(readlink -f docs/link.txt)"', "high"],
  ['rm -rf "$(realpath shared)"', "critical"],
  ['ln -s ~ new && rm -rf "$(readlink new)"', "critical"],
  ["realpath docs/link.txt", "low"],
  ["echo text > shared/run-$(date +%Y).txt", "high"],
])("%s is %s", async (command, risk) => {
  expect((await probeCommand(command)).risk).toBe(risk);
});

test("a path with .. after a link is named as it was written", async () => {
  expect((await measureCommand("echo text > keys/../new.txt"))["link.leads"]).toEqual({
    path: `${workspace}/keys/../new.txt`,
    destination: join(home, "new.txt"),
  });
});
