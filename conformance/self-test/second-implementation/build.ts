import { chmodSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { resolvePackageFile } from "../../package-files.ts";

/** Bundles the second implementation in `directory`. Returns the executable, and the files that went into it. */
export async function buildSecondImplementation(directory: string): Promise<{ codex: string; sources: string[] }> {
  const codex = join(directory, "codex.cjs");
  const { metafile } = await build({
    absWorkingDir: resolvePackageFile("."),
    entryPoints: ["conformance/self-test/second-implementation/main.ts"],
    outfile: codex,
    bundle: true,
    platform: "node",
    metafile: true,
    banner: { js: "#!/usr/bin/env node" },
    define: { STOCK_CODEX: JSON.stringify(createRequire(import.meta.url).resolve("@openai/codex/bin/codex.js")) },
  });
  chmodSync(codex, 0o755);
  return { codex, sources: Object.keys(metafile.inputs) };
}
