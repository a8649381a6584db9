import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Shell } from "../analysis/model/action.ts";
import type { ReportContext } from "./context.ts";
import { DEFAULT_LOCALE } from "./text/catalogue.ts";

export const SHELLS = ["bash", "zsh", "sh", "powershell"] as const satisfies Shell[];

/** A command to explain, apart from any Codex session. */
export interface CommandQuery {
  command: string;
  /** Where it would run, which also counts as the workspace. Default: this process's directory. */
  cwd?: string | undefined;
  home?: string | undefined;
  shell?: Shell | undefined;
  locale?: string | undefined;
}

/** A Windows path stays as it is, so that a PowerShell command can be explained on any system. */
function toAbsolutePath(path: string): string {
  return /^[a-z]:[\\/]/i.test(path) ? path : resolve(path);
}

export function createCommandContext({
  command,
  cwd = ".",
  home,
  shell = "bash",
  locale,
}: CommandQuery): ReportContext {
  const directory = toAbsolutePath(cwd);
  return {
    action: { type: "command", command, shell },
    surroundings: { cwd: directory, workspace: directory, home: toAbsolutePath(home ?? homedir()) },
    locale: locale ?? DEFAULT_LOCALE,
    sandbox: "unknown",
  };
}
