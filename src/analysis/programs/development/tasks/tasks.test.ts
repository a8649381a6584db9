import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { recipes } from "../../../../../bench/fuzz/text.ts";
import { analyse } from "../../../analyse.ts";
import { createTextEvidence } from "../../../model/evidence.ts";

const cwd = "/home/dev/project";

function analyseWithFiles(command: string, files: Record<string, string>) {
  const texts = new Map(Object.entries(files).map(([name, text]) => [`${cwd}/${name}`, text]));
  const facts = analyse(
    { type: "command", command, shell: "bash" },
    { cwd, workspace: cwd, home: "/home/dev" },
    createTextEvidence(texts),
  );
  const deleted = facts.findings.filter(({ kinds }) => kinds.includes("deletion")).flatMap(({ targets }) => targets);
  return { ...facts, deleted: deleted.map(({ value }) => value.replace(`${cwd}/`, "")).sort() };
}

const createManifest = (scripts: object) => ({ "package.json": JSON.stringify({ scripts }) });

describe("package scripts", () => {
  test("a script with known source has no unknowns", () => {
    expect(analyseWithFiles("npm test", createManifest({ test: "vitest run" }))).toMatchObject({
      risk: "medium",
      unknowns: [],
    });
  });

  test("a script is rated by its source, not its name", () => {
    expect(analyseWithFiles("npm run db:reset", createManifest({ "db:reset": "echo no" })).risk).toBe("medium");
    expect(analyseWithFiles("yarn lint", createManifest({ lint: "rm -rf ~" })).risk).toBe("critical");
  });

  test("pre and post scripts, nested scripts and arguments are followed", () => {
    const files = createManifest({ prex: "rm -rf a", x: "npm run y && rm -rf", y: "rm -rf b", postx: "rm -rf c" });
    expect(analyseWithFiles("npm run x -- d", files).deleted).toEqual(["a", "b", "c", "d"]);
  });

  test("an install runs the project's own install scripts without --ignore-scripts", () => {
    const files = createManifest({ postinstall: "rm -rf src" });
    expect(analyseWithFiles("npm ci", files).deleted).toEqual(["src"]);
    expect(analyseWithFiles("npm ci --ignore-scripts", files).deleted).toEqual([]);
  });

  test("a script takes precedence over the program of the same name", () => {
    expect(analyseWithFiles("pnpm tsc", createManifest({ tsc: "rm -rf src" })).deleted).toEqual(["src"]);
  });

  test("a byte order mark is ignored", () => {
    const files = { "package.json": `\uFEFF${createManifest({ x: "rm -rf src" })["package.json"]}` };
    expect(analyseWithFiles("npm run x", files).deleted).toEqual(["src"]);
  });

  test.each([
    ["another package's script", "npm run x -w web", createManifest({ x: "true" })],
    ["a broken manifest", "npm run x", { "package.json": "{" }],
    ["a script that cannot be parsed", "npm run x", createManifest({ x: "if then (" })],
    ["a name that objects inherit", "npm run constructor", createManifest({})],
  ])("%s is unknown", (_, command, files) => {
    const facts = analyseWithFiles(command, files);
    expect(facts.failure).toBeUndefined();
    expect(facts.unknowns).not.toEqual([]);
  });

  test("the analysis of a recursive script terminates", () => {
    expect(analyseWithFiles("npm run x", createManifest({ x: "npm run x; rm -rf src" })).deleted).toEqual(["src"]);
  });

  test("composer scripts may be lists that name other scripts", () => {
    const files = { "composer.json": JSON.stringify({ scripts: { x: ["@y", "rm -rf a"], y: "rm -rf b" } }) };
    expect(analyseWithFiles("composer x", files).deleted).toEqual(["a", "b"]);
  });
});

describe("make", () => {
  const Makefile =
    "OUT ?= build\n.PHONY: all\nall: clean # first\n\t@echo $@\n\nclean:\n\t-$(RM) -r \\\n\t  $(OUT)\nwipe:\n\trm -rf ~\n";

  test.each([Makefile, `\uFEFF${Makefile.replaceAll("\n", "\r\n")}`])("follows the first target only", (text) => {
    expect(analyseWithFiles("make", { Makefile: text })).toMatchObject({
      risk: "medium",
      deleted: ["build"],
      unknowns: [],
    });
  });

  test("command-line variables override the Makefile's", () => {
    expect(analyseWithFiles("make clean OUT=src", { Makefile })).toMatchObject({ risk: "high", deleted: ["src"] });
  });

  test("follows $(shell) and $(MAKE)", () => {
    const files = {
      Makefile: "X := $(shell rm -rf a)\nall:\n\t$(MAKE) -C sub\n",
      "sub/Makefile": "all:\n\trm -rf b\n",
    };
    expect(analyseWithFiles("make", files).deleted).toEqual(["a", "sub/b"]);
  });

  test.each(["include other.mk\nall:\n\ttrue\n", "all:\n\t$(TOOL) run\n", "A = $(A)$(A)$(A)$(A)\nall:\n\t$(A)\n"])(
    "reports the unexpanded part of %j as unknown",
    (text) => {
      const facts = analyseWithFiles("make", { Makefile: text });
      expect(facts.risk).toBe("medium");
      expect(facts.unknowns.map(({ key }) => key)).toContain("development:unknown.partOfTask");
    },
  );
});

describe("just", () => {
  const justfile =
    'out := "dist"\n\nbuild: (wipe "x")\n  @rm -rf {{out}}\n\nwipe dir="coverage":\n  rm -rf {{ dir }}\n';

  test("substitutes variables and arguments", () => {
    expect(analyseWithFiles("just wipe", { justfile }).deleted).toEqual(["coverage"]);
    expect(analyseWithFiles("just wipe src", { justfile }).deleted).toEqual(["src"]);
  });

  test("reports a dependency's arguments as unknown", () => {
    expect(analyseWithFiles("just", { justfile }).unknowns).not.toEqual([]);
  });
});

test("a force push is rated by the branch that the probes found", () => {
  expect(analyseWithFiles("git push -f", { ".git/HEAD": "ref: refs/heads/main\n" }).risk).toBe("critical");
  expect(analyseWithFiles("git push -f", { ".git/HEAD": "ref: refs/heads/topic\n" })).toMatchObject({
    risk: "high",
    unknowns: [],
  });
});

test("no task file makes the analysis fail or rates a task low", async () => {
  await fc.assert(
    fc.property(recipes, fc.constantFrom("make", "just"), (text, command) => {
      const facts = analyseWithFiles(command, { Makefile: text, justfile: text });
      expect(facts.failure).toBeUndefined();
      expect(facts.risk).not.toBe("low");
    }),
    { seed: 1, numRuns: 300 },
  );
});
