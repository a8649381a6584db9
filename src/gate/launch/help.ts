import { spawnSync } from "node:child_process";
import type { ProcessExit } from "../../platform/signals.ts";

const PREFLIGHT_OPTIONS_HELP = `
Preflight options:
      --approval-predicate <FILE>
          Approve the commands that this predicate accepts, within its ceiling and lifetime (repeatable)
      --fail-on-denial
          With exec, exit with 3 if an approval was denied`;

export function printHelp(binary: string, args: readonly string[]): ProcessExit {
  const { status, signal } = spawnSync(binary, args, { stdio: "inherit" });
  if (status === 0) console.log(PREFLIGHT_OPTIONS_HELP);
  return { code: status, signal };
}
