import { REQUIREMENT_IDS, REQUIREMENTS, type Requirement } from "../scenario/requirements.ts";
import type { SurfaceName } from "../scenario/test-case.ts";

export interface CaseFailure {
  message: string;
  expected?: string;
  actual?: string;
  trace?: string;
  screen?: string;
}

export interface CaseResult {
  id: string;
  about: string;
  surface: SurfaceName;
  requirements: string[];
  /** `known` failed as the known-failures file says. `stale` is listed there, but passed. */
  outcome: "passed" | "failed" | "known" | "stale";
  duration_ms: number;
  failure?: CaseFailure;
  /** With a failure: the scenario's setup and steps as TOML, and the command that runs the case again. */
  steps?: string;
  rerun?: string;
}

export interface ResultCounts {
  status: "pass" | "fail" | "known";
  passed: number;
  failed: number;
  known: number;
}

export interface ConformanceResult extends ResultCounts {
  version: 1;
  codex: string;
  codex_version: string;
  duration_ms: number;
  /** Cases that were chosen but left out by --bail or --shard. */
  not_run: number;
  requirements: (Omit<Requirement, "profile"> & { profile: string } & ResultCounts)[];
  cases: CaseResult[];
}

export function isFailure({ outcome }: CaseResult): boolean {
  return outcome === "failed" || outcome === "stale";
}

export function countResults(cases: CaseResult[]): ResultCounts {
  const failed = cases.filter(isFailure).length;
  const known = cases.filter(({ outcome }) => outcome === "known").length;
  return { status: failed ? "fail" : known ? "known" : "pass", passed: cases.length - failed - known, failed, known };
}

/** Each requirement that a case of this run tested. */
export function countByRequirement(cases: CaseResult[]): ConformanceResult["requirements"] {
  const customIds = new Set(cases.flatMap(({ requirements }) => requirements)).difference(new Set(REQUIREMENT_IDS));
  const custom = [...customIds].sort().map((id) => ({ id, profile: "custom" as const, summary: "" }));
  return [...REQUIREMENTS, ...custom].flatMap((requirement) => {
    const requirementCases = cases.filter(({ requirements }) => requirements.includes(requirement.id));
    return requirementCases.length > 0 ? [{ ...requirement, ...countResults(requirementCases) }] : [];
  });
}
