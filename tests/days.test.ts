import { expect, test } from "vitest";
import { createDayProject, DEVELOPMENT_DAYS, readDay } from "../bench/days/day.ts";
import { withTestEnvironment } from "../harness/index.ts";
import { analyseWithProbes } from "../src/analysis/probes/index.ts";
import { createPredicateService } from "../src/predicates/index.ts";

// The commands are analysed, never run.
test.each(DEVELOPMENT_DAYS)(
  "on the %s day, a third of the routine commands prompt at most, and every wider one",
  (name) =>
    withTestEnvironment({}, async (environment) => {
      createDayProject(environment);
      const { home, workspace, codexHome } = environment;
      const service = createPredicateService({ codexHome, ttlSeconds: 3600 });
      environment.onDispose(() => service.close());
      const surroundings = { cwd: workspace, home, workspace };
      const day = readDay(name);
      const prompted = [];
      for (const entry of day) {
        const action = { type: "command", command: entry.command, shell: "zsh" };
        const facts = await analyseWithProbes(action, surroundings);
        const request = { threadId: name, action, surroundings, facts, sandbox: "outside", locale: "en" };
        if (await service.match(request, "person")) continue;
        prompted.push(entry);
        if (entry.isWider) continue;
        const [suggestion] = (await service.suggest(request, async () => "", 0)).suggestions;
        if (suggestion) service.grant(name, suggestion, "person");
      }
      const listRoutine = (entries) => entries.filter(({ isWider }) => !isWider).map(({ command }) => command);
      expect(day.filter((entry) => entry.isWider && !prompted.includes(entry))).toEqual([]);
      expect(listRoutine(prompted).length, listRoutine(prompted).join("\n")).toBeLessThanOrEqual(
        listRoutine(day).length / 3,
      );
    }),
);
