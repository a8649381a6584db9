import {
  deletesData,
  editsFiles,
  endsProcess,
  inspects,
  listens,
  runsCode,
  runsProjectCode,
  withWording,
} from "../../../model/effects.ts";
import type { Value } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import { runsUnknown } from "../../../spec/unknown-program.ts";
import { analyseFileServer } from "../../core/whole-tree.ts";
import { defineDryRun, mayRunProjectCode } from "../dry-run.ts";
import { buildsPackages, installsGlobally, installsPackages, publishesPackage } from "../packages/effects.ts";
import { analyseProjectRun } from "../packages/rust-go.ts";
import { deploys } from "../services/effects.ts";
import { builds, checksSources, cleansBuild, compiles, editsSources, runsTests, scaffolds, serves } from "./effects.ts";
import { checkServerExposure } from "./exposure.ts";

const OUTPUT_OPTIONS = "--outfile|--outFile|--out-file=overwrite --outdir|--outDir|--out-dir|--output-path=create";
const configuresBuild = withWording(builds, "configuresBuild");
const installsBuild = { ...installsGlobally, kinds: ["install" as const] };

/** A compiler's options have one dash and many letters, so they are read word by word. */
function analyseCompiler(invocation: ProgramInvocation): void {
  const { operands } = invocation;
  if (operands.length === 1 && /^-(?:v|V|vV|-?version|dump\w+)$/.test(operands[0]?.text ?? "")) {
    invocation.report(inspects);
    return;
  }
  const hasOperand = (pattern: RegExp): boolean => operands.some(({ text }) => pattern.test(text));
  const evaluatesCode =
    /^(?:ghc|kotlinc)$/.test(invocation.program) && hasOperand(/^-(?:e|expression|script|-interactive)$/);
  const isQuery =
    hasOperand(/^(?:-h[a-z]?|-?-help|--explain|--print|-print-.*)$/) ||
    operands.every(({ text }) => text === "--verbose");
  invocation.report(evaluatesCode ? runsCode : isQuery ? runsUnknown : compiles);
  for (const [index, word] of operands.entries()) {
    const next = operands[index + 1];
    if (/^-(?:o|MF|-output)$/.test(word.text) && next) invocation.overwrite(next);
    else if (/^-o[./~]/.test(word.text)) invocation.overwrite({ ...word, text: word.text.slice(2) });
    else if (word.text === "-wrapper" && next) invocation.run(next.text.split(","));
    else if (/^-(?:fplugin|B|specs)|^@/.test(word.text))
      invocation.recordUnknown("shell:unknown.option", { option: word.text });
    else if (!word.text.startsWith("-") && invocation.locate(word).isSecret) invocation.read(word);
  }
}

const CMAKE_COMMANDS = new Map([
  ["rm", ["rm"]],
  ["remove", ["rm"]],
  ["remove_directory", ["rm", "-r"]],
  ["copy", ["cp"]],
  ["copy_directory", ["cp", "-r"]],
  ["rename", ["mv"]],
  ["make_directory", ["mkdir"]],
]);

function analyseCmake(invocation: ProgramInvocation): void {
  const [first, ...rest] = invocation.operands;
  if (invocation.hasOption("-E") && first) invocation.run([...(CMAKE_COMMANDS.get(first.text) ?? [first]), ...rest]);
  else if (invocation.hasOption("--install") || invocation.getOptionValue("--target")?.text === "install")
    invocation.report(
      invocation.hasOption("--prefix") ? withWording(installsBuild, "installsToPrefix") : installsBuild,
    );
  else if (invocation.getOptionValue("--target")?.text === "clean") invocation.report(cleansBuild);
  else if (invocation.hasOption("-P")) invocation.report(runsCode);
  else invocation.report(invocation.hasOption("--build --workflow") ? builds : configuresBuild);
}

/** `ninja -t` runs a tool instead of the build, and `meson` builds only with `compile`. */
function analyseBuildTool(invocation: ProgramInvocation): void {
  const tool = invocation.getOptionValue("-t")?.text;
  const isBuild = invocation.program === "ninja" ? tool === undefined : invocation.operands[0]?.text === "compile";
  invocation.report(isBuild ? builds : tool === "clean" ? cleansBuild : runsUnknown);
}

function defineFileServer(options: string): Spec {
  // `true` and `false` are the values of switches.
  const findDirectory = ({ operands }: ProgramInvocation): Value | undefined =>
    operands.find(({ text }) => !/^(?:true|false)$/.test(text));
  return {
    ...acceptAnyOptions((invocation) => analyseFileServer(invocation, findDirectory(invocation))),
    options: `-p|--port= ${options}`,
  };
}

const bundlerSpec: Spec = {
  otherOptions: "switch",
  options: `${OUTPUT_OPTIONS} --output=overwrite`,
  effects: compiles,
};

/** `expo prebuild --clean` deletes the native projects before it generates them. */
function deleteNativeProjects(invocation: ProgramInvocation): void {
  const platform = invocation.getOptionValue("--platform -p")?.text ?? "";
  for (const directory of /^(?:android|ios)$/.test(platform) ? [platform] : ["android", "ios"])
    invocation.delete(directory, { recursive: true });
}

/** The command line of a web framework or site generator. */
const frameworkSpec: Spec = {
  otherOptions: "switch",
  options: `${OUTPUT_OPTIONS} --port= -p= --host= --mode= --config= -c= --dry-run`,
  ...defineDryRun(),
  effects: (invocation) =>
    invocation.report(invocation.program === "hugo" ? builds : invocation.program === "vite" ? serves : runsUnknown),
  commands: {
    "build b export prepare sync typegen optimize compile": builds,
    prebuild: {
      options: "--platform=",
      effects: configuresBuild,
      also: { "--clean": deleteNativeProjects },
    },
    "dev start serve server s preview develop": [serves, checkServerExposure],
    watch: (invocation) => invocation.report(invocation.program === "mdbook" ? builds : runsProjectCode),
    "run run-ios run-android run:ios run:android": runsProjectCode,
    "test t e2e e": { effects: runsTests, when: { "--list-tests": mayRunProjectCode } },
    "lint check typecheck": { effects: checksSources, when: { "--fix": editsSources } },
    "new n init generate g create": scaffolds,
    "add install": { effects: installsPackages, when: { "--check": buildsPackages } },
    "update upgrade": buildsPackages,
    "clean clear cleanup": cleansBuild,
    "info version doctor": inspects,
    "deploy gh-deploy publish": deploys,
  },
};

export const builders: ProgramTable = {
  "gcc g++ cc c++ clang clang++ gfortran nvcc rustc javac kotlinc scalac swiftc ghc ld as nasm emcc": {
    raw: true,
    effects: analyseCompiler,
  },
  "tsc tsgo": {
    otherOptions: "switch",
    options: `${OUTPUT_OPTIONS} -p|--project= -v|--version`,
    effects: (invocation) =>
      invocation.report(invocation.operands.some(({ text }) => /\.[cm]?tsx?$/.test(text)) ? compiles : builds),
    when: {
      "--noEmit": checksSources,
      "--version --showConfig": inspects,
      "--clean": cleansBuild,
      "--init": scaffolds,
    },
  },
  esbuild: {
    ...bundlerSpec,
    // The server keeps its output in memory.
    options: "--outfile= --outdir=create --serve=?",
    effects: (invocation) => {
      const isServer = invocation.hasOption("--serve");
      invocation.report(isServer ? serves : compiles);
      if (isServer && !invocation.hasOption("--watch")) return;
      for (const path of invocation.getOptionValues("--outfile")) invocation.overwrite(path);
    },
  },
  [`webpack webpack-cli rspack parcel tsup tsdown sass lessc typedoc sphinx-build node-gyp wasm-pack
    compileall py_compile autoreconf automake scons graphql-codegen mockgen sqlc`]: bundlerSpec,
  "rollup rolldown swc babel terser tailwindcss autoconf openapi-typescript": {
    ...bundlerSpec,
    options: `${OUTPUT_OPTIONS} -o|--output=overwrite`,
  },
  postcss: {
    ...bundlerSpec,
    options: "-o|--output=overwrite -d|--dir=create -r|--replace",
    also: { "--replace": editsFiles },
  },
  protoc: { ...bundlerSpec, when: { "--decode --decode_raw --encode": runsUnknown } },
  doxygen: { ...bundlerSpec, when: { "-g": scaffolds } },
  pyinstaller: { ...bundlerSpec, when: { "-v": runsUnknown } },
  msbuild: {
    ...bundlerSpec,
    effects: (invocation) =>
      invocation.report(
        invocation.operands.some(({ text }) => /^\/(?:h|help|\?|ver|version)$/i.test(text)) ? runsUnknown : compiles,
      ),
  },
  [`vite next nuxt nuxi astro remix gatsby nest svelte-kit vue-cli-service react-scripts react-native expo storybook
    docusaurus vitepress jekyll mkdocs mdbook tauri`]: frameworkSpec,
  hugo: { ...frameworkSpec, options: `${frameworkSpec.options} -d|--destination=create -s|--source=cwd` },
  ng: { ...frameworkSpec, options: `${frameworkSpec.options} -d|--dry-run` },
  cmake: {
    otherOptions: "switch",
    options: "-[EN] -D= -G= -S= -B=create -P=script -t|--target= --config= --preset= --prefix=create",
    effects: analyseCmake,
  },
  "ninja meson": {
    otherOptions: "switch",
    options: "-C=cwd -j= -D= -t= -n",
    dryRun: "-n",
    // It still regenerates its build files.
    dryRunEffects: runsProjectCode,
    unmodelledOptions: "-t",
    commands: {
      init: { options: "-n|--name= -l|--language=", effects: scaffolds },
      "setup configure": configuresBuild,
      clean: cleansBuild,
      test: runsTests,
      install: installsBuild,
      "*": analyseBuildTool,
    },
    effects: analyseBuildTool,
  },
  "bazel bazelisk buck2": {
    otherOptions: "switch",
    options: "--run_under=shell",
    commands: {
      build: builds,
      "query cquery aquery info fetch": mayRunProjectCode,
      shutdown: runsUnknown,
      "test coverage": runsTests,
      run: analyseProjectRun,
      clean: cleansBuild,
      version: inspects,
    },
  },
  xcodebuild: {
    raw: true,
    effects: (invocation) => {
      const hasOperand = (pattern: RegExp): boolean => invocation.operands.some(({ text }) => pattern.test(text));
      if (hasOperand(/^clean$/)) invocation.report(cleansBuild);
      invocation.report(
        hasOperand(/^-(?:list|version|showsdks|showBuildSettings)$/)
          ? inspects
          : hasOperand(/^test/)
            ? runsTests
            : builds,
      );
    },
  },
  buf: {
    otherOptions: "switch",
    commands: {
      "lint breaking": checksSources,
      "build generate": builds,
      format: editsSources,
      push: publishesPackage,
    },
  },
  "pkg-config": defineRead("--cflags --libs --static --modversion --exists --list-all --variable= --atleast-version="),
  "http-server live-server": defineFileServer(
    "-a|--host= -c=? -P|--proxy= --username= --password= -C|--cert=use -K|--key=use",
  ),
  serve: defineFileServer("-l|--listen= -c|--config=use -C|--cors --ssl-cert=use --ssl-key=use"),
  "uvicorn gunicorn hypercorn daphne fastapi puma rackup webpack-dev-server air": acceptAnyOptions([
    serves,
    checkServerExposure,
  ]),
  streamlit: { otherOptions: "switch", commands: { run: serves, hello: listens } },
  celery: {
    otherOptions: "switch",
    options: "-A|--app= -b|--broker= -l|--loglevel=",
    commands: { "worker beat flower inspect status": runsProjectCode, purge: deletesData },
  },
  "kill-port": acceptAnyOptions({ ...endsProcess, key: "system:endsUsers" }, "port"),
  nodemon: { otherOptions: "switch", options: "-x|--exec=shell -w|--watch= -e|--ext=", effects: runsProjectCode },
};
