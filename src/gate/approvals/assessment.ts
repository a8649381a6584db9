import { once } from "node:events";
import { join } from "node:path";
import type { Worker } from "node:worker_threads";
import { analyse, createFailedFacts } from "../../analysis/analyse.ts";
import type { Facts } from "../../analysis/model/facts.ts";
import type { RecoveryRequest } from "../../analysis/model/recovery.ts";
import { ProbeBudget } from "../../analysis/probes/budget.ts";
import { planRecovery, type SnapshotLimits } from "../../analysis/recovery/plan.ts";
import { packageRoot } from "../../platform/package-root.ts";
import type { Report } from "../../protocol/report.ts";
import { gatherFacts, type ProbeMode } from "../../report/assess.ts";
import { buildReport } from "../../report/build.ts";
import type { ReportContext } from "../../report/context.ts";
import { addRecovery } from "../../report/recovery.ts";

/** The work that one analysis may do on the relay's event loop: about 20 ms. */
const INLINE_LIMITS: Readonly<Record<string, number>> = { words: 4000, characters: 64_000 };
const WORKER_IDLE_TIMEOUT_MS = 60_000;

export interface AssessmentJob {
  context: ReportContext;
  probes: ProbeMode;
  /** Set if an approval can take a snapshot. */
  snapshotLimits?: SnapshotLimits;
}

export interface Assessment {
  facts: Facts;
  report: Report;
  /** The snapshot that `report` promises. */
  recoveryRequest?: RecoveryRequest;
}

export async function createAssessment(
  facts: Facts,
  { context, probes, snapshotLimits }: AssessmentJob,
): Promise<Assessment> {
  const plan =
    probes === true && snapshotLimits ? await planRecovery(facts, context.surroundings, snapshotLimits) : undefined;
  const report = addRecovery(buildReport(facts, context), facts, plan, context);
  return { facts, report, recoveryRequest: report.recovery && plan?.request };
}

let idleWorker: { worker: Worker; timer: NodeJS.Timeout } | undefined;

/** Each job has a worker to itself, so that none waits for another. */
async function acquireWorker(): Promise<Worker> {
  const reused = idleWorker;
  idleWorker = undefined;
  clearTimeout(reused?.timer);
  const { Worker } = await import("node:worker_threads");
  return reused?.worker ?? new Worker(join(packageRoot, "dist", "assessment.worker.mjs"), { execArgv: [] });
}

function discardIdleWorker(): void {
  clearTimeout(idleWorker?.timer);
  void idleWorker?.worker.terminate();
  idleWorker = undefined;
}

async function assessInWorker(job: AssessmentJob): Promise<Assessment> {
  const worker = await acquireWorker();
  try {
    worker.postMessage(job);
    const [assessment] = await once(worker, "message");
    worker.unref();
    discardIdleWorker();
    idleWorker = { worker, timer: setTimeout(discardIdleWorker, WORKER_IDLE_TIMEOUT_MS).unref() };
    return assessment;
  } catch (error) {
    void worker.terminate();
    const facts = createFailedFacts(error, "high");
    return { facts, report: buildReport(facts, job.context) };
  }
}

/** Returns `undefined` as soon as an analysis exceeds `INLINE_LIMITS`. */
async function gatherFactsInline({ context, probes }: AssessmentJob): Promise<Facts | undefined> {
  let isTooLong = false;
  let budget: ProbeBudget | undefined;
  const startBudget = (): ProbeBudget => (budget = new ProbeBudget());
  const facts = await gatherFacts(context, probes, startBudget, (action, surroundings, evidence) => {
    const remaining = { ...INLINE_LIMITS };
    return analyse(action, surroundings, evidence, (unit, amount) => {
      remaining[unit] = (remaining[unit] ?? Number.POSITIVE_INFINITY) - amount;
      isTooLong ||= remaining[unit] < 0;
      if (!isTooLong) return;
      budget?.end();
      throw new Error(`The analysis exceeds the inline limit on ${unit}.`);
    });
  });
  return isTooLong ? undefined : facts;
}

/** Analyses an action and reports on it, in a worker thread if that would delay other threads' messages. */
export async function assessWithoutBlocking(job: AssessmentJob): Promise<Assessment> {
  const facts = await gatherFactsInline(job);
  return facts ? createAssessment(facts, job) : assessInWorker(job);
}
