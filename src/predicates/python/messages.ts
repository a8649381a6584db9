import type { EffectKind, Risk, SandboxLevel } from "../../protocol/levels.ts";
import type { CommandClass } from "../../protocol/predicate.ts";

/** The dictionary that a predicate receives. */
export interface PythonRequest {
  command: string;
  commands: {
    argv: string[];
    assignments: string[];
    redirections: string[];
    cwd: string;
  }[];
  /** The class that all its commands share, or null. */
  class: CommandClass | null;
  cwd: string;
  workspace: string;
  sandbox: SandboxLevel;
  paths: string[];
  hosts: string[];
  branches: string[];
  risk: Risk;
  effects: EffectKind[];
}

export interface EvaluationJob {
  code: string;
  requests: readonly PythonRequest[];
}

/** One result per request, or the reason why the code was rejected or exceeded a limit. */
export type EvaluationResult = { answers: boolean[] } | { fault: string };

export type WorkerMessage = EvaluationResult | { ready: true } | { loadError: string };

export const LIMITS = {
  /** Monty's own limits, for one request. It checks them only between operations. */
  softSeconds: 0.25,
  softBytes: 16 * 2 ** 20,
  /** The process is killed past these, for one job. */
  hardMs: 2000,
  hardBytes: 384 * 2 ** 20,
} as const;
