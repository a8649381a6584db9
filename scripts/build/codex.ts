import { Release } from "../../src/patching/release.ts";
import { applySeries } from "../../src/patching/series.ts";

export async function buildPatchedCodex(): Promise<void> {
  applySeries("patches", Release.getPinned().directory, "dist/codex");
}
