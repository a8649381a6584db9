/** `sh` is any POSIX shell, such as dash. */
export type Dialect = "bash" | "zsh" | "sh";
export type Shell = Dialect | "powershell";

const DIALECTS = new Map<string, Dialect>([
  ["bash", "bash"],
  ["rbash", "bash"],
  ["zsh", "zsh"],
  ["sh", "sh"],
  ["dash", "sh"],
  ["ash", "sh"],
]);

/** The dialect of the shell named `program`; `undefined` if its language is not modelled. */
export function getDialect(program: string): Dialect | undefined {
  return DIALECTS.get(program);
}

export interface FileChange {
  type: "add" | "update" | "delete";
  path: string;
  movedTo?: string;
}

/** The operation for which approval is requested. */
export type Action =
  | { type: "command"; command: string; shell: Shell }
  | { type: "stdin"; chars: string; program?: string }
  | { type: "patch"; changes: readonly FileChange[]; patch: string }
  | { type: "network"; host: string; protocol: string; port?: number }
  | { type: "tool"; server: string; name: string; arguments?: unknown; annotations?: Record<string, unknown> }
  | { type: "permissions"; permissions: Record<string, unknown> };

/** The directories in which an action runs. All paths are absolute. */
export interface Surroundings {
  cwd: string;
  home: string;
  workspace: string;
  /** Permissions that come with a command, beyond its sandbox. */
  addedPermissions?: Record<string, unknown>;
}
