// Decides what a snapshot will hold, and what the report may therefore promise:
// 1. The rules have recorded a target for each finding whose local effect they can resolve (record.ts).
// 2. Resolve the targets to paths and refs (select.ts). The snapshot repeats this step after the approval.
// 3. Every target that failed, and every destructive finding without a target, is a gap.
import { posix } from "node:path";
import { riskExceeds } from "../../protocol/levels.ts";
import type { Surroundings } from "../model/action.ts";
import type { Facts, Finding } from "../model/facts.ts";
import type { RecoveryGap, RecoveryPlan, RecoveryRequest } from "../model/recovery.ts";
import { isSecretPath } from "../paths/secrets.ts";
import { ProbeBudget } from "../probes/budget.ts";
import { Disk } from "../probes/disk.ts";
import { createGit } from "../probes/git.ts";
import type { ProbeContext } from "../probes/probe-context.ts";
import { findRepositoryRoot, isModified, readIndex } from "../probes/repository.ts";
import type { SelectedPath } from "./path-selector.ts";
import { mayLoseData, selectSnapshotContent, type TargetResult } from "./select.ts";

/** Enough for tens of thousands of files. A target that takes longer is not promised. */
const PLAN_TIMEOUT_MS = 2000;
const MAX_EXAMPLES = 3;
const MAX_EXAMINED_FILES = 500;
/** These lose nothing, or accompany another finding that has the target. */
const LOSSLESS_KEY = /^(?:files:(?:move|moveOntoOne|trash|deleteEmpty|emptiesInput|wipesMany)|actions:moves)$/;
const ERASE_KEY = "files:shred";

export type SnapshotLimits = Pick<RecoveryRequest, "storeDirectory" | "maxBytes">;

function isDestructive({ key, kinds }: Finding): boolean {
  const isForcePush = kinds.includes("force") && kinds.includes("network_write");
  return !LOSSLESS_KEY.test(key) && (isForcePush || kinds.includes("deletion") || kinds.includes("overwrite"));
}

/** A wildcard stands for its directory, and an unknown target for every path. */
function listErasedPaths({ findings }: Facts): string[] {
  const targets = findings.flatMap(({ key, targets, place }) => (key === ERASE_KEY && !place ? targets : []));
  return targets.map(({ value, resolved }) => (resolved && value.replace(/\/[^/*?[]*[*?[].*/s, "")) || "/");
}

function listGaps({ findings, unknowns }: Facts, results: readonly TargetResult[]): RecoveryGap[] {
  const resolvedKeys = new Set(results.map(({ target }) => target.key));
  const findingGaps = findings.flatMap((finding): RecoveryGap[] => {
    const { key, kinds, place } = finding;
    if (kinds.includes("network_write") || (place && isDestructive(finding))) return ["remote"];
    if (key === ERASE_KEY) return ["erased"];
    return (isDestructive(finding) && !resolvedKeys.has(key)) || kinds.includes("execution") ? ["other"] : [];
  });
  const targetGaps = results.flatMap(({ failure, omissions }) => (failure ? [failure.gap] : omissions));
  const hasUnknowns = unknowns.some(({ key }) => key !== "shell:unknown.selection");
  return [...new Set<RecoveryGap>([...targetGaps, ...findingGaps, ...(hasUnknowns ? ["unknown" as const] : [])])];
}

function getCoverage(results: readonly TargetResult[]): RecoveryPlan["coverage"] {
  const isWhole = ({ failure, omissions }: TargetResult): boolean =>
    !failure && omissions.every((gap) => gap === "build");
  const groups = [...Map.groupBy(results, ({ target }) => target.key)];
  return Object.fromEntries(
    groups
      .filter(([, group]) => group.some(({ losesData }) => losesData))
      .map(([key, group]) => [key, group.every(isWhole) ? "full" : "partial"]),
  );
}

/** A few of `files`, those that git can't restore first. */
async function chooseExamples(probeContext: ProbeContext, files: readonly SelectedPath[]): Promise<string[]> {
  const paths = files.map(({ path }) => path);
  const root = paths[MAX_EXAMPLES] && (await findRepositoryRoot(probeContext.disk, posix.dirname(paths[0] as string)));
  const index = root ? await readIndex(probeContext, root, root, [":/"]) : undefined;
  const unrecoverable: string[] = [];
  for (const { path, stats } of index ? files.slice(0, MAX_EXAMINED_FILES) : []) {
    const entry = index?.files.get(path);
    if (!entry || (stats && (await isModified(probeContext.disk, { path, stats }, entry)))) unrecoverable.push(path);
    if (unrecoverable.length === MAX_EXAMPLES) break;
  }
  return (unrecoverable.length > 0 ? unrecoverable : paths).slice(0, MAX_EXAMPLES);
}

/** A plan that promises no snapshot. */
export function createEmptyPlan(gaps: RecoveryGap[]): RecoveryPlan {
  const lists = { examplePaths: [], secretPaths: [], refNames: [], pushedBranches: [] };
  return { ...lists, fileCount: 0, byteCount: 0, includesIndex: false, includesStash: false, gaps, coverage: {} };
}

async function createPlan(
  probeContext: ProbeContext,
  facts: Facts,
  request: RecoveryRequest,
): Promise<RecoveryPlan | undefined> {
  const resolved = (await mayLoseData(probeContext, request))
    ? await selectSnapshotContent(probeContext, request)
    : undefined;
  if (!resolved?.results.some(({ losesData }) => losesData)) {
    const results = resolved
      ? resolved.results
      : request.targets.map((target) => ({ target, omissions: [], losesData: false }));
    const gaps = listGaps(facts, results).filter((gap) => gap !== "build");
    const isSerious = facts.findings.some((finding) => riskExceeds(finding.risk, "medium") && isDestructive(finding));
    return gaps.length > 0 && (isSerious || gaps.includes("limit")) ? createEmptyPlan(gaps) : undefined;
  }
  const { selection, selectedPaths, results } = resolved;
  const files = selectedPaths.filter(({ isLost, stats }) => isLost && !stats?.isDirectory());
  const localRepositories = selection.repositories.filter(({ push }) => !push);
  const refs = localRepositories.flatMap(({ refs }) => refs.filter((name) => name !== "HEAD" || refs.length === 1));
  return {
    request: { ...request, targets: results.flatMap(({ target, failure }) => (failure ? [] : [target])) },
    fileCount: files.length,
    byteCount: files.reduce((sum, { stats }) => sum + (stats?.size ?? 0), 0),
    examplePaths: await chooseExamples(probeContext, files),
    secretPaths: selectedPaths.flatMap(({ path, stats }) =>
      stats?.isFile() && isSecretPath(path.toLowerCase()) ? [path] : [],
    ),
    refNames: [...new Set(refs.map((name) => name.replace(/^refs\/(?:heads|tags|remotes)\//, "")))],
    includesIndex: localRepositories.some(({ includesIndex }) => includesIndex),
    includesStash: localRepositories.some(({ includesStash }) => includesStash),
    pushedBranches: selection.repositories.flatMap(({ push }) => (push ? [`${push.remote}/${push.branch}`] : [])),
    gaps: listGaps(facts, results),
    coverage: getCoverage(results),
  };
}

/** Returns undefined for an action that loses nothing. */
export async function planRecovery(
  facts: Facts,
  surroundings: Surroundings,
  limits: SnapshotLimits,
  timeoutMs: number = PLAN_TIMEOUT_MS,
): Promise<RecoveryPlan | undefined> {
  const { recoveryTargets: targets = [], findings } = facts;
  if (facts.failure || (!findings.some(isDestructive) && targets.every(({ type }) => type === "modify")))
    return undefined;
  const disk = new Disk(new ProbeBudget(timeoutMs));
  try {
    const request = { ...limits, targets, erasedPaths: listErasedPaths(facts) };
    return await createPlan({ disk, git: createGit(disk, surroundings) }, facts, request);
  } finally {
    disk.budget.end();
  }
}
