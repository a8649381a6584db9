import type { RecoveryTarget } from "../model/recovery.ts";

const MAX_TARGETS = 2000;

/** Collects what the findings change on this machine. A rule adds one target for each finding that it can resolve. */
export class RecoveryCollector {
  private readonly targets: RecoveryTarget[] = [];
  /** By key, the number of findings less the number of targets. */
  private readonly unresolvedCounts = new Map<string, number>();

  countFinding(key: string): void {
    this.unresolvedCounts.set(key, (this.unresolvedCounts.get(key) ?? 0) + 1);
  }

  addTarget(target: RecoveryTarget): void {
    if (this.targets.length >= MAX_TARGETS) return;
    this.targets.push(target);
    this.unresolvedCounts.set(target.key, (this.unresolvedCounts.get(target.key) ?? 0) - 1);
  }

  /** Includes an unknown target for each key of which only some findings have a target. */
  getTargets(): RecoveryTarget[] {
    const keys = [...new Set(this.targets.map(({ key }) => key))];
    const incompleteKeys = keys.filter((key) => (this.unresolvedCounts.get(key) ?? 0) > 0);
    return [...this.targets, ...incompleteKeys.map((key) => ({ type: "unknown" as const, key }))];
  }
}
