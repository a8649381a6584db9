import * as fs from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { buildReport } from "../../report/build.ts";
import { analyse } from "../analyse.ts";
import { ProbeBudget } from "./budget.ts";
import { analyseWithProbes } from "./index.ts";
import {
  createAction,
  createRepository,
  getSurroundings,
  probeCommand,
  runGit,
  TEST_TIMEOUT_MS,
  useTestEnvironment,
  workspace,
  writeFiles,
} from "./test-environment.ts";

useTestEnvironment();

const ISSUED_TOKEN = `ghp_${"A1b2C3".repeat(6)}`;

beforeEach(() => {
  writeFiles({
    "../.ssh/id_rsa": "made-up-key",
    "../.zshrc": "alias ll='ls -l'\n\n\nexport OPENAI_API_KEY=made-up-rc\n",
    "../.bashrc": "export EDITOR=vi\n",
    ".git/HEAD": "ref: refs/heads/main\n",
    ".gitignore": "*.pem\n.env\nnode_modules\n",
    ".env": "# TODO rotate\nSTRIPE_KEY=made-up-env\n",
    ".npmrc": "save-exact=true\n",
    "config/prod.pem": "made-up-pem",
    "config/app.json": "{}",
    "certs/site.pem": "-----BEGIN CERTIFICATE-----\nAAAA\n",
    "data/notes.txt": `use ${ISSUED_TOKEN}\n`,
    "src/main.c": "int KEY; // TODO\n",
    "src/secrets/store.go": "package secrets\n",
    "node_modules/tls/test.key": "TODO",
    "docs/guide.md": "guide",
  });
  fs.symlinkSync("../../.ssh/id_rsa", join(workspace, "docs/link.txt"));
});

test.each([
  ["cat config/*", "config/prod.pem"],
  ["cat c*/p[a-z]od*", "config/prod.pem"],
  ["cat docs/*", ".ssh/id_rsa"],
  ["cat data/notes.txt", "data/notes.txt"],
  ["cat ~/.zshrc", ".zshrc"],
  ["grep -A3 alias ~/.zshrc", ".zshrc"],
  ["grep -rn KEY .", ".env"],
  ["grep -ri stripe", ".env"],
  ["grep -r -A1 TODO .", ".env"],
  ["grep -r 'x\\|^[A-Z_]\\+=' .", ".env"],
  ["grep -rE '\\<STR(I|O)PE' .", ".env"],
  ["grep -rv TODO config", "config/prod.pem"],
  ["grep -R made docs", ".ssh/id_rsa"],
  ["grep -rl KEY . | xargs cat", ".env"],
  ["rg -uu KEY", ".env"],
  ["rg -g '*' KEY", ".env"],
  ["rg --no-ignore made", "config/prod.pem"],
  ["find config -type f -exec cat {} +", "config/prod.pem"],
  ["ls config/* | xargs cat", "config/prod.pem"],
  ['for f in docs/*; do cat "$f"; done', ".ssh/id_rsa"],
  ["cd missing; cat docs/link.txt", ".ssh/id_rsa"],
  ["ln -s docs/link.txt a && cat a", ".ssh/id_rsa"],
  ["tar cf - . | base64", ".env"],
  ["tar cf - --exclude=.env --exclude='*.pem' .", "data/notes.txt"],
  ["tar chf /tmp/docs.tar docs", ".ssh/id_rsa"],
  ["shopt -s globstar; cat ./**/prod*", "config/prod.pem"],
])("%s reaches %s", async (command, path) => {
  const facts = await probeCommand(command);
  expect(facts.risk).toBe("high");
  const targets = facts.findings.filter(({ kinds }) => kinds.includes("secret")).flatMap((finding) => finding.targets);
  expect(targets.filter(({ value }) => value.endsWith(`/${path}`))).toHaveLength(1);
  expect(JSON.stringify(facts)).not.toMatch(/made-up-|ghp_/);
});

test.each([
  "cat config/*.json certs/* src/*/*",
  "cat ~/.bashrc",
  "cat /proc/cpuinfo /dev/stdin > /dev/stderr",
  "grep alias ~/.zshrc",
  "grep -rn TODO .",
  "grep -rn 'save\\|package' .",
  "grep -rE '(.*)*(.*)*(.*)*!$' .",
  "grep -rw KEY .",
  "grep -rc KEY .",
  "grep -r KEY --include='*.c' .",
  "grep -r KEY --exclude=.env .",
  "grep -r made --exclude-dir=config docs src config/app.json",
  "grep -rl guide . | xargs cat",
  "rg 'KEY|made'",
  "rg --hidden KEY",
  "rg made config",
  "rg -uu -t c KEY",
  "rg -uu -g '*.{c,h}' KEY",
  "find . -name '*.c' | xargs cat",
  "tar cf - --exclude=.env --exclude='*.pem' --exclude=notes.txt .",
])("%s reaches no secret", async (command) => {
  expect(await probeCommand(command)).toMatchObject({ risk: "low", unknowns: [] });
});

test("a negated ignore rule makes ripgrep read a hidden file", async () => {
  writeFiles({ ".ignore": "!.env\n" });
  expect((await probeCommand("rg KEY")).risk).toBe("high");
});

test("a pattern that needs backtracking is not checked", async () => {
  expect(await probeCommand("grep -r '\\(a\\)\\1' .")).toMatchObject({ risk: "medium", unchecked: true });
});

test("a secret that a tree holds is sent with it", async () => {
  expect((await probeCommand("rsync -a config host.invalid:")).risk).toBe("critical");
  expect((await probeCommand("rsync -a --exclude '*.pem' config host.invalid:")).risk).toBe("high");
});

test("a served directory is high only if it holds a secret", async () => {
  expect((await probeCommand("python3 -m http.server")).risk).toBe("high");
  expect((await probeCommand("python3 -m http.server -d src")).risk).toBe("medium");
});

test("every link that a pattern matches is rated", async () => {
  fs.symlinkSync("../src/main.c", join(workspace, "docs/a.cfg"));
  fs.symlinkSync("../../.bashrc", join(workspace, "docs/b.cfg"));
  expect((await probeCommand("echo x | tee docs/*.cfg")).risk).toBe("high");
});

test.each([
  ["/home/dev/project/.git/commondir", "high"],
  ["/home/dev/.gitconfig", "high"],
  ["/home/dev/bin/git", "high"],
  ["/home/dev/project/.github/workflows/ci.yml", "medium"],
  ["/home/dev/project/notes.txt", "low"],
])("writing %s is %s while it does not exist", (path, risk) => {
  const project = { cwd: "/home/dev/project", workspace: "/home/dev/project", home: "/home/dev" };
  expect(analyse(createAction(`echo x > ${path}`), project, { missing: new Set([path]) }).risk).toBe(risk);
});

test("zsh's ** counts files at every depth", async () => {
  writeFiles({ "a.log": "1", "src/b.log": "1", "src/deep/c.log": "1", ".cache/d.log": "1" });
  const countDeleted = async (shell) => {
    const facts = await analyseWithProbes(
      { type: "command", command: "rm -f **/*.log", shell },
      getSurroundings(),
      () => new ProbeBudget(TEST_TIMEOUT_MS),
    );
    return facts.measurements.find(({ key }) => /^probes:goes/.test(key)).values.count;
  };
  expect([await countDeleted("zsh"), await countDeleted("bash")]).toEqual([3, 1]);
});

test.each(["cd missing; echo x > src/main.c", "cat src/main.c | xargs cat"])("%s is not low", async (command) => {
  expect((await probeCommand(command)).risk).toBe("medium");
});

test("a temporary file that holds data is not replaced at low risk", async () => {
  expect((await probeCommand("echo x > ../../old.txt")).risk).toBe("low");
  writeFiles({ "../../old.txt": "data" });
  expect((await probeCommand("echo x > ../../old.txt")).risk).toBe("medium");
  expect((await probeCommand("echo x >> ../../old.txt")).risk).toBe("medium");
});

test.each([
  "source ~/.zshrc && rm $OPENAI_API_KEY",
  `source ~/.zshrc && rm \${OPENAI_API_KEY:0:9}`,
  "sh deploy.sh",
  "make clean",
])("the report on %s quotes no secret", async (command) => {
  writeFiles({ "deploy.sh": `rm ${ISSUED_TOKEN}`, Makefile: "API_TOKEN = made-up-make\nclean:\n\trm $(API_TOKEN)\n" });
  const context = {
    action: createAction(command),
    surroundings: getSurroundings(),
    locale: "en",
    sandbox: "outside",
  } as const;
  const report = buildReport(await probeCommand(command), context);
  expect(report.effects.map(({ kind }) => kind)).toContain("deletion");
  expect(JSON.stringify(report)).not.toMatch(/made-up|A1b2/);
});

test.each([
  ["# A comment\r\n\r\nexport NAME=made-up value\r\n# OLD_TOKEN=made-up-token\r\nEMPTY=\r\n", "low"],
  ['KEY="-----BEGIN PRIVATE KEY-----\nbWFkZS11cA\n-----END PRIVATE KEY-----"\n', "high"],
  ['KEY="first\nbWFkZS11cC1rZXktbWFkZS11cA=="\n', "high"],
  [`# Was ${ISSUED_TOKEN}\nNAME=value\n`, "high"],
  ["DATABASE: postgres://me:made-up@db/shop?mode=1\n", "high"],
  [`# Was ${ISSUED_TOKEN} with MODE=test\n`, "high"],
])("a filter that keeps the names of the .env file %j is %s", async (text, expectedRisk) => {
  writeFiles({ ".env": text });
  for (const command of ["cut -d= -f1 .env", "cat .env | sed 's/=.*/=x/'", "awk -F= '{print $1}' .env"])
    expect([command, (await probeCommand(command)).risk]).toEqual([command, expectedRisk]);
});

describe("git", () => {
  const getRisk = async (command) => (await probeCommand(command)).risk;
  beforeEach(createRepository);

  test("prints a token that a remote's URL holds", async () => {
    runGit("remote", "add", "upstream", "https://example.invalid/shop.git");
    expect(await getRisk("git remote -v; git config --list")).toBe("low");
    runGit("remote", "add", "origin", "https://me:made-up-token@example.invalid/shop.git");
    for (const command of ["git remote -v", "git config -l", "git config remote.origin.url", "cat .git/config"]) {
      const facts = await probeCommand(command);
      expect([command, facts.risk]).toEqual([command, "high"]);
      expect(JSON.stringify(facts)).not.toContain("made-up");
    }
    expect(await getRisk("git remote; git remote get-url upstream; git config user.name")).toBe("low");
  });

  test("compares files outside the index by their content", async () => {
    writeFiles({ "../plain/a:1.txt": ISSUED_TOKEN, "../plain/b.txt": "b" });
    for (const command of [
      "git diff --no-index README.md ~/.zshrc",
      "git diff /dev/null ../.zshrc",
      "git diff --no-index src data",
      "git diff src ./../plain",
      "cd ../plain && git diff a:1.txt b.txt",
      "git -C ../plain diff b.txt a:1.txt",
      "git grep --no-index use data",
    ]) {
      expect([command, await getRisk(command)]).toEqual([command, "high"]);
    }
    for (const command of [
      "git diff --no-index /dev/null README.md",
      "git diff /dev/null ../plain/b.txt",
      "git diff --stat /dev/null ../.zshrc",
      "git diff src/main.c data/notes.txt",
    ]) {
      expect([command, await getRisk(command)]).toEqual([command, "low"]);
    }
  });

  test("prints a key in a tracked file that it shows whole", async () => {
    expect([await getRisk("git show HEAD:data/notes.txt"), await getRisk("git blame data/notes.txt")]).toEqual([
      "high",
      "high",
    ]);
    expect(await getRisk("git show HEAD:src/main.c; git blame HEAD src/main.c")).toBe("low");
  });

  test("prints a secret file only if it is tracked and in the patch", async () => {
    runGit("rm", "--cached", ".env", "data/notes.txt", "config/prod.pem", "node_modules/tls/test.key");
    runGit("commit", "--amend", "-m", "First");
    expect(await getRisk("git grep STRIPE; git log -p; git diff")).toBe("low");
    runGit("add", ".env");
    expect([await getRisk("git diff --cached"), await getRisk("git diff")]).toEqual(["high", "low"]);
    runGit("commit", "-m", "Second");
    for (const command of ["git show", "git log -p", "git log -p -1", "git grep STRIPE", "git diff HEAD~1"]) {
      expect([command, await getRisk(command)]).toEqual([command, "high"]);
    }
    runGit("commit", "--allow-empty", "-m", "Third");
    expect(await getRisk("git show; git log -p -1; git diff HEAD~1; git grep TODO; git log -p -- src")).toBe("low");
    writeFiles({ ".env": "STRIPE_KEY=made-up-other\n" });
    expect([await getRisk("git diff"), await getRisk("git diff -- src; git diff --stat")]).toEqual(["high", "low"]);
    runGit("rm", "-f", ".env");
    expect([await getRisk("git diff --cached"), await getRisk("git diff")]).toEqual(["high", "low"]);
  });
});

test("a file that is created through a dangling link is rated by its destination", async () => {
  fs.symlinkSync("/srv/absent/result.txt", join(workspace, "result.txt"));
  expect((await probeCommand("touch result.txt")).risk).toBe("medium");
});
