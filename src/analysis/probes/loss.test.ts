import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  commitFiles,
  createRepository,
  measureCommand,
  probeCommand,
  runGit,
  useTestEnvironment,
  workspace,
  writeFiles,
} from "./test-environment.ts";

useTestEnvironment();

async function expectRisk(risk: string, commands: string[]): Promise<void> {
  for (const command of commands) expect(await probeCommand(command), command).toMatchObject({ risk, unknowns: [] });
}

test("losing the only copy of a file is high", async () => {
  createRepository();
  commitFiles({ ".gitignore": ".env\n*.db\n", "other/notes.md": "other" });
  writeFiles({ "data/app.db": "rows", ".env": "A=1", "docs/notes.md": "mine", "src/edited.ts": "mine" });
  await expectRisk("high", [
    "rm data/app.db",
    "rm -f .env",
    "rm src/edited.ts",
    "rm docs/note*",
    "echo x > docs/notes.md",
    "cat docs/notes.md; echo x > docs/notes.md",
    "git show HEAD:src/edited.ts > src/edited.ts",
    "cp src/kept.ts data/app.db",
    "mv other/notes.md docs",
    "cp other/* docs/",
    "cp -r other/. docs",
    `python3 -c 'open("docs/notes.md", "w")'`,
  ]);
});

test("losing a file that git, a copy or a tool can restore is medium", async () => {
  createRepository();
  writeFiles({
    "notes.md": "mine",
    "copy.md": "mine",
    "a.log": "x",
    "a.bak": "x",
    "tmp/a.py": "x",
    "yarn.lock": "x",
    empty: "",
  });
  writeFiles({ app: "\x7fELF" }, 0o755);
  await expectRisk("medium", [
    "rm src/kept.ts absent empty app",
    "rm a.log a.bak tmp/a.py yarn.lock",
    "echo x > src/kept.ts",
    "cp copy.md notes.md",
    "cp notes.md notes.bak && echo x > notes.md",
    "sort notes.md > sorted.tmp && mv sorted.tmp notes.md",
    "mv notes.md src",
  ]);
  expect(Object.keys(await measureCommand("rm a.log"))).toEqual(["goes.exactly"]);
});

test("a directory is build output by its content, not by its name alone", async () => {
  createRepository();
  commitFiles({ ".gitignore": "target\noutput\n", "vendor/lib.c": "x" });
  writeFiles({ "bin/deploy.sh": "x", "build/notes.md": "x", "output/results.db": "x" });
  writeFiles({ "target/a.txt": "x", "dist/main.js": "x", "out/CMakeCache.txt": "x", "node_modules/a/a.db": "x" });
  await expectRisk("high", ["rm -rf bin", "rm -rf build/*", "rm -rf output", "git clean -fdx bin"]);
  await expectRisk("medium", ["rm -rf target dist out node_modules vendor"]);
  fs.rmSync(join(workspace, ".git"), { recursive: true });
  await expectRisk("high", ["rm -rf bin", "rm src/kept.ts"]);
  await expectRisk("medium", ["rm -rf dist"]);
});

test("removing a worktree loses its ignored files", async () => {
  createRepository();
  runGit("worktree", "add", "linked");
  writeFiles({ "linked/dist/main.js": "x", "linked/a.log": "x" });
  await expectRisk("medium", ["git worktree remove linked"]);
  writeFiles({ "linked/.env": "A=1" });
  await expectRisk("high", ["git worktree remove linked"]);
});
