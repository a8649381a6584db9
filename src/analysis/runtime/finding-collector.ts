import { getHigherRisk, RISKS, type Risk } from "../../protocol/levels.ts";
import type { Attribution, Facts, Finding, Phrase, Step, Target } from "../model/facts.ts";
import type { ChangeTracker } from "./change-tracker.ts";
import { RecoveryCollector } from "./recovery-collector.ts";

const MAX_ATTRIBUTIONS = 2048;

interface FindingGroup {
  finding: Finding;
  targets: Map<string, Target>;
  programs: Set<string>;
}

/** Collects the findings, unknowns and steps of one analysis. */
export class FindingCollector {
  readonly steps: Step[] = [];
  readonly recovery = new RecoveryCollector();
  hidesCode = false;
  /** The number of high and critical findings, before merging. */
  highRiskCount = 0;
  /** The number of unknowns of each key, before merging. */
  readonly unknownCounts = new Map<string, number>();
  private condition: Finding["condition"];
  private isOutsideSteps = false;
  private attributions: Attribution[] | undefined = [];
  private readonly unknownNames = new Map<string, Set<string>>();
  private readonly broadReadPaths = new Set<string>();
  private readonly groups = new Map<string, FindingGroup>();
  private readonly unknowns = new Map<string, Phrase>();
  private readonly changes: ChangeTracker;

  constructor(changes: ChangeTracker) {
    this.changes = changes;
  }

  /** Findings that differ only in their targets or their `program` become one. */
  add(added: Finding): void {
    const finding = this.condition ? { ...added, condition: this.condition } : added;
    if (finding.risk === "high" || finding.risk === "critical") this.highRiskCount++;
    this.changes.recordFinding(finding);
    this.recordAttribution(finding);
    this.recovery.countFinding(finding.key);
    if (finding.key === "files:readBroad" || finding.key === "files:showsAll")
      for (const { value } of finding.targets) this.broadReadPaths.add(value);
    const { program, ...values } = finding.values ?? {};
    const { key, risk, kinds, place, reason, targets, wording, unlessOption, isMalformed, isScheduled } = finding;
    const targetGroup = targets.length > 0 && reason ? program : targets.length > 0;
    const details = finding.values && JSON.stringify(values);
    const groupKey = `${key} ${risk} ${kinds} ${reason?.key} ${wording} ${unlessOption} ${isMalformed} ${isScheduled} ${finding.condition} ${targetGroup}\0${place}\0${details}`;
    const group = this.groups.get(groupKey) ?? { finding, targets: new Map(), programs: new Set() };
    this.groups.set(groupKey, group);
    for (const target of targets)
      group.targets.set(
        `${target.type} ${target.isSelectionRoot} ${target.selectsDirectories} ${target.nameSyntax} ${target.value}`,
        target,
      );
    if (typeof program === "string") group.programs.add(program);
  }

  /** Whether `path` was read as a directory that may include secrets. */
  hasBroadRead(path: string): boolean {
    return this.broadReadPaths.has(path);
  }

  recordUnknown(key: string, values?: Phrase["values"]): void {
    this.unknownCounts.set(key, (this.unknownCounts.get(key) ?? 0) + 1);
    this.changes.recordUnknown(key);
    this.recordAttribution();
    this.unknowns.set(key + JSON.stringify(values), { key, values });
  }

  /** Adds `name` to one unknown per `key`, whose values are `name` (the list) and `count`. */
  recordUnknownName(key: string, name: string): void {
    this.recordAttribution();
    this.unknownNames.set(key, (this.unknownNames.get(key) ?? new Set<string>()).add(name));
  }

  /** Attributes what `record` finds to the action as a whole, because it is not about the latest step. */
  recordOutsideSteps(record: () => void): void {
    this.isOutsideSteps = true;
    record();
    this.isOutsideSteps = false;
  }

  /** Marks what `record` finds as depending on `condition`, if there is one. */
  recordWithCondition(condition: Finding["condition"], record: () => void): void {
    const outerCondition = this.condition;
    this.condition = condition ?? outerCondition;
    try {
      record();
    } finally {
      this.condition = outerCondition;
    }
  }

  private recordAttribution(finding?: Finding): void {
    if (this.attributions?.length === MAX_ATTRIBUTIONS) this.attributions = undefined;
    this.attributions?.push({ stepIndex: this.isOutsideSteps ? -1 : this.steps.length - 1, finding });
  }

  getFacts(): Pick<
    Facts,
    "attributions" | "risk" | "findings" | "unknowns" | "steps" | "hidesCode" | "recoveryTargets"
  > {
    const mergedFindings = [...this.groups.values()].map(toFinding);
    // Printing is reported only if it is the only finding.
    const findings =
      mergedFindings.length > 1 ? mergedFindings.filter(({ key }) => key !== "shell:prints") : mergedFindings;
    findings.sort((first, second) => getSortRank(second) - getSortRank(first));
    const nameLists = [...this.unknownNames].map(([key, names]) => ({
      key,
      values: { name: [...names], count: names.size },
    }));
    const unknowns = [...this.unknowns.values(), ...nameLists];
    const minimumRisk: Risk = unknowns.length > 0 ? "medium" : "low";
    return {
      risk: getHigherRisk(minimumRisk, findings[0]?.risk ?? "low"),
      findings,
      unknowns,
      steps: this.steps,
      attributions: this.attributions,
      hidesCode: this.hidesCode,
      recoveryTargets: this.recovery.getTargets(),
    };
  }
}

/** Within one risk level, privilege findings sort last; among low findings, changes sort first, then reads with targets. */
function getSortRank({ risk, kinds, targets }: Finding): number {
  const targetRank = risk !== "low" || targets.length === 0 ? 0 : kinds[0] === "read" ? 1 : 2;
  return RISKS.indexOf(risk) * 8 + (kinds[0] === "privilege" ? 0 : 4) + targetRank;
}

function toFinding({ finding, targets, programs }: FindingGroup): Finding {
  // "artisan migrate" makes "artisan" redundant.
  const commandOwners = new Set([...programs].map((name) => /^(\S+) /.exec(name)?.[1]));
  const names = [...programs].filter((name) => !commandOwners.has(name));
  const values =
    programs.size > 1
      ? { ...finding.values, program: names.length > 1 ? names : (names[0] as string) }
      : finding.values;
  return { ...finding, values, targets: [...targets.values()] };
}
