/**
 * Runs `codex exec` and `codex review` behind the gate:
 * 1. Turn the command line into an `ExecPlan`, and apply `--trust` and `--worktree`.
 * 2. Register relay hooks that apply the plan, because the remote client accepts few options.
 * 3. Run that client over loopback, with a private copy of the config.
 */

import { readFileSync } from "node:fs";
import { ConfigCopy } from "../../../codex/config/config-copy.ts";
import { resolveRelativePaths } from "../../../codex/config/paths.ts";
import { PrivateHome } from "../../../codex/config/private-home.ts";
import type * as Codex from "../../../codex/generated/protocol.d.ts";
import { findGitRoot } from "../../../platform/project-root.ts";
import type { ProcessExit } from "../../../platform/signals.ts";
import { loadSettings } from "../../../settings/settings.ts";
import type { Relay } from "../../relay/relay.ts";
import { runClient } from "../client.ts";
import { createTokenListener } from "../client-listener.ts";
import { forwardExecLog } from "../engine-log.ts";
import { BYPASS_OPTION, OVERRIDE_OPTIONS } from "../flag-overrides.ts";
import { type LaunchContext, prepareSessions } from "../launch.ts";
import { addWorkspaceRoots } from "../thread-flags.ts";
import { saveTrust } from "../trust.ts";
import { isColourEnabled, printHeader } from "./header.ts";
import { applyPlan, createExecPlan, PLANNED_OPTIONS } from "./plan.ts";
import { emulateLocalExecWarnings } from "./warnings.ts";
import { createWorktree } from "./worktree.ts";

/** The client's `resume` takes only a UUID. The gate puts the real thread in its place. */
const PLACEHOLDER_THREAD_ID = "00000000-0000-4000-8000-000000000000";

function readOutputSchema(file: string | undefined): Codex.JsonValue | undefined {
  try {
    return file && JSON.parse(readFileSync(file, "utf8"));
  } catch (error) {
    throw new Error(`Failed to read output schema file ${file}: ${(error as Error).message}`);
  }
}

/** `exec` takes this key from the environment. `app-server` must be signed in with it, in memory only. */
function signInWithKey(relay: Relay, apiKey: string): void {
  relay.onRequest(["thread/start", "thread/resume"], async () => {
    await relay.call("account/login/start", { type: "apiKey", apiKey });
  });
}

const DENIAL_EXIT_CODE = 3;

/** Prints `denialCount`, and applies `--fail-on-denial` to a run that would otherwise succeed. */
async function reportDenials(
  { invocation, layers }: LaunchContext,
  denialCount: number,
  exit: ProcessExit,
): Promise<ProcessExit> {
  const { chooseLocale, formatMessage } = await import("../../../report/index.ts");
  const locale = chooseLocale({ setting: loadSettings(layers.home).locale });
  console.error(formatMessage({ key: "predicates:denials", values: { number: denialCount } }, locale));
  return exit.code === 0 && invocation.hasOption("fail-on-denial") ? { ...exit, code: DENIAL_EXIT_CODE } : exit;
}

export async function runExec(originalLaunch: LaunchContext): Promise<ProcessExit> {
  const { binary, invocation, layers } = originalLaunch;
  const plan = createExecPlan(invocation, readOutputSchema(invocation.getLastValue("output-schema")));
  const requiresGit = !invocation.hasOption("skip-git-repo-check") && !invocation.hasOption(BYPASS_OPTION);
  if (requiresGit && !findGitRoot(originalLaunch.cwd)) {
    console.error("Not inside a trusted directory and --skip-git-repo-check was not specified.");
    return { code: 1, signal: null };
  }
  if (invocation.hasOption("trust")) await saveTrust(layers, originalLaunch.cwd);
  const worktree = invocation.hasOption("worktree") ? createWorktree(layers, originalLaunch.cwd) : undefined;
  const launch = { ...originalLaunch, cwd: worktree?.cwd ?? originalLaunch.cwd };
  const apiKey = process.env.CODEX_API_KEY?.trim();

  let denialCount = 0;
  const startSession = await prepareSessions(launch, "exec", {
    onDenial: () => void denialCount++,
    engineArguments: apiKey ? ['--config=cli_auth_credentials_store="ephemeral"'] : [],
    installHooks(relay) {
      if (apiKey) signInWithKey(relay, apiKey);
      applyPlan(relay, plan, launch);
      emulateLocalExecWarnings(relay, launch);
      addWorkspaceRoots(relay, launch);
      worktree?.bindToThread(relay);
      if (!invocation.hasOption("json")) printHeader(relay, launch);
    },
  });
  const options = invocation.formatOptionsExcept([...OVERRIDE_OPTIONS, ...PLANNED_OPTIONS]);
  const prompt = plan.prompt === undefined ? [] : [plan.prompt];
  // Unlike `exec` itself, its subcommands leave stdin alone when they have a prompt.
  const operands =
    plan.mode === "new" && !plan.review ? ["--", ...prompt] : ["resume", "--", PLACEHOLDER_THREAD_ID, ...prompt];
  const clientHome = new PrivateHome(layers.home, "copy");
  try {
    new ConfigCopy(clientHome, layers, resolveRelativePaths(layers.flags, launch.cwd));
    const listener = await createTokenListener();
    const command = {
      binary,
      subcommand: ["exec"],
      args: [...options, ...operands],
      home: clientHome.path,
      interruptSignal: "SIGTERM",
    } as const;
    const exit = await runClient(command, listener, async () => {
      const session = await startSession();
      forwardExecLog(session.engine.child.stderr, isColourEnabled(invocation));
      return session;
    });
    return denialCount === 0 ? exit : await reportDenials(launch, denialCount, exit);
  } finally {
    clientHome.remove();
  }
}
