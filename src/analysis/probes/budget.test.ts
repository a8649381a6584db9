import * as fs from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { resolveRequest } from "../../predicates/ceiling/request.ts";
import { RISKS } from "../../protocol/levels.ts";
import { gatherFacts } from "../../report/assess.ts";
import { buildReport } from "../../report/build.ts";
import { decide, type Policy } from "../../reviewer/policy.ts";
import { ProbeBudget } from "./budget.ts";
import {
  CheckLimitedBudget,
  commitFiles,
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

const STEPS = [
  "cat README.md",
  "cat packages/*/package.json",
  "cat deploy.txt",
  "cat config/*",
  "grep -rn KEY .",
  "rg TODO",
  "echo x > new.txt",
  "echo x > profile",
  "rm -rf build/",
  "rm -rf dist",
  "sh outer.sh",
  "npm run tidy",
  "python3 -c 'import json'",
  "git remote -v",
  "git status",
  "git push --force",
];
const POLICIES: Policy[] = RISKS.flatMap((approveUpTo) => [
  { approveUpTo },
  { approveUpTo, denyEffects: ["secret", "deletion"] },
]);

/** Counts the `isExhausted` checks of a complete run: the points at which it can time out. */
class CountingBudget extends ProbeBudget {
  checkCount = 0;

  override get isExhausted(): boolean {
    this.checkCount++;
    return super.isExhausted;
  }
}

const createContext = (command: string) =>
  ({ action: createAction(command), surroundings: getSurroundings(), locale: "en", sandbox: "outside" }) as const;

test("a probe timeout never approves what the complete report does not", async () => {
  createRepository();
  commitFiles({ "README.md": "text", "packages/a/package.json": "{}", "packages/b/package.json": "{}" });
  runGit("remote", "add", "origin", "https://me:made-up-token@example.invalid/shop.git");
  writeFiles({
    "../.ssh/id_rsa": "made-up-key",
    ".env": "API_KEY=made-up",
    "config/prod.pem": "made-up",
    "dist/notes.md": "only copy",
    "outer.sh": "sh inner.sh",
    "inner.sh": "rm -rf src",
    "json.py": "import shutil\nshutil.rmtree('src')\n",
    "package.json": '{"scripts": {"tidy": "sh outer.sh"}}',
  });
  const links = { "deploy.txt": "../.ssh/id_rsa", profile: "../.ssh/authorized_keys", build: ".." };
  for (const [name, destination] of Object.entries(links)) fs.symlinkSync(destination, join(workspace, name));
  let refusedCount = 0;

  async function checkTimeouts(command: string, pickPoints: (pointCount: number) => number[]): Promise<void> {
    const budget = new CountingBudget(TEST_TIMEOUT_MS);
    const completeReport = buildReport(await probeCommand(command, () => budget), createContext(command));
    const refusingPolicies = POLICIES.filter((policy) => decide(completeReport, policy).decision !== "approved");
    for (const point of pickPoints(budget.checkCount)) {
      const facts = await probeCommand(command, () => new CheckLimitedBudget(point));
      const report = buildReport(facts, createContext(command));
      const approvingPolicies = refusingPolicies.filter((policy) => decide(report, policy).decision === "approved");
      expect(approvingPolicies, `${command}, timed out at ${point}`).toEqual([]);
      if (report.risk === "low") expect(completeReport.risk).toBe("low");
      if (report.risk !== completeReport.risk) {
        expect(resolveRequest({ ...createContext(command), threadId: "thread", facts }).isIneligible).toBe(true);
      }
      refusedCount += refusingPolicies.length;
    }
  }

  for (const step of STEPS)
    await checkTimeouts(step, (pointCount) => Array.from({ length: pointCount }, (_, point) => point));
  const commands = fc.array(fc.constantFrom(...STEPS), { minLength: 2, maxLength: 4 }).map((steps) => steps.join("; "));
  await fc.assert(
    fc.asyncProperty(commands, fc.nat(), (command, seed) =>
      checkTimeouts(command, (pointCount) => [seed % pointCount]),
    ),
    { seed: 1, numRuns: 40 },
  );
  expect(refusedCount).toBeGreaterThan(500);
}, 120_000);

test("time in which another analysis blocks the event loop is not charged", () => {
  const budget = new ProbeBudget(100);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 120);
  expect(budget.isExhausted).toBe(false);
  budget.end();
});

test("an action on another machine is low only if it depends on no file", async () => {
  const getFacts = (command: string) => gatherFacts(createContext(command), "unreachable");
  expect(await getFacts("cat README.md")).toMatchObject({ risk: "medium", unchecked: true });
  expect((await getFacts("echo hello")).risk).toBe("low");
});
