import type { Redirection } from "unbash";
import type { Dialect, Surroundings } from "../model/action.ts";
import type { Evidence } from "../model/evidence.ts";
import type { Step } from "../model/facts.ts";
import { enforceLimit } from "../model/limits.ts";
import { createLiteral, createUnknownValue, type Text, type Value } from "../model/value.ts";
import type { Spec } from "../spec/spec.ts";
import type { AnalysisBudget } from "./analysis-budget.ts";
import { EvidenceReader } from "./evidence-reader.ts";
import { FindingCollector } from "./finding-collector.ts";
import { CWD, type Scope } from "./scope.ts";
import { SimulatedFileSystem } from "./simulated-file-system.ts";

export interface ExecutionHost {
  name: string;
  /** Changes on a `remote` host or pod are network writes. A `disposable` container's files are deleted with it. */
  type: "remote" | "container" | "disposable";
  /** `name` is a profile of credentials, which selects an account but is not a location. */
  isProfile?: boolean;
}

/** How a program runs an inner command. */
export interface RunOptions {
  cwd?: Text;
  env?: Iterable<readonly [string, Text]>;
  /** Runs as the administrator. The caller reports the privilege itself. */
  root?: boolean;
  executionHost?: ExecutionHost;
  /** See `Frame.isScheduled`. */
  isScheduled?: boolean;
  /** The caller's stdin by default; `null` for none. */
  stdin?: Value | null;
  /** Backslashes separate directories. */
  windows?: boolean;
  /** The shell that runs shell text; `sh` by default. */
  dialect?: Dialect;
  /** `$0`, `$1` and so on, for shell text. */
  parameters?: readonly Value[];
  /** Whether its steps appear in the action's text; `inner` by default. */
  origin?: Step["origin"];
}

/** Injected, because programs and shell commands invoke each other. The `run` methods return the output. */
export interface Runners {
  runArgv(frame: Frame, argv: readonly Value[]): Value;
  /** As `runArgv`, for a program that starts another one without a shell. */
  execArgv(frame: Frame, argv: readonly Value[]): Value;
  runShell(frame: Frame, text: string): Value;
  isKnownProgram(name: string): boolean;
  findWindowsProgram(name: string): Spec | undefined;
}

/** The mutable state that all frames of one analysis share. */
interface AnalysisState {
  findings: FindingCollector;
  files: SimulatedFileSystem;
  evidence: EvidenceReader;
  /** Functions and scripts that are being analysed, to detect recursion. */
  callStack: Set<unknown>;
}

export function createAnalysisState(evidence: Evidence, budget: AnalysisBudget): AnalysisState {
  const files = new SimulatedFileSystem();
  const findings = new FindingCollector(files.changes);
  return { findings, files, evidence: new EvidenceReader(evidence, budget), callStack: new Set() };
}

/** The execution context of a command. */
export interface Frame extends AnalysisState {
  surroundings: Surroundings;
  budget: AnalysisBudget;
  runners: Runners;
  scope: Scope;
  depth: number;
  dialect: Dialect;
  origin: Step["origin"];
  redirections: Step["redirections"];
  assignments: Step["assignments"];
  stdin?: Value;
  root?: boolean;
  executionHost?: ExecutionHost;
  windows?: boolean;
  /** The names that the running function has made local. */
  locals?: Set<string>;
  inLoop?: boolean;
  /** A command substitution takes the output, so it is not shown. */
  isOutputCaptured?: boolean;
  /** `for`, `xargs` or `find` runs the command once for each of many items. */
  isRepeated?: boolean;
  /** The arguments of the `find` that runs the command have a syntax error. This changes only the wording. */
  isMalformed?: boolean;
  /** A scheduler runs the command later. This changes only the wording. */
  isScheduled?: boolean;
  /** The `files.readCount` when the pipeline began, whose commands all start at once. */
  pipelineStart?: number;
  /** The redirections of the current pipeline element, and which of its ends are pipes. */
  pipe?: { redirects: readonly Redirection[]; isInput: boolean; isOutput: boolean };
  /** Traps, which run when the shell ends. */
  traps?: (() => void)[];
}

/** In `callStack` during the one recursive call that is followed. It stands for all deeper ones, so every branch counts. */
export const RECURSIVE_CALL: unique symbol = Symbol("recursive call");

/** A placeholder for the home directory of another machine. */
export const FOREIGN_HOME = "/~";

export function createChildFrame(frame: Frame, changes?: Partial<Frame>): Frame {
  enforceLimit("nesting", frame.depth);
  return { ...frame, ...changes, depth: frame.depth + 1 };
}

export function getHomeDirectory(frame: Frame): string {
  return frame.executionHost ? FOREIGN_HOME : frame.surroundings.home;
}

/** The working directory, followed by the alternatives if a `cd` failed or was skipped. */
export function getWorkingDirectories(frame: Frame): Value[] {
  return frame.scope.get(CWD).map(({ elements }) => {
    if (elements[0]) return elements[0];
    if (!frame.executionHost) return createLiteral(frame.surroundings.cwd);
    return frame.executionHost.type === "remote" ? createLiteral(FOREIGN_HOME) : createUnknownValue(".");
  });
}
