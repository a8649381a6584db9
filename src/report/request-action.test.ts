import * as fc from "fast-check";
import { split } from "shlex";
import { expect, test } from "vitest";
import { actionOf, sandboxOf } from "./index.ts";

const toShellAction = (command) => actionOf({ tool: "shell", command });

test.each([
  [["/bin/bash", "-lc", "ls | wc"], "ls | wc", "bash"],
  [["zsh", "-c", "ls"], "ls", "zsh"],
  [["/bin/dash", "-c", "ls"], "ls", "sh"],
  [["/usr/bin/fish", "-c", "ls"], "/usr/bin/fish -c ls", "bash"],
  [["pwsh.exe", "-NoProfile", "-Command", "dir"], "dir", "powershell"],
  [["C:\\Program Files\\PowerShell\\7\\pwsh.exe", "-Command", "dir"], "dir", "powershell"],
  [["./bash", "-c", "ls -l"], "./bash -c 'ls -l'", "bash"],
  [["/bin/../tmp/bash", "-c", "ls"], "/bin/../tmp/bash -c ls", "bash"],
  [["bash", "-c", "$0", "reboot"], "bash -c '$0' reboot", "bash"],
  [["pwsh", "-File", "x.ps1", "-c", "dir"], "pwsh -File x.ps1 -c dir", "bash"],
  [["A=b", "ls"], "'A=b' ls", "bash"],
])("%j is the command %s", (argv, command, kind) => {
  expect(toShellAction(argv)).toEqual({ type: "command", command, shell: kind });
});

test("any other argv can be split again", async () => {
  const words = fc.array(fc.string({ unit: fc.constantFrom(..."a '\"\\$\n;*") }));
  await fc.assert(
    fc.property(words, (args) => {
      expect(split(toShellAction(["tool", ...args]).command)).toEqual(["tool", ...args]);
    }),
    { seed: 1 },
  );
});

test("a patch gives its files, whatever its content imitates", () => {
  const patch = [
    "*** Begin Patch",
    "*** Add File: new.txt",
    "+*** Delete File: /not/a/header",
    "  *** Delete File: ../old.txt\r",
    "*** Update File: /w/a",
    "*** Move to: b",
    " *** Delete File: /context",
    "*** End Patch",
  ].join("\n");
  expect(actionOf({ tool: "apply_patch", cwd: "/w", files: ["/w/b", "/w/listed"], patch }).changes).toEqual([
    { type: "add", path: "/w/new.txt" },
    { type: "delete", path: "/old.txt" },
    { type: "update", path: "/w/a", movedTo: "/w/b" },
    { type: "update", path: "/w/listed" },
  ]);
});

test("the sandbox level is never guessed", () => {
  const levels = ["use_default", "with_additional_permissions", "require_escalated", "constructor", undefined];
  expect(levels.map((level) => sandboxOf({ tool: "shell", command: [], sandbox_permissions: level }))).toEqual([
    "inside",
    "extended",
    "outside",
    "unknown",
    "unknown",
  ]);
});
