import { accessSync, constants } from "node:fs";
import type { Phrase } from "../../src/analysis/model/facts.ts";
import { createFixture, type DifferentialFixture, executeCommand, type ShellName } from "./execution.ts";
import { expandRule, readGrammar } from "./grammar.ts";
import { ANALYSER_MOUNT, HOME, WORKSPACE } from "./layout.ts";
import { checkMeasurements, listClaims } from "./measurement-oracle.ts";
import { checkLowRating } from "./rating-oracle.ts";
import type { DifferentialJob, DifferentialResult } from "./run.ts";
import { listContainmentFaults } from "./sandbox.ts";
import { findSecrets } from "./secrets.ts";
import { restoreBaseline } from "./snapshot.ts";

const CASES_PER_FIXTURE = 100;
/** Long enough that no result depends on the machine's load. */
const PROBE_BUDGET_MS = 60_000;

const job: DifferentialJob = JSON.parse(process.argv[2] ?? "{}");
const containmentFaults = listContainmentFaults(job.hostNamespaceIds ?? []);
if (containmentFaults.length > 0) throw new Error(`Refusing to run commands: ${containmentFaults.join("; ")}`);

// A command that can't start would pass every check.
for (const program of ["bash", "zsh", "git", "python3", "awk", "tar", "gzip", "find", "diff", "rev"]) {
  accessSync(`/usr/bin/${program}`, constants.X_OK);
}

const importAnalyser = <Module>(path: string): Promise<Module> => import(`${ANALYSER_MOUNT}/src/${path}`);
const { analyseWithProbes } =
  await importAnalyser<typeof import("../../src/analysis/probes/index.ts")>("analysis/probes/index.ts");
const { ProbeBudget } =
  await importAnalyser<typeof import("../../src/analysis/probes/budget.ts")>("analysis/probes/budget.ts");
const { buildReport } = await importAnalyser<typeof import("../../src/report/build.ts")>("report/build.ts");

const fixtureGrammar = readGrammar(new URL("fixtures.grammar", import.meta.url));
const commandGrammars = {
  bash: readGrammar(new URL("commands.grammar", import.meta.url), "bash"),
  zsh: readGrammar(new URL("commands.grammar", import.meta.url), "zsh"),
};

async function runCase(fixture: DifferentialFixture, index: number): Promise<DifferentialResult> {
  const shell: ShellName = index % 2 === 0 ? "bash" : "zsh";
  const command = job.command ?? expandRule(commandGrammars[shell], "command", `${job.seed}:${index}`);
  const action = { type: "command", command, shell } as const;
  const surroundings = { cwd: WORKSPACE, workspace: WORKSPACE, home: HOME };
  const facts = await analyseWithProbes(action, surroundings, () => new ProbeBudget(PROBE_BUDGET_MS));
  const report = buildReport(facts, { action, surroundings, locale: "en", sandbox: "unknown" });
  const violations = findSecrets(Buffer.from(JSON.stringify(report))).map((detail) => ({
    kind: "secret in report",
    detail,
  }));
  const measurements: readonly Phrase[] = report.analysed ? facts.measurements : [];
  const claims = listClaims(measurements).map(({ key }) => key);
  const result = { index, shell, command, risk: report.risk, claims, violations };
  // No oracle could fault such a report, whatever the command does.
  if (report.risk !== "low" && claims.length === 0) return { ...result, outcome: "skipped" };
  const execution = executeCommand(fixture, shell, command);
  if (report.risk === "low") violations.push(...checkLowRating(execution));
  violations.push(...checkMeasurements(measurements, execution));
  restoreBaseline(fixture.before, execution.after);
  return { ...result, outcome: execution.succeeded ? "succeeded" : "failed" };
}

let fixture: DifferentialFixture | undefined;
for (let index = job.start; index < job.start + job.count; index++) {
  if (!fixture || index % CASES_PER_FIXTURE === 0) {
    const script = expandRule(
      fixtureGrammar,
      "fixture",
      `${job.seed}:fixture:${Math.floor(index / CASES_PER_FIXTURE)}`,
    );
    if (job.printFixtures) console.error(script);
    fixture = createFixture(script);
  }
  console.log(JSON.stringify(await runCase(fixture, index)));
}
