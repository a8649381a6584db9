import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type BuildOptions, build, type OutputFile, transform } from "esbuild";
import { deferredImports, requireChunks } from "./deferred-imports.ts";
import { precomputedModules } from "./precomputed-modules.ts";

/** These start once for each action. The gate is one file, so that it survives an upgrade while it runs. */
const SPLIT_BUNDLES = ["command-hook", "command-review", "command-explain"];

const common: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node26",
  outdir: "dist",
  external: ["@pydantic/monty", "re2js", "bufferutil", "utf-8-validate"],
  mainFields: ["module", "main"],
  logLevel: "warning",
};

const commonJsBundle: BuildOptions = {
  ...common,
  minify: true,
  plugins: [deferredImports, precomputedModules],
  legalComments: "external",
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  supported: { "dynamic-import": false },
  define: { "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" },
  banner: { js: '"use strict";' },
};

function entries(directory: string, pattern: RegExp, prefix = ""): { in: string; out: string }[] {
  return readdirSync(directory, { recursive: true, encoding: "utf8" })
    .filter((file) => pattern.test(file))
    .map((file) => ({ in: join(directory, file), out: prefix + basename(file, ".ts") }));
}

/** Writes what `loadBundle` loads. It must be ASCII, and esbuild leaves other characters in regular expressions. */
function writeAsciiFile(path: string, text: string): void {
  const ascii = text.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  mkdirSync(dirname(path), { recursive: true });
  if (text) writeFileSync(path, ascii, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
}

export async function buildCommonJs(options: BuildOptions): Promise<void> {
  const { outputFiles } = await build({ ...commonJsBundle, ...options, write: false });
  for (const { path, text } of outputFiles) writeAsciiFile(path, text);
}

/** Like `buildCommonJs`, with a file for each part that loads on first use. esbuild splits only ES modules. */
async function buildChunks(options: BuildOptions): Promise<void> {
  const { outputFiles } = await build({
    ...commonJsBundle,
    ...options,
    format: "esm",
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    supported: {},
    banner: {},
    write: false,
  });
  const { platform, target, format, minify, supported, banner } = commonJsBundle;
  const convertFile = async ({ path, text }: OutputFile): Promise<void> => {
    if (!path.endsWith(".cjs")) return writeAsciiFile(path, text);
    const conversion = { platform, target, format, minify, supported, banner: banner?.js };
    writeAsciiFile(path, (await transform(requireChunks(text), conversion)).code);
  };
  await Promise.all(outputFiles.map(convertFile));
}

export async function buildBundles(): Promise<void> {
  const commands = entries("src/cli/commands", /^[a-z]+\.ts$/, "command-");
  await Promise.all([
    buildChunks({ entryPoints: commands.filter(({ out }) => SPLIT_BUNDLES.includes(out)) }),
    buildCommonJs({
      entryPoints: [
        { in: "src/cli/main.ts", out: "preflight" },
        { in: "src/gate/entry.ts", out: "gate-entry" },
        { in: "src/gate/main.ts", out: "gate" },
        ...commands.filter(({ out }) => !SPLIT_BUNDLES.includes(out)),
      ],
    }),
    build({ ...common, format: "esm", outExtension: { ".js": ".mjs" }, entryPoints: entries("src", /\.worker\.ts$/) }),
  ]);
}
