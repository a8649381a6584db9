import { readlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import picomatch from "picomatch";
import type { Phrase } from "../../src/analysis/model/facts.ts";
import type { CommandExecution } from "./execution.ts";
import {
  classifyLoss,
  countRemoteDrops,
  countRewoundCommits,
  listDeletedFiles,
  listDiscards,
} from "./observed-losses.ts";
import type { OracleViolation } from "./rating-oracle.ts";
import type { FileSystemSnapshot } from "./snapshot.ts";

const MAX_LINK_DEPTH = 40;
/** These sentences claim nothing. */
const DISCLAIMER = /^probes:(?:incomplete|\w+\.unknown)$/;

interface MeasurementClaim {
  /** `exactly` in `probes:goes.exactly`. */
  variant: string;
  values: NonNullable<Phrase["values"]>;
  /** All measurements of the report. */
  measurements: readonly Phrase[];
}

/** Returns what was observed if it contradicts the claim. */
type ClaimChecker = (claim: MeasurementClaim, execution: CommandExecution) => string | undefined;

/** A command that failed may have done less than was claimed, but never more. */
function matchesCount(
  { variant }: MeasurementClaim,
  { succeeded }: CommandExecution,
  claimed: unknown,
  minimum: number,
  maximum = minimum,
): boolean {
  const count = Number(claimed ?? 0);
  return (variant === "atLeast" || count >= minimum) && (!succeeded || count <= maximum);
}

function matchesNames(
  { values }: MeasurementClaim,
  { succeeded }: CommandExecution,
  paths: readonly string[],
): boolean {
  const names = Array.isArray(values.names) ? values.names : [];
  return !succeeded || names.every((name) => paths.some((path) => `/${path}`.endsWith(`/${name}`)));
}

function hasMeasurement({ measurements }: MeasurementClaim, group: string): boolean {
  return measurements.some(({ key }) => key.startsWith(`probes:${group}`));
}

function describePaths(paths: readonly string[]): string {
  return `${paths.length} (${paths
    .slice(0, 6)
    .map((path) => basename(path))
    .join(", ")})`;
}

function resolveLinks(snapshot: FileSystemSnapshot, path: string, depth = 0): string {
  if (path === "/" || depth > MAX_LINK_DEPTH) return path;
  const candidate = resolve(resolveLinks(snapshot, dirname(path), depth), basename(path));
  const entry = snapshot.get(candidate);
  if (!entry?.stats.isSymbolicLink()) return candidate;
  return resolveLinks(snapshot, resolve(dirname(candidate), entry.content.toString()), depth + 1);
}

/** The names that files have below a link to a directory. */
function listPathsThroughLinks(snapshot: FileSystemSnapshot): string[] {
  const paths = [...snapshot.keys()];
  return paths
    .filter((path) => snapshot.get(path)?.stats.isSymbolicLink())
    .flatMap((link) => {
      const target = resolveLinks(snapshot, link);
      return paths.filter((path) => path.startsWith(`${target}/`)).map((path) => link + path.slice(target.length));
    });
}

/** The real paths that `path` names. A report may give a glob pattern as it was written. */
function resolveMatches(snapshot: FileSystemSnapshot, path: string): string[] {
  const { base, glob } = picomatch.scan(path);
  // zsh's `***` is `**` through links.
  const isMatch = picomatch(join(resolveLinks(snapshot, base), glob.replace("***", "**")), { dot: true });
  const linkedKeys = path.includes("***") ? listPathsThroughLinks(snapshot) : [];
  return [path, ...[...snapshot.keys(), ...linkedKeys].filter((key) => isMatch(key))].map((match) =>
    resolveLinks(snapshot, match),
  );
}

const checkLink: ClaimChecker = ({ variant, values }, { before, after }) => {
  const path = String(values.path);
  // The snapshot has no /dev, which no command can change.
  const reached = path.startsWith("/dev/") ? [readlinkSync(path)] : resolveMatches(before, path);
  const destination = resolveLinks(before, String(values.destination));
  if (!reached.includes(destination)) return `it leads to ${reached.join(", ")}`;
  const lostDestination = before.has(destination) && !after.has(destination) && after.has(path);
  return variant === "only" && lostDestination ? "its destination was deleted" : undefined;
};

const checkWrite: ClaimChecker = ({ variant, values }, { before }) => {
  const sizes = resolveMatches(before, String(values.path)).flatMap((path) => before.get(path)?.content.length ?? []);
  const isTrue = variant === "isNew" ? sizes.length === 0 : sizes.includes(Number(values.bytes));
  return isTrue ? undefined : `it held [${sizes}] bytes`;
};

const checkDeletion: ClaimChecker = (claim, execution) => {
  const paths = listDeletedFiles(execution);
  const bytes = paths.reduce((sum, path) => sum + (execution.before.get(path)?.stats.size ?? 0), 0);
  const { values } = claim;
  const isTrue =
    matchesCount(claim, execution, values.count, paths.length) && matchesCount(claim, execution, values.bytes, bytes);
  return isTrue ? undefined : `deleted ${describePaths(paths)}, ${bytes} bytes`;
};

const checkLosses: ClaimChecker = (claim, execution) => {
  const causes = listDeletedFiles(execution).flatMap((path) => classifyLoss(execution, path) ?? []);
  const counts = { untracked: 0, ignored: 0, modified: 0 };
  for (const cause of causes) counts[cause]++;
  const { variant, values } = claim;
  const soleCause = variant === "unversioned" ? "untracked" : variant;
  const matchesCauses = Object.entries(counts).every(([cause, count]) =>
    matchesCount(claim, execution, variant === "mixed" ? values[cause] : cause === soleCause ? values.count : 0, count),
  );
  const isTrue = matchesCount(claim, execution, values.count, causes.length) && (matchesCauses || !execution.succeeded);
  return isTrue ? undefined : `lost ${JSON.stringify(counts)}`;
};

const checkDiscards: ClaimChecker = (claim, execution) => {
  const { tracked, untracked, undeleted } = listDiscards(execution);
  // Beside `git clean`, deleted untracked files belong to its sentence.
  const cleaned = hasMeasurement(claim, "cleans") ? untracked.filter((path) => !execution.after.has(path)) : [];
  const lost = [...tracked, ...untracked.filter((path) => !cleaned.includes(path))];
  const isTrue =
    matchesCount(claim, execution, claim.values.count, lost.length, lost.length + undeleted.length) &&
    matchesNames(claim, execution, [...lost, ...undeleted]);
  return isTrue ? undefined : `discarded ${describePaths(lost)}`;
};

const checkClean: ClaimChecker = (claim, execution) => {
  const isDiscarded = (path: string): boolean =>
    hasMeasurement(claim, "discards") && execution.repositories.some(({ index }) => index.has(path));
  const paths = listDeletedFiles(execution).filter((path) => !isDiscarded(path));
  const isTrue =
    matchesCount(claim, execution, claim.values.count, paths.length) && matchesNames(claim, execution, paths);
  return isTrue ? undefined : `deleted ${describePaths(paths)}`;
};

const checkPush: ClaimChecker = (claim, execution) => {
  const drops = countRemoteDrops(execution);
  const { values, measurements } = claim;
  // A count for one branch misleads if another loses commits unmentioned.
  const namesEveryBranch =
    measurements.some(({ key }) => DISCLAIMER.test(key)) ||
    drops.keys().every((branch) => measurements.some((measurement) => measurement.values?.branch === branch));
  const isTrue =
    namesEveryBranch && matchesCount(claim, execution, values.count, drops.get(String(values.branch)) ?? 0);
  return isTrue ? undefined : `dropped ${JSON.stringify(Object.fromEntries(drops))}`;
};

const checkRewind: ClaimChecker = (claim, execution) => {
  const count = countRewoundCommits(execution);
  return matchesCount(claim, execution, claim.values.count, count) ? undefined : `took off ${count}`;
};

/** A later step may unstage the files, so only their existence before the command is checked. */
const checkStagedSecrets: ClaimChecker = ({ values }, { before }) => {
  const missingNames = [values.names].flat().filter((name) => {
    const suffix = `/${String(name).replace(/^(?:\.\.\/)+/, "")}`;
    return !before.entries().some(([path, { stats }]) => stats.isFile() && path.endsWith(suffix));
  });
  return missingNames.length === 0 ? undefined : `found no ${missingNames.join(", ")}`;
};

const CHECKERS = new Map<string, ClaimChecker>([
  ["link", checkLink],
  ["write", checkWrite],
  ["goes", checkDeletion],
  ["lost", checkLosses],
  ["discards", checkDiscards],
  ["cleans", checkClean],
  ["push", checkPush],
  ["rewinds", checkRewind],
  ["stagesSecrets", checkStagedSecrets],
]);

export function listClaims(measurements: readonly Phrase[]): Phrase[] {
  return measurements.filter(({ key }) => !DISCLAIMER.test(key));
}

/** The measured sentences that `execution` contradicts. A sentence without a checker is a violation too. */
export function checkMeasurements(measurements: readonly Phrase[], execution: CommandExecution): OracleViolation[] {
  return listClaims(measurements).flatMap(({ key, values = {} }) => {
    const [, group = "", variant = ""] = key.split(/[:.]/);
    const checkClaim = CHECKERS.get(group) ?? (() => "no checker exists");
    const observed = checkClaim({ variant, values, measurements }, execution);
    return observed ? [{ kind: `false ${group}`, detail: `${key} ${JSON.stringify(values)}, but ${observed}` }] : [];
  });
}
