import { deletesData, inspects, runsProjectCode, withWording } from "../../model/effects.ts";
import { joinValues, type Text } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable, type RuleAction, type Spec } from "../../spec/spec.ts";
import { runsUnknown } from "../../spec/unknown-program.ts";
import { defineShellWrapper, defineWrapper } from "../core/wrappers.ts";
import { analyseDatabaseReset } from "../development/services/database.ts";
import {
  deletesVolumes,
  entersContainer,
  removesObject,
  startsContainer,
  stopsContainer,
} from "../infrastructure/containers/effects.ts";

// Less common programs that run another command, on this machine or in a development container.

function runInContainer(invocation: ProgramInvocation, argv: readonly Text[], name = invocation.program): void {
  invocation.report(entersContainer);
  invocation.run(argv, { executionHost: { name, type: "container" } });
}

/** A subcommand that runs `program`, or else the program of its own name, in the project's container. */
function defineContainerTool(...program: string[]): Spec {
  return {
    raw: true,
    effects: (invocation) =>
      runInContainer(invocation, [
        ...(program.length > 0 ? program : invocation.parsed.subcommands),
        ...invocation.operands,
      ]),
  };
}

function defineContainerShell(options: string): Spec {
  return {
    options,
    stopAtOperand: true,
    effects: (invocation) => {
      const command = invocation.getOptionValue("--command") ?? joinValues(invocation.operands, " ");
      runInContainer(invocation, command.text ? ["sh", "-c", command] : []);
    },
  };
}

/** A launcher that has effects of its own, and whose command follows `skippedOperandCount` operands and any `--`. */
function defineLauncher(effect: RuleAction, options: string, skippedOperandCount = 0): Spec {
  const runCommand = (invocation: ProgramInvocation): void =>
    void invocation.run(invocation.operands.slice(skippedOperandCount));
  return { options, otherOptions: "switch", stopAtOperand: skippedOperandCount + 1, effects: [effect, runCommand] };
}

/** With a command, the consequence of running it matters more than that of the limit. */
function analyseProcessLimit(invocation: ProgramInvocation): void {
  const isQuery =
    invocation.program === "prlimit" &&
    invocation.args.every(({ known }) => known) &&
    /^(?:(?:-p|--pid)[ =]\w+)?$/.test(invocation.args.map(({ text }) => text).join(" "));
  if (isQuery) invocation.report(inspects);
  else invocation.report(invocation.operands.length > 0 ? runsUnknown : withWording(runsUnknown, "limitsProcess"));
}

function analyseFirejail(invocation: ProgramInvocation): void {
  const isQuery = invocation.args.length === 1 && invocation.hasOption("--list --tree --top --netstats");
  invocation.report(isQuery ? inspects : runsUnknown);
}

const CONTAINER_TOOLS = {
  "artisan art": defineContainerTool("artisan"),
  "php composer node npm npx yarn pnpm bun python mysql mariadb psql wp drush console": defineContainerTool(),
};
const deleteDataSpec = acceptAnyOptions(deletesVolumes);

const instanceCommands: ProgramTable = {
  exec: {
    options: "--env= --cwd= --user= --group= -[tTn]",
    stopAtOperand: 2,
    effects: (invocation) => runInContainer(invocation, invocation.operands.slice(1), invocation.operands[0]?.text),
  },
};

export const launcherPrograms: ProgramTable = {
  "gamemoderun prime-run winpty": defineWrapper(""),
  "linux32 linux64": defineShellWrapper(""),
  setarch: defineShellWrapper("-[RLBv3]", 1),
  faketime: defineWrapper("-[fm]", 1),
  numactl: defineWrapper("-N|--cpunodebind= -m|--membind= -C|--physcpubind= -i|--interleave= -l|--localalloc"),
  "prlimit cpulimit": defineLauncher(analyseProcessLimit, "-l|--limit= -p|--pid= -e|--exe= -P|--path="),
  firejail: defineLauncher(analyseFirejail, "--list --tree --top --netstats"),
  "flatpak-spawn": defineLauncher(runsUnknown, ""),
  "sandbox-exec": defineWrapper("-p= -f=use -n= -D="),
  direnv: { commands: { exec: defineLauncher(runsProjectCode, "", 1) } },
  devbox: { commands: { run: defineLauncher(runsProjectCode, "-c|--config= -e|--env=") } },
  // These containers share the home directory, so their paths are this machine's.
  toolbox: {
    commands: {
      run: defineLauncher(entersContainer, "-c|--container= -d|--distro= -r|--release="),
      rm: acceptAnyOptions(withWording(deletesData, "deletesStoredData"), "name"),
      // `--force` also removes the containers that use the image.
      rmi: {
        ...acceptAnyOptions(removesObject, "name"),
        when: { "-a --all -f --force": withWording(deletesData, "deletesStoredData") },
      },
    },
  },
  "lxc incus": { commands: instanceCommands },
  devcontainer: {
    commands: { exec: defineContainerShell("--workspace-folder= --config= --container-id= --remote-env=") },
  },
  sail: {
    commands: {
      ...CONTAINER_TOOLS,
      a: defineContainerTool("artisan"),
      test: defineContainerTool("artisan", "test"),
      tinker: defineContainerTool("artisan", "tinker"),
      "shell bash root-shell root-bash": defineContainerTool("bash"),
      redis: defineContainerTool("redis-cli"),
      "*": { raw: true, effects: (invocation) => invocation.run(["docker", "compose", ...invocation.operands]) },
    },
  },
  "ddev lando": {
    commands: {
      ...CONTAINER_TOOLS,
      "exec ssh .": defineContainerShell("-s|--service= -d|--dir= -u|--user= -c|--command= --raw"),
      "start restart": acceptAnyOptions(startsContainer),
      "stop poweroff": {
        ...acceptAnyOptions(stopsContainer),
        options: "-R|--remove-data",
        also: { "--remove-data": deletesVolumes },
      },
      "delete destroy": deleteDataSpec,
      "import-db db-import": acceptAnyOptions(analyseDatabaseReset),
    },
  },
};
