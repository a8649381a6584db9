import * as fs from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import {
  commitFiles,
  createRepository,
  indexMeasurements,
  measureCommand,
  probeCommand,
  root,
  runGit,
  useTestEnvironment,
  workspace,
  writeFiles,
} from "./test-environment.ts";

useTestEnvironment();
beforeEach(createRepository);

describe("a force push", () => {
  // `topic` equals origin/topic, and is one commit behind origin/main and fork/topic.
  beforeEach(() => {
    for (const remote of ["origin", "fork"]) {
      runGit("init", "--bare", join(root, remote));
      runGit("remote", "add", remote, join(root, remote));
    }
    runGit("branch", "topic");
    commitFiles({ a: "1" });
    runGit("push", "-u", "origin", "main", "topic");
    runGit("push", "fork", "main:topic");
    runGit("checkout", "topic");
  });

  const UPSTREAM_MAIN = "push.default=upstream branch.topic.merge=refs/heads/main";

  test.each([
    ["", "git push -f", "high", { "push.dropsNone": { branch: "origin/topic" } }],
    ["remote.pushDefault=fork", "git push -f", "high", { "push.drops": { branch: "fork/topic", count: 1 } }],
    [
      "branch.topic.pushRemote=fork remote.pushDefault=origin",
      "git push -f",
      "high",
      { "push.drops": { branch: "fork/topic", count: 1 } },
    ],
    [UPSTREAM_MAIN, "git push -f", "critical", { "push.drops": { branch: "origin/main", count: 1 } }],
    [UPSTREAM_MAIN, "git push -f origin topic", "critical", { "push.drops": { branch: "origin/main", count: 1 } }],
    [
      "remote.origin.push=+refs/heads/topic:refs/heads/main",
      "git push",
      "critical",
      { "push.drops": { branch: "origin/main", count: 1 } },
    ],
  ])("with `%s`, `%s` is %s and counts what git then drops", async (settings, command, risk, expected) => {
    for (const setting of settings.split(" ").filter(Boolean)) runGit("config", ...setting.split("="));
    const facts = await probeCommand(command);
    expect([facts.risk, indexMeasurements(facts)]).toEqual([risk, expected]);
    const [{ branch, count = 0 }] = Object.values(expected);
    const before = runGit("rev-parse", branch).trim();
    runGit(...command.split(" ").slice(1));
    expect(Number(runGit("rev-list", "--count", before, `^${branch}`))).toBe(count);
  });

  test.each([
    ["push.default", "matching", "git push -f"],
    ["remote.origin.mirror", "true", "git push"],
  ])("with %s=%s reaches every branch", async (key, value, command) => {
    runGit("config", key, value);
    expect(await probeCommand(command)).toMatchObject({ risk: "critical", measurements: [] });
  });

  test("to a push URL has no copy to count against", async () => {
    runGit("config", "remote.origin.pushurl", join(root, "fork"));
    expect(await measureCommand("git push -f")).toEqual({ "push.unknown": { branch: "origin/topic" } });
  });

  test("is not counted after a step that moves refs, or under other settings", async () => {
    for (const start of ["git commit --amend --no-edit &&", "git fetch &&", "git rebase main;", "GIT_DIR=../x"])
      expect(await measureCommand(`${start} git push -f`), start).toEqual({});
    expect(await measureCommand("git -c push.default=matching push -f")).toEqual({});
    expect(await measureCommand("git add . && git commit -m x && git push -f")).toHaveProperty(["push.dropsNone"]);
  });
});

test("git add names the secret files that it would stage, and not ignored ones", async () => {
  writeFiles({ ".env": "A=1", "config/.env.local": "B=1", ".gitignore": ".env.local", "a.txt": "a" });
  expect(await measureCommand("git add -A && git commit -m x")).toEqual({ stagesSecrets: { names: [".env"] } });
  expect(await measureCommand("git add config a.txt")).toEqual({});
  expect(await measureCommand("git add -u")).toEqual({});
});

describe("a discard", () => {
  test("counts conflicting untracked files", async () => {
    runGit("checkout", "-b", "other");
    commitFiles({ notes: "theirs", "docs/a": "theirs", same: "same" });
    runGit("checkout", "main");
    writeFiles({ notes: "mine", docs: "mine", same: "same", unrelated: "mine" });
    for (const command of [
      "git reset --hard other",
      "git checkout -f other",
      "git checkout other -- .",
      "git restore -s other .",
    ])
      expect(await measureCommand(command), command).toEqual({
        "discards.exactly": { count: 2, names: ["docs", "notes"] },
      });
    expect(await measureCommand("git reset --hard")).toEqual({ "discards.nothing": {} });
  });

  test("counts an assume-unchanged file, and not a skip-worktree file", async () => {
    runGit("update-index", "--assume-unchanged", "src/kept.ts");
    runGit("update-index", "--skip-worktree", "src/edited.ts");
    writeFiles({ "src/kept.ts": "mine!", "src/edited.ts": "mine" });
    expect(await measureCommand("git reset --hard")).toEqual({
      "discards.atLeast": { count: 1, names: ["src/kept.ts"] },
    });
  });

  test("claims nothing about a submodule", async () => {
    runGit("init", "sub");
    runGit("-C", "sub", "commit", "--allow-empty", "-m", "Start");
    commitFiles({ a: "1" });
    writeFiles({ "sub/mine": "mine" });
    expect(await measureCommand("git reset --hard --recurse-submodules")).toEqual({ incomplete: {} });
    expect(await measureCommand("rm -rf sub")).toHaveProperty(["lost.unknown"]);
  });

  test("is not counted in another repository, or after a step that changes files", async () => {
    for (const start of [
      "GIT_DIR=../x git",
      "git --git-dir=.git",
      "git --work-tree=src",
      "sed -i s/a/b/ src/kept.ts; git",
      "git stash pop; git",
    ])
      expect(Object.keys(await measureCommand(`${start} reset --hard`)), start).toEqual([]);
    vi.stubEnv("GIT_DIR", join(root, "other"));
    expect(await measureCommand("git reset --hard")).toEqual({ incomplete: {} });
  });

  test("is counted with the clean that follows, unless it changes what is ignored", async () => {
    writeFiles({ new: "x" });
    expect(Object.keys(await measureCommand("git reset --hard && git clean -fd"))).toEqual([
      "discards.nothing",
      "cleans.exactly",
    ]);
    writeFiles({ ".gitignore": "new\n" });
    expect(Object.keys(await measureCommand("git reset --hard && git clean -fd"))).toEqual(["discards.exactly"]);
  });
});

test("a clean without -d skips a directory that holds only ignored files", async () => {
  writeFiles({ "a.log": "x", "only/b.log": "x" });
  expect(await measureCommand("git clean -fX")).toEqual({ "cleans.exactly": { count: 1, names: ["a.log"] } });
  expect(runGit("clean", "-fX")).toBe("Removing a.log\n");
});

test("a deletion is not counted after a step that may add files there, or when it is partial", async () => {
  fs.mkdirSync(join(workspace, "empty"));
  for (const command of ["cp src/kept.ts empty/ && rm -rf empty", "make; rm -rf src", "rsync -a --delete empty/ src/"])
    expect(
      Object.keys(await measureCommand(command)).filter((key) => /^(goes|lost)/.test(key)),
      command,
    ).toEqual([]);
  expect(await measureCommand("touch other; rm -rf src")).toMatchObject({ "goes.exactly": { count: 2 } });
});

test("what find selects is not counted as its whole tree", async () => {
  writeFiles({ "src/deep/other.ts": "other" });
  expect(Object.keys(await measureCommand("find src -maxdepth 1 -type f -delete"))).not.toContain("goes.exactly");
});

test("the files of a linked worktree are not said to be missing from git", async () => {
  runGit("worktree", "add", "--detach", "linked");
  const keys = Object.keys(await measureCommand("rm -rf linked"));
  expect(keys.filter((key) => key.startsWith("lost"))).toEqual(["lost.unknown"]);
});

test.each(["rm -rf shortcut shortcut/", "mv -n src/kept.ts /dev/null", "git clean -fX '*.log'"])(
  "%s gets no count, as its operands do not determine what is deleted",
  async (command) => {
    writeFiles({ "a.log": "x" });
    fs.symlinkSync("src", join(workspace, "shortcut"));
    expect(Object.keys(await measureCommand(command)).filter((key) => /^(goes|lost|cleans)/.test(key))).toEqual([]);
  },
);
