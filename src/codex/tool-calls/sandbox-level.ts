import type { SandboxLevel } from "../../protocol/levels.ts";

/** The settings that decide where a turn's commands run. The transcript and the protocol spell the types differently. */
export interface SandboxSettings {
  sandboxType?: string;
  approvalPolicy?: unknown;
}

const FULL_ACCESS = /^danger-?full-?access$/i;
const SANDBOXED = /^(read-?only|workspace-?write)$/i;

function applySettings(requested: SandboxLevel, { sandboxType = "", approvalPolicy }: SandboxSettings): SandboxLevel {
  if (FULL_ACCESS.test(sandboxType)) return "outside";
  // Under any other policy an approved command that the sandbox stops may run again outside it, unasked.
  return approvalPolicy === "on-request" && SANDBOXED.test(sandboxType) ? requested : "unknown";
}

/** Where a command runs, given the level that its call requests and all the settings that its turn may have. */
export function resolveSandboxLevel(requested: SandboxLevel, possibleSettings: SandboxSettings[]): SandboxLevel {
  if (requested === "outside") return requested;
  const [level = "unknown", ...others] = new Set(
    possibleSettings.map((settings) => applySettings(requested, settings)),
  );
  return others.length === 0 ? level : "unknown";
}
