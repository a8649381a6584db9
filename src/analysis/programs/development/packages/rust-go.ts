import {
  changesDependencies,
  changesRemote,
  downloadsPackages,
  editsFiles,
  inspects,
  mayReadRemote,
  readsRemote,
  runsCode,
  runsProjectCode,
  withWording,
} from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import { reportDestructiveVerb, runsUnknown } from "../../../spec/unknown-program.ts";
import { defineDryRun } from "../dry-run.ts";
import {
  builds,
  checksSources,
  cleansBuild,
  compiles,
  editsSources,
  runsTests,
  scaffolds,
  updatesSnapshots,
} from "../tools/effects.ts";
import * as packages from "./effects.ts";
import { analyseConfigGet, analyseConfigSet, analyseGlobalInstall, analyseInstall, publishSpec } from "./install.ts";

/** The project's program is not analysed, so effects are inferred from its arguments. */
export function analyseProjectRun(invocation: ProgramInvocation, effect = runsProjectCode): void {
  invocation.report(effect, invocation.targets);
  invocation.recordUnknown("development:unknown.program");
  reportDestructiveVerb(invocation, invocation.operands);
}

const hasArgument = (invocation: ProgramInvocation, word: string): boolean =>
  invocation.args.some(({ text }) => text === word);
const defineDelegate = (program: string): Spec => ({
  raw: true,
  effects: (invocation) => invocation.run([program, ...invocation.operands]),
});

const cargoQuerySpec = defineRead(
  `--no-deps --format-version= --filter-platform= --message-format= --workspace --all-features --no-default-features
  --depth= --prefix= --prune= --no-dedupe -d|--duplicates -e|--edges= -i|--invert=? -f|--format=`,
);

/** Cargo resolves the dependencies first, which can download them and write Cargo.lock. */
function analyseDependencyQuery(invocation: ProgramInvocation): void {
  invocation.report(invocation.hasOption("--no-deps --frozen --offline") ? inspects : mayReadRemote);
  if (!invocation.hasOption("--no-deps --frozen --locked")) invocation.report(packages.updatesLockFile);
}

const cargo: Spec = {
  options: `-C=cwd -q|--quiet -v|--verbose -V|--version --locked --frozen --offline --color= --config= -Z= --list
    --manifest-path=use -p|--package=name -F|--features= --target= --target-dir=create --profile= -j|--jobs= --bin=name --example=name`,
  unmodelledOptions: "--config -Z",
  before: (invocation) => {
    for (const { text } of invocation.getOptionValues("--config")) {
      if (/runner|wrapper|linker|rustc\b|alias|\.toml$/.test(text))
        invocation.recordUnknown("git:unknown.setting", { key: text });
    }
  },
  commands: {
    "build b rustc": acceptAnyOptions(builds),
    package: { ...acceptAnyOptions(builds), when: { "-l --list": runsUnknown } },
    bench: { ...acceptAnyOptions(runsProjectCode), when: { "--no-run": compiles } },
    "check c doc d rustdoc expand udeps machete": acceptAnyOptions(compiles),
    "test t nextest llvm-cov tarpaulin miri": {
      ...acceptAnyOptions(runsTests),
      when: { "--no-run": compiles },
    },
    insta: {
      ...acceptAnyOptions(runsTests, "text"),
      also: { "--accept": updatesSnapshots },
      commands: { "accept approve review": updatesSnapshots, reject: editsFiles },
    },
    report: { commands: { "future-incompatibilities": defineRead("--id=") } },
    "run r xtask": acceptAnyOptions(analyseProjectRun),
    clippy: { ...acceptAnyOptions(checksSources), when: { "--fix": editsSources } },
    fmt: acceptAnyOptions((invocation) =>
      invocation.report(hasArgument(invocation, "--check") ? checksSources : editsSources),
    ),
    fix: acceptAnyOptions(editsSources),
    clean: { ...acceptAnyOptions(cleansBuild), options: "--target-dir=deleteTree -n|--dry-run", dryRun: "--dry-run" },
    vendor: acceptAnyOptions(downloadsPackages, "create"),
    "add update fetch generate-lockfile upgrade": {
      otherOptions: "switch",
      options: "--git= --branch= --rev= --tag= --path= --precise= -n|--dry-run",
      ...defineDryRun("--dry-run", mayReadRemote),
      effects: (invocation) => analyseInstall(invocation),
    },
    "install binstall": {
      otherOptions: "switch",
      options: "--git= --branch= --rev= --tag= --path= --version= --root=create",
      effects: analyseGlobalInstall,
      when: { "--list": inspects },
    },
    "remove rm": acceptAnyOptions(withWording(packages.uninstalls, "changesDependencies"), "name"),
    uninstall: acceptAnyOptions(packages.uninstalls, "name"),
    "new init": acceptAnyOptions(scaffolds),
    "version locate-project pkgid verify-project help": cargoQuerySpec,
    "tree metadata": { ...cargoQuerySpec, effects: analyseDependencyQuery },
    "search info audit outdated deny": acceptAnyOptions(readsRemote),
    publish: { ...publishSpec, options: `${publishSpec.options} -n|--dry-run` },
    release: { ...acceptAnyOptions(builds), when: { "--execute -x": packages.publishesPackage } },
    yank: {
      options: "--version|--vers= --undo --token= --registry=",
      operands: "name",
      effects: (invocation) =>
        invocation.report(
          invocation.operands[0]?.text.includes("@")
            ? packages.withdraws
            : withWording(packages.withdraws, "withdrawsVersion"),
          invocation.targets,
        ),
      when: { "--undo": changesRemote },
    },
    owner: {
      otherOptions: "value",
      operands: "name",
      effects: readsRemote,
      when: { "--add -a --remove -r": packages.changesAccess },
    },
    "login logout": acceptAnyOptions(packages.storesLogin),
    sqlx: defineDelegate("sqlx"),
    watch: { otherOptions: "switch", options: "-s|--shell=shell -x|--exec=", effects: runsProjectCode },
  },
};

function analyseGoEnv(invocation: ProgramInvocation): void {
  if (invocation.hasOption("-w -u")) analyseConfigSet(invocation);
  else analyseConfigGet(invocation);
}

function analyseGoRun(invocation: ProgramInvocation): void {
  const [target] = invocation.operands;
  if (target?.text.includes("@")) invocation.report(packages.runsPackage, [target]);
  analyseProjectRun(invocation);
}

/** `go tool -n NAME` prints the command instead of running it, but may build the tool first. */
function analyseGoTool(invocation: ProgramInvocation): void {
  const onlyPrints = invocation.args[0]?.text === "-n";
  invocation.report(invocation.operands.length === 0 ? inspects : onlyPrints ? packages.buildsPackages : runsCode);
}

/** `go list` downloads missing modules, except to name the main module or with vendored ones. */
function analyseGoList(invocation: ProgramInvocation): void {
  const { operands } = invocation;
  const isLocal =
    (invocation.hasOption("-m") && operands.length === 0) || invocation.getOptionValue("-mod")?.text === "vendor";
  invocation.report(operands.some(({ text }) => text.includes("@")) ? readsRemote : isLocal ? inspects : mayReadRemote);
}

export const rustAndGo: ProgramTable = {
  // A first word such as `+nightly` picks the toolchain.
  cargo: {
    ...cargo,
    commands: {
      ...cargo.commands,
      "*": {
        raw: true,
        effects: (invocation) => {
          const [first, ...rest] = invocation.operands;
          if (first?.text.startsWith("+")) invocation.run(["cargo", ...rest]);
          else invocation.run([`cargo-${first?.text}`, ...rest]);
        },
      },
    },
  },
  rustup: {
    otherOptions: "switch",
    options: "--toolchain= --profile=",
    unmodelledOptions: "--toolchain",
    commands: {
      "show which": defineRead(),
      check: readsRemote,
      "update install": analyseGlobalInstall,
      uninstall: acceptAnyOptions(packages.uninstalls, "name"),
      "default set": acceptAnyOptions(packages.configures, ["name", "text"]),
      override: {
        commands: { list: defineRead(), "set add unset remove": acceptAnyOptions(packages.configures, "name") },
      },
      "toolchain target component": {
        commands: {
          list: defineRead("-v|--verbose --installed"),
          "add install": analyseGlobalInstall,
          "remove uninstall": acceptAnyOptions(packages.uninstalls, "name"),
        },
      },
      self: { commands: { update: analyseGlobalInstall, uninstall: packages.removesEnvironment } },
      run: { stopAtOperand: true, effects: (invocation) => invocation.run(invocation.operands.slice(1)) },
    },
  },
  go: {
    // Go's options have one dash and are never clustered.
    options: `-C=cwd -o=overwrite -exec=shell -toolexec=shell -vettool=script -coverprofile=overwrite -cpuprofile=overwrite
      -memprofile=overwrite -trace=overwrite -run= -skip= -bench= -benchtime= -fuzz= -fuzztime= -count= -timeout= -tags= -p=
      -parallel= -ldflags= -gcflags= -mod= -modfile= -covermode= -coverpkg= -shuffle= -cpu= -list= -buildvcs -buildmode= -f=
      -race -cover -short -failfast -benchmem -json -trimpath -deps -test -all -src -versions -func= -html= -[vxnauwmedtc]`,
    unmodelledOptions: "-mod -modfile -ldflags -gcflags",
    operandsAreNames: true,
    commands: {
      build: builds,
      test: acceptAnyOptions(runsTests),
      run: { stopAtOperand: true, effects: analyseGoRun },
      generate: acceptAnyOptions(runsProjectCode),
      tool: acceptAnyOptions(analyseGoTool),
      vet: acceptAnyOptions(checksSources),
      "fmt fix": { effects: editsSources, when: { "-n": runsUnknown } },
      get: (invocation) => analyseInstall(invocation),
      install: analyseGlobalInstall,
      "version doc help": inspects,
      list: {
        effects: analyseGoList,
        when: { "-u -versions": readsRemote },
      },
      env: analyseGoEnv,
      clean: {
        options: "-cache -modcache -testcache -fuzzcache -i -r",
        dryRun: "-n",
        effects: cleansBuild,
        when: { "-cache -modcache -testcache": packages.clearsCache },
      },
      "mod work": {
        otherOptions: "switch",
        commands: {
          "tidy sync": changesDependencies,
          "download vendor": downloadsPackages,
          "init edit use": { raw: true, effects: packages.editsManifest },
          // They download the modules that are not in the cache.
          "graph why verify": mayReadRemote,
        },
      },
    },
  },
};
