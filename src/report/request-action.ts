import { posix, resolve } from "node:path";
import { quote } from "shlex";
import { type Action, type FileChange, getDialect, type Shell } from "../analysis/model/action.ts";
import type { SandboxLevel } from "../protocol/levels.ts";
import type { ActionRequest } from "../protocol/request.ts";

const SYSTEM_DIRECTORY = String.raw`(?:/bin|/usr/bin|/usr/local/bin|/opt/homebrew/bin|/run/current-system/sw/bin|/nix/store/\w[\w.+-]*/bin)/`;
const WINDOWS_DIRECTORY = String.raw`C:\\(?:Windows\\System32\\WindowsPowerShell\\v1\.0|Program Files\\PowerShell\\\d+)\\`;
const POSIX_SHELL = new RegExp(`^(?:${SYSTEM_DIRECTORY})?(?:bash|sh|zsh|dash)$`);
const POWERSHELL = new RegExp(`^(?:${SYSTEM_DIRECTORY}|${WINDOWS_DIRECTORY})?(?:pwsh|powershell)(?:\\.exe)?$`, "i");
const PATCH_HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/s;

const SANDBOX_PERMISSIONS = new Map<string | undefined, SandboxLevel>([
  ["use_default", "inside"],
  ["with_additional_permissions", "extended"],
  ["require_escalated", "outside"],
]);

/** Unwraps only a system shell: `./bash -c ls` could run any program. */
function extractCommand(argv: readonly string[]): { command: string; shell: Shell } {
  const [program = "", ...rest] = argv;
  const script = rest.pop() ?? "";
  if (POSIX_SHELL.test(program) && rest.length === 1 && /^-l?c$/.test(rest[0] ?? "") && !/^[-+]/.test(script)) {
    return { command: script, shell: getDialect(posix.basename(program)) ?? "sh" };
  }
  if (POWERSHELL.test(program) && /^-c(ommand)?$/i.test(rest.pop() ?? "")) {
    if (rest.every((flag) => /^-No(Profile|Logo|nInteractive)$/i.test(flag))) {
      return { command: script, shell: "powershell" };
    }
  }
  const words = argv.map(quote);
  // Unquoted, a program named like `A=b` would read as an assignment.
  if (program.includes("=") && words[0] === program) words[0] = `'${program}'`;
  return { command: words.join(" "), shell: "bash" };
}

/** The files that an `apply_patch` text touches. */
function parsePatchChanges(patch: string, cwd: string | undefined): FileChange[] {
  const changes: FileChange[] = [];
  let inHunk = false;
  for (const line of patch.split("\n")) {
    // Codex accepts an indented header, except in a hunk, where that is a line of context.
    const text: string = inHunk ? line.trimEnd() : line.trim();
    if (text === "*** End of File") inHunk = false;
    const [, header, name] = PATCH_HEADER.exec(text) ?? ([] as undefined[]);
    if (!name) continue;
    const path = cwd === undefined ? name : resolve(cwd, name);
    const last = changes.at(-1);
    if (header === "Move to" && last) last.movedTo = path;
    else changes.push({ type: header === "Add File" ? "add" : header === "Delete File" ? "delete" : "update", path });
    inHunk = header === "Update File" || header === "Move to";
  }
  return changes;
}

export function actionOf(request: ActionRequest): Action {
  switch (request.tool) {
    case "shell":
    case "exec_command":
      return { type: "command", ...extractCommand(request.command) };
    case "write_stdin": {
      const { chars, original_command: original } = request;
      return { type: "stdin", chars, program: Array.isArray(original) ? extractCommand(original).command : original };
    }
    case "apply_patch": {
      const changes = parsePatchChanges(request.patch, request.cwd);
      const named = new Set(changes.flatMap(({ path, movedTo }) => [path, movedTo]));
      const unnamed = request.files.filter((path) => !named.has(path));
      const updates = unnamed.map((path): FileChange => ({ type: "update", path }));
      return { type: "patch", changes: changes.concat(updates), patch: request.patch };
    }
    case "network_access":
      return { type: "network", host: request.host, protocol: request.protocol, port: request.port };
    case "mcp_tool_call": {
      const { server, tool_name: name, annotations } = request;
      return { type: "tool", server, name, arguments: request.arguments, annotations };
    }
    case "request_permissions":
      return { type: "permissions", permissions: request.permissions };
  }
}

/** The sandbox level that `request` declares; `unknown` for any tool other than a shell. */
export function sandboxOf(request: ActionRequest): SandboxLevel {
  if (request.tool !== "shell" && request.tool !== "exec_command") return "unknown";
  return SANDBOX_PERMISSIONS.get(request.sandbox_permissions) ?? "unknown";
}
