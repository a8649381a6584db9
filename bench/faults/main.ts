import { parseArgs } from "node:util";
import { parseIntegerOption, selectNames } from "../options.ts";
import { runInboxKillTests } from "./inbox-kills.ts";
import { planKillTests, runKillTest } from "./kills.ts";
import { runBackpressureTest, runConcurrencyTest, runSoakTest } from "./load.ts";
import { killStateCounts } from "./snapshot-kills.ts";

const { values, positionals } = parseArgs({
  options: { seed: { type: "string", default: "1" }, kills: { type: "string", default: "1000" } },
  allowPositionals: true,
});
const selected = selectNames(positionals, ["soak", "concurrency", "backpressure", "kills", "inbox"]);
const killCount = parseIntegerOption("kills", values.kills, 0);
const seed = parseIntegerOption("seed", values.seed);

if (selected.includes("soak")) {
  console.log("The gate after each tenth of 10,000 approvals:");
  console.table(await runSoakTest(10_000));
}
if (selected.includes("concurrency")) {
  await runConcurrencyTest(50);
  console.log("50 threads at once: each decision reached its own request.");
}
if (selected.includes("backpressure")) {
  console.log("The gate before, and while, a client reads none of 100 MB:");
  console.table(await runBackpressureTest(100));
}
if (selected.includes("kills")) {
  const killTests = await planKillTests(killCount, seed);
  const queue = killTests.values();
  let failureCount = 0;
  const runWorker = async (): Promise<void> => {
    for (const killTest of queue) {
      await runKillTest(killTest).catch((error: Error) => {
        failureCount++;
        console.log(`${JSON.stringify(killTest)}\n${error.message}`);
      });
    }
  };
  await Promise.all([runWorker(), runWorker(), runWorker()]);
  console.log(`${killTests.length} kills: ${failureCount} failed.`);
  console.table(killStateCounts);
  if (failureCount > 0) process.exitCode = 1;
}
if (selected.includes("inbox")) {
  const inboxKillCount = Math.ceil(killCount / 10);
  await runInboxKillTests(inboxKillCount, seed);
  console.log(`${inboxKillCount} kills around the inbox: nothing unapproved ran, and no entry remained.`);
}
