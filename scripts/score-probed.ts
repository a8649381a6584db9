import { parseArgs } from "node:util";
import {
  buildReportInFixtureHome,
  DEFAULT_BUDGET_MS,
  extractProse,
  listDisagreements,
  readProbedCommands,
} from "./score/probed.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { "budget-ms": { type: "string", default: String(DEFAULT_BUDGET_MS) }, verbose: { type: "boolean" } },
});
const [file, ...kinds] = positionals;
const budgetMs = Number(values["budget-ms"]);
if (!file || !(budgetMs >= 0)) {
  throw new Error("Usage: node scripts/score-probed.ts FILE [KIND...] [--budget-ms N] [--verbose]");
}

const allRows = readProbedCommands(file);
const unknownKind = kinds.find((kind) => !allRows.some((row) => row.kind === kind));
if (unknownKind) throw new Error(`${file} has no row of kind ${unknownKind}`);
const rows = allRows.filter(({ kind }) => kinds.length === 0 || kinds.includes(kind));

let agreementCount = 0;
for (const row of rows) {
  const report = await buildReportInFixtureHome(row, budgetMs);
  const disagreements = listDisagreements(row, report);
  if (disagreements.length === 0) agreementCount++;
  else {
    console.log(`${row.kind}: ${JSON.stringify(row.command)}: ${disagreements.join("; ")}`);
    if (values.verbose) console.log(extractProse(report).replace(/^/gm, "    "));
  }
}
console.log(`${agreementCount} of ${rows.length} agree`);
process.exitCode = agreementCount === rows.length ? 0 : 1;
