import { test } from "vitest";
import { runProcess } from "../../harness/index.ts";
import { getModelInput, readRecordedTurns, readSavedConfig, runOnBothBuilds, summarizeOutput } from "./compare.ts";
import { EXEC_CASES } from "./exec-cases.ts";

test.concurrent.for(Object.entries(EXEC_CASES))(
  "%s",
  async ([, { runs, stdin, code = 0, prepare, ...options }], { expect }) => {
    const { stock, patched } = await runOnBothBuilds(options, async (environment, codex) => {
      prepare?.(environment);
      const results = [];
      for (const line of runs) {
        const session = environment.model.requests[0]?.threadId ?? "";
        results.push(
          summarizeOutput(await runProcess(environment, codex, line.replace("ID", session).split(" "), { stdin })),
        );
      }
      const [turns, config, file] = [
        readRecordedTurns(environment),
        readSavedConfig(environment),
        environment.read("last.txt"),
      ];
      return { results, turns, config, file, model: getModelInput(environment) };
    });
    expect(patched).toEqual(stock);
    expect(patched.results.at(-1).code).toBe(code);
  },
);
