// Replays days of escalated commands through the gate, as a user who always takes the first predicate.
import { parseArgs } from "node:util";
import { createEscalatedCommand, type TestEnvironment, withTestEnvironment } from "../../harness/index.ts";
import { PATCHED } from "../executables.ts";
import { selectNames } from "../options.ts";
import { getMedian } from "../statistics.ts";
import { ALL_DAYS, type DayCommand, readDay } from "./day.ts";
import { startDayServer } from "./server.ts";

interface PromptRecord extends DayCommand {
  /** In all that the gate showed before the prompt. */
  wordCount: number;
}

async function replayDay(environment: TestEnvironment, day: readonly DayCommand[]): Promise<PromptRecord[]> {
  const server = await startDayServer(environment, PATCHED);
  const threadId = await server.startThread();
  const runCommand = (command: string): Promise<unknown> =>
    server.runTurn(threadId, environment.model.addScript([createEscalatedCommand(command)]).prompt);

  const records: PromptRecord[] = [];
  for (const entry of day) {
    const start = server.messages.length;
    server.onPrompt = ({ params }) => {
      const items = server.messages
        .slice(start)
        .flatMap(({ method, params }) => (method === "item/completed" ? params.item : []));
      const text = items.flatMap((item) => (item.id.startsWith("preflight-") ? item.text : [])).join(" ");
      records.push({
        ...entry,
        wordCount: text.split(/\s+/).filter((word: string) => /[\p{L}\p{N}]/u.test(word)).length,
      });
      if (entry.isWider) return "decline";
      const isPredicate = (option: unknown): boolean => /"\[[^"]*\]"\]/.test(JSON.stringify(option));
      return { decision: params.availableDecisions.find(isPredicate) ?? "accept" };
    };
    await runCommand(entry.command);
  }
  return records;
}

const { positionals } = parseArgs({ allowPositionals: true });
console.log("| Day | Routine commands that prompt | Wider commands that prompt | Median words before a prompt |");
console.log("| --- | --- | --- | --- |");
const wordCounts: number[] = [];
for (const name of selectNames(positionals, ALL_DAYS)) {
  const day = readDay(name);
  const records = await withTestEnvironment({}, (environment) => replayDay(environment, day));
  wordCounts.push(...records.map(({ wordCount }) => wordCount));
  const formatShare = (isWider: boolean): string =>
    [records, day].map((entries) => entries.filter((entry) => entry.isWider === isWider).length).join(" of ");
  console.log(
    `| ${name} | ${formatShare(false)} | ${formatShare(true)} | ${getMedian(records.map(({ wordCount }) => wordCount))} |`,
  );
  for (const { command } of records.filter(({ isWider }) => !isWider)) console.error(`  prompted: ${command}`);
}
console.log(`\nMedian words over all ${wordCounts.length} prompts: ${getMedian(wordCounts)}`);
