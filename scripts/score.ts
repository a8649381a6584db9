import { readRatedCommands, scoreCommands } from "./score/score.ts";

const [file] = process.argv.slice(2);
if (!file) throw new Error("Usage: node scripts/score.ts FILE");

const { faults, ...figures } = scoreCommands(readRatedCommands(file));
for (const fault of faults) console.log(fault);
for (const [name, { count, of }] of Object.entries(figures)) {
  console.log(`${name.padEnd(12)} ${count} of ${of} (${of === 0 ? 0 : ((100 * count) / of).toFixed(1)}%)`);
}
