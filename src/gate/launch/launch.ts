import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { resolveEngineOverrides } from "../../codex/config/engine-overrides.ts";
import type { ConfigLayers } from "../../codex/config/layers.ts";
import { parseReviewerProgram } from "../../codex/config/reviewer.ts";
import { Engine } from "../../codex/engine/engine.ts";
import type { Predicate } from "../../protocol/predicate.ts";
import { loadSettings } from "../../settings/settings.ts";
import type { Relay } from "../relay/relay.ts";
import type { Surface } from "../session/display.ts";
import type { GateSession, GateSessionOptions } from "../session/session.ts";
import { THREAD_OPEN_METHODS } from "../session/threads.ts";
import type { CodexInvocation } from "./invocation.ts";
import { propagateSavedSettings } from "./saved-settings.ts";

/** The inputs that the runners of all surfaces share. */
export interface LaunchContext {
  binary: string;
  invocation: CodexInvocation;
  layers: ConfigLayers;
  /** The agent's working directory: `--cd`, else the current one. */
  cwd: string;
}

export function resolveWorkingDirectory(invocation: CodexInvocation): string {
  const directory = resolve(invocation.getLastValue("cd") ?? ".");
  if (!existsSync(directory)) throw new Error(`No such file or directory: ${directory}`);
  return realpathSync(directory);
}

interface SurfaceOptions extends Pick<GateSessionOptions, "installHooks" | "afterConfigSave" | "onDenial"> {
  engineArguments?: string[];
}

async function loadPredicates(files: string[], workspace: string): Promise<Predicate[]> {
  if (files.length === 0) return [];
  const { loadPredicateFile } = await import("../../predicates/index.ts");
  return files.flatMap((file) => loadPredicateFile(file, workspace));
}

/** Validates the config, and returns a factory of sessions, each with its own engine. */
export async function prepareSessions(
  launch: LaunchContext,
  surface: Surface,
  surfaceOptions: SurfaceOptions,
): Promise<() => Promise<GateSession>> {
  const { binary, invocation, layers, cwd } = launch;
  if (surface !== "exec" && invocation.hasOption("fail-on-denial"))
    throw new Error("--fail-on-denial applies only to exec");
  const program = parseReviewerProgram(layers.effective, layers.home);
  const settings = loadSettings(layers.home);
  const predicatesForRun = await loadPredicates(invocation.getValues("approval-predicate"), cwd);
  const overrides = await resolveEngineOverrides(binary, layers, cwd);
  const bypassHookTrust = invocation.hasOption("dangerously-bypass-hook-trust") ? { bypass_hook_trust: true } : {};
  const overridden = { ...layers.profile, ...layers.unresolvedPaths, ...layers.getReviewerMask(cwd) };

  function installHooks(relay: Relay): void {
    surfaceOptions.installHooks?.(relay);
    propagateSavedSettings(relay, layers, overridden);
    relay.onRequest(THREAD_OPEN_METHODS, (request) => {
      // A project that says "command" is ignored, not left to stop the thread.
      const mask = layers.getReviewerMask(resolve(cwd, request.params.cwd ?? "."));
      const config = { ...overrides.threadConfig, ...bypassHookTrust, ...mask };
      if (Object.keys(config).length > 0) request.updateParams({ config: { ...config, ...request.params.config } });
    });
  }

  const env = {
    // Keeps the hook for stock Codex from showing a second report.
    CODEX_PREFLIGHT_GATE: "1",
    ...((program || surface !== "app-server") && { CODEX_INTERNAL_APP_SERVER_REMOTE_CONTROL_DISABLED: "1" }),
  };
  const args = [...overrides.arguments, ...(surfaceOptions.engineArguments ?? [])];
  const approveForMe = invocation.hasOption("approve-for-me");
  const options = {
    ...surfaceOptions,
    surface,
    binary,
    layers,
    settings,
    program,
    approveForMe,
    predicatesForRun,
    installHooks,
  };
  // The first engine starts at once, and most of the gate loads while it does.
  const prestartedEngines = [new Engine({ binary, args, cwd, env })];
  return async () => {
    const { GateSession } = await import("../session/session.ts");
    return new GateSession(prestartedEngines.pop() ?? new Engine({ binary, args, cwd, env }), options);
  };
}
