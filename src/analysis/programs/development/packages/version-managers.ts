import { changesNoFile, inspects, mayReadRemote, readsRemote, runsCode, withWording } from "../../../model/effects.ts";
import { createLiteral, joinValues, type Value } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { ProgramTable, Spec } from "../../../spec/spec.ts";
import { reportUnreadTask } from "../tasks/task.ts";
import * as packages from "./effects.ts";
import { analyseGlobalInstall, analyseInstall, configSpec, defineNamedCommand, nameVersions } from "./install.ts";
import { runInEnvironment } from "./runner.ts";
import { analyseProjectRun } from "./rust-go.ts";

const uninstallSpec = defineNamedCommand(packages.uninstalls);

const LANGUAGE_BY_MANAGER = new Map(
  Object.entries({
    nvm: "node",
    fnm: "node",
    nodenv: "node",
    rbenv: "ruby",
    rvm: "ruby",
    goenv: "go",
    tfenv: "terraform",
  }),
);

/** asdf and SDKMAN! take one tool and its version as two operands. */
function getToolVersions({ operands, program }: ProgramInvocation): readonly Value[] {
  const language = LANGUAGE_BY_MANAGER.get(program);
  if (language) return nameVersions(language, operands);
  return /^(?:asdf|sdk)$/.test(program) && operands.length === 2 ? [joinValues(operands, " ")] : operands;
}

function analyseVersionInstall(invocation: ProgramInvocation): void {
  // The first operand of `rvm upgrade` is the version that it replaces.
  const versions = invocation.name === "rvm upgrade" ? invocation.operands.slice(1) : getToolVersions(invocation);
  analyseInstall(invocation, versions, true);
}

function analyseVersionQuery(invocation: ProgramInvocation): void {
  const { name, operands } = invocation;
  const isRemote = /^sdk (?:ls|list)$/.test(name) || (name === "asdf list" && operands[0]?.text === "all");
  // `n` takes a word that is not one of its commands for a version to install.
  if (/^n (?!ls$|list$|which$|doctor$|help$)/.test(name)) invocation.report(packages.changesGlobalPackages);
  else invocation.report(isRemote ? readsRemote : inspects);
}

function analyseVersionUse(invocation: ProgramInvocation): void {
  // `n use` is an alias of `n run`, and `mise use` installs what is missing.
  if (invocation.program === "n") invocation.report(runsCode);
  else if (/^(?:nvm|fnm|sdk)$/.test(invocation.program))
    invocation.report(withWording(packages.configures, "switchesEnvironment"));
  else invocation.report(packages.configures, getToolVersions(invocation));
  if (invocation.program === "mise") invocation.report(packages.changesGlobalPackages);
}

const versionManagerSpec: Spec = {
  otherOptions: "switch",
  commands: {
    "activate deactivate": { effects: changesNoFile, operands: "text" },
    "ls list current versions version which where prefix root env init doctor commands help": {
      effects: analyseVersionQuery,
      operands: "text",
      options: "--bare --no-colors",
    },
    run: (invocation) =>
      invocation.program === "mise"
        ? reportUnreadTask(invocation, invocation.operands[0] ?? createLiteral("default"))
        : analyseProjectRun(invocation, runsCode),
    "ls-remote list-remote outdated": readsRemote,
    virtualenv: (invocation) => invocation.report(packages.changesGlobalPackages, invocation.operands.slice(-1)),
    "install i upgrade update latest lts": {
      effects: analyseVersionInstall,
      when: {
        // These ship with their list of versions.
        "--list --list-all": (invocation) =>
          invocation.report(/^(?:py|rb|nod|go)env install$/.test(invocation.name) ? inspects : mayReadRemote),
      },
    },
    "plugin plugins": {
      operands: "text",
      effects: analyseGlobalInstall,
      commands: {
        "list ls list-all ls-remote": readsRemote,
        "add install update": analyseGlobalInstall,
        "remove uninstall": uninstallSpec,
      },
    },
    "uninstall rm remove prune": (invocation) => invocation.report(packages.uninstalls, getToolVersions(invocation)),
    implode: packages.removesEnvironment,
    use: analyseVersionUse,
    alias: { operands: ["name", "text"], effects: packages.configures },
    "shell local global default pin set rehash reshim trust": defineNamedCommand(packages.configures),
    "config settings": configSpec,
    "exec x": {
      raw: true,
      effects: (invocation) => {
        const commandIndex = invocation.operands.findIndex(
          ({ text }, index) =>
            !(index === 0 && invocation.program === "nvm" && invocation.operands[1]?.text === "node") &&
            !/^(?:-|v?\d|lts\/|\w+@|(?:default|stable|latest|lts|system)$)/.test(text),
        );
        runInEnvironment(invocation, commandIndex < 0 ? [] : invocation.operands.slice(commandIndex));
      },
    },
  },
};

export const versionManagers: ProgramTable = {
  "nvm fnm volta pyenv rbenv nodenv goenv rvm asdf mise sdk tfenv": versionManagerSpec,
  // Without a subcommand, `n` opens a menu that activates or deletes a version.
  n: { ...versionManagerSpec, effects: packages.changesGlobalPackages },
};
