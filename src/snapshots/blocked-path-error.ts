import type { Phrase } from "../analysis/model/facts.ts";

/** A restoration was refused before its first write. The user can correct the cause, so `phrase` is localized. */
export class BlockedPathError extends Error {
  readonly phrase: Phrase;

  constructor(key: "undo:blocked" | "undo:missingRepository", path: string) {
    super(`${path} is not a real directory`);
    this.phrase = { key, values: { path } };
  }
}
