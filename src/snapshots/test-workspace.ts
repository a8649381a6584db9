import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { RecoveryPlan } from "../analysis/model/recovery.ts";
import { ProbeBudget } from "../analysis/probes/budget.ts";
import { analyseWithProbes } from "../analysis/probes/index.ts";
import { planRecovery } from "../analysis/recovery/plan.ts";
import type { Report } from "../protocol/report.ts";
import { buildReport } from "../report/index.ts";
import { addRecovery } from "../report/recovery.ts";
import type { SnapshotSummary } from "./manifest.ts";
import { findDefaultSnapshot, restoreSnapshot } from "./restore.ts";
import { listSnapshots, MAX_SNAPSHOT_BYTES } from "./store.ts";
import { findTrustedGit, takeSnapshot } from "./take-snapshot.ts";

const PROBE_TIMEOUT_MS = 20_000;

/** A temporary home with a workspace and a snapshot store, for tests and benchmarks. */
export class TestWorkspace implements Disposable {
  readonly home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "undo-")));
  readonly path = join(this.home, "work");
  readonly storeDirectory = join(this.home, "store");

  constructor(files: Record<string, string | Buffer> = {}) {
    fs.mkdirSync(this.path);
    fs.writeFileSync(
      join(this.home, ".gitconfig"),
      "[user]\nname = t\nemail = t@example.invalid\n[init]\ndefaultBranch = main\n",
    );
    for (const [name, content] of Object.entries(files)) this.writeFile(name, content);
  }

  writeFile(name: string, content: string | Buffer): void {
    fs.mkdirSync(dirname(join(this.path, name)), { recursive: true });
    fs.writeFileSync(join(this.path, name), content);
  }

  runShell(command: string): string {
    const env = { PATH: process.env.PATH, HOME: this.home };
    return execFileSync("bash", ["-c", command], { cwd: this.path, env, encoding: "utf8", stdio: "pipe" });
  }

  /** The mode and the content or link target of every path outside `.git`. */
  readTree(directory = this.path): Record<string, unknown> {
    const readEntry = (path: string, stats = fs.lstatSync(path)): unknown =>
      stats.isSymbolicLink()
        ? fs.readlinkSync(path)
        : [stats.mode, stats.isFile() ? fs.readFileSync(path, "latin1") : this.readTree(path)];
    const names = fs.readdirSync(directory).filter((name) => name !== ".git");
    return Object.fromEntries(names.map((name) => [name, readEntry(join(directory, name))]));
  }

  async assessCommand(
    command: string,
    maxBytes = MAX_SNAPSHOT_BYTES,
  ): Promise<{ plan?: RecoveryPlan; report: Report }> {
    const action = { type: "command", command, shell: "bash" } as const;
    const surroundings = { cwd: this.path, workspace: this.path, home: this.home };
    const facts = await analyseWithProbes(action, surroundings, () => new ProbeBudget(PROBE_TIMEOUT_MS));
    const limits = { storeDirectory: this.storeDirectory, maxBytes };
    const plan = await planRecovery(facts, surroundings, limits, PROBE_TIMEOUT_MS);
    const context = { action, surroundings, locale: "en", sandbox: "outside" } as const;
    return { plan, report: addRecovery(buildReport(facts, context), facts, plan, context) };
  }

  /** Returns whether the report of `command` promises a snapshot. */
  async snapshotCommand(command: string): Promise<boolean> {
    const request = (await this.assessCommand(command)).plan?.request;
    if (request) await takeSnapshot(request, { id: randomUUID(), workspace: this.path, description: command });
    return request !== undefined;
  }

  async undoNewest(): Promise<void> {
    const snapshot = findDefaultSnapshot(listSnapshots(this.storeDirectory), this.path) as SnapshotSummary;
    await restoreSnapshot(this.storeDirectory, snapshot, await findTrustedGit(this.path));
  }

  [Symbol.dispose](): void {
    fs.rmSync(this.home, { recursive: true });
  }
}
