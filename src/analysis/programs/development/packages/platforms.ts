import { downloadsData, editsFiles, inspects, mayReadRemote, readsRemote } from "../../../model/effects.ts";
import type { ProgramTable, Spec } from "../../../spec/spec.ts";
import { runsUnknown } from "../../../spec/unknown-program.ts";
import { entityFramework } from "../services/migrations.ts";
import {
  builds,
  checksSources,
  cleansBuild,
  editsSources,
  overwritesProject,
  runsTests,
  scaffolds,
  serves,
} from "../tools/effects.ts";
import * as packages from "./effects.ts";
import { analyseGlobalInstall, analyseInstall, defineNamedCommand, publishSpec } from "./install.ts";
import { runInEnvironment } from "./runner.ts";
import { analyseProjectRun } from "./rust-go.ts";

const installSpec: Spec = { otherOptions: "value", effects: (invocation) => analyseInstall(invocation) };
const uninstallSpec = defineNamedCommand(packages.uninstalls);

const pubSpec: Spec = {
  commands: {
    "get add upgrade downgrade": installSpec,
    remove: uninstallSpec,
    deps: inspects,
    outdated: readsRemote,
    run: analyseProjectRun,
    publish: { ...publishSpec, options: "-n|--dry-run -f|--force" },
    cache: packages.clearsCache,
    global: {
      commands: { activate: analyseGlobalInstall, deactivate: uninstallSpec, list: inspects, run: analyseProjectRun },
    },
  },
};

/** Subcommands shared by the build tools of several languages. */
const lifecycleCommands: ProgramTable = {
  "build compile": builds,
  test: runsTests,
  run: analyseProjectRun,
  clean: cleansBuild,
  "new init create": { effects: scaffolds, when: { "--overwrite": overwritesProject } },
};

export const platforms: ProgramTable = {
  dotnet: {
    otherOptions: "switch",
    options:
      "-c|--configuration= -f|--framework= -o|--output=create --project= -v|--verbosity|--version= -g|--global --info --list-sdks --list-runtimes",
    effects: inspects,
    commands: {
      ...lifecycleCommands,
      // `publish` only writes the application to a directory.
      "publish pack msbuild": builds,
      watch: serves,
      restore: packages.installsPackages,
      add: { commands: { package: installSpec, "*": packages.editsManifest } },
      "remove sln": packages.editsManifest,
      list: inspects,
      format: { effects: editsSources, when: { "--verify-no-changes": checksSources } },
      "tool workload": {
        commands: {
          "install update restore": installSpec,
          uninstall: uninstallSpec,
          list: inspects,
          run: analyseProjectRun,
        },
      },
      nuget: {
        commands: {
          push: { ...publishSpec, options: "-s|--source=host", dryRun: "" },
          delete: defineNamedCommand(packages.withdraws),
          locals: packages.clearsCache,
          list: inspects,
          "add remove update": packages.changesRegistry,
        },
      },
      "user-secrets": {
        commands: {
          list: (invocation) =>
            void invocation.read(`${invocation.getVariable("HOME").text}/.microsoft/usersecrets/secrets.json`),
          "init set remove clear": packages.storesLogin,
        },
      },
      ef: entityFramework,
    },
  },
  "dart flutter": {
    otherOptions: "switch",
    commands: {
      ...lifecycleCommands,
      "pub packages": pubSpec,
      analyze: checksSources,
      format: { options: "-o|--output=", effects: editsSources, when: { "--output": checksSources } },
      fix: { effects: checksSources, when: { "--apply": editsSources } },
      "doctor devices": inspects,
      "gen-l10n": editsFiles,
      "upgrade precache": analyseGlobalInstall,
      channel: { operands: "name", effects: packages.configures },
      config: packages.configures,
    },
  },
  swift: {
    otherOptions: "switch",
    commands: {
      ...lifecycleCommands,
      format: editsSources,
      package: {
        commands: {
          ...lifecycleCommands,
          "resolve update": packages.installsPackages,
          "reset purge-cache": cleansBuild,
          "describe dump-package show-dependencies": builds,
        },
      },
    },
  },
  pod: {
    otherOptions: "switch",
    commands: {
      "install update": installSpec,
      "outdated search repo": readsRemote,
      cache: packages.clearsCache,
      deintegrate: packages.editsManifest,
      trunk: {
        commands: { push: publishSpec, delete: defineNamedCommand(packages.withdraws), "me info": readsRemote },
      },
    },
  },
  "cabal stack zig dune opam rebar3 lein nimble shards vcpkg conan luarocks": {
    otherOptions: "switch",
    options: "--exec=shell",
    commands: {
      ...lifecycleCommands,
      // `opam init` sets up the home directory, not a project.
      init: (invocation) => invocation.report(invocation.program === "opam" ? runsUnknown : scaffolds),
      "install add": {
        ...installSpec,
        // Conan's operand is the directory of the recipe that lists the packages.
        effects: (invocation) => analyseInstall(invocation, invocation.program === "conan" ? [] : invocation.operands),
      },
      "update upgrade": {
        otherOptions: "value",
        operands: "name",
        effects: (invocation) =>
          /^(?:opam|cabal|stack) update$/.test(invocation.name)
            ? invocation.report(downloadsData)
            : invocation.report(packages.buildsPackages, invocation.targets),
      },
      "search info show": mayReadRemote,
      runtest: runsTests,
      "remove uninstall": uninstallSpec,
      "version list env": inspects,
      fmt: { operands: "path", effects: editsSources },
      "upload publish deploy": publishSpec,
      exec: { stopAtOperand: true, effects: (invocation) => runInEnvironment(invocation) },
    },
  },
};
