// Adds evidence from the local file system to an analysis:
// 1. Analyse the action's text. The facts list the paths and questions that the rating depends on.
// 2. Resolve those paths and run the probers, read-only and within a time budget.
// 3. Analyse again with the evidence, and repeat from step 2 until no evidence is added.
// 4. Mark anything unanswered as unchecked, so that a timeout never lowers the risk.
// 5. Measure what would be deleted, overwritten or discarded.

import { getHigherRisk, riskExceeds } from "../../protocol/levels.ts";
import { analyse } from "../analyse.ts";
import type { Action, Surroundings } from "../model/action.ts";
import type { Facts } from "../model/facts.ts";
import { ProbeBudget } from "./budget.ts";
import { Disk } from "./disk.ts";
import { EvidenceCollector, listUncheckedPaths } from "./evidence-collector.ts";
import { createGit } from "./git.ts";
import { measureEffects } from "./measure.ts";

/** A script may run another, which is only known once the first has been read. */
const MAX_ROUNDS = 12;
/** In these first rounds, a long script is not evaluated to its end while its imports are unread. */
const MAX_DEFERRING_ROUNDS = 4;

/** Lists `paths` as not known, so that the action is not low and nothing approves it automatically. */
function markUnchecked(facts: Facts, paths: readonly string[], key = "probes:unchecked"): Facts {
  if (paths.length === 0) return facts;
  const unknown = { key, values: { name: paths } };
  return {
    ...facts,
    risk: getHigherRisk("medium", facts.risk),
    unknowns: [...facts.unknowns, unknown],
    unchecked: true,
  };
}

/** For an action on another machine, where no probe can answer what `facts` depends on. */
export function markUnreachable(facts: Facts): Facts {
  return markUnchecked(facts, listUncheckedPaths(facts));
}

/** Alternates probes and analyses until the probes find nothing new. */
async function refineFacts(
  action: Action,
  collector: EvidenceCollector,
  staticFacts: Facts,
  runAnalysis: typeof analyse,
): Promise<Facts> {
  let facts = staticFacts;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const hasNewEvidence = await collector.collectEvidence(facts);
    if (!hasNewEvidence && !facts.isDeferred) break;
    const allowsDeferral = hasNewEvidence && round < MAX_DEFERRING_ROUNDS;
    let updatedFacts = runAnalysis(action, collector.surroundings, { ...collector.evidence, allowsDeferral });
    // If a script can't be analysed, fall back to analysing the command without its text.
    if (updatedFacts.failure) {
      collector.discardLatestTexts();
      updatedFacts = runAnalysis(action, collector.surroundings, collector.evidence);
    }
    if (updatedFacts.failure) return markUnchecked(facts, [collector.surroundings.cwd]);
    facts = updatedFacts;
  }
  const unchecked = listUncheckedPaths(facts, collector);
  return markUnchecked(
    unchecked.length > 0 && riskExceeds(staticFacts.risk, facts.risk) ? staticFacts : facts,
    unchecked,
  );
}

/** Analyses `action` with evidence from the local file system, within the budget. Never rejects. */
export async function analyseWithProbes(
  action: Action,
  surroundings: Surroundings,
  startBudget: () => ProbeBudget = () => new ProbeBudget(),
  runAnalysis: typeof analyse = analyse,
): Promise<Facts> {
  const staticFacts = runAnalysis(action, surroundings);
  if (!staticFacts.wanted?.length && !staticFacts.questions?.length) return staticFacts;
  const budget = startBudget();
  let facts = markUnchecked(staticFacts, [surroundings.cwd]);
  try {
    const disk = new Disk(budget);
    const collector = new EvidenceCollector({ disk, git: createGit(disk, surroundings) }, surroundings);
    facts = await refineFacts(action, collector, staticFacts, runAnalysis);
    facts = markUnchecked(facts, [...collector.partlyScannedPaths], "probes:partlyScanned");
    budget.startCounting();
    return { ...facts, measurements: await measureEffects(collector, facts) };
  } catch {
    return { ...facts, measurements: [{ key: "probes:incomplete" }] };
  } finally {
    budget.end();
  }
}
