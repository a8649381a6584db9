import {
  inspects,
  installsLocalPackages,
  mayReadRemote,
  mayShowSecret,
  runsCode,
  showsSecret,
  withWording,
} from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type Spec } from "../../../spec/spec.ts";
import { defineDryRun } from "../dry-run.ts";
import { reportUnreadTask } from "../tasks/task.ts";
import * as packages from "./effects.ts";
import { installSpec } from "./pip.ts";
import { runInEnvironment } from "./runner.ts";

/** `run` takes a program, or a script that the project names. */
export const runSpec: Spec = {
  stopAtOperand: true,
  dryRun: "",
  effects: (invocation) => {
    const [name, ...args] = invocation.operands;
    const isTask = /^(?:pdm|hatch|pipenv|rye|pixi)$/.test(invocation.program) && name && !/[./]/.test(name.text);
    if (isTask && (/^(?:test|task)$/.test(name.text) || !invocation.isKnownProgram(name.text)))
      reportUnreadTask(invocation, name, args);
    else
      runInEnvironment(
        invocation,
        name && invocation.hasOption("--module")
          ? [{ ...name, text: "python" }, { ...name, text: "-m" }, name, ...args]
          : invocation.operands,
      );
  },
};

/** `--python` takes a version, or the path of a program that is then run. */
export function checkPythonOption(invocation: ProgramInvocation): void {
  for (const path of invocation.getOptionValues("--python")) if (path.text.includes("/")) invocation.report(runsCode);
}

export const removesProjectEnvironment = withWording(packages.uninstalls, "removesProjectEnvironment");
const emptiesEnvironment = {
  ...withWording(packages.removesEnvironment, "emptiesEnvironment"),
  reason: "wordings:emptiesEnvironment.reason",
};
const environmentExportSpec = defineRead("-f|--file=overwrite -e|--explicit --no-builds --from-history --format=");

export const environmentSpec: Spec = {
  commands: {
    "list info show find": defineRead("--path --executable --full-path"),
    export: environmentExportSpec,
    "create update": acceptAnyOptions(packages.installsPackages),
    use: acceptAnyOptions(packages.switchesEnvironment),
    // It only prints the command that would activate the environment.
    activate: acceptAnyOptions(withWording(packages.usesEnvironment, "printsActivation")),
    "remove rm prune": acceptAnyOptions((invocation) =>
      invocation.report(
        /conda|mamba/.test(invocation.program) ? packages.removesEnvironment : removesProjectEnvironment,
        [...invocation.targets, ...invocation.operands],
      ),
    ),
  },
};

function analyseVenv(invocation: ProgramInvocation): void {
  for (const directory of invocation.operands.length > 0 ? invocation.operands : [".venv"]) {
    if (invocation.hasOption("--clear")) invocation.delete(directory, { recursive: true });
    if (invocation.hasOption("--allow-existing")) invocation.overwrite(directory, undefined, { wording: "copiesTo" });
    else invocation.create(directory);
  }
  if (invocation.program === "uv" && !invocation.hasOption("--clear --allow-existing"))
    invocation.report(withWording(packages.installsPackages, "createsEnvironment"));
}

function analyseCondaInit(invocation: ProgramInvocation): void {
  const startupFile = invocation.operands[0]?.text === "zsh" ? ".zshrc" : ".bashrc";
  if (invocation.hasOption("--system")) invocation.edit("/etc/profile.d/conda.sh");
  if (invocation.hasOption("--no-user --system") && !invocation.hasOption("--user"))
    invocation.report(packages.configures);
  else invocation.append(`${invocation.getVariable("HOME").text}/${startupFile}`);
}

export const venv: Spec = {
  options: `--clear -p|--python= --prompt= --system-site-packages --symlinks --copies --upgrade --upgrade-deps --seed
    --without-pip --allow-existing -q`,
  effects: [checkPythonOption, analyseVenv],
  also: { "--upgrade-deps --seed": packages.installsPackages },
};

export const conda: Spec = {
  options:
    "-n|--name=name -p|--prefix=path -c|--channel= -y|--yes -q|--quiet --json -d|--dry-run -V|--version -f|--file=use",
  ...defineDryRun("--dry-run", mayReadRemote),
  commands: {
    "create install update upgrade": {
      ...installSpec,
      options: "--clone=",
      when: { "--clone": (invocation) => invocation.report(installsLocalPackages) },
    },
    "remove uninstall": {
      ...acceptAnyOptions((invocation) => invocation.report(packages.uninstalls, invocation.operands)),
      when: {
        "--all": (invocation) =>
          invocation.report(
            invocation.hasOption("--keep-env") ? emptiesEnvironment : packages.removesEnvironment,
            invocation.targets,
          ),
      },
    },
    "list info compare doctor": {
      ...defineRead("-e|--envs -a|--all -s --base --explicit --export --no-builds --from-history"),
      when: { "--unsafe-channels": showsSecret },
    },
    export: environmentExportSpec,
    "search repoquery": acceptAnyOptions(mayReadRemote),
    env: environmentSpec,
    clean: acceptAnyOptions(packages.clearsCache),
    "activate deactivate": packages.switchesEnvironment,
    config: acceptAnyOptions((invocation) =>
      invocation.report(
        invocation.hasOption("--show --get --show-sources")
          ? mayShowSecret
          : invocation.hasOption("--describe")
            ? inspects
            : packages.configures,
      ),
    ),
    init: acceptAnyOptions(analyseCondaInit),
    run: { ...runSpec, options: "--no-capture-output --live-stream --cwd=cwd" },
  },
};
