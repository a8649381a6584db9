import { accessSync, constants, realpathSync } from "node:fs";
import { join } from "node:path";
import { PRIVATE_HOMES } from "../../../codex/config/private-home.ts";
import { listConfiguredWritableRoots } from "../../../codex/config/writable-roots.ts";
import { isWithinNormalised } from "../../../platform/path-containment.ts";
import { CONTROL_SOCKET } from "../client-listener.ts";
import type { LaunchContext } from "../launch.ts";
import { getAddedDirectories } from "../thread-flags.ts";

/** `sun_path` on Linux, less its terminator. The TUI resolves symlinks first, so only a short directory will do. */
const MAX_SOCKET_PATH_BYTES = 107;

function fitsSocketPath(mirror: string): boolean {
  return Buffer.byteLength(join(mirror, CONTROL_SOCKET)) <= MAX_SOCKET_PATH_BYTES;
}

/** Returns no path unless the user can write to `directory`. */
function resolveWritableDirectory(directory: string): string[] {
  try {
    accessSync(directory, constants.W_OK);
    return [realpathSync(directory)];
  } catch {
    return [];
  }
}

function getSandboxWritableRoots(launch: LaunchContext): string[] {
  const roots = [...listConfiguredWritableRoots(launch.layers, launch.cwd), ...getAddedDirectories(launch)];
  return roots.flatMap(resolveWritableDirectory);
}

/**
 * Where the mirror of a local session goes: in CODEX_HOME if the socket's path fits there, else in a short directory
 * that sandboxed commands cannot write, as they could change the config through it. Undefined if there is none.
 */
export function findMirrorLocation(launch: LaunchContext): { externalParent?: string } | undefined {
  if (fitsSocketPath(join(launch.layers.home, PRIVATE_HOMES, "mXXXXXX"))) return {};
  const writableRoots = getSandboxWritableRoots(launch);
  const externalParent = [process.env.XDG_RUNTIME_DIR || [], "/var/tmp"]
    .flat()
    .flatMap(resolveWritableDirectory)
    .filter((parent) => fitsSocketPath(join(parent, "preflight-mXXXXXX")))
    .find((parent) => !writableRoots.some((root) => isWithinNormalised(parent, root)));
  return externalParent ? { externalParent } : undefined;
}
