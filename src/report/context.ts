import type { Action, Surroundings } from "../analysis/model/action.ts";
import type { SandboxLevel } from "../protocol/levels.ts";

/** A "don't ask again" option of the native prompt. */
export type SavedOption =
  /** Written to the rule files: for ever, in every project. */
  | { type: "prefix"; tokens: readonly string[] }
  /** Written to the rule files. */
  | { type: "network_rule"; host: string; action: "allow" | "deny" }
  /** Until the session ends: this command, these files, this host, this tool or these permissions. */
  | { type: "session" }
  /** Written to the config: this tool, with any arguments. */
  | { type: "tool_always" };

/** The inputs of a report other than `Facts`. */
export interface ReportContext {
  action: Action;
  surroundings: Surroundings;
  locale: string;
  sandbox: SandboxLevel;
  /** The agent's own words, unverified. */
  agentReason?: string;
  /** Codex's own reason for asking, such as a failed attempt inside the sandbox. */
  engineReason?: string;
  savedOptions?: readonly SavedOption[];
}
