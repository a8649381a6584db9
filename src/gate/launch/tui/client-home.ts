import { existsSync, type FSWatcher, statSync, utimesSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ConfigCopy } from "../../../codex/config/config-copy.ts";
import { linkHomeEntries } from "../../../codex/config/mirror-home.ts";
import { resolveRelativePaths } from "../../../codex/config/paths.ts";
import { PrivateHome } from "../../../codex/config/private-home.ts";
import { recoverUnlinkedFiles } from "../../../codex/config/recover-files.ts";
import { getValueAt, mergeTables } from "../../../codex/config/tables.ts";
import { acquireWriteLock } from "../../../platform/file-lock.ts";
import type { TomlTable } from "../../../platform/toml-file.ts";
import { linkControlSocket } from "../client-listener.ts";
import type { LaunchContext } from "../launch.ts";

function getClientOverrides({ layers, cwd }: LaunchContext): TomlTable {
  const worktrees = getValueAt(layers.effective, ["desktop", "git-worktree-root"]) ?? join(layers.home, "worktrees");
  return mergeTables(resolveRelativePaths(layers.flags, cwd), {
    desktop: { "git-worktree-root": worktrees },
    // The update prompt would install a build without the patch.
    check_for_update_on_startup: false,
    features: { daemon_auto_start: false },
  });
}

/** The TUI's CODEX_HOME: a mirror of the real one, with its own config.toml and control socket. */
export class ClientHome {
  readonly path: string;
  private readonly home: PrivateHome;
  private readonly config: ConfigCopy;
  private readonly launch: LaunchContext;
  private readonly isLocal: boolean;
  /**
   * When it can't use its background server, the TUI silently starts an engine of its own, outside the gate. An engine
   * can't start with this file unreadable.
   */
  private readonly blockerFile: string;
  private blockerMode = 0;
  private watcher?: FSWatcher;
  private syncQueue: Promise<void> = Promise.resolve();
  private syncError?: Error;

  constructor(launch: LaunchContext, isLocal: boolean, externalParent?: string) {
    this.launch = launch;
    this.isLocal = isLocal;
    this.home = new PrivateHome(launch.layers.home, "mirror", externalParent);
    this.path = this.home.path;
    this.blockerFile = join(this.path, "installation_id");
    this.config = new ConfigCopy(this.home, launch.layers, getClientOverrides(launch));
    this.restoreEntries();
  }

  /** An engine reads `blockerFile` and changes its mode, which is detectable even on a `noatime` mount. */
  get hasAttemptedEmbeddedEngine(): boolean {
    const stats = statSync(this.blockerFile, { throwIfNoEntry: false });
    return stats !== undefined && (stats.atimeMs > 0 || stats.mode !== this.blockerMode);
  }

  /** Saves what the TUI changed, and restores whatever another process deleted. Never rejects. */
  sync(): Promise<void> {
    this.syncQueue = this.syncQueue.then(async () => {
      try {
        this.restoreEntries();
        if (this.config.isModified) {
          using _lock = await acquireWriteLock(this.launch.layers.writableFile);
          await this.config.saveChanges();
        } else this.config.refresh();
        this.syncError = undefined;
      } catch (error) {
        this.syncError = error as Error;
      }
    });
    return this.syncQueue;
  }

  async close(): Promise<void> {
    await this.sync();
    this.watcher?.close();
    await this.syncQueue;
    if (this.syncError) console.error("%s", `codex-preflight: a setting could not be saved: ${this.syncError.message}`);
    this.home.remove();
  }

  private restoreEntries(): void {
    this.home.ensureExists();
    recoverUnlinkedFiles(this.path, this.launch.layers.home);
    linkHomeEntries(this.path, this.launch.layers.home);
    if (this.isLocal) linkControlSocket(this.path);
    if (existsSync(this.blockerFile)) return;
    writeFileSync(this.blockerFile, Buffer.of(0xff), { mode: 0o600 });
    utimesSync(this.blockerFile, 0, 1);
    this.blockerMode = statSync(this.blockerFile).mode;
    // A watcher does not outlive its directory. It ignores deletions, so as not to race with the process that deletes.
    this.watcher?.close();
    this.watcher = watch(this.path, (_, name) => {
      if (/^config\.toml$|_usage\.json$/.test(name ?? "") && existsSync(join(this.path, name ?? ""))) this.sync();
    }).on("error", () => {});
  }
}
