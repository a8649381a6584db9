import { pathToFileURL } from "node:url";
import type { Plugin } from "esbuild";

/** Modules that export only constants, which JSON can represent. */
const PRECOMPUTED_PATH = /analysis.programs.program-names\.ts$/;

/** Evaluates those modules at build time, and bundles their values instead of their code and imports. */
export const precomputedModules: Plugin = {
  name: "precomputed-modules",
  setup(build) {
    build.onLoad({ filter: PRECOMPUTED_PATH }, async ({ path }) => ({
      contents: JSON.stringify({ ...(await import(pathToFileURL(path).href)) }),
      loader: "json",
    }));
  },
};
