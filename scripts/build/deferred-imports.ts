import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Metafile, Plugin, PluginBuild } from "esbuild";

const SINGLE_IMPORT = /^import \{ (\w+) \} from "([^"]+)";$/gm;
/** The modules whose imports are deferred. */
const LOADER_PATH =
  /analysis.programs.\w+.index\.ts$|analysis.analyse\.ts$|(?:evaluator|python).load\.ts$|platform.acorn\.ts$|settings.settings\.ts$|report.text.catalogue\.ts$/;
/** Start-up must load no module in these directories, apart from the loaders and the registry. */
const LAZY_DIRECTORIES = ["src/analysis/programs/", "src/analysis/languages/powershell/"];
const REGISTRY_PATH = /^src\/analysis\/programs\/(?:registry|tables|program-names)\.ts$/;

/** esbuild starts a chunk only at `import()`, so this call marks one that `requireChunks` makes synchronous. */
const CHUNK_MARKER = "__requireChunk";
const CHUNK_NAMESPACE = "chunk";
const ANALYSER_PATH = "./src/analysis/analyse.ts";

/** Replaces each import that is only returned by `() => name` with a load in that function. */
function deferImports(source: string, isSplit: boolean): string {
  let contents = source;
  for (const [declaration, name, specifier] of source.matchAll(SINGLE_IMPORT)) {
    const load = isSplit
      ? `${CHUNK_MARKER}(import("${CHUNK_NAMESPACE}:${name}:${specifier}"))`
      : `require("${specifier}")`;
    const deferred = contents.replace(new RegExp(`\\(\\) => ${name}\\b`), `() => ${load}.${name}`);
    if (deferred !== contents) contents = deferred.replace(declaration, "");
  }
  return contents;
}

/** Replaces the marked imports in a file of a split build with `require` calls. */
export function requireChunks(code: string): string {
  return code.replace(new RegExp(`${CHUNK_MARKER}\\(import(\\("[^"]+"\\))\\)`, "g"), "require$1");
}

/**
 * Gives each chunk an entry that also imports the analyser. esbuild groups modules by the entries that reach them, so
 * this keeps the analyser in one file instead of thirty.
 */
function addChunkEntries(build: PluginBuild): void {
  build.onResolve({ filter: new RegExp(`^${CHUNK_NAMESPACE}:`) }, ({ path, resolveDir }) => {
    const [, name, specifier] = path.split(":");
    return { namespace: CHUNK_NAMESPACE, path: name, suffix: `?${specifier}`, pluginData: { specifier, resolveDir } };
  });
  build.onLoad({ filter: /./, namespace: CHUNK_NAMESPACE }, ({ path, pluginData: { specifier, resolveDir } }) => ({
    contents: `import ${JSON.stringify(resolve(ANALYSER_PATH))}; export { ${path} } from "${specifier}";`,
    resolveDir,
  }));
}

/** Maps each module that is reachable from an entry point without a deferred import to its first importer. */
function findEagerModules({ inputs, outputs }: Metafile): Map<string, string> {
  const importers = new Map<string, string>();
  for (const { entryPoint } of Object.values(outputs)) {
    if (entryPoint && !entryPoint.startsWith(`${CHUNK_NAMESPACE}:`)) importers.set(entryPoint, "the entry point");
  }
  for (const importer of importers.keys()) {
    for (const { path, kind } of inputs[importer]?.imports ?? []) {
      const isDeferred = kind !== "import-statement" && LOADER_PATH.test(importer);
      if (!isDeferred && !importers.has(path)) importers.set(path, importer);
    }
  }
  return importers;
}

/** Checks the module graph, because a move or a rename would otherwise turn the rewrite off silently. */
function findLazyLoadingErrors(metafile: Metafile): string[] {
  const paths = Object.keys(metafile.inputs);
  const missing = LAZY_DIRECTORIES.filter((directory) => !paths.some((path) => path.startsWith(directory)));
  const isLazy = (path: string): boolean =>
    !REGISTRY_PATH.test(path) &&
    !LOADER_PATH.test(path) &&
    LAZY_DIRECTORIES.some((directory) => path.startsWith(directory));
  const eager = [...findEagerModules(metafile)].filter(([path, importer]) => isLazy(path) && !isLazy(importer));
  return [
    ...missing.map((directory) => `No bundled module is in ${directory}: update LAZY_DIRECTORIES`),
    ...eager.map(([path, importer]) => `${path} must load lazily, but ${importer} imports it at start-up`),
  ];
}

/**
 * Defers the imports of the modules in `LOADER_PATH`, and fails the build if a program table or PowerShell would load
 * at start-up. Most commands need a few tables, and building all of them is a large part of start-up.
 */
export const deferredImports: Plugin = {
  name: "deferred-imports",
  setup(build) {
    build.initialOptions.metafile = true;
    build.onLoad({ filter: LOADER_PATH }, ({ path }) => ({
      contents: deferImports(readFileSync(path, "utf8"), build.initialOptions.splitting === true),
      loader: "ts",
    }));
    addChunkEntries(build);
    build.onEnd(({ metafile }) => metafile && { errors: findLazyLoadingErrors(metafile).map((text) => ({ text })) });
  },
};
