import { dirname, join } from "node:path";
import { readText, readToml, type TomlTable } from "../../platform/toml-file.ts";
import { resolveRelativePaths } from "./paths.ts";
import { flattenLayers } from "./precedence.ts";
import { readProjectConfigs } from "./project.ts";
import { PAUSED_MARKER, REVIEWER_KEYS } from "./reviewer.ts";
import { applyEdits, diffTables, mergeTables, omitKeys } from "./tables.ts";

const SYSTEM_FILE =
  process.platform === "win32"
    ? join(process.env.ProgramData ?? "C:\\ProgramData", "OpenAI", "Codex", "config.toml")
    : "/etc/codex/config.toml";

/** Codex's config as far as the user controls it, lowest layer first. */
export class ConfigLayers {
  readonly userFile: string;
  readonly profileFile?: string;
  private readonly system: TomlTable;
  private readonly user: TomlTable;
  readonly profile: TomlTable;
  readonly effective: TomlTable;
  /** Whether "command" may return to the file while the engine runs. */
  private readonly isPaused: boolean;
  private lastRead?: { text: string; config: TomlTable };
  readonly home: string;
  readonly flags: TomlTable;

  constructor(
    home: string,
    flags: TomlTable = {},
    { profile, ignoreUser = false }: { profile?: string; ignoreUser?: boolean } = {},
  ) {
    this.home = home;
    this.flags = flags;
    if (profile !== undefined && !/^[\w-]+$/.test(profile)) {
      throw new Error(`invalid --profile value ${JSON.stringify(profile)}; pass a plain name such as "work"`);
    }
    this.userFile = join(home, "config.toml");
    this.profileFile = profile && join(home, `${profile}.config.toml`);
    this.system = readToml(SYSTEM_FILE);
    this.user = ignoreUser ? {} : readToml(this.userFile);
    this.profile = this.profileFile && !ignoreUser ? readToml(this.profileFile) : {};
    this.isPaused = !ignoreUser && readText(this.userFile).includes(PAUSED_MARKER);
    this.effective = flattenLayers(this.system, this.user, this.profile, flags);
  }

  /** Where Codex saves settings. */
  get writableFile(): string {
    return this.profileFile ?? this.userFile;
  }

  /** The user's own files as they are now. The same object, until they change. */
  readFiles(): TomlTable {
    const text = readText(this.userFile) + (this.profileFile ? `\0${readText(this.profileFile)}` : "");
    if (this.lastRead?.text === text) return this.lastRead.config;
    const files = flattenLayers(readToml(this.userFile), this.profileFile ? readToml(this.profileFile) : {});
    this.lastRead = { text, config: resolveRelativePaths(files, this.home) };
    return this.lastRead.config;
  }

  /** The settings specific to this run: its profile and its flags. */
  get explicit(): TomlTable {
    return flattenLayers(resolveRelativePaths(this.profile, this.home), this.flags);
  }

  get hasPreflightKeys(): boolean {
    return this.effective.approvals_reviewer === "command" || REVIEWER_KEYS.some((key) => key in this.effective);
  }

  /** The engine leaves the relative paths of a file that says "command" unresolved, and then can't read its config. */
  get unresolvedPaths(): TomlTable {
    const resolveLayerPaths = (layer: TomlTable, directory: string): TomlTable =>
      layer.approvals_reviewer === "command" ? resolveRelativePaths(layer, directory) : layer;
    const resolvedConfig = mergeTables(
      resolveLayerPaths(this.system, dirname(SYSTEM_FILE)),
      resolveLayerPaths(this.user, this.home),
    );
    return applyEdits({}, diffTables(mergeTables(this.system, this.user), resolvedConfig));
  }

  /** The override that keeps stock Codex from seeing "command", if any layer sets it. */
  getReviewerMask(cwd: string): TomlTable {
    const layers = [this.system, this.user, this.profile, this.flags, ...readProjectConfigs(cwd, this.home)];
    if (!this.isPaused && !layers.some((layer) => layer.approvals_reviewer === "command")) return {};
    return { approvals_reviewer: toStockConfig(this.effective).approvals_reviewer ?? "user" };
  }
}

/** The same config in terms that stock Codex accepts. */
export function toStockConfig(config: TomlTable): TomlTable {
  const stockConfig = omitKeys(config, REVIEWER_KEYS);
  return stockConfig.approvals_reviewer === "command" ? { ...stockConfig, approvals_reviewer: "user" } : stockConfig;
}
