import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { toStockConfig } from "../../codex/config/layers.ts";
import { linkHomeEntries } from "../../codex/config/mirror-home.ts";
import { toOverrideArguments } from "../../codex/config/overrides.ts";
import { PrivateHome } from "../../codex/config/private-home.ts";
import { toStockConfigText } from "../../codex/config/stock-text.ts";
import { readText } from "../../platform/toml-file.ts";
import { isDeprecationWarning } from "./engine-log.ts";
import { isPreflightOption } from "./flag-overrides.ts";
import type { CodexInvocation } from "./invocation.ts";
import type { LaunchContext } from "./launch.ts";

/** Stock Codex's error output and exit code, which are forwarded unchanged. */
export class StockCodexError extends Error {
  readonly exitCode: number;

  constructor(stderr: string, exitCode: number) {
    super(stderr.replace(/^WARNING: proceeding, even though.*\n/, "").trimEnd());
    this.exitCode = exitCode;
  }
}

/** With CODEX_HOME set to a regular file, Codex parses its arguments and then fails before it starts anything. */
function runWithoutHome(binary: string, args: readonly string[]): { status: number | null; stderr: string } {
  const env = { ...process.env, CODEX_HOME: binary };
  return spawnSync(binary, args, { env, stdio: ["ignore", "ignore", "pipe"], encoding: "utf8" });
}

/** A subcommand of another release or system must not be sent to the model as a prompt. */
export function findUnknownSubcommand(
  binary: string,
  { subcommand, possibleSubcommand }: CodexInvocation,
): string | undefined {
  if (!possibleSubcommand) return undefined;
  const words = [...subcommand, possibleSubcommand];
  return runWithoutHome(binary, ["help", ...words]).status === 0 ? words.join(" ") : undefined;
}

/** The gate removes options from its client, so Codex first parses the whole command line. Returns its warnings. */
export function validateArguments(binary: string, invocation: CodexInvocation): string[] {
  const hasOnlyPrompt = invocation.options.length === 0 && invocation.operands.length < 2;
  // A client of another server may need no home, and goes to stock Codex whole anyway.
  if (hasOnlyPrompt || invocation.hasOption("remote") || invocation.hasOption("cloud")) return [];
  const { status, stderr } = runWithoutHome(binary, invocation.omitOptions(isPreflightOption));
  const stockError = new StockCodexError(stderr, status ?? 1);
  if (status === 2 || (/^Error/m.test(stockError.message) && !stockError.message.includes("CODEX_HOME")))
    throw stockError;
  return stderr.split("\n").filter(isDeprecationWarning);
}

/**
 * Has stock Codex load the config without Preflight's keys, to which it would attribute any error, and fetch an `--oss`
 * model. `exec` does both before it finds that it has no prompt.
 */
export function validateConfig({ binary, invocation, layers, cwd }: LaunchContext): void {
  const mirror = new PrivateHome(layers.home, "copy");
  try {
    linkHomeEntries(mirror.path, layers.home);
    for (const file of new Set([layers.userFile, layers.writableFile])) {
      const copy = join(mirror.path, basename(file));
      rmSync(copy, { force: true });
      writeFileSync(copy, toStockConfigText(readText(file)), { mode: 0o600 });
    }
    const options = invocation.formatOptions(["strict-config", "profile", "oss", "local-provider", "model"]);
    const overrides = toOverrideArguments({
      ...layers.unresolvedPaths,
      ...toStockConfig(layers.flags),
      ...layers.getReviewerMask(cwd),
    });
    const { stderr } = spawnSync(binary, ["exec", ...options, ...overrides, "--skip-git-repo-check", "-"], {
      cwd,
      env: { ...process.env, CODEX_HOME: mirror.path },
      stdio: ["ignore", "ignore", "pipe"],
      encoding: "utf8",
      maxBuffer: Number.POSITIVE_INFINITY,
    });
    const lines = stderr.split("\n").filter((line) => !isDeprecationWarning(line));
    if (/^Error/m.test(stderr)) throw new StockCodexError(lines.join("\n").replaceAll(mirror.path, layers.home), 1);
  } finally {
    mirror.remove();
  }
}
