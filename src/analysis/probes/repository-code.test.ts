import * as fs from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import { parseGitConfig } from "./git-config.ts";
import {
  commitFiles,
  createRepository,
  home,
  probeCommand,
  runGit,
  useTestEnvironment,
  workspace,
  writeFiles,
} from "./test-environment.ts";

useTestEnvironment();

const getRisk = async (command: string): Promise<string> => (await probeCommand(command)).risk;
const FSMONITOR_CONFIG = "[core]\nfsmonitor = ./hook\n";

describe("git", () => {
  beforeEach(createRepository);
  const appendConfig = (text: string, directory = ".git"): void =>
    fs.appendFileSync(join(workspace, directory, "config"), text);

  test("an ordinary repository keeps a read low", async () => {
    writeFiles({ ".husky/_/pre-commit": "#!/bin/sh\n" }, 0o755);
    fs.writeFileSync(join(home, ".gitconfig"), "[core]\npager = diff-so-fancy | less\n");
    appendConfig(`[core]\r\nhooksPath = .husky/_ # husky\r\nsshCommand = ssh -i key\n[branch "main"]\nvscode-merge-base = origin/main
[filter "lfs"]\nclean = git-lfs clean -- %f\nprocess = git-lfs filter-process\nrequired\n[alias]\nup = !sh up.sh\n`);
    runGit("worktree", "add", "linked");
    for (const command of [
      "git status",
      "cd src && git diff",
      "git -C linked log",
      "git -C /tmp status",
      'for d in */; do git -C "$d" status; done',
    ])
      expect(await getRisk(command), command).toBe("low");
    expect((await probeCommand("git checkout main && git status")).unknowns).toEqual([]);
  });

  test.each([
    [FSMONITOR_CONFIG, "core.fsmonitor"],
    ['[DIFF "x"] TextConv = ./hook\n', "diff.x.textconv"],
    ['[filter "lfs"]\nclean = ./hook\n', "filter.lfs.clean"],
    ["[gpg]\nprogram = ./hook\n", "gpg.program"],
    ["[future]\nsetting = 1\n", "future.setting"],
    ['[remote "o"]\npromisor\n[url "https://a:made-up@x"]\ninsteadOf = b\n', "url.*.insteadof"],
  ])("%j is not known", async (text, key) => {
    appendConfig(text);
    expect((await probeCommand("git diff")).unknowns).toMatchObject([{ values: { key: [key] } }]);
  });

  test.each<[string, () => void]>([
    ["git status", () => writeFiles({ ".git/config.worktree": FSMONITOR_CONFIG })],
    [
      "git log",
      () => writeFiles({ ".git/config": '[includeIf "onbranch:main"]\npath = ../shared\n', shared: FSMONITOR_CONFIG }),
    ],
    ["git show", () => writeFiles({ ".git/hooks/post-index-change": "" })],
    [
      "cd bare/x && git log",
      () =>
        writeFiles({
          "bare/HEAD": "ref: refs/heads/a",
          "bare/objects/a": "",
          "bare/refs/a": "",
          "bare/x/a": "",
          "bare/config": FSMONITOR_CONFIG,
        }),
    ],
    ["git -C new log; echo x > new/HEAD; git -C new log", () => {}],
    ["cp -r src new && git -C new status", () => {}],
  ])("`%s` is not low in a repository that can run code", async (command, createFixture) => {
    createFixture();
    expect(await getRisk(command)).toBe("medium");
  });

  test("a submodule's settings count, even without .gitmodules", async () => {
    runGit("init", "sub");
    runGit("-C", "sub", "commit", "--allow-empty", "-m", "Start");
    commitFiles({ a: "1" });
    expect(await getRisk("git status")).toBe("low");
    appendConfig(FSMONITOR_CONFIG, "sub/.git");
    expect(await getRisk("git status")).toBe("medium");
  });

  test("config text is parsed as git parses it", async () => {
    const piece = fc.constantFrom(
      "[a]",
      '[B "c\\"D"]',
      "[e.F]",
      "key",
      "\nKey = ",
      "\nk=",
      "v",
      '"x;"',
      "\\\n",
      "\\\\",
      "\r\n",
      "\n",
      "#",
      ";",
    );
    for (const pieces of await fc.sample(fc.array(piece, { minLength: 3, maxLength: 10 }), { seed: 11, numRuns: 60 })) {
      const text = `[s]\nk=${pieces.join("")}\n`;
      writeFiles({ sample: text });
      let listing: string;
      try {
        listing = runGit("config", "--file", "sample", "--list", "--name-only");
      } catch {
        continue;
      }
      expect(
        parseGitConfig(text)?.map(([key]) => key),
        text,
      ).toEqual(listing.trim().split("\n"));
    }
  });
});

describe("Python", () => {
  test("a project's own modules keep a one-liner low", async () => {
    writeFiles({ "main.py": "", "app/__init__.py": "", "html/index.html": "", "test.py": "" });
    for (const command of ["python3 -c 'import json; print(1)'", "python3 -m pip --version"])
      expect(await getRisk(command)).toBe("low");
  });

  test.each(["re.py", "enum.pyc", "_json.cpython-313-darwin.so", "copyreg/__init__.py"])(
    "%s shadows an indirect import",
    async (name) => {
      writeFiles({ [name]: "pass" });
      for (const command of ["python3 -c 'import json'", "echo 'import json' | python3", "python3 -m json.tool a"])
        expect(await getRisk(command), command).toBe("medium");
      expect(await getRisk("python3 -I -c 'import json'")).toBe("low");
    },
  );

  test("a module that the command writes shadows too", async () => {
    expect(await getRisk("echo pass > re.py; python3 -c 'import json'")).toBe("medium");
  });
});

test.each([
  ["yarn --version", ".yarnrc.yml", "nodeLinker: node-modules", "yarnPath: ./y.cjs"],
  ["yarn --version", ".yarnrc", "", 'yarn-path "./y.js"'],
  [
    "pnpm --version",
    "package.json",
    '{"packageManager":"pnpm@10.1.0"}',
    '{"packageManager":"pnpm@https://x.invalid/a.js"}',
  ],
  ["cargo --version", "rust-toolchain.toml", '[toolchain]\nchannel = "stable"', '[toolchain]\npath = "/x"'],
  ["node --version", ".tool-versions", "nodejs 26.0.0", "nodejs path:./x"],
])("`%s` runs what %s selects", async (command, name, ordinary, codeSelecting) => {
  writeFiles({ [name]: ordinary, "src/a": "" });
  expect(await getRisk(command)).toBe("low");
  writeFiles({ [name]: codeSelecting });
  expect(await getRisk(`cd src && ${command}`)).toBe("medium");
});
