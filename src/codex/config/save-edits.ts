import { parseToml, readExactText } from "../../platform/toml-file.ts";
import { writeAtomically } from "../../platform/write-atomically.ts";
import { editToml, getLineEnding, splitBom } from "./edit-toml.ts";
import { restoreRelativePaths } from "./paths.ts";
import { PAUSED_MARKER } from "./reviewer.ts";
import { applyEdits, diffTables, getValueAt, mergeTables, type TomlEdit } from "./tables.ts";

function applyEditsToText(path: string, text: string, edits: readonly TomlEdit[], baseDirectories: string[]): string {
  try {
    const config = mergeTables(parseToml(text));
    const restored = edits.map((edit) => ({
      path: edit.path,
      value: restoreRelativePaths(edit.value, getValueAt(config, edit.path), baseDirectories),
    }));
    const changes = diffTables(config, mergeTables(applyEdits(config, restored)));
    return changes.reduce((current, change) => editToml(current, change.path, change.value), text);
  } catch (error) {
    throw new Error(`${path} was left as it is: ${(error as Error).message}`, { cause: error });
  }
}

/**
 * Saves `edits` to the TOML file at `path`, whose write lock the caller holds. A relative path that an edit repeats,
 * resolved against one of `baseDirectories`, stays relative. To a client "user" means all but automatic review, so a
 * switch to automatic review leaves a marker in the file, and the switch back restores "command".
 */
export function saveSettings(
  path: string,
  edits: readonly TomlEdit[],
  previousReviewer?: unknown,
  baseDirectories: string[] = [],
): void {
  const [bom, before] = splitBom(readExactText(path) ?? "");
  const reviewerEdit = edits.find((edit) => edit.path.join(".") === "approvals_reviewer");
  const lines = before.split(/(?<=\n)/);
  const text = reviewerEdit ? lines.filter((line) => line.trim() !== PAUSED_MARKER).join("") : before;
  const hadCommand = reviewerEdit && (previousReviewer === "command" || text !== before);
  const isAutomatic = reviewerEdit?.value !== undefined && reviewerEdit.value !== "user";
  const restored = hadCommand && !isAutomatic ? [{ path: reviewerEdit.path, value: "command" }] : [];
  const marker = hadCommand && isAutomatic ? PAUSED_MARKER + getLineEnding(before) : "";
  const after = marker + applyEditsToText(path, text, [...edits, ...restored], baseDirectories);
  if (after !== before) writeAtomically(path, bom + after);
}
