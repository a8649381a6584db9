import type { AppServer, TestEnvironment } from "../../harness/index.ts";
import type { Profile } from "./requirements.ts";

export const SURFACES = ["app-server", "exec", "tui"] as const;
export type SurfaceName = (typeof SURFACES)[number];

/** The executable under test. */
export interface TestTarget {
  codex: string;
  /** The `preflight` command that goes with it. */
  preflight: string;
  /** The reviewer's timeout, for a build in which it can't be configured. */
  reviewerTimeoutMs?: number;
}

/** The state of a running case. The runner creates and disposes of `environment`. */
export interface TestContext {
  target: TestTarget;
  environment: TestEnvironment;
  /** The app-server that an earlier case left running here, or that this one starts. */
  server?: AppServer;
  /** Set by a case that has a terminal, to show it on a failure. */
  getScreen?: () => string;
}

/** One scenario or check, on one surface. */
export interface TestCase {
  /** Path-like, such as `reviewer/decisions/denied`. */
  name: string;
  about: string;
  surface: SurfaceName;
  requirements: string[];
  /** Profiles that it relies on without testing them. */
  needs: Profile[];
  /** It mostly waits for an expiry, so it is scheduled first. */
  isSlow?: boolean;
  /** Cases with the same key may reuse one Codex process, each in a new thread and with fresh files. */
  shareKey?: string;
  /** It starts Codex with `approvals_reviewer = "command"` in config.toml. */
  usesReviewer?: boolean;
  /** The setup and steps as TOML. A check that is written in code has none. */
  formatSteps?(): string;
  run(testContext: TestContext): Promise<void>;
}

export function getCaseId({ name, surface }: Pick<TestCase, "name" | "surface">): string {
  return `${name}@${surface}`;
}
