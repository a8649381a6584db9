import { type CodeModeValue, formatJson, getProperty, isPrimitive, UnknownValue } from "./script/value.ts";

/** The arguments of the model's call for a command. Each is absent if it wasn't passed or isn't known. */
export interface CommandCall {
  /** `use_default` if the call has none. */
  sandboxPermissions?: string;
  additionalPermissions?: Record<string, unknown>;
  justification?: string;
  shell?: string;
  /** False if the call may have a justification whose text isn't known. */
  isJustificationKnown: boolean;
}

/** A string with a lone surrogate can't reach the engine unchanged. */
function getCommand(candidate: CodeModeValue): string | UnknownValue {
  const cmd = getProperty(candidate, "cmd");
  return cmd instanceof UnknownValue || (typeof cmd === "string" && cmd.isWellFormed()) ? cmd : new UnknownValue();
}

/** The engine rejects a call without a string in `cmd`. */
function isValidCall(candidate: CodeModeValue): boolean {
  const cmd = getProperty(candidate, "cmd");
  return !isPrimitive(candidate) && (typeof cmd === "string" || !isPrimitive(cmd));
}

function selectCandidates(candidates: CodeModeValue[], command: string): CodeModeValue[] {
  const hasExactMatch = candidates.some((candidate) => getCommand(candidate) === command);
  const matches = candidates.filter((candidate) => {
    const cmd = getCommand(candidate);
    if (hasExactMatch) return typeof cmd === "string" ? cmd === command : command.startsWith(cmd.prefix);
    // The engine puts a preamble before a PowerShell command, and a PreToolUse hook can wrap any command.
    return command.includes(typeof cmd === "string" ? cmd : cmd.prefix);
  });
  return hasExactMatch || matches.some((candidate) => typeof getCommand(candidate) !== "string") ? matches : [];
}

/** The arguments on which all `candidates` that can have produced `command` agree. */
export function resolveCommandCall(candidates: CodeModeValue[], command: string): CommandCall {
  const matches = selectCandidates(candidates.filter(isValidCall), command);
  const getCommonValue = (key: string, fallback: string): unknown => {
    const [json, ...others] = new Set(matches.map((candidate) => formatJson(getProperty(candidate, key) ?? fallback)));
    return others.length === 0 && json !== undefined ? JSON.parse(json) : undefined;
  };
  const getCommonString = (key: string, fallback = ""): string | undefined => {
    const value = getCommonValue(key, fallback);
    return typeof value === "string" ? value : undefined;
  };
  const justification = getCommonString("justification");
  const additionalPermissions = getCommonValue("additional_permissions", "");
  return {
    sandboxPermissions: getCommonString("sandbox_permissions", "use_default"),
    additionalPermissions:
      additionalPermissions && typeof additionalPermissions === "object" ? { ...additionalPermissions } : undefined,
    justification: justification || undefined,
    shell: getCommonString("shell") || undefined,
    isJustificationKnown: justification !== undefined,
  };
}
