import {
  changesLocal,
  inspects,
  installs,
  installsLocalPackages,
  interactive,
  mayReadRemote,
  readsRemote,
  runsProjectCode,
  showsSecret,
  withWording,
} from "../../../model/effects.ts";
import { createLiteral, joinValues, sliceValue } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import { runsUnknown } from "../../../spec/unknown-program.ts";
import { changesSettings } from "../effects.ts";
import {
  changesEngine,
  deletesMachine,
  entersContainer,
  pausesWorkload,
  pullsImage,
  removesObject,
  restartsContainer,
  startsContainer,
  stopsContainer,
} from "./effects.ts";

// Virtual machines and clusters that run on this computer.

function defineNamedCommand(effects: Spec["effects"]): Spec {
  return { otherOptions: "value", operands: "name", effects };
}

function analyseMachineShell(invocation: ProgramInvocation): void {
  const { program, operands, parsed } = invocation;
  const nameCount = /^(?:limactl|multipass|vagrant)$/.test(program) && parsed.separator !== 0 ? 1 : 0;
  const machineName = operands.slice(0, nameCount)[0]?.text;
  const command = invocation.getOptionValue("--command") ?? joinValues(operands.slice(nameCount), " ");
  if (!command.text && !invocation.stdin) invocation.report(interactive);
  else if (machineName) invocation.report(entersContainer, [machineName]);
  else invocation.report(withWording(entersContainer, "entersMachine"));
  if (command.text)
    invocation.runShell(command, {
      executionHost: { name: machineName ?? (program === "vagrant" ? "VM" : program), type: "container" },
    });
}

const changeSpec = defineNamedCommand(withWording(changesEngine, "changesMachine"));

const restoreSpec = defineNamedCommand(withWording(deletesMachine, "restoresSnapshot"));

const lifecycleCommands: ProgramTable = {
  "ls list status info version ip logs global-status ssh-config validate port": defineRead(
    "-o|--output= --format= --json",
  ),
  find: acceptAnyOptions(readsRemote),
  get: { commands: { "clusters nodes": inspects, kubeconfig: showsSecret } },
  "create start up launch resume": defineNamedCommand(startsContainer),
  "reload restart": defineNamedCommand({
    ...withWording(restartsContainer, "restartsMachine"),
    kinds: ["execution", "process_termination"],
  }),
  "provision init": changeSpec,
  "stop halt": defineNamedCommand(stopsContainer),
  "suspend pause": defineNamedCommand(pausesWorkload),
  unpause: changeSpec,
  "delete destroy rm remove purge prune factory-reset": defineNamedCommand(deletesMachine),
};

const machineSpec: Spec = {
  options: "-f|--force -y|--yes -h|--help -p|--profile=name -n|--name=name --all --purge --version",
  help: "--help",
  commands: {
    ...lifecycleCommands,
    ssh: { options: "-c|--command=", effects: analyseMachineShell },
    "shell exec": { options: "-d|--working-directory|--workdir=", stopAtOperand: 2, effects: analyseMachineShell },
    "load addons mount cache tunnel": changeSpec,
    service: defineNamedCommand(withWording(changesEngine, "tunnels")),
    dashboard: defineNamedCommand(withWording(changesEngine, "listensLocally")),
    "export kubeconfig config profile update-context": defineNamedCommand(changesSettings),
    "docker-env podman-env": acceptAnyOptions([
      inspects,
      (invocation) => invocation.print("export DOCKER_TLS_VERIFY=1"),
    ]),
    kubectl: (invocation) => invocation.run([createLiteral("kubectl"), ...invocation.operands]),
    create: { ...changeSpec, commands: { cluster: defineNamedCommand(startsContainer) } },
    delete: {
      ...defineNamedCommand(deletesMachine),
      commands: { "cluster clusters": defineNamedCommand(deletesMachine) },
    },
    "cluster node registry": { commands: lifecycleCommands },
    "image box snapshot plugin": {
      commands: {
        "ls list": acceptAnyOptions(inspects),
        outdated: acceptAnyOptions(readsRemote),
        "build save push tag": defineNamedCommand(changesEngine),
        // The image is only the source.
        "load import": { ...changeSpec, operands: "text" },
        pull: defineNamedCommand(pullsImage),
        // In `box add NAME URL`, the name is a local one.
        add: defineNamedCommand((invocation) =>
          invocation.report(withWording(pullsImage, "downloadsData"), invocation.targets.slice(-1)),
        ),
        update: defineNamedCommand(withWording(pullsImage, "downloadsData")),
        "rm remove prune uninstall": defineNamedCommand(removesObject),
        delete: defineNamedCommand(deletesMachine),
        "restore pop": { ...restoreSpec, options: "--no-start" },
        install: defineNamedCommand((invocation) =>
          invocation.report(
            invocation.operands.some(({ text }) => text.endsWith(".gem")) ? installsLocalPackages : installs,
            invocation.targets,
          ),
        ),
      },
    },
  },
};

export const machines: ProgramTable = {
  "kind k3d minikube colima limactl": machineSpec,
  multipass: {
    ...machineSpec,
    options: "-f|--force -h|--help -p|--purge -n|--name=name --all --version",
    commands: {
      ...machineSpec.commands,
      // It can be recovered until it is purged, which a snapshot (`INSTANCE.SNAPSHOT`) always is.
      delete: defineNamedCommand((invocation) => {
        const isPermanent =
          invocation.hasOption("--purge") || invocation.operands.some(({ text }) => text.includes("."));
        invocation.report(
          isPermanent
            ? deletesMachine
            : { ...withWording(deletesMachine, "marksMachineDeleted"), reason: "containers:stops.reason" },
          invocation.targets,
        );
      }),
    },
  },
  // A Vagrantfile is Ruby.
  vagrant: {
    ...machineSpec,
    options: "-f|--force -y|--yes -h|--help -p --all --version",
    commands: {
      ...machineSpec.commands,
      init: {
        options: "-m|--minimal -o|--output= --box-version= --template=use",
        operands: "text",
        effects: (invocation) => {
          const path = invocation.getOptionValue("--output") ?? createLiteral("Vagrantfile");
          if (path.text !== "-") invocation[invocation.hasOption("--force") ? "overwrite" : "create"](path);
        },
      },
      "global-status": { ...defineRead("--prune"), when: { "--prune": changesLocal } },
    },
    before: (invocation) => {
      const [subcommand] = invocation.parsed.subcommands;
      // These need no project, but may still load a Vagrantfile or plugins.
      const isGlobal = /^(?:init|version|global-status|box|plugin)$/.test(subcommand ?? "");
      if (subcommand) invocation.report(isGlobal ? withWording(runsProjectCode, "loadsPlugins") : runsProjectCode);
    },
  },
  virsh: {
    options: "-c|--connect= -q|--quiet -r|--readonly",
    before: (invocation) => {
      const uri = invocation.getOptionValue("--connect");
      const isLocal = !uri || /^[\w+]+:\/\/\//.test(uri.text);
      if (!isLocal) invocation.report(mayReadRemote);
    },
    // Without a subcommand, it is a shell that reads commands from stdin.
    effects: (invocation) => invocation.report(invocation.stdin ? runsUnknown : interactive),
    commands: {
      "list dominfo domstate domifaddr domblklist dumpxml nodeinfo net-list pool-list vol-list snapshot-list version":
        defineRead("--all --name --details --domain="),
      "start resume": defineNamedCommand(startsContainer),
      create: { otherOptions: "value", operands: "use", effects: startsContainer },
      // `destroy` only powers the machine off.
      "shutdown destroy": defineNamedCommand(stopsContainer),
      suspend: defineNamedCommand(pausesWorkload),
      "reboot reset": defineNamedCommand(withWording(stopsContainer, "restartsMachine")),
      "pool-destroy net-destroy": {
        ...defineNamedCommand({ ...stopsContainer, risk: "high" }),
        options: "--pool=name --network=name",
      },
      undefine: {
        ...defineNamedCommand(withWording(deletesMachine, "undefinesMachine")),
        options:
          "--domain=name --storage= --remove-all-storage --wipe-storage --managed-save --snapshots-metadata --nvram",
        when: { "--storage --remove-all-storage --wipe-storage --managed-save": deletesMachine },
      },
      "snapshot-delete": defineNamedCommand(deletesMachine),
      "vol-delete vol-wipe pool-delete": defineNamedCommand(withWording(deletesMachine, "deletesStoredData")),
      "snapshot-revert": restoreSpec,
    },
  },
  trivy: { otherOptions: "value", options: "-o|--output=overwrite", effects: mayReadRemote },
  "grype syft": {
    otherOptions: "value",
    options: "-o|--output= --file=overwrite",
    effects: (invocation) => {
      invocation.report(mayReadRemote);
      // The value is `FORMAT` or `FORMAT=PATH`.
      for (const output of invocation.getOptionValues("--output"))
        if (output.text.includes("=")) invocation.overwrite(sliceValue(output, output.text.indexOf("=") + 1));
    },
  },
};
