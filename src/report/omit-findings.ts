import type { Finding } from "../analysis/model/facts.ts";

const FILTER_KEYS = ["effects:processesText", "shell:prints"];
const CONTENT_READ_KEY = /^(?:files:(?:read(?:Broad|Secret)?|showsAll|searchesAll)|probes:readsSecret)$/;
const TREE_READ_KEY = /^files:(?:readBroad|showsAll)$/;

/** A filter or an `echo` is described only if the action does nothing else, and `$(date)` only if all of it is low. */
function omitFilters(findings: readonly Finding[]): readonly Finding[] {
  const isAboveLow = findings.some(({ risk }) => risk !== "low");
  const shownPrograms = new Set(
    findings.flatMap(({ key, wording, values }) => (key === "effects:inspects" && !wording ? [values?.program] : [])),
  );
  const isImplied = ({ wording, values, targets }: Finding): boolean =>
    wording === "getsInformation" && (isAboveLow || (targets.length === 0 && shownPrograms.has(values?.program)));
  const significant = findings.filter(
    (finding) => finding.risk !== "low" || !(FILTER_KEYS.includes(finding.key) || isImplied(finding)),
  );
  return significant.length > 0 ? significant : findings;
}

/** `finding` without the targets of `others`, or nothing if it has no more. */
function omitTargets(finding: Finding, others: readonly Finding[]): Finding[] {
  const paths = new Set(
    others.flatMap(({ place, targets }) => (place === finding.place ? targets.map(({ value }) => value) : [])),
  );
  const targets = finding.targets.filter(({ value }) => !paths.has(value));
  return targets.length > 0 || finding.targets.length === 0 ? [{ ...finding, targets }] : [];
}

export function readsContent({ key }: Finding): boolean {
  return CONTENT_READ_KEY.test(key);
}

/** Describes each path only by its most revealing read. */
function omitImpliedReads(findings: readonly Finding[]): readonly Finding[] {
  const reads = findings.filter(readsContent);
  if (reads.length === 0) return findings;
  const treeReads = reads.filter(({ key }) => TREE_READ_KEY.test(key));
  return findings.flatMap((finding) => {
    if (finding.risk !== "low") return [finding];
    if (finding.key === "files:read") return omitTargets(finding, treeReads);
    return finding.key === "files:list" && !finding.wording ? omitTargets(finding, reads) : [finding];
  });
}

/** Omits the findings that only repeat, less exactly, what another says of the same path. */
function omitRepeatedPaths(findings: readonly Finding[]): readonly Finding[] {
  const derivedWrites = findings.filter(({ wording }) => wording === "overwritesDerived");
  const extractions = findings.filter(({ key }) => key === "files:extract");
  return findings.flatMap((finding) => {
    if (finding.risk === "medium" && finding.wording === "writesFiles") return omitTargets(finding, derivedWrites);
    // A destination that is not known is listed only to record that.
    return finding.key === "files:list" && !finding.wording ? omitTargets(finding, extractions) : [finding];
  });
}

/** "Runs X." adds nothing to "Runs X, which probably deletes something." */
function omitRepeatedRuns(findings: readonly Finding[]): readonly Finding[] {
  const destructiveRuns = findings.filter(({ key }) => key === "shell:probablyDestroys");
  return findings.filter(
    ({ key, place, values }) =>
      key !== "shell:runsUnknown" ||
      !destructiveRuns.some((run) => run.place === place && run.values?.program === values?.program),
  );
}

/** The findings that get a sentence. */
export function omitRedundantFindings(findings: readonly Finding[]): readonly Finding[] {
  const remaining = omitRepeatedPaths(omitImpliedReads(omitRepeatedRuns(omitFilters(findings))));
  // That a malformed `find` would also search its roots is not worth a sentence.
  const significant = remaining.filter(({ key, isMalformed }) => !isMalformed || key !== "files:list");
  return significant.length > 0 ? significant : remaining;
}
