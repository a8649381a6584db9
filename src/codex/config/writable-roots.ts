import { homedir, tmpdir } from "node:os";
import { resolve } from "node:path";
import type { TomlTable } from "../../platform/toml-file.ts";
import type * as Codex from "../generated/protocol.d.ts";
import type { ConfigLayers } from "./layers.ts";
import { readProjectConfigs } from "./project.ts";
import { listLeaves } from "./tables.ts";

const FILE_SYSTEM_ROOT = "/";

function listConfiguredPaths(config: TomlTable, home: string, cwd: string): string[] {
  const resolvePath = (base: string, path: string): string =>
    resolve(base, path.replace(/^~(?=$|[/\\])/, () => homedir()).replace(/^:root$/, FILE_SYSTEM_ROOT));
  return listLeaves(config).flatMap(({ path, value }) => {
    if (path.at(-1) === "writable_roots") return [value].flat().map((root) => resolvePath(home, String(root)));
    const grantsWrite = path[0] === "permissions" && (value === "write" || value === true);
    return grantsWrite ? path.slice(-1).map((root) => resolvePath(cwd, root)) : [];
  });
}

/** Every directory that the config could let a sandboxed command in `cwd` write, under any permission profile. */
export function listConfiguredWritableRoots({ effective, home }: ConfigLayers, cwd: string): string[] {
  const configs = [effective, ...readProjectConfigs(cwd, home)];
  return ["/tmp", tmpdir(), cwd, ...configs.flatMap((config) => listConfiguredPaths(config, home, cwd))];
}

/** The config's view, for an implementation that doesn't say what its sandbox can write. */
export function inferWritableRoots(layers: ConfigLayers, cwd: string | undefined): string[] {
  const { sandbox_mode: mode, default_permissions: profile } = layers.effective;
  if (mode === "danger-full-access" || profile === ":danger-full-access") return [FILE_SYSTEM_ROOT];
  return listConfiguredWritableRoots(layers, cwd ?? "/tmp");
}

/** The directories that a thread's `policy` lets commands write. Without a sandbox, that is the whole file system. */
export function listPolicyWritableRoots(policy: Codex.SandboxPolicy, workspaceRoots: readonly string[]): string[] {
  if (policy.type === "readOnly") return [];
  if (policy.type !== "workspaceWrite") return [FILE_SYSTEM_ROOT];
  return [
    ...workspaceRoots,
    ...policy.writableRoots,
    ...(policy.excludeSlashTmp ? [] : ["/tmp"]),
    ...(policy.excludeTmpdirEnvVar ? [] : [tmpdir()]),
  ];
}

function listEntryRoots(path: Codex.FileSystemPath, cwd: string): string[] {
  if (path.type === "path") return [path.path];
  const kind = path.type === "special" ? path.value.kind : undefined;
  if (kind === "tmpdir" || kind === "slash_tmp") return ["/tmp", tmpdir()];
  return [kind === "project_roots" ? cwd : FILE_SYSTEM_ROOT];
}

/** The directories that a granted permission request lets commands write. An unknown path could be any. */
export function listGrantedWritableRoots({ fileSystem }: Codex.GrantedPermissionProfile, cwd: string): string[] {
  const entries = fileSystem?.entries?.filter(({ access }) => access === "write") ?? [];
  const roots = [...(fileSystem?.write ?? []), ...entries.flatMap(({ path }) => listEntryRoots(path, cwd))];
  return roots.map((root) => resolve(cwd, root));
}
