import { assessAction } from "../../report/assess.ts";
import { escapeText, renderReport } from "../../report/index.ts";
import { loadSettings, type Settings } from "../../settings/settings.ts";
import { createHookContext, type HookInput } from "../hook/hook-context.ts";
import { printUsage } from "../support/define-command.ts";
import { readInput, writeJsonResponse } from "../support/streams.ts";

const USAGE = `Usage: preflight hook

A PermissionRequest hook for stock Codex, which calls it with JSON on standard input.
It shows the risk report and decides nothing. "preflight install" sets it up.
`;

/** A hook can't see the terminal. This fits 80 columns under the TUI's indent. */
const COLUMNS = 76;

async function buildSystemMessage(text: string): Promise<string> {
  const input: HookInput | null = JSON.parse(text);
  if (typeof input?.cwd !== "string" || typeof input.tool_name !== "string") {
    throw new Error('its input has no "cwd" or no "tool_name"');
  }
  let settings: Partial<Settings> = {};
  let notice = "";
  try {
    settings = loadSettings();
  } catch (error) {
    notice = `Using default settings. ${escapeText((error as Error).message)}\n`;
  }
  const report = await assessAction(createHookContext(input, settings.locale), settings.probes ?? true);
  return (
    notice + renderReport(report, { format: settings.format ?? "box", compact: !settings.format, columns: COLUMNS })
  );
}

/** Always exits 0, as Codex takes exit code 2 for a denial. */
export async function run(args: string[]): Promise<number> {
  if (args.includes("--help") || args.includes("-h")) return printUsage(USAGE);
  let systemMessage: string;
  try {
    const text = readInput();
    // The gate shows its own report.
    if (process.env.CODEX_PREFLIGHT_GATE === "1") return 0;
    systemMessage = await buildSystemMessage(text);
  } catch (error) {
    const cause = escapeText((error as Error).message);
    systemMessage = `Preflight could not analyse this action (${cause}). Read it yourself in Codex's native prompt.`;
  }
  await writeJsonResponse({ systemMessage });
  return 0;
}
