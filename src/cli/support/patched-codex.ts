import { join } from "node:path";
import { packageRoot } from "../../platform/package-root.ts";

/** This package's build, run by this Node. */
export const PATCHED_CODEX = {
  binary: process.execPath,
  script: join(packageRoot, "dist", "codex", "bin", "codex.js"),
};
