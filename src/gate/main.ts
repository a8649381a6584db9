/**
 * The gate's entry, called by the patched launcher before it starts Codex:
 * 1. Parse the command line, and have stock Codex validate it.
 * 2. Load the config layers, with the flags as the highest layer.
 * 3. Return to the stock launcher if no approval can occur, or if an option rules out the gate.
 * 4. Otherwise start the engine and the surface's client (TUI, `exec` or stdio) with the relay between them.
 * 5. Exit with the client's status.
 */
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { ConfigLayers } from "../codex/config/layers.ts";
import { mergeTables } from "../codex/config/tables.ts";
import type { ProcessExit } from "../platform/signals.ts";
import { exitWithStatus } from "../platform/signals.ts";
import { getCodexHome } from "../settings/settings.ts";
import { runAppServer } from "./launch/app-server.ts";
import { EngineFailure } from "./launch/client.ts";
import { runExec } from "./launch/exec/run.ts";
import { getLocalModelOverrides, parseFlagOverrides } from "./launch/flag-overrides.ts";
import { printHelp } from "./launch/help.ts";
import { CodexInvocation, UsageError } from "./launch/invocation.ts";
import { type LaunchContext, resolveWorkingDirectory } from "./launch/launch.ts";
import {
  canSkipGate,
  findUnsupportedOption,
  getSurface,
  isPreflightHelpRequest,
  reportUnsupportedOption,
} from "./launch/route.ts";
import { buildStockArguments } from "./launch/stock-arguments.ts";
import {
  findUnknownSubcommand,
  StockCodexError,
  validateArguments,
  validateConfig,
} from "./launch/stock-validation.ts";
import { runTui } from "./launch/tui/run.ts";
import type { Surface } from "./session/display.ts";

const RUNNERS = { tui: runTui, exec: runExec, "app-server": runAppServer };

/**
 * `CODEX_MANAGED_*` would let Codex update itself to an unpatched build. The stock launcher withholds the tokens too.
 */
const WITHHELD_VARIABLE = /^CODEX_MANAGED_(BY_|PACKAGE_ROOT)|^OSC7577_TOKEN$|^PROGRAM_RESUME_TOKEN$/;

function ensureCodexHome(): string {
  const home = getCodexHome();
  if (process.env.CODEX_HOME && !existsSync(home))
    throw new Error(`CODEX_HOME points to "${home}", but that path does not exist`);
  mkdirSync(home, { recursive: true });
  return realpathSync(home);
}

function createLaunchContext(binary: string, invocation: CodexInvocation): LaunchContext {
  const files = { profile: invocation.getLastValue("profile"), ignoreUser: invocation.hasOption("ignore-user-config") };
  const layers = new ConfigLayers(ensureCodexHome(), parseFlagOverrides(invocation), files);
  return { binary, invocation, layers, cwd: resolveWorkingDirectory(invocation) };
}

function applyLocalModel(launch: LaunchContext): LaunchContext {
  const { invocation, layers } = launch;
  if (!invocation.hasOption("oss")) return launch;
  const flags = mergeTables(layers.flags, getLocalModelOverrides(invocation, layers.effective));
  return { ...launch, layers: new ConfigLayers(layers.home, flags, { profile: invocation.getLastValue("profile") }) };
}

/** Stock Codex would reject Preflight's keys under `--strict-config`, so the check is made without them. */
function applyStrictConfig(launch: LaunchContext): LaunchContext {
  const { invocation, layers } = launch;
  if (!invocation.hasOption("strict-config") || !layers.hasPreflightKeys) return launch;
  validateConfig(launch);
  return { ...launch, invocation: new CodexInvocation(invocation.omitOptions(({ name }) => name === "strict-config")) };
}

async function runBehindGate(originalLaunch: LaunchContext, surface: Surface): Promise<ProcessExit> {
  const launch = applyLocalModel(originalLaunch);
  for (const name of Object.keys(process.env)) if (WITHHELD_VARIABLE.test(name)) delete process.env[name];
  if (launch.invocation.hasOption("strict-config") || launch.invocation.hasOption("oss"))
    validateConfig(originalLaunch);
  try {
    return await RUNNERS[surface](launch);
  } catch (error) {
    // If the config is invalid, this throws the underlying error.
    if (error instanceof EngineFailure && error.isStartupFailure) validateConfig(originalLaunch);
    throw error;
  }
}

async function dispatchInvocation(binary: string, invocation: CodexInvocation): Promise<readonly string[]> {
  if (invocation.name === "update" && !invocation.hasOption("help")) {
    throw new UsageError(
      "`update` would install stock Codex, without the patch. Install a newer codex-preflight instead.",
    );
  }
  if (isPreflightHelpRequest(invocation)) return exitWithStatus(printHelp(binary, invocation.args));
  const surface = getSurface(invocation);
  const unknownSubcommand = surface && findUnknownSubcommand(binary, invocation);
  const warnings = surface && !unknownSubcommand ? validateArguments(binary, invocation) : [];
  let launch: LaunchContext;
  try {
    launch = createLaunchContext(binary, invocation);
  } catch (error) {
    // Commands such as `doctor` must work with a broken config.
    if (surface) throw error;
    return invocation.args;
  }
  if (!unknownSubcommand && canSkipGate(launch)) return buildStockArguments(launch);
  const unsupportedOption = unknownSubcommand ?? findUnsupportedOption(launch, surface);
  if (unsupportedOption) reportUnsupportedOption(launch, unsupportedOption);
  if (unsupportedOption || !surface) return buildStockArguments(applyStrictConfig(launch));
  if (surface === "exec") for (const warning of warnings) console.error("%s", warning);
  return exitWithStatus(await runBehindGate(launch, surface));
}

/** Runs Codex behind the gate and ends the process, or returns so that the launcher starts it as it always does. */
export async function takeOver(binary: string): Promise<void> {
  try {
    const args = await dispatchInvocation(binary, new CodexInvocation(process.argv.slice(2)));
    process.argv = [...process.argv.slice(0, 2), ...args];
  } catch (error) {
    const { message } = error as Error;
    console.error("%s", error instanceof StockCodexError ? message : `Error: ${message}`);
    process.exit(error instanceof StockCodexError ? error.exitCode : error instanceof UsageError ? 2 : 1);
  }
}
