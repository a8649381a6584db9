// `preflight conform`:
// 1. Load the scenarios and checks as one case for each surface, and apply the filters.
// 2. Check the known-failures file, the output paths and that the executable starts.
// 3. Distribute the cases over vitest workers, which run each in a test environment.
// 4. Count the results by requirement, write the reports and set the exit code.

import { join } from "shlex";
import { createDatabaseTemplate } from "../../harness/database-template.ts";
import { DATABASE_TEMPLATE_VARIABLE } from "../../harness/environment/databases.ts";
import { createRunDirectory } from "../../harness/environment/directory.ts";
import { writeFile } from "../../harness/environment/fixtures.ts";
import { PATCHED_CODEX, PREFLIGHT } from "../package-files.ts";
import { getCaseId, type TestCase } from "../scenario/test-case.ts";
import { loadCases, selectCases } from "./catalogue.ts";
import { runMain } from "./command-line.ts";
import { getFailureCause } from "./failure-causes.ts";
import { renderHtmlReport } from "./html-report.ts";
import { findUnmatchedEntries, readKnownFailures } from "./known-failures.ts";
import { type ConformOptions, parseOptions } from "./options.ts";
import { type CaseResult, type ConformanceResult, countByRequirement, countResults, isFailure } from "./result.ts";
import { sanitizeText } from "./sanitize.ts";
import { findStartUpError, readVersion } from "./start-up-check.ts";
import { formatProgressLine, formatSummary } from "./terminal-report.ts";
import { runOnVitest } from "./vitest.ts";

/** Fewer cases don't save the time that a database template takes to create. */
const MIN_CASES_FOR_TEMPLATE = 10;

/** The command that runs one case again, against the same executable and fixtures. */
function formatRerunCommand(id: string, { codex, fixtures, reviewerTimeout }: ConformOptions): string {
  const options = Object.entries({ codex, fixtures, "reviewer-timeout": reviewerTimeout, scenario: id });
  return join([
    "preflight",
    "conform",
    ...options.flatMap(([name, value]) => (value ? [`--${name}`, String(value)] : [])),
  ]);
}

function printCases(cases: TestCase[]): number {
  for (const testCase of cases)
    console.log(
      `${sanitizeText(getCaseId(testCase))}\t${testCase.requirements.join(" ")}\t${sanitizeText(testCase.about)}`,
    );
  return 0;
}

async function runConformance(options: ConformOptions): Promise<number> {
  const { codex = PATCHED_CODEX, fixtures } = options;
  const catalogue = loadCases(fixtures);
  const cases = selectCases(catalogue, options);
  if (cases.length === 0) throw new Error("no case matches these filters; --list shows what there is");
  if (options.list) return printCases(cases);
  const knownFailures = options.knownFailures ? readKnownFailures(options.knownFailures) : [];
  const stale = findUnmatchedEntries(knownFailures, catalogue);
  for (const { source, pattern } of stale)
    console.log(`${source}: stale entry, as no case is named ${sanitizeText(pattern)}`);
  if (stale.length > 0) return 1;
  // A path that can't be written should stop the run before it starts, not lose its results.
  for (const path of [options.json, options.html, options.junit]) if (path) writeFile(path, "");

  const startMs = performance.now();
  const directory = createRunDirectory();
  // A caller's template comes from another build.
  delete process.env[DATABASE_TEMPLATE_VARIABLE];
  const version = await readVersion(codex);
  console.log(`Testing ${codex} (${version})\n`);
  const usesAppServer = cases.some(({ surface }) => surface === "app-server");
  const [startUpError, reviewerError] = await Promise.all([
    usesAppServer ? findStartUpError(codex, false) : undefined,
    usesAppServer && cases.some(({ usesReviewer }) => usesReviewer) ? findStartUpError(codex, true) : undefined,
  ]);
  if (startUpError) throw new Error(`${codex} app-server does not start: ${sanitizeText(startUpError)}`);
  // A build that fails here has the failure reported by the cases themselves.
  if (usesAppServer && cases.length >= MIN_CASES_FOR_TEMPLATE)
    await createDatabaseTemplate(codex, `${directory}/databases`).catch(() => {});
  const results: CaseResult[] = [];
  const printedCauses = new Set<string>();
  const target = { codex, preflight: PREFLIGHT, reviewerTimeoutMs: options.reviewerTimeout };
  await runOnVitest(directory, cases, { target, fixtures, knownFailures, reviewerError }, options, (result) => {
    const cause = isFailure(result) ? getFailureCause(result) : "";
    results.push(result.failure ? { ...result, rerun: formatRerunCommand(result.id, options) } : result);
    const total = options.shard ? undefined : cases.length;
    console.log(formatProgressLine(result, results.length, total, printedCauses.has(cause) ? "" : cause));
    printedCauses.add(cause);
  });

  const runResult: ConformanceResult = {
    ...{ version: 1, codex, codex_version: version, ...countResults(results) },
    duration_ms: Math.round(performance.now() - startMs),
    not_run: cases.length - results.length,
    requirements: countByRequirement(results),
    cases: results.toSorted((first, second) => first.id.localeCompare(second.id, "en")),
  };
  if (options.json) writeFile(options.json, `${JSON.stringify(runResult, null, 2)}\n`);
  if (options.html) writeFile(options.html, renderHtmlReport(runResult));
  console.log(formatSummary(runResult));
  if (runResult.failed > 0) return 1;
  if (runResult.not_run > 0 && !options.shard) throw new Error(`${runResult.not_run} cases did not run`);
  return 0;
}

// A consumer that closes the pipe early, such as `head`, ends the run.
process.stdout.on("error", () => process.exit(2));
await runMain(async () => runConformance(parseOptions(process.argv.slice(2))));
