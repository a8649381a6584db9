import { spawnSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { onTestFinished } from "vitest";

export const PREFLIGHT = resolve("dist/preflight.cjs");

export interface CliResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** A directory that serves one test as home, Codex home and workspace, and a way to run `preflight` in it. */
export function createCliFixture(): {
  home: string;
  preflight: (args: string[], input?: string, env?: object) => CliResult;
} {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "preflight-cli-")));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const preflight = (args: string[], input = "", env = {}): CliResult =>
    spawnSync(process.execPath, [PREFLIGHT, ...args], {
      cwd: home,
      input,
      encoding: "utf8",
      maxBuffer: 2 ** 26,
      env: { PATH: process.env.PATH, HOME: "/home/dev", CODEX_HOME: home, TZ: "UTC", ...env },
    });
  return { home, preflight };
}
