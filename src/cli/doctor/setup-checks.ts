import { execFileSync } from "node:child_process";
import { accessSync, constants, existsSync } from "node:fs";
import { join } from "node:path";
import { ConfigLayers } from "../../codex/config/layers.ts";
import { readProjectConfigs } from "../../codex/config/project.ts";
import { parseReviewerProgram, REVIEWER_KEYS } from "../../codex/config/reviewer.ts";
import { withEngine } from "../../codex/engine/engine.ts";
import { getLogDirectory } from "../../log/index.ts";
import { matchLocale } from "../../report/index.ts";
import type { ReviewerProgram } from "../../reviewer/reviewer-process.ts";
import { loadSettings } from "../../settings/settings.ts";
import { getStoreDirectory, listSnapshots, MAX_STORE_BYTES } from "../../snapshots/store.ts";
import { HookFiles } from "../hook/hook-files.ts";
import { getHookStatus } from "../hook/hook-status.ts";
import { PATCHED_CODEX } from "../support/patched-codex.ts";
import { type CheckResult, createFailure, createSuccess, createWarning } from "./check.ts";
import { checkPredicates, checkReviewer } from "./dry-run.ts";
import { checkInbox } from "./inbox-checks.ts";

export async function checkVersions(): Promise<CheckResult[]> {
  const codex = execFileSync(PATCHED_CODEX.binary, [PATCHED_CODEX.script, "--version"], {
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
  return [
    createSuccess("versions", `${codex}, patched; Node ${process.versions.node}; ${process.platform}-${process.arch}`),
  ];
}

export async function checkSettings(home: string, cwd: string): Promise<CheckResult[]> {
  const { locale, predicates } = loadSettings(home);
  const settings =
    locale && !matchLocale(locale)
      ? createWarning(
          "settings",
          `There are no messages for the locale "${locale}".`,
          "Choose a folder name from locales/ in preflight.toml.",
        )
      : createSuccess(
          "settings",
          existsSync(join(home, "preflight.toml"))
            ? "preflight.toml is valid."
            : "No preflight.toml; the defaults apply.",
        );
  return predicates ? [settings, await checkPredicates(home, cwd)] : [settings];
}

/** Starts the patched Codex as an IDE would, and asks it what it makes of the config. */
async function checkEngine(layers: ConfigLayers, cwd: string, hasProgram: boolean): Promise<CheckResult> {
  const { config, requirements } = await withEngine({ ...PATCHED_CODEX, args: [], cwd }, async (call) => ({
    ...(await call("config/read", { cwd })),
    ...(await call("configRequirements/read")),
  }));
  if (hasProgram && requirements?.allowedApprovalsReviewers) {
    return createFailure(
      "config",
      'Managed requirements do not allow approvals_reviewer = "command".',
      "Ask your administrator, or remove the key.",
    );
  }
  if (config.approval_policy === "never") {
    return createWarning(
      "config",
      "Codex never asks for approval, so there are no reports.",
      `Set approval_policy = "on-request" in ${layers.userFile}`,
    );
  }
  if ((config.approvals_reviewer ?? "user") !== "user") {
    return createWarning(
      "config",
      "Automatic review decides, so there are no reports.",
      `Set approvals_reviewer to "user" or "command" in ${layers.userFile}`,
    );
  }
  if (!config.approvals_reviewer && !hasProgram) {
    const advice = `If your account defaults to automatic review there are no reports: set approvals_reviewer = "user" in ${layers.userFile}`;
    return createSuccess("config", `The gate starts, and you decide at the native prompt. ${advice}`);
  }
  return createSuccess(
    "config",
    `The gate starts, and ${hasProgram ? "the reviewer program decides" : "you decide at the native prompt"}.`,
  );
}

export async function checkConfig(home: string, cwd: string, profile: string | undefined): Promise<CheckResult[]> {
  const layers = new ConfigLayers(home, {}, { profile });
  const program = parseReviewerProgram(layers.effective, home);
  const checks = [await checkEngine(layers, cwd, program !== undefined)];
  if (
    readProjectConfigs(cwd, home).some(
      (config) => config.approvals_reviewer === "command" || REVIEWER_KEYS.some((key) => key in config),
    )
  ) {
    checks.push(
      createWarning(
        "config",
        "This project's config names a reviewer program, which is ignored.",
        `If you want it, put the keys in ${layers.userFile}`,
      ),
    );
  }
  if (!program && layers.effective.approvals_reviewer_command) {
    checks.push(
      createWarning(
        "config",
        "approvals_reviewer_command is set, but not used.",
        'Add approvals_reviewer = "command" above the first table.',
      ),
    );
  }
  if (!program) return checks;
  const [file, ...args] = program.argv;
  if (args.includes("--inbox")) checks.push(...checkInbox(layers, cwd, program.timeoutMs));
  // The dry run must not wait for a person.
  const argv: ReviewerProgram["argv"] = [file, ...args.filter((arg) => arg !== "--inbox")];
  return [...checks, await checkReviewer({ ...program, argv }, cwd)];
}

export async function checkHook(home: string): Promise<CheckResult[]> {
  if (!new HookFiles(home).findHookDocument())
    return [createSuccess("hook", "Not installed. Only stock Codex needs it: preflight install")];
  const { hook, problems } = await getHookStatus(home);
  if (!hook)
    return [
      createFailure(
        "hook",
        `Codex does not load it. ${problems.join("; ")}`,
        "Turn the hooks feature on, then run: preflight install",
      ),
    ];
  if (hook.trustStatus !== "trusted")
    return [createFailure("hook", `It is ${hook.trustStatus}, so Codex skips it.`, "Run: preflight install --trust")];
  return [
    hook.enabled
      ? createSuccess("hook", "Installed and trusted.")
      : createFailure("hook", "It is turned off.", "Turn it on with /hooks in Codex."),
  ];
}

export async function checkLog(home: string): Promise<CheckResult[]> {
  const directory = getLogDirectory(home);
  accessSync(existsSync(directory) ? directory : home, constants.W_OK);
  return [createSuccess("log", `${directory} can be written.`)];
}

export async function checkSnapshots(home: string): Promise<CheckResult[]> {
  const directory = getStoreDirectory(home);
  accessSync(existsSync(directory) ? directory : home, constants.W_OK | constants.X_OK);
  const snapshots = listSnapshots(directory);
  const usedMiB = (snapshots.reduce((sum, { byteCount }) => sum + byteCount, 0) / 2 ** 20).toFixed(1);
  const text = `${snapshots.length} in ${directory}, using ${usedMiB} of ${MAX_STORE_BYTES / 2 ** 20} MiB.`;
  return [createSuccess("snapshots", text)];
}
