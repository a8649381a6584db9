import { fileURLToPath } from "node:url";

/** This file and the bundles in dist/ are exactly one directory below the package root. */
export function resolvePackageFile(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

export const PATCHED_CODEX: string = resolvePackageFile("dist/codex/bin/codex.js");
export const PREFLIGHT: string = resolvePackageFile("dist/preflight.cjs");
export const SCENARIO_DIRECTORY: string = resolvePackageFile("fixtures/scenarios");
