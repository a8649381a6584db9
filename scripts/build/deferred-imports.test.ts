import { mkdirSync, mkdtempDisposableSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { deferredImports } from "./deferred-imports.ts";

/** Bundles a minimal analyser, with each `[from, to]` replaced in its paths and sources. */
async function bundleAnalyser([from, to] = ["", ""]): Promise<string> {
  const sources = {
    "analyse.ts": `import { shell } from "./languages/powershell/index.ts";
export { core } from "./programs/registry.ts";
export const loadShell = () => shell;`,
    "languages/powershell/index.ts": "export const shell = { name: 'pwsh' };",
    "programs/registry.ts": 'export { core } from "./core/index.ts";',
    "programs/core/index.ts": 'import { files } from "./files.ts";\nexport const core = [() => files];',
    "programs/core/files.ts": "export const files = { name: 'rm' };",
  };
  using directory = mkdtempDisposableSync(join(realpathSync(tmpdir()), "deferred-imports-"));
  const toPath = (file: string) => join(directory.path, "src/analysis", file.replaceAll(from, to));
  for (const [file, source] of Object.entries(sources)) {
    mkdirSync(dirname(toPath(file)), { recursive: true });
    writeFileSync(toPath(file), source.replaceAll(from, to));
  }
  const { outputFiles } = await build({
    absWorkingDir: directory.path,
    entryPoints: [toPath("analyse.ts")],
    bundle: true,
    write: false,
    format: "cjs",
    logLevel: "silent",
    plugins: [deferredImports],
  });
  return outputFiles[0].text;
}

test("tables and PowerShell are initialised on first use", async () => {
  const bundle = await bundleAnalyser();
  expect(bundle).toContain("() => (init_files()");
  expect(bundle).toContain("() => (init_powershell()");
});

test.each([
  ["analyse.ts", "main.ts", "powershell/index.ts must load lazily"],
  ["core/index.ts", "core/tables.ts", "core/tables.ts must load lazily"],
  ["{ files }", "{ files as files }", "core/files.ts must load lazily"],
  ["programs/", "rules/", "No bundled module is in src/analysis/programs/"],
  ["powershell/", "pwsh/", "No bundled module is in src/analysis/languages/powershell/"],
])("the build fails if %s becomes %s", async (from, to, expected) => {
  await expect(bundleAnalyser([from, to])).rejects.toThrow(expected);
});
