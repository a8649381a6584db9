import { copyFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import type { ConfigTable } from "./config.ts";
import { writeFile } from "./fixtures.ts";

/** Files of /etc/codex, by name. */
export type SystemFiles = { "config.toml"?: ConfigTable; "requirements.toml"?: ConfigTable };

/**
 * Codex asks about network access only under managed requirements. Approved traffic goes to the test environment's
 * proxy.
 */
export const MANAGED_NETWORK: ConfigTable = {
  experimental_network: { enabled: true, allow_local_binding: true, allow_upstream_proxy: true },
};

const REQUIRED_ETC_FILES = ["passwd", "group", "hosts", "nsswitch.conf", "ld.so.cache", "os-release"];

/**
 * Codex reads managed settings from /etc alone. Returns an argv prefix that shows a program `directory` as its /etc,
 * in a mount namespace of its own (Linux). The machine's /etc is never written.
 */
export function createPrivateEtc(directory: string, files: SystemFiles): string[] {
  rmSync(directory, { recursive: true, force: true });
  if (Object.keys(files).length === 0) return [];
  if (process.platform !== "linux") throw new Error("Managed Codex settings can be simulated only on Linux");
  for (const [name, table] of Object.entries(files)) writeFile(join(directory, "codex", name), stringify(table));
  for (const name of REQUIRED_ETC_FILES.filter((file) => existsSync(join("/etc", file)))) {
    copyFileSync(join("/etc", name), join(directory, name));
  }
  // Mounting takes root, but Codex names its directory in /tmp after the user id, so that is mapped back.
  const restoreUserCommand = `unshare --map-user=${process.getuid?.()} --map-group=${process.getgid?.()}`;
  return [
    "unshare",
    "--map-root-user",
    "--mount",
    "sh",
    "-c",
    `mount --bind "$0" /etc && exec ${restoreUserCommand} "$@"`,
    directory,
  ];
}
