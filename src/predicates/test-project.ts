import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { analyse } from "../analysis/analyse.ts";
import type { CommandRequest } from "./service.ts";

export interface TestProject {
  home: string;
  workspace: string;
  writeFile(path: string, content: string): void;
  /** The command is analysed, never run. */
  createRequest(command: string, changes?: Partial<CommandRequest>): CommandRequest;
  remove(): void;
}

/** A temporary home with a small project in it, for the tests of this directory. */
export function createProject(): TestProject {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "predicates-")));
  const workspace = join(home, "project");
  const writeFile = (path: string, content: string): void => {
    mkdirSync(dirname(join(workspace, path)), { recursive: true });
    writeFileSync(join(workspace, path), content);
  };
  for (const path of ["src/a.ts", "build/cache/a.o", "dist/a.js", "tests/test_a.py", "../notes/a.txt"])
    writeFile(path, "");
  for (const path of ["package.json", "web/package.json"]) writeFile(path, '{"scripts": {"test": "vitest run"}}');
  writeFile(".git/config", '[remote "origin"]\n\turl = /srv/remote.git\n');
  return {
    home,
    workspace,
    writeFile,
    createRequest(command, changes = {}) {
      const action = { type: "command", command, shell: "bash" } as const;
      const surroundings = changes.surroundings ?? { cwd: workspace, home, workspace };
      const facts = analyse(action, surroundings);
      return { threadId: "thread", action, surroundings, facts, sandbox: "outside", locale: "en", ...changes };
    },
    remove: () => rmSync(home, { recursive: true }),
  };
}
