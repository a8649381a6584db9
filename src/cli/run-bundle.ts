import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { join } from "node:path";
import { packageRoot } from "../platform/package-root.ts";
import { forwardSignals } from "../platform/signals.ts";

/** Runs dist/NAME.mjs as a program of its own, so that the product never imports the harness. */
export async function runBundle(name: string, args: string[]): Promise<number> {
  const child = spawn(process.execPath, [join(packageRoot, "dist", `${name}.mjs`), ...args], { stdio: "inherit" });
  forwardSignals(child);
  const [code, signal] = await once(child, "exit");
  return code ?? 128 + constants.signals[signal as NodeJS.Signals];
}
