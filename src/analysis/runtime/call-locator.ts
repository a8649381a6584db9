import { defineEffect } from "../model/effects.ts";
import type { Context } from "./context.ts";

const locatesCalls = defineEffect("code:locatesCalls", "medium", "execution");

const MAX_LOCATIONS = 5;

/** Collects the file and line of the high-risk calls of a script, and reports them when it is disposed. */
export class CallLocator {
  private readonly locations = new Set<string>();
  private readonly context: Context;
  private highRiskCount: number;

  constructor(context: Context) {
    this.context = context;
    this.highRiskCount = context.frame.findings.highRiskCount;
  }

  /** Attributes the high-risk findings since the previous call to the call at `offset`. */
  recordCall(path: string, source: string, offset: number | undefined): void {
    const { highRiskCount } = this.context.frame.findings;
    if (offset === undefined) return;
    if (highRiskCount > this.highRiskCount && this.locations.size < MAX_LOCATIONS) {
      const line = source.slice(0, offset).split("\n").length;
      const prefix = `${this.context.cwd.text}/`;
      this.locations.add(`${path.startsWith(prefix) ? path.slice(prefix.length) : path}:${line}`);
    }
    this.highRiskCount = highRiskCount;
  }

  [Symbol.dispose](): void {
    if (this.locations.size > 0) this.context.report(locatesCalls, [...this.locations]);
  }
}
