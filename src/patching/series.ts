import { chmodSync, cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applyPatch, formatPatch, OMIT_HEADERS, parsePatch, type StructuredPatch, structuredPatch } from "diff";

function readSeries(patchDirectory: string): string[] {
  return readFileSync(join(patchDirectory, "series"), "utf8")
    .split("\n")
    .map((line) => line.replace(/#.*/, "").trim())
    .filter(Boolean);
}

/** Returns the same change as a diff against this file: new line numbers, and one line of context. */
function applyToFile(packageDirectory: string, name: string, patch: StructuredPatch): string {
  const file = (patch.newFileName ?? "").replace(/^b\//, "");
  const path = join(packageDirectory, file);
  if (!file || !existsSync(path)) throw new Error(`${name}: the package has no file ${JSON.stringify(file)}`);
  const original = readFileSync(path, "utf8");
  const text = patch.hunks.reduce((current, hunk, index) => {
    const patched = applyPatch(current, { ...patch, hunks: [hunk] });
    if (patched !== false) return patched;
    const position = `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`;
    throw new Error(`${name}: hunk ${index + 1} (${position}) does not apply to ${file}:\n${hunk.lines.join("\n")}`);
  }, original);
  writeFileSync(path, text);
  const hunks = formatPatch(structuredPatch(file, file, original, text, "", "", { context: 1 }), OMIT_HEADERS);
  return `--- a/${file}\n+++ b/${file}\n${hunks}`;
}

/**
 * Copies the official package to `target` and applies the series there; the original is never changed.
 * Returns each patch's text as refreshed for this release, header kept.
 */
export function applySeries(patchDirectory: string, officialPackage: string, target: string): Map<string, string> {
  for (const part of ["bin", "package.json"])
    cpSync(join(officialPackage, part), join(target, part), { recursive: true });
  const refreshed = new Map<string, string>();
  for (const name of readSeries(patchDirectory)) {
    const text = readFileSync(join(patchDirectory, name), "utf8").replaceAll("\r\n", "\n");
    const diffs = parsePatch(text).map((patch) => applyToFile(target, name, patch));
    refreshed.set(name, text.slice(0, text.search(/^--- /m)) + diffs.join(""));
  }
  chmodSync(join(target, "bin", "codex.js"), 0o755);
  return refreshed;
}
