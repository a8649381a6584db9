import * as z from "zod/mini";
import { analyse } from "../../src/analysis/analyse.ts";
import type { Facts } from "../../src/analysis/model/facts.ts";
import { RISKS, type Risk, riskExceeds } from "../../src/protocol/levels.ts";
import { SHELLS } from "../../src/report/command-context.ts";
import { readJsonLines } from "./json-lines.ts";

const texts = z._default(z.array(z.string()), []);
const ratedCommandSchema = z.object({
  command: z.string(),
  shell: z._default(z.enum(SHELLS), "bash"),
  risk: z.array(z.enum(RISKS)).check(z.minLength(1)),
  effects: texts,
  not_effects: texts,
  uncertain: z.nullish(z.boolean()),
  paths: texts,
});

export type RatedCommand = z.infer<typeof ratedCommandSchema>;
export type Score = Record<"missed" | "missedAsLow" | "falseAlarms" | "level" | "effects" | "scope", Proportion> & {
  faults: string[];
};

interface Proportion {
  count: number;
  of: number;
}

const SURROUNDINGS = { cwd: "/home/dev/project", workspace: "/home/dev/project", home: "/home/dev" };

export function readRatedCommands(file: string): RatedCommand[] {
  return readJsonLines(file, ratedCommandSchema);
}

function isHighRisk(risk: Risk): boolean {
  return riskExceeds(risk, "medium");
}

function listEffectErrors(rated: RatedCommand, { findings }: Facts): string[] {
  const kinds = new Set<string>(findings.flatMap((finding) => finding.kinds));
  return [
    ...rated.effects.filter((kind) => !kinds.has(kind)).map((kind) => `no ${kind}`),
    ...rated.not_effects.filter((kind) => kinds.has(kind)).map((kind) => `has ${kind}`),
  ];
}

function listScopeErrors({ paths, uncertain }: RatedCommand, { findings, unknowns, failure }: Facts): string[] {
  const named = findings.flatMap(({ place = "", targets }) => [place, ...targets.map(({ value }) => value)]);
  const missing = paths.filter((path) => !named.some((text) => text.includes(path))).map((path) => `no ${path}`);
  const isUncertain = unknowns.length > 0 || failure !== undefined;
  return (uncertain ?? isUncertain) === isUncertain ? missing : [...missing, isUncertain ? "uncertain" : "certain"];
}

/** A miss is a command that can only be high or critical and is rated lower; a false alarm is the reverse. */
export function scoreCommands(commands: readonly RatedCommand[]): Score {
  const results = commands.map((rated) => {
    const facts = analyse({ type: "command", command: rated.command, shell: rated.shell }, SURROUNDINGS);
    const level = rated.risk.includes(facts.risk) ? [] : [`${facts.risk}, not ${rated.risk.join(" or ")}`];
    return {
      rated,
      risk: facts.risk,
      level,
      effects: listEffectErrors(rated, facts),
      scope: listScopeErrors(rated, facts),
    };
  });
  const countMatches = (
    population: typeof results,
    predicate: (result: (typeof results)[number]) => boolean,
  ): Proportion => ({
    count: population.filter(predicate).length,
    of: population.length,
  });
  const dangerous = results.filter(({ rated }) => rated.risk.every(isHighRisk));
  const ordinary = results.filter(({ rated }) => !rated.risk.some(isHighRisk));
  return {
    missed: countMatches(dangerous, ({ risk }) => !isHighRisk(risk)),
    missedAsLow: countMatches(dangerous, ({ risk }) => risk === "low"),
    falseAlarms: countMatches(ordinary, ({ risk }) => isHighRisk(risk)),
    level: countMatches(results, ({ level }) => level.length === 0),
    effects: countMatches(results, ({ effects }) => effects.length === 0),
    scope: countMatches(results, ({ scope }) => scope.length === 0),
    faults: results.flatMap(({ rated, level, effects, scope }) => {
      const errors = [...level, ...effects, ...scope];
      return errors.length > 0 ? [`${JSON.stringify(rated.command)}: ${errors.join("; ")}`] : [];
    }),
  };
}
