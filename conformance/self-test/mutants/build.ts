import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "esbuild";
import { buildCommonJs } from "../../../scripts/build/bundles.ts";
import { PREFLIGHT, resolvePackageFile } from "../../package-files.ts";
import type { TestTarget } from "../../scenario/test-case.ts";
import type { Mutant } from "./mutant.ts";

/** These resolve the bundles relative to their real path, so a symlink would load the unmodified one. */
const COPIED = ["package.json", "dist/codex", "dist/gate-entry.cjs", "dist/preflight.cjs"];
const LINKED = ["node_modules", "locales"];

/** The edited source. Throws unless the anchor `from` occurs exactly once. */
export function applyMutantEdit([file, from, to]: Mutant["edit"]): string {
  const pieces = readFileSync(resolvePackageFile(`src/${file}`), "utf8").split(from);
  if (pieces.length !== 2)
    throw new Error(`src/${file} has ${JSON.stringify(from)} ${pieces.length - 1} times, not once`);
  return pieces.join(to);
}

function createEditPlugin(edit: Mutant["edit"]): Plugin {
  const [file] = edit;
  const target = resolvePackageFile(`src/${file}`);
  const contents = applyMutantEdit(edit);
  let isLoaded = false;
  return {
    name: "mutant",
    setup(build) {
      build.onLoad({ filter: new RegExp(file.replaceAll("/", ".")) }, ({ path }) => {
        if (path !== target) return undefined;
        isLoaded = true;
        return { contents, loader: "ts" };
      });
      build.onEnd(() => (isLoaded ? undefined : { errors: [{ text: `src/${file} is not part of the bundle` }] }));
    },
  };
}

/**
 * Lays out the built package in `directory`, with one edit to the source of the gate or of `command`.
 * It may approve anything: run it only in a temporary test environment.
 */
export async function buildMutant(
  { edit, command }: Pick<Mutant, "edit" | "command">,
  directory: string,
): Promise<TestTarget> {
  const [entry, bundle] = command ? [`cli/commands/${command}.ts`, `command-${command}`] : ["gate/main.ts", "gate"];
  await buildCommonJs({
    entryPoints: [{ in: resolvePackageFile(`src/${entry}`), out: bundle }],
    outdir: join(directory, "dist"),
    plugins: [createEditPlugin(edit)],
    // Minifying costs more than one run gains from it.
    minify: false,
    logLevel: "silent",
  });
  for (const part of COPIED) cpSync(resolvePackageFile(part), join(directory, part), { recursive: true });
  const builtFiles = readdirSync(resolvePackageFile("dist")).map((name) => `dist/${name}`);
  for (const part of [...LINKED, ...builtFiles.filter((file) => !file.endsWith(".cache"))]) {
    if (!existsSync(join(directory, part))) symlinkSync(resolvePackageFile(part), join(directory, part));
  }
  return {
    codex: join(directory, "dist/codex/bin/codex.js"),
    preflight: command ? join(directory, "dist/preflight.cjs") : PREFLIGHT,
  };
}
