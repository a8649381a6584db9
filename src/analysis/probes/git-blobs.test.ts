import { expect, test } from "vitest";
import { MAX_ORDINARY_BYTES } from "./secret-detector.ts";
import {
  commitFiles,
  createRepository,
  probeCommand,
  runGit,
  useTestEnvironment,
  writeFiles,
} from "./test-environment.ts";
import { KEY, listLeakingCommands } from "./test-git-output.ts";

useTestEnvironment();

const SOURCE = `// Client\ntoken = "${KEY}";\n`;

/** Only `HEAD~1`, which is also `old`, has the key. */
function createHistory() {
  createRepository();
  commitFiles({ "src/client.ts": SOURCE, "docs/a.md": "token\n" });
  runGit("branch", "old");
  commitFiles({ "src/client.ts": "// Client\ntoken = read();\n" });
}

async function expectUnknown(command, key) {
  const { risk, unknowns } = await probeCommand(command);
  expect([command, risk, unknowns.map((unknown) => unknown.key)]).toEqual([
    command,
    "medium",
    expect.arrayContaining([key]),
  ]);
}

test("a stored version is high exactly where git prints its key", async () => {
  createHistory();
  const leaking = [
    ...["show old:src/client.ts", "show -s main@{1}:src/client.ts", "-C src show old:src/client.ts"],
    ...["-C docs show old:../src/client.ts", "cat-file blob old:src/client.ts", "diff old:src/client.ts src/client.ts"],
    ...["blame HEAD~1 -- src/client.ts", "-C src blame old client.ts", "blame src/client.ts old"],
    ...["grep token old", "grep -e token HEAD old -- *.ts", "grep -A1 Client old src", "grep token old:src"],
    ...["grep token old:src/client.ts", "-C docs grep token old ../src"],
  ];
  const calm = [
    ...["show HEAD:src/client.ts", "show :src/client.ts", "show old:src", "cat-file -s old:src/client.ts"],
    ...["cat-file -p old", "blame src/client.ts", "blame main src/client.ts", "grep token", "grep token src"],
    ...["grep Client old", "grep token old -- docs", "-C docs grep token old", "grep -l token old"],
  ];
  expect(await listLeakingCommands([...leaking, ...calm])).toEqual(leaking);
  for (const command of ['git show "$(git merge-base old main)":src/client.ts', 'git blame "$1" -- src/client.ts'])
    expect([command, (await probeCommand(command)).risk]).toEqual([command, "high"]);
  expect((await probeCommand('git show "$(git merge-base old main)":src/kept.ts')).risk).toBe("low");
});

test("the index and the worktree are told apart, unless an earlier step stages the file", async () => {
  createRepository();
  const staged = ["show :src/edited.ts", "-C src show :0:./edited.ts", "grep --cached -e token -e before"];
  const unstaged = ["blame src/edited.ts", "grep -e token -e before"];
  const commands = [...staged, ...unstaged, "show HEAD:src/edited.ts", "blame HEAD src/edited.ts"];
  writeFiles({ "src/edited.ts": SOURCE });
  expect(await listLeakingCommands(commands)).toEqual(unstaged);
  expect((await probeCommand("git add . && git show :src/edited.ts")).risk).toBe("high");
  runGit("add", ".");
  writeFiles({ "src/edited.ts": "before" });
  expect(await listLeakingCommands(commands)).toEqual(staged);
});

test("output that is not scanned is not low", async () => {
  createHistory();
  for (const command of [
    ...["archive old", "archive -o /dev/stdout old", "cat-file --batch", 'cat-file -p "$1"', "range-diff old...main"],
    ...["merge-tree old old main", "diff --submodule=diff", "grep --recurse-submodules a", "--git-dir=.git show"],
    "grep token $(git rev-list --all)",
  ])
    await expectUnknown(`git ${command}`, "probes:unscannedOutput");
  const blob = runGit("rev-parse", "old:src/client.ts").trim();
  runGit("tag", "-m", "Blob", "tagged", blob);
  commitFiles({ "large.txt": "\n".repeat(MAX_ORDINARY_BYTES + 1) });
  for (const command of [`show ${blob}`, "show tagged", "diff old:src main:src", "show HEAD:large.txt"])
    await expectUnknown(`git ${command}`, "probes:partlyScanned");
});

test("git var -l prints the settings", async () => {
  createRepository();
  expect(await listLeakingCommands(["var -l"])).toEqual([]);
  runGit("remote", "add", "origin", `https://user:${KEY}@example.invalid/a.git`);
  expect(await listLeakingCommands(["var -l", "var GIT_AUTHOR_IDENT"])).toEqual(["var -l"]);
});

test("git format-patch is not low where it may replace a patch", async () => {
  createRepository();
  writeFiles({ "out/0001-Change.patch": "edited" });
  expect((await probeCommand("git format-patch -1 -o out")).risk).not.toBe("low");
});
