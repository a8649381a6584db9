import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { analyse } from "../analyse.ts";
import { ProbeBudget } from "./budget.ts";
import { Disk } from "./disk.ts";
import { analyseWithProbes } from "./index.ts";
import { parseExcludedMounts } from "./mounts.ts";
import {
  CheckLimitedBudget,
  commitFiles,
  createAction,
  createRepository,
  getSurroundings,
  home,
  indexMeasurements,
  measureCommand,
  probeCommand,
  root,
  TEST_TIMEOUT_MS,
  useTestEnvironment,
  workspace,
  writeFiles,
} from "./test-environment.ts";

useTestEnvironment();

describe("a rating that depends on the project's files", () => {
  test("a directory is build output when the package builds it and git ignores it", async () => {
    createRepository();
    const manifest = { main: "lib/index.js", scripts: { build: "babel src -d es", clean: "rimraf lib" } };
    commitFiles({ ".gitignore": "lib\ndata\n", "package.json": JSON.stringify(manifest), "es/index.js": "tracked" });
    writeFiles({ "lib/index.js": "built", "data/orders.csv": "only copy" });
    expect((await probeCommand("npm run clean")).risk).toBe("medium");
    expect((await probeCommand("rimraf data")).risk).toBe("high");
    expect((await probeCommand("rimraf es")).risk).toBe("high");
  });

  test("a file that shadows a Python module is followed", async () => {
    const command = "python3 -c 'import json; print(json.dumps(1))'";
    expect((await probeCommand(command)).risk).toBe("low");
    writeFiles({ "json.py": "import json, shutil\nshutil.rmtree('src')\n" });
    expect((await probeCommand(command)).risk).toBe("high");
    expect((await probeCommand("echo 1 | python3 -m json.tool")).risk).toBe("high");
  });
});

describe("deletion", () => {
  test("counts files, bytes and unrecoverable files", async () => {
    createRepository();
    writeFiles({ "src/edited.ts": "BEFORE", "src/new/a.ts": "new", "src/run.log": "log", "src/kept.ts": "kept" });
    expect(await measureCommand("rm -rf src src/new")).toEqual({
      "goes.exactly": { count: 4, bytes: 16 },
      "lost.mixed": { count: 3, untracked: 1, ignored: 1, modified: 1, unversioned: 0 },
    });
    expect(await measureCommand("rm src/kept.ts")).toEqual({ "goes.exactly": { count: 1, bytes: 4 }, "lost.none": {} });
    expect(await measureCommand("rm -r src/*.log src/kept.ts src/absent")).toMatchObject({
      "lost.ignored": { count: 1 },
    });
    expect(await measureCommand("rm -rf absent")).toEqual({ "goes.nothing": {} });
  });

  test.each(["rm -rf ../project", "rm -rf .git src"])("%s leaves no repository to restore from", async (command) => {
    createRepository();
    const measurements = await measureCommand(command);
    expect(measurements["lost.unversioned"].count).toBe(measurements["goes.exactly"].count);
  });

  test("reports a lower bound on timeout in a huge tree", async () => {
    writeFiles(Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [`data/${index % 10}/${index}`, "x"])));
    const measurements = indexMeasurements(await probeCommand("rm -rf data", () => new CheckLimitedBudget(1000)));
    expect(measurements["goes.atLeast"].count).toBeGreaterThan(0);
    expect(measurements["goes.atLeast"].count).toBeLessThan(1000);
    expect(measurements["goes.exactly"]).toBeUndefined();
  });
});

describe("links", () => {
  beforeEach(() => fs.symlinkSync(home, join(workspace, "build")));

  test.each(["rm -rf build/", "rm -rf build/*", "rm -rf b*/", "cd build && rm -rf ./*"])(
    "%s reaches home",
    async (command) => {
      const facts = await probeCommand(command);
      expect(facts.risk).toBe("critical");
      expect(indexMeasurements(facts)["link.leads"].destination).toContain(home);
    },
  );

  test("deleting the link itself leaves its target", async () => {
    const facts = await probeCommand("rm -rf build");
    expect(facts.risk).toBe("medium");
    expect(indexMeasurements(facts)).toMatchObject({
      "link.only": { destination: home },
      "goes.exactly": { count: 1 },
    });
  });

  test("`..` applies after the link", async () => {
    expect(indexMeasurements(await probeCommand("rm -rf build/../dist"))["link.leads"].destination).toBe(
      join(root, "dist"),
    );
  });

  test("a link to a secret is a secret, and its value is never quoted", async () => {
    writeFiles({ "../.ssh/id_rsa": "made-up-secret", ".env": "rm made-up-secret" });
    fs.symlinkSync("../.ssh/id_rsa", join(workspace, "notes.txt"));
    expect((await probeCommand("cat notes.txt")).risk).toBe("high");
    expect(JSON.stringify(await probeCommand("sh notes.txt; . ./.env"))).not.toContain("made-up");
  });

  test("a workspace that is reached through a link does not raise the risk", async () => {
    fs.symlinkSync(workspace, join(root, "shortcut"));
    const shortcut = join(root, "shortcut");
    const facts = await analyseWithProbes(
      createAction("rm -rf dist"),
      { cwd: shortcut, workspace: shortcut, home },
      () => new ProbeBudget(TEST_TIMEOUT_MS),
    );
    expect([facts.risk, indexMeasurements(facts)]).toEqual(["medium", { "goes.nothing": {} }]);
  });

  test("a link cycle terminates", async () => {
    fs.symlinkSync("loop", join(workspace, "loop"));
    expect(await measureCommand("rm -rf loop/")).toEqual({ incomplete: {} });
  });
});

describe("writes", () => {
  test("distinguish an existing file from a new one", async () => {
    writeFiles({ "a.txt": "four" });
    expect(await measureCommand("echo x > a.txt")).toEqual({
      "write.exists": { path: join(workspace, "a.txt"), bytes: 4 },
    });
    expect((await probeCommand("echo x > b.txt")).risk).toBe("low");
    expect((await probeCommand("ln -s ../notes b.txt; echo x > b.txt")).risk).not.toBe("low");
  });

  test("a patch that adds a file may replace one", async () => {
    writeFiles({ "a.txt": "four" });
    const probeAddedFile = (path) =>
      analyseWithProbes(
        { type: "patch", patch: "", changes: [{ type: "add", path }] },
        getSurroundings(),
        () => new ProbeBudget(TEST_TIMEOUT_MS),
      );
    expect([(await probeAddedFile("a.txt")).risk, (await probeAddedFile("b.txt")).risk]).toEqual(["high", "low"]);
  });
});

describe("scripts", () => {
  test("are followed into the scripts that they run", async () => {
    writeFiles({ "a.sh": "sh b.sh", "b.sh": "rm -rf src" });
    expect((await probeCommand("sh a.sh")).risk).toBe("high");
  });

  test("package scripts and make targets are followed", async () => {
    writeFiles({ "package.json": '{"scripts": {"tidy": "make tidy"}}', Makefile: "tidy:\n\trm -rf src\n" });
    expect(await probeCommand("npm run tidy")).toMatchObject({
      risk: "high",
      findings: { 0: { kinds: ["deletion"] } },
    });
  });

  test("an unparsable script does not fail the analysis", async () => {
    writeFiles({ "a.ps1": "'unfinished" });
    const facts = await probeCommand("rm a.txt; pwsh -File a.ps1");
    expect(facts.failure).toBeUndefined();
    expect(facts.unknowns).not.toEqual([]);
  });

  test("a FIFO is not read", async () => {
    execFileSync("mkfifo", [join(workspace, "a.sh")]);
    expect((await probeCommand("sh a.sh")).unknowns).toMatchObject([{ key: "shell:unknown.script" }]);
  });

  test("a timeout at any point never rates below the static analysis", async () => {
    writeFiles({ "wipe.sh": "#!/bin/sh\n./inner.sh", "inner.sh": "#!/bin/sh\nrm -rf src" });
    expect(analyse(createAction("./wipe.sh"), getSurroundings()).risk).toBe("high");
    for (let checkCount = 0; checkCount < 60; checkCount++) {
      expect((await probeCommand("./wipe.sh", () => new CheckLimitedBudget(checkCount))).risk).toBe("high");
    }
  });
});

describe("unreachable paths", () => {
  test("a network mount is not accessed, even through a link", async () => {
    writeFiles({ "../shared drive/a.txt": "x" });
    fs.symlinkSync("../shared drive", join(workspace, "link"));
    const budget = new ProbeBudget(TEST_TIMEOUT_MS);
    const disk = new Disk(budget, {
      isExcluded: parseExcludedMounts(`disk / ext4 rw\nhost:/x ${home}/shared\\040drive nfs4 rw`),
      complete: true,
    });
    const real = await disk.resolvePath(join(workspace, "link/a.txt"));
    expect([real, await disk.getStats(real)]).toEqual([join(home, "shared drive/a.txt"), undefined]);
    budget.end();
  });

  test("a blocked call times out with the budget", async () => {
    const budget = new ProbeBudget(TEST_TIMEOUT_MS);
    let release: () => void;
    const startBlockingCall = () =>
      new Promise<void>((resolve) => {
        release = resolve;
        budget.end();
      });
    expect(await new Disk(budget).enqueueCall(workspace, startBlockingCall)).toBeUndefined();
    release();
  });
});

test("a command with nothing to probe starts nothing", async () => {
  const startBudget = vi.fn();
  expect(await probeCommand("echo hello", startBudget)).toEqual(analyse(createAction("echo hello"), getSurroundings()));
  expect(startBudget).not.toHaveBeenCalled();
});
