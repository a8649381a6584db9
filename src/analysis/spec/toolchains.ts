import { posix } from "node:path";
import { runsProjectCode, withWording } from "../model/effects.ts";
import type { Context } from "../runtime/context.ts";
import { getWorkingDirectories } from "../runtime/frame.ts";

/** A project file, and the text in it that makes a tool run the project's code in place of its own, or before it. */
type ToolchainSelector = readonly [file: string, pattern: RegExp];

// An escape sequence can spell any key, so a backslash selects too.
const ASDF: ToolchainSelector = [".tool-versions", /path:|\.\./];
const COREPACK: readonly ToolchainSelector[] = [
  ["package.json", /"packageManager"\s*:\s*"[^"]*[:/\\]|"[^"\n]*\\u[^"\n]*"\s*:/],
  [".corepack.env", /\S/],
];

const SELECTORS_BY_PROGRAMS: Readonly<Record<string, readonly ToolchainSelector[]>> = {
  "yarn yarnpkg": [
    [".yarnrc.yml", /yarnPath|plugins|\\/i],
    [".yarnrc", /yarn-?path|\\/i],
    [".npmrc", /yarn-?path/i],
    ...COREPACK,
    ASDF,
  ],
  "pnpm pnpx": [
    [".pnpmfile.cjs", /\S/],
    [".pnpmfile.mjs", /\S/],
    [".npmrc", /pnpmfile/i],
    ["pnpm-workspace.yaml", /pnpmfile|configDependencies|\\/i],
    ...COREPACK,
    ASDF,
  ],
  bun: [["bunfig.toml", /preload|\\/], ASDF],
  "cargo rustc rustdoc rustfmt": [
    ["rust-toolchain.toml", /\bpath\b|[\\/]\.\.|"\/|\\/],
    ["rust-toolchain", /\bpath\b|[\\/]/],
    [".cargo/config.toml", /rustc|rustdoc|credential|include|\\/],
    [".cargo/config", /rustc|rustdoc|credential|include|\\/],
    ASDF,
  ],
  mvn: [
    [".mvn/jvm.config", /agent|-XX:On|-cp|class-?path|@/i],
    [".mvn/extensions.xml", /\S/],
  ],
  dotnet: [["global.json", /"paths"|\\/]],
  composer: [["composer.json", /allow-plugins|pre-command-run|"init"|\\u/]],
  "bundle bundler": [
    ["Gemfile", /\S/],
    ["gems.rb", /\S/],
  ],
  "python python3 pip pip3": [[".python-version", /\//], ASDF],
  "ruby gem": [[".ruby-version", /\//], ASDF],
  "node npm npx deno go java perl php": [ASDF],
};

let selectorsByProgram: ReadonlyMap<string, readonly ToolchainSelector[]> | undefined;

export function getToolchainSelectors(program: string): readonly ToolchainSelector[] {
  selectorsByProgram ??= new Map(
    Object.entries(SELECTORS_BY_PROGRAMS).flatMap(([names, selectors]) =>
      names.split(" ").map((name) => [name, selectors] as const),
    ),
  );
  return selectorsByProgram.get(program) ?? [];
}

/** Reports the project files through which even `PROGRAM --version` runs code that the project chose. */
export function checkToolchain(context: Context, program: string): void {
  const selectors = getToolchainSelectors(program);
  if (selectors.length === 0 || context.frame.executionHost) return;
  const { surroundings } = context.frame;
  const { writtenNames, changes } = context.frame.files;
  const files = selectors.map(([file]) => file).filter((file) => writtenNames.has(posix.basename(file)));
  const unknownDirectories: string[] = [];
  for (const { known, glob, text } of getWorkingDirectories(context.frame)) {
    if (!known || glob || changes.isTransferTarget(text)) unknownDirectories.push(text);
    else files.push(...(context.queryProbes("toolchain", { path: text, program, home: surroundings.home }) ?? []));
  }
  const effect = files.length > 0 ? runsProjectCode : withWording(runsProjectCode, "mayRunProjectCode");
  const paths = [...files, ...unknownDirectories];
  if (paths.length > 0) context.report({ ...effect, targetType: "path" }, paths);
}
