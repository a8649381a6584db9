import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { createTemporaryDirectory } from "../../harness/environment/directory.ts";
import { ProbeBudget } from "../../src/analysis/probes/budget.ts";
import { analyseWithProbes } from "../../src/analysis/probes/index.ts";
import { RISKS } from "../../src/protocol/levels.ts";
import type { Report } from "../../src/protocol/report.ts";
import { buildReport } from "../../src/report/build.ts";
import { createCommandContext, SHELLS } from "../../src/report/command-context.ts";
import { createFixtureHome, runSetup, writeFileTree } from "./fixture-home.ts";
import { readJsonLines } from "./json-lines.ts";

/** Long enough that no result depends on the machine's load. */
export const DEFAULT_BUDGET_MS = 60_000;

const probedCommandSchema = z.object({
  kind: z.string(),
  /** Only analysed, never run. */
  command: z.string(),
  shell: z._default(z.enum(SHELLS), "bash"),
  risk: z.array(z.enum(RISKS)).check(z.minLength(1)),
  files: z._default(z.record(z.string(), z.string()), {}),
  /** Run with bash in the workspace, after `files` are written. */
  setup: z.optional(z.string()),
  /** Regular expressions that the report's prose must, and must not, match. */
  says: z.optional(z.string()),
  never: z.optional(z.string()),
});

export type ProbedCommand = z.infer<typeof probedCommandSchema>;

export function readProbedCommands(file: string): ProbedCommand[] {
  return readJsonLines(file, probedCommandSchema);
}

/** Every sentence and name of `report`, one a line, without the command itself. */
export function extractProse({ summary, risk_reasons, effects, scope, consequences }: Report): string {
  const effectTexts = effects.flatMap(({ text, targets }) => [text, ...targets]);
  const lines = [summary, ...risk_reasons, ...effectTexts, ...scope.known, ...scope.uncertain, ...consequences];
  return [...new Set(lines)].join("\n");
}

/** The report on `row.command`, with probes, in a temporary home. Sets `process.env.HOME` while it runs. */
export async function buildReportInFixtureHome(
  row: ProbedCommand,
  budgetMs: number = DEFAULT_BUDGET_MS,
): Promise<Report> {
  // Outside the temp directory, whose paths are rated lower than those of a home.
  const directory = createTemporaryDirectory();
  using cleanup = new DisposableStack();
  cleanup.defer(() => rmSync(directory, { recursive: true }));
  const home = join(directory, "home");
  const cwd = join(home, "project");
  createFixtureHome(home);
  writeFileTree(cwd, row.files);
  if (row.setup) runSetup(home, row.setup);
  const context = createCommandContext({ command: row.command, shell: row.shell, cwd, home });
  const originalEnvironment = process.env;
  // The probes' git reads its global configuration from these.
  process.env = { ...originalEnvironment, HOME: home, XDG_CONFIG_HOME: join(home, ".config") };
  try {
    return buildReport(
      await analyseWithProbes(context.action, context.surroundings, () => new ProbeBudget(budgetMs)),
      context,
    );
  } finally {
    process.env = originalEnvironment;
  }
}

export function listDisagreements({ risk, says, never }: ProbedCommand, report: Report): string[] {
  const prose = extractProse(report);
  return [
    ...(risk.includes(report.risk) ? [] : [`${report.risk}, not ${risk.join(" or ")}`]),
    ...(says && !new RegExp(says).test(prose) ? [`does not say /${says}/`] : []),
    ...(never && new RegExp(never).test(prose) ? [`says /${never}/`] : []),
  ];
}
