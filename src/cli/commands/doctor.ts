import { mkdirSync } from "node:fs";
import { findProjectConfigDirectories } from "../../codex/config/project.ts";
import { escapeLines, toPrintableJson } from "../../report/index.ts";
import { getCodexHome } from "../../settings/settings.ts";
import { type CheckResult, runCheck } from "../doctor/check.ts";
import { checkSavedRules } from "../doctor/saved-rules.ts";
import {
  checkConfig,
  checkHook,
  checkLog,
  checkSettings,
  checkSnapshots,
  checkVersions,
} from "../doctor/setup-checks.ts";
import { defineCommand, type OptionValues } from "../support/define-command.ts";

const USAGE = `Usage: preflight doctor [--profile NAME] [--json]

Checks the set-up and says how to fix each fault. It starts Codex without calling a
model, and sends the reviewer program one request for a command that is never run.
It also lists the broad rules in Codex's rule files. Exits with 1 if a check fails.
`;

const OPTIONS = { profile: { type: "string", short: "p" }, json: { type: "boolean" } } as const;

function formatCheck(check: CheckResult): string {
  const prefix = `${check.status.toUpperCase().padEnd(6)}${check.name.padEnd(12)}`;
  const text = check.status === "ok" ? check.text : `${check.text}\nFix: ${check.fix}`;
  return prefix + escapeLines(text).join(`\n${" ".repeat(prefix.length)}`);
}

async function runDoctor(values: OptionValues<typeof OPTIONS>): Promise<number> {
  const [home, cwd] = [getCodexHome(), process.cwd()];
  mkdirSync(home, { recursive: true });
  const checks = [
    ...(await runCheck("versions", "Reinstall codex-preflight with its optional dependencies.", checkVersions)),
    ...(await runCheck("settings", "Correct that value in preflight.toml.", () => checkSettings(home, cwd))),
    ...(await runCheck("config", "Correct the setting that the message names.", () =>
      checkConfig(home, cwd, values.profile),
    )),
    ...(await runCheck("hook", "Correct that, then run: preflight install", () => checkHook(home))),
    ...(await runCheck("log", "Make that folder writable.", () => checkLog(home))),
    ...(await runCheck("snapshots", "Make that path a writable folder.", () => checkSnapshots(home))),
    ...(await runCheck("rules", "Make the rule files readable.", async () =>
      checkSavedRules([home, ...findProjectConfigDirectories(cwd, home)]),
    )),
  ];
  console.log(values.json ? toPrintableJson(checks, 2) : checks.map(formatCheck).join("\n"));
  return checks.some(({ status }) => status === "fail") ? 1 : 0;
}

export const run = defineCommand({ usage: USAGE, options: OPTIONS }, runDoctor);
