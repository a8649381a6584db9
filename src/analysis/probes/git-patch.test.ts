import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAX_SCANNED_COMMITS } from "./git-patch.ts";
import {
  commitFiles,
  createRepository,
  probeCommand,
  runGit,
  useTestEnvironment,
  workspace,
  writeFiles,
} from "./test-environment.ts";
import { KEY, listLeakingCommands } from "./test-git-output.ts";

useTestEnvironment();

const PADDING = "  step();\n".repeat(10);
const createSource = (token, lastLine = "") =>
  `// Client\n  token = "${token}";\nfunction run() {\n${PADDING}${lastLine}`;

test("a key in the history is high exactly where a patch prints it", async () => {
  createRepository();
  runGit("branch", "before");
  commitFiles({ "src/my client.ts": createSource(KEY) });
  commitFiles({ "src/my client.ts": createSource(KEY, "done();\n") });
  runGit("mv", "src/my client.ts", "src/客户.ts");
  commitFiles({});
  commitFiles({ "src/客户.ts": createSource("", "done();\n") });
  commitFiles({ "docs/a.md": "text" });
  const leaking = [
    ...["log -p", "log -p -2", "log -U1 src", "log -p --all", "log --patch-with-stat before..", "show HEAD~1"],
    ...["show HEAD~4", "show -U20 HEAD~3", "show --no-renames HEAD~2", "diff HEAD~2", "diff before...HEAD~2"],
    ...["diff HEAD~2 HEAD -- src", "diff --cached HEAD~2", "format-patch --stdout HEAD~2"],
  ];
  const calm = [
    ...["log", "log -p -1", "log -p docs", "log -p before", "show", "show HEAD~3", "show HEAD~2", "diff before"],
    ...["diff before..HEAD", "diff HEAD~2 docs", "diff --stat HEAD~2", "format-patch --stdout HEAD~1"],
  ];
  expect(await listLeakingCommands([...leaking, ...calm])).toEqual(leaking);
});

test("a key in the worktree, the index or a stash is high where a patch prints it", async () => {
  createRepository();
  const commands = ["diff", "diff --cached", "diff HEAD", "diff -- docs", "show"];
  writeFiles({ "src/edited.ts": createSource(KEY) });
  expect(await listLeakingCommands(commands)).toEqual(["diff", "diff HEAD"]);
  runGit("stash");
  const stashCommands = ["stash show -p", "stash show -p 0", "stash list -p"];
  expect(await listLeakingCommands([...commands, "stash show", ...stashCommands])).toEqual(stashCommands);
  runGit("stash", "pop");
  runGit("add", ".");
  expect(await listLeakingCommands([...commands, "status -v"])).toEqual(["diff --cached", "diff HEAD", "status -v"]);
  runGit("commit", "-m", "Key");
  writeFiles({ "src/edited.ts": createSource("") });
  expect(await listLeakingCommands(commands)).toEqual(["diff", "diff HEAD", "show"]);
  rmSync(join(workspace, "src/edited.ts"));
  expect(await listLeakingCommands(commands)).toEqual(["diff", "diff HEAD", "show"]);
});

test("a key is found before the first commit, and in a file that an earlier step stages", async () => {
  runGit("init");
  writeFiles({ "client.ts": createSource(KEY) });
  expect(await listLeakingCommands(["diff --cached"])).toEqual([]);
  expect((await probeCommand("git add . && git diff --cached")).risk).toBe("high");
  runGit("add", ".");
  expect(await listLeakingCommands(["diff --cached"])).toEqual(["diff --cached"]);
});

test("past the commit limit the rest is not known, and a tracked secret file counts", async () => {
  createRepository();
  const addEmptyCommits = () => {
    const commit = "commit refs/heads/main\ncommitter Test <test@example.org> 0 +0000\ndata 0\n";
    const input = `${commit}from refs/heads/main^0\n${commit.repeat(MAX_SCANNED_COMMITS)}`;
    execFileSync("git", ["fast-import", "--quiet"], { cwd: workspace, input });
  };
  addEmptyCommits();
  expect(await probeCommand("git log -p")).toMatchObject({
    risk: "medium",
    unknowns: [{ key: "probes:partlyScanned" }],
  });
  expect((await probeCommand("git log -p -20")).risk).toBe("low");
  commitFiles({ ".env": "TOKEN=made-up\n" });
  addEmptyCommits();
  expect((await probeCommand("git log -p")).risk).toBe("high");
});

test("a line range and --follow print the history of a file under its former names", async () => {
  createRepository();
  commitFiles({ "src/old.ts": createSource(KEY) });
  commitFiles({ "src/old.ts": createSource("") });
  runGit("mv", "src/old.ts", "src/new.ts");
  commitFiles({});
  const leaking = ["log -L1,3:src/new.ts", "-C src log -L 2,2:new.ts", "log -p --follow src/new.ts"];
  const calm = ["log -L1,1:src/kept.ts", "log -p --follow src/kept.ts", "log -p src/new.ts"];
  expect(await listLeakingCommands([...leaking, ...calm])).toEqual(leaking);
});

test("the patch of a merge is scanned, and so is a bare repository", async () => {
  createRepository();
  runGit("checkout", "-b", "topic");
  commitFiles({ "client.ts": createSource(KEY) });
  runGit("checkout", "main");
  runGit("merge", "--no-ff", "-m", "Merge", "topic");
  runGit("clone", "--bare", ".", "../bare.git");
  const leaking = ["log -1 --diff-merges=first-parent", "-C ../bare.git log -p", "-C ../bare.git show main:client.ts"];
  expect(await listLeakingCommands([...leaking, "log -1 --diff-merges=off"])).toEqual(leaking);
});
