import { parentPort } from "node:worker_threads";
import { MAX_STEPS } from "../../predicates/ceiling/request.ts";
import { gatherFacts } from "../../report/assess.ts";
import { type AssessmentJob, createAssessment } from "./assessment.ts";

parentPort?.on("message", async (job: AssessmentJob) => {
  const facts = await gatherFacts(job.context, job.probes);
  const assessment = await createAssessment(facts, job);
  // Receiving a message blocks the relay, and one step past the limit already bars every predicate.
  const steps = facts.steps.slice(0, MAX_STEPS + 1);
  parentPort?.postMessage({ ...assessment, facts: { ...facts, steps, questions: [], recoveryTargets: [] } });
});
