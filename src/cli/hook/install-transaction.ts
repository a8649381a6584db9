import { mkdirSync, readdirSync, rmdirSync } from "node:fs";
import { constants } from "node:os";
import { TERMINATION_SIGNALS } from "../../platform/signals.ts";
import { readExactText } from "../../platform/toml-file.ts";
import type { ConfigDocument } from "./config-document.ts";
import { HookFiles, lockHookFiles } from "./hook-files.ts";
import { InstallManifest, saveDocument, writeOrRemove } from "./install-manifest.ts";

/** The edits of one `preflight install`. Unless they are committed, disposal or a signal rolls them back. */
export class InstallTransaction {
  private readonly codexHome: string;
  private readonly manifest: InstallManifest;
  private readonly createdHome: boolean;
  private pending?: { document: ConfigDocument; hadHook: boolean; manifestText: string | undefined };

  constructor(codexHome: string) {
    this.codexHome = codexHome;
    this.manifest = new InstallManifest(codexHome);
    this.createdHome = mkdirSync(codexHome, { recursive: true, mode: 0o700 }) !== undefined;
    for (const signal of TERMINATION_SIGNALS) {
      process.once(signal, () => this.rollBack().finally(() => process.exit(128 + constants.signals[signal])));
    }
  }

  /** Returns the document that holds the hook. */
  async addHook(): Promise<ConfigDocument> {
    using _lock = await lockHookFiles(this.codexHome);
    const files = new HookFiles(this.codexHome);
    const hadHook = files.findHookDocument() !== undefined;
    const document = files.addHook();
    this.pending = { document, hadHook, manifestText: readExactText(this.manifest.path) };
    if (!hadHook) this.manifest.discard();
    saveDocument(document, this.manifest);
    return document;
  }

  /** The last step: it is one atomic write, so it needs no rollback of its own. */
  async trustHook(key: string, hash: string): Promise<void> {
    using _lock = await lockHookFiles(this.codexHome);
    // Read again: the question may have been open for a while.
    const files = new HookFiles(this.codexHome);
    files.trustHook(key, hash);
    saveDocument(files.config, this.manifest);
  }

  commit(): void {
    this.pending = undefined;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.rollBack();
  }

  private async rollBack(): Promise<void> {
    if (!this.pending) return;
    const { document, hadHook, manifestText } = this.pending;
    {
      using _lock = await lockHookFiles(this.codexHome);
      const currentText = readExactText(document.path);
      if (currentText === document.text && currentText !== document.originalText) {
        writeOrRemove(document.path, document.originalText);
      } else if (!hadHook && currentText !== document.originalText) {
        // Another process has changed the file since, and its change stays.
        const files = new HookFiles(this.codexHome);
        files.removeHook();
        for (const changed of [files.hooks, files.config]) saveDocument(changed);
      }
      writeOrRemove(this.manifest.path, manifestText);
    }
    if (this.createdHome && readdirSync(this.codexHome).length === 0) rmdirSync(this.codexHome);
  }
}
