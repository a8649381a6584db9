import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { parseToml, readText, type TomlTable } from "../../platform/toml-file.ts";
import { type ConfigLayers, toStockConfig } from "./layers.ts";
import { flattenLayers } from "./precedence.ts";
import type { PrivateHome } from "./private-home.ts";
import { diffTables, mergeTables, type TomlEdit } from "./tables.ts";

const HEADER = "# A copy for stock Codex; changes are carried back. Revision ";

/** The config.toml of a private home, in a form that stock Codex accepts. Its changes are saved to the real file. */
export class ConfigCopy {
  private readonly file: string;
  /** Each config that was handed out, as Codex may write back one that it read a while ago. */
  private readonly revisions: TomlTable[] = [];
  private writtenText = "";
  private sourceConfig?: TomlTable;
  private readonly home: PrivateHome;
  private readonly layers: ConfigLayers;
  private readonly overrides: TomlTable;

  constructor(home: PrivateHome, layers: ConfigLayers, overrides: TomlTable = {}) {
    this.home = home;
    this.layers = layers;
    this.overrides = overrides;
    this.file = join(home.path, "config.toml");
    this.refresh();
  }

  /** Whether the copy differs from what was last handed out. */
  get isModified(): boolean {
    return readText(this.file) !== this.writtenText;
  }

  /** False once the copy has been deleted, even if Codex has created it again. */
  get hasRevision(): boolean {
    return readText(this.file).includes(HEADER);
  }

  /**
   * Saves what Codex changed in the copy to the real file, whose write lock the caller holds, then refreshes the copy.
   */
  async saveChanges(): Promise<void> {
    // Loaded late: most runs save nothing.
    const { saveSettings } = await import("./save-edits.ts");
    this.home.ensureExists();
    let savedText = this.writtenText;
    // Codex may write again during a save.
    for (let text = readText(this.file); text !== savedText; text = readText(this.file)) {
      const { writableFile, home } = this.layers;
      saveSettings(writableFile, this.getEdits(text), this.layers.readFiles().approvals_reviewer, [
        home,
        this.home.path,
      ]);
      savedText = text;
    }
    this.replaceCopy(savedText);
  }

  /** Brings the copy up to date, unless it has unsaved changes. */
  refresh(): void {
    this.replaceCopy(this.writtenText);
  }

  /** Brings the copy up to date, and discards its unsaved changes. */
  reset(): void {
    this.replaceCopy(readText(this.file));
  }

  /** Does nothing if Codex has changed the copy from `expectedText`. */
  private replaceCopy(expectedText: string): void {
    this.home.ensureExists();
    const source = this.layers.readFiles();
    if (source === this.sourceConfig && expectedText === this.writtenText) return;
    const config = toStockConfig(flattenLayers(source, this.overrides));
    const text = `${HEADER}${this.revisions.length}\n\n${stringify(config)}`;
    writeFileSync(`${this.file}.new`, text, { mode: 0o600 });
    if (readText(this.file) !== expectedText) return;
    renameSync(`${this.file}.new`, this.file);
    this.sourceConfig = source;
    this.writtenText = text;
    this.revisions.push(config);
  }

  private getEdits(text: string): TomlEdit[] {
    const revision = this.revisions[Number.parseInt(text.split(HEADER)[1] ?? "", 10)];
    const config = mergeTables(parseToml(text));
    if (revision) return diffTables(revision, config);
    // Without the header the file may have been deleted and created again, so a missing key is not a removal.
    const latest = this.revisions.at(-1) ?? {};
    return diffTables(latest, mergeTables(latest, config));
  }
}
