import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { quote } from "shlex";
import type { KeyPath } from "../../codex/config/edit-toml.ts";
import { acquireWriteLock } from "../../platform/file-lock.ts";
import { packageRoot } from "../../platform/package-root.ts";
import { ConfigDocument } from "./config-document.ts";

const GROUPS_KEY_PATH: KeyPath = ["hooks", "PermissionRequest"];
const PREFLIGHT_COMMAND = /(^|[\s/\\])preflight(\.cjs)?['"]? hook$/;
const STATE_KEY = /^(.*):permission_request:(\d+):(\d+)$/s;
const TIMEOUT_SECONDS = 10;

interface HookPosition {
  group: number;
  handler: number;
}

/** With absolute paths, so that it depends on no PATH and no workspace. */
export function getHookCommand(): string {
  const words = [process.execPath, join(packageRoot, "dist", "preflight.cjs")];
  if (process.platform === "win32") return `& ${words.map((word) => `'${word.replaceAll("'", "''")}'`).join(" ")} hook`;
  return `${words.map(quote).join(" ")} hook`;
}

export function isPreflightCommand(command: unknown): boolean {
  return typeof command === "string" && PREFLIGHT_COMMAND.test(command);
}

function getHookGroups(document: ConfigDocument): { hooks?: { command?: unknown }[] }[] {
  const groups = document.get(GROUPS_KEY_PATH) ?? [];
  if (!Array.isArray(groups)) throw new Error(`${document.path}: ${GROUPS_KEY_PATH.join(".")} must be a list`);
  return groups;
}

function findHook(document: ConfigDocument): HookPosition | undefined {
  for (const [group, entry] of getHookGroups(document).entries()) {
    const handler = entry?.hooks?.findIndex?.((hook) => isPreflightCommand(hook?.command)) ?? -1;
    if (handler >= 0) return { group, handler };
  }
  return undefined;
}

/** The write lock of config.toml guards hooks.json and the install manifest too. */
export function lockHookFiles(codexHome: string): Promise<Disposable> {
  return acquireWriteLock(join(codexHome, "config.toml")).catch((error: NodeJS.ErrnoException) => {
    // config.toml may be a symlink into a read-only directory, where it has no writers.
    if (error.code !== "EROFS" && error.code !== "EACCES") throw error;
    return acquireWriteLock(join(codexHome, "hooks.json"));
  });
}

/** The two files of a Codex home that can hold hooks. config.toml also holds which hooks are trusted. */
export class HookFiles {
  readonly hooks: ConfigDocument;
  readonly config: ConfigDocument;
  private readonly codexHome: string;

  constructor(codexHome: string) {
    this.codexHome = codexHome;
    this.hooks = new ConfigDocument(join(codexHome, "hooks.json"));
    this.config = new ConfigDocument(join(codexHome, "config.toml"));
  }

  /** The file that holds the report hook, if one does. */
  findHookDocument(): ConfigDocument | undefined {
    return [this.hooks, this.config].find(findHook);
  }

  /** Adds the hook last, since Codex knows a trusted hook by its position. One from an older install is updated. */
  addHook(): ConfigDocument {
    // Codex warns when both files hold hooks.
    const hasInlineHooks = Object.keys(this.config.get(["hooks"]) ?? {}).some((key) => key !== "state");
    const document =
      this.findHookDocument() ?? (hasInlineHooks && this.hooks.text === undefined ? this.config : this.hooks);
    const position = findHook(document);
    if (position) {
      const keys = [...GROUPS_KEY_PATH, position.group, "hooks", position.handler, "command"];
      if (document.get(keys) !== getHookCommand()) document.set(keys, getHookCommand());
    } else {
      const handler = { type: "command", command: getHookCommand(), timeout: TIMEOUT_SECONDS };
      document.set([...GROUPS_KEY_PATH, getHookGroups(document).length], { hooks: [handler] });
    }
    return document;
  }

  trustHook(key: string, hash: string): void {
    this.config.set(["hooks", "state", key, "trusted_hash"], hash);
  }

  /** Removes the hook and its trust. The hooks after it move up, and their trust moves with them. */
  removeHook(): void {
    for (const document of [this.hooks, this.config]) {
      for (let position = findHook(document); position; position = findHook(document)) {
        const groups = getHookGroups(document);
        const isAlone = groups[position.group]?.hooks?.length === 1;
        const relativeKeys = isAlone ? [position.group] : [position.group, "hooks", position.handler];
        document.set(
          isAlone && groups.length === 1 ? GROUPS_KEY_PATH : [...GROUPS_KEY_PATH, ...relativeKeys],
          undefined,
        );
        this.moveStates(document, position, isAlone);
      }
    }
  }

  private moveStates(document: ConfigDocument, removed: HookPosition, wasAlone: boolean): void {
    const directories = [this.codexHome, realpathSync(this.codexHome)];
    const movedStates = new Map<string, unknown>();
    for (const [key, state] of Object.entries(this.config.get(["hooks", "state"]) ?? {})) {
      const [, path = "", ...indexes] = STATE_KEY.exec(key) ?? [];
      if (basename(path) !== basename(document.path) || !directories.includes(dirname(path))) continue;
      const [group = 0, handler = 0] = indexes.map(Number);
      const isAffected = wasAlone ? group >= removed.group : group === removed.group && handler >= removed.handler;
      if (!isAffected) continue;
      this.config.set(["hooks", "state", key], undefined);
      if (group === removed.group && (wasAlone || handler === removed.handler)) continue;
      movedStates.set(
        `${path}:permission_request:${wasAlone ? `${group - 1}:${handler}` : `${group}:${handler - 1}`}`,
        state,
      );
    }
    for (const [key, state] of movedStates) this.config.set(["hooks", "state", key], state);
  }
}
