import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../../platform/toml-file.ts";
import { writeAtomically } from "../../platform/write-atomically.ts";
import type { ConfigDocument } from "./config-document.ts";

/** The inverse of one edit, byte for byte. It holds only the part that changed, not the user's whole file. */
interface UndoRecord {
  path: string;
  /** The digest of the text after the edit. */
  digest: string;
  start: number;
  end: number;
  /** The original text from `start` to `end`; null if there was no file. */
  before: string | null;
}

function computeDigest(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function createUndoRecord({ path, originalText: original, text = "" }: ConfigDocument): UndoRecord {
  const before = original ?? "";
  const minLength = Math.min(before.length, text.length);
  let start = 0;
  let suffixLength = 0;
  while (start < minLength && before[start] === text[start]) start++;
  while (suffixLength < minLength - start && before.at(-1 - suffixLength) === text.at(-1 - suffixLength))
    suffixLength++;
  const replaced = original === undefined ? null : before.slice(start, before.length - suffixLength);
  return { path, digest: computeDigest(text), start, end: text.length - suffixLength, before: replaced };
}

/** What `install` changed, so that `uninstall` can restore a file that nobody has touched since. */
export class InstallManifest {
  readonly path: string;

  constructor(codexHome: string) {
    this.path = join(codexHome, "preflight-install.json");
  }

  recordEdit(document: ConfigDocument): void {
    writeAtomically(this.path, JSON.stringify([...this.readRecords(), createUndoRecord(document)]));
  }

  /** The file as it was before every recorded edit, or undefined if it has been changed otherwise too. */
  restoreOriginal({ path, originalText: original }: ConfigDocument): { text: string | undefined } | undefined {
    const records = this.readRecords().filter((record) => record.path === path);
    let text = original;
    for (const { digest, start, end, before } of records.reverse()) {
      if (text === undefined || computeDigest(text) !== digest) return undefined;
      text = before === null ? undefined : text.slice(0, start) + before + text.slice(end);
    }
    return records.length > 0 ? { text } : undefined;
  }

  discard(): void {
    rmSync(this.path, { force: true });
  }

  private readRecords(): UndoRecord[] {
    try {
      return [...JSON.parse(readText(this.path))];
    } catch {
      // Without a manifest the hook is still found and removed.
      return [];
    }
  }
}

/** Writes a changed document, or removes its file if it has no text. */
export function saveDocument(document: ConfigDocument, manifest?: InstallManifest): void {
  const { path, originalText: original, text } = document;
  if (text === original) return;
  manifest?.recordEdit(document);
  writeOrRemove(path, text);
}

/** Removes the file at `path` if `text` is undefined. */
export function writeOrRemove(path: string, text: string | undefined): void {
  if (text === undefined) rmSync(path, { force: true });
  else writeAtomically(path, text);
}
