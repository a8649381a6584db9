import { homedir, userInfo } from "node:os";
import { basename } from "node:path";
import type { Action } from "../../analysis/model/action.ts";
import { type CommandCall, resolveCommandCall } from "../../codex/tool-calls/command-call.ts";
import { resolveSandboxLevel } from "../../codex/tool-calls/sandbox-level.ts";
import { readTranscript, type TranscriptState } from "../../codex/transcript.ts";
import type { SandboxLevel } from "../../protocol/levels.ts";
import { actionOf, chooseLocale, type ReportContext, sandboxOf } from "../../report/index.ts";

/** What stock Codex gives a PermissionRequest hook. */
export interface HookInput {
  cwd: string;
  tool_name: string;
  tool_input?: {
    command?: unknown;
    description?: unknown;
    sandbox_permissions?: unknown;
  } | null;
  turn_id?: string;
  transcript_path?: string | null;
}

/** Codex takes it from the account database, not from `SHELL`. */
function getLoginShell(): string {
  if (process.platform === "win32") return "powershell";
  try {
    // The user chose this program, so it is trusted wherever it is installed.
    return basename(userInfo().shell || "sh");
  } catch {
    // A container may run under a user id that has no account.
    return "bash";
  }
}

function createCommandAction(command: string, call: CommandCall | undefined): Action {
  const shell = typeof call?.shell === "string" ? call.shell : getLoginShell();
  return actionOf({ tool: "shell", command: [shell, "-c", command] });
}

function createAction({ cwd, tool_name: tool, tool_input: input }: HookInput, call: CommandCall | undefined): Action {
  const command = input?.command;
  if (tool === "Bash" && typeof command === "string") return createCommandAction(command, call);
  if (tool === "apply_patch" && typeof command === "string") {
    return actionOf({ tool, cwd, files: [], patch: command });
  }
  const [, server = "codex", name = tool] = /^mcp__(.+?)__(.+)$/s.exec(tool) ?? [];
  return { type: "tool", server, name, arguments: input };
}

function resolveHookLevel(
  { tool_input: input }: HookInput,
  call: CommandCall,
  { settings }: TranscriptState,
): SandboxLevel {
  // Recent releases pass the value if it is `require_escalated`.
  const permissions =
    typeof input?.sandbox_permissions === "string" ? input.sandbox_permissions : call.sandboxPermissions;
  const requested = sandboxOf({ tool: "shell", command: [], sandbox_permissions: permissions });
  // The engine's own description marks a retry outside the sandbox, or network access.
  const isOtherRequest = call.isJustificationKnown && (input?.description || undefined) !== call.justification;
  return resolveSandboxLevel(
    isOtherRequest && requested !== "outside" ? "unknown" : requested,
    settings ? [settings] : [],
  );
}

export function createHookContext(input: HookInput, localeSetting: string | undefined): ReportContext {
  const transcript = readTranscript(input.transcript_path, input.turn_id);
  const { userText, agentText, calls } = transcript;
  const { command, description } = input.tool_name === "Bash" ? (input.tool_input ?? {}) : {};
  const call = typeof command === "string" ? resolveCommandCall(calls?.listCandidates() ?? [], command) : undefined;
  const justification = call?.isJustificationKnown ? call.justification : description;
  return {
    action: createAction(input, call),
    surroundings: {
      cwd: input.cwd,
      // The agent chooses `cwd`, but Codex starts a hook in the session's directory.
      workspace: process.cwd(),
      home: homedir(),
      addedPermissions: call?.additionalPermissions,
    },
    locale: chooseLocale({ setting: localeSetting, userText }),
    sandbox: call ? resolveHookLevel(input, call, transcript) : "unknown",
    agentReason: typeof justification === "string" && justification.trim() ? justification : agentText,
  };
}
