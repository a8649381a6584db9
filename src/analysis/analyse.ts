/**
 * Static analysis of an action, by abstract interpretation. Nothing is executed and no I/O is done.
 *
 * 1. Create the root frame: a finding collector, a simulated file system, the probes' evidence and a budget.
 * 2. Interpret a command with its shell's interpreter (languages/); any other action goes to actions/.
 * 3. For each simple command, look up the program's spec (programs/), parse its arguments and apply its rules (spec/).
 * 4. Rules record findings through `Context` (runtime/). File operations are rated by their paths (paths/).
 * 5. Return the merged findings, with the probe requests for which probes/ may run the analysis again.
 */
import { analyseAction } from "./actions/index.ts";
import { analyseAddedPermissions } from "./actions/permissions.ts";
import { analysePowerShell } from "./languages/powershell/index.ts";
import { runBash } from "./languages/shell/script.ts";
import type { Action, Surroundings } from "./model/action.ts";
import type { Evidence } from "./model/evidence.ts";
import type { Facts, Phrase } from "./model/facts.ts";
import { AnalysisFailure, enforceLimit, LIMITS } from "./model/limits.ts";
import { findProgram } from "./programs/registry.ts";
import { windowsOnlyPrograms } from "./programs/windows/index.ts";
import { AnalysisBudget, getInputLength, type WorkListener } from "./runtime/analysis-budget.ts";
import { Context } from "./runtime/context.ts";
import { createAnalysisState, type Frame, type Runners } from "./runtime/frame.ts";
import { Scope } from "./runtime/scope.ts";
import { reportShownCredentials } from "./runtime/show-output.ts";
import { executeProgram, invokeProgram } from "./spec/invoke.ts";
import { indexTable } from "./spec/spec.ts";

/** The bundles load these on the first call: see scripts/build/deferred-imports.ts. */
const loadActionAnalyser = () => analyseAction;
const loadPowerShellAnalyser = () => analysePowerShell;
const loadWindowsPrograms = () => windowsOnlyPrograms;

/** Injected, so that neither the interpreters nor the program tables import the registry. */
const RUNNERS: Runners = {
  runArgv: (frame, argv) => invokeProgram(frame, argv, findProgram),
  execArgv: (frame, argv) => executeProgram(frame, argv, findProgram),
  runShell: runBash,
  isKnownProgram: (name) => findProgram(name) !== undefined,
  findWindowsProgram: (name) => indexTable(loadWindowsPrograms()).get(name),
};

function collectFindings(frame: Frame, action: Action): void {
  if (action.type === "stdin") frame.budget.onWork?.("characters", action.chars.length);
  if (action.type !== "command") {
    loadActionAnalyser()(new Context(frame, action.type), action);
    return;
  }
  enforceLimit("length", action.command.length);
  if (action.shell === "powershell") frame.budget.onWork?.("characters", action.command.length);
  if (action.shell !== "powershell") reportShownCredentials(frame, runBash(frame, action.command));
  else loadPowerShellAnalyser()(new Context({ ...frame, windows: true }, "PowerShell"), action.command);
}

function describeFailure(error: unknown): Phrase {
  if (error instanceof AnalysisFailure) return { key: error.key, values: error.values };
  if (error instanceof RangeError) return { key: "shell:failure.nesting", values: { limit: LIMITS.nesting } };
  return { key: "shell:failure.internal", values: { message: String(error) } };
}

export function createFailedFacts(error: unknown, risk: Facts["risk"]): Facts {
  const failure = describeFailure(error);
  return { risk, findings: [], unknowns: [], measurements: [], steps: [], hidesCode: false, failure };
}

/** What an action would do. Pure, and never throws: an error becomes `failure`. */
export function analyse(
  action: Action,
  surroundings: Surroundings,
  evidence: Evidence = {},
  onWork?: WorkListener,
): Facts {
  const budget = new AnalysisBudget(getInputLength(action, evidence), onWork);
  const state = createAnalysisState(evidence, budget);
  const frame: Frame = {
    findings: state.findings,
    files: state.files,
    evidence: state.evidence,
    callStack: state.callStack,
    surroundings,
    budget,
    runners: RUNNERS,
    scope: new Scope(),
    depth: 0,
    dialect: action.type === "command" && action.shell !== "powershell" ? action.shell : "bash",
    origin: "written",
    redirections: [],
    assignments: [],
    // Every frame is copied from this one, and copying is faster when all have the same fields.
    stdin: undefined,
    root: undefined,
    executionHost: undefined,
    windows: undefined,
    locals: undefined,
    inLoop: undefined,
    isRepeated: undefined,
    pipelineStart: undefined,
    pipe: undefined,
    traps: undefined,
  };
  try {
    collectFindings(frame, action);
    const { addedPermissions } = surroundings;
    if (addedPermissions)
      frame.findings.recordOutsideSteps(() =>
        analyseAddedPermissions(new Context(frame, "permissions"), addedPermissions),
      );
    return { ...frame.findings.getFacts(), ...frame.evidence.getFacts() };
  } catch (error) {
    return createFailedFacts(error, frame.findings.getFacts().risk === "critical" ? "critical" : "high");
  }
}
