import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { mayCommitSecret } from "../../predicates/ceiling/staged-secrets.ts";
import { ProbeBudget } from "./budget.ts";
import {
  commitFiles,
  createRepository,
  getSurroundings,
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

describe("git", () => {
  beforeEach(createRepository);

  test("a reset and a clean say what they discard", async () => {
    writeFiles({ "src/edited.ts": "after", "staged.ts": "x", "new/a.ts": "x", "a.log": "x" });
    runGit("add", "staged.ts");
    expect(await measureCommand("git reset --hard")).toEqual({
      "discards.exactly": { count: 2, names: ["staged.ts", "src/edited.ts"] },
    });
    expect(await measureCommand("git checkout -- src/kept.ts")).toEqual({ "discards.nothing": {} });
    expect(await measureCommand("git clean -fd")).toEqual({ "cleans.exactly": { count: 1, names: ["new/a.ts"] } });
    expect(await measureCommand("git clean -fdx")).toMatchObject({ "cleans.exactly": { count: 2 } });
  });

  test("the repository tells whether the operand of a checkout is a path", async () => {
    commitFiles({ "docs/guide/a.md": "1", "site/a.md": "1", "release/notes": "1" });
    runGit("branch", "site");
    writeFiles({ "docs/guide/a.md": "edited", "site/a.md": "edited" });
    const getMainFinding = async (command: string) => {
      const { findings, risk } = await probeCommand(command);
      return `${risk} ${findings[0].wording ?? findings[0].key}`;
    };
    expect(await measureCommand("git checkout docs/guide")).toEqual({
      "discards.exactly": { count: 1, names: ["docs/guide/a.md"] },
    });
    expect(await getMainFinding("git checkout release/notes")).toBe("high discardsUnstaged");
    expect(await getMainFinding("git checkout site")).toBe("medium git:switches");
    expect(await getMainFinding("git checkout topic")).toBe("medium git:switches");
    expect(await getMainFinding("git reset docs")).toBe("medium git:unstages");
  });

  test("a force push counts the commits that it drops, on the current branch", async () => {
    runGit("init", "--bare", join(root, "remote"));
    runGit("remote", "add", "origin", join(root, "remote"));
    commitFiles({ a: "1" });
    commitFiles({ a: "2" });
    runGit("push", "-u", "origin", "main");
    expect(await measureCommand("git push -f origin main")).toEqual({ "push.dropsNone": { branch: "origin/main" } });
    runGit("reset", "--hard", "HEAD~2");
    const facts = await probeCommand("cd src && git push -f");
    expect([facts.risk, indexMeasurements(facts)]).toEqual([
      "critical",
      { "push.drops": { branch: "origin/main", count: 2 } },
    ]);
    expect(await measureCommand("git push -f origin other")).toEqual({ "push.unknown": { branch: "origin/other" } });
  });

  const COMMANDS = ["rm -rf src", "git reset --hard", "git clean -fdx", "git push -f"];
  const writeMarkerScript = () => {
    writeFiles({ trap: `#!/bin/sh\n: > '${root}/ran'\nexit 1\n` }, 0o755);
    return join(workspace, "trap");
  };

  test("nothing that the repository names runs, and nothing in it changes", async () => {
    const program = writeMarkerScript();
    const settings =
      "core.fsmonitor core.pager core.sshCommand core.askPass diff.external diff.x.textconv filter.x.clean filter.x.smudge filter.x.process";
    for (const name of settings.split(" ")) runGit("config", "--file", "included", name, program);
    runGit("config", "include.path", "../included");
    for (const hook of ["post-index-change", "reference-transaction"])
      fs.copyFileSync(program, join(workspace, ".git/hooks", hook));
    writeFiles({ ".gitattributes": "* filter=x diff=x\n", "src/edited.ts": "BEFORE" });
    // Git hashes every file that is no older than the index.
    fs.utimesSync(join(workspace, ".git/index"), 1, 1);
    const readModificationTimes = () =>
      fs
        .readdirSync(join(workspace, ".git"), { recursive: true })
        .map((name) => [name, fs.statSync(join(workspace, ".git", name)).mtimeMs]);
    const before = readModificationTimes();
    const measurements = Object.assign({}, ...(await Promise.all(COMMANDS.map(measureCommand))));
    expect(measurements).toMatchObject({ "lost.modified": { count: 1 }, "discards.exactly": { count: 1 } });
    for (const command of [
      ...["git diff HEAD", "git log -p", "git add . && git show", "git commit -am x", "git grep a"],
      ...["git show HEAD:src/edited.ts :missing main", "git cat-file --filters :src/edited.ts", "git grep a main"],
      ...["git grep --cached a", "git blame main src/edited.ts", "git log -L1,1:src/edited.ts", "git var -l"],
    ]) {
      const facts = await probeCommand(command);
      expect(await mayCommitSecret({ facts, surroundings: getSurroundings() })).toBe(false);
    }
    expect([fs.existsSync(join(root, "ran")), readModificationTimes()]).toEqual([false, before]);
    expect(() => runGit("status")).toThrow();
    expect(fs.existsSync(join(root, "ran")), "plain git runs the marker script").toBe(true);
  });

  test("a partial clone fetches nothing", async () => {
    const tree = runGit("rev-parse", "HEAD^{tree}").trim();
    runGit("config", "remote.origin.url", join(root, "remote"));
    runGit("config", "remote.origin.promisor", "true");
    runGit("config", "remote.origin.uploadpack", writeMarkerScript());
    fs.rmSync(join(workspace, ".git/objects", tree.slice(0, 2), tree.slice(2)));
    expect(await measureCommand("git reset --hard")).toEqual({ incomplete: {} });
    expect((await probeCommand("git show HEAD:src/kept.ts")).risk).toBe("medium");
    expect(fs.existsSync(join(root, "ran"))).toBe(false);
  });

  test("git is not taken from the workspace or a relative PATH entry", async () => {
    fs.copyFileSync(writeMarkerScript(), join(workspace, "git"));
    fs.symlinkSync(workspace, join(root, "bin"));
    vi.stubEnv("PATH", `:.:${workspace}:${join(root, "bin")}:${process.env.PATH}`);
    expect(await measureCommand("rm src/kept.ts")).toMatchObject({ "lost.none": {} });
    expect(fs.existsSync(join(root, "ran"))).toBe(false);
  });

  test("a blocked git process times out", async () => {
    execFileSync("mkfifo", [join(root, "fifo")]);
    runGit("config", "include.path", join(root, "fifo"));
    expect(indexMeasurements(await probeCommand("git reset --hard", () => new ProbeBudget(100)))).toEqual({
      incomplete: {},
    });
  });
});
