import type { Action } from "../analysis/model/action.ts";

const SHELL_TOOLS = { bash: "Bash", zsh: "Bash", sh: "Bash", powershell: "PowerShell" } as const;

export function isShellTool(tool: string): boolean {
  return tool === SHELL_TOOLS.bash || tool === SHELL_TOOLS.powershell;
}

/** The tool's name and the exact content of an action, which are the same in every language. */
export function getActionContent(action: Action): { tool: string; command: string } {
  switch (action.type) {
    case "command":
      return { tool: SHELL_TOOLS[action.shell], command: action.command };
    case "stdin":
      return { tool: action.program ? `write_stdin (${action.program})` : "write_stdin", command: action.chars };
    case "patch":
      return { tool: "apply_patch", command: action.patch };
    case "network":
      return {
        tool: "network_access",
        command: `${action.protocol}://${action.host}${action.port ? `:${action.port}` : ""}`,
      };
    case "tool": {
      const name = `${action.server}.${action.name}`;
      return { tool: `MCP ${name}`, command: `${name} ${JSON.stringify(action.arguments ?? {})}` };
    }
    case "permissions":
      return { tool: "request_permissions", command: JSON.stringify(action.permissions) };
  }
}
