import {
  editsFiles,
  inspects,
  mayReadRemote,
  readsRemote,
  runsCode,
  showsSecret,
  withWording,
} from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import { runsUnknown } from "../../../spec/unknown-program.ts";
import { defineDryRun } from "../dry-run.ts";
import { builds, cleansBuild, compiles, editsSources, runsTests, scaffolds } from "../tools/effects.ts";
import { checkServerExposure } from "../tools/exposure.ts";
import * as packages from "./effects.ts";
import {
  analyseConfig,
  analyseConfigSet,
  analyseGlobalInstall,
  analyseInstall,
  defineNamedCommand,
  nameVersions,
  publishSpec,
} from "./install.ts";
import { cacheSpec, INDEX_OPTIONS, installSpec, pip } from "./pip.ts";
import {
  checkPythonOption,
  conda,
  environmentSpec,
  removesProjectEnvironment,
  runSpec,
  venv,
} from "./python-environments.ts";
import { runPackage } from "./runner.ts";

const PROJECT_OPTIONS = `--extra= --all-extras --group= --all-groups --no-group= --only-group= --dev --no-dev --frozen --locked
  --no-sync --no-project --isolated --active --package= --all-packages --no-install-project --inexact --refresh`;
const EXTRA_DEPENDENCY_OPTIONS = "-w|--with= --with-requirements=use --with-editable= --from|--spec= --env-file=use";

const toolRunSpec: Spec = {
  options: `${INDEX_OPTIONS} ${EXTRA_DEPENDENCY_OPTIONS} -p|--python= -q|--quiet --isolated --refresh`,
  stopAtOperand: true,
  effects: (invocation) => runPackage(invocation, true),
};

const toolCommands: ProgramTable = {
  "install upgrade upgrade-all reinstall reinstall-all": {
    otherOptions: "switch",
    options: EXTRA_DEPENDENCY_OPTIONS,
    effects: analyseGlobalInstall,
  },
  inject: {
    otherOptions: "switch",
    options: EXTRA_DEPENDENCY_OPTIONS,
    effects: (invocation) => analyseInstall(invocation, invocation.operands.slice(1), true),
  },
  "uninstall uninstall-all uninject remove": acceptAnyOptions(packages.uninstalls, "name"),
  "list dir environment": defineRead("--short --json --only-installed"),
  "ensurepath update-shell": acceptAnyOptions((invocation) =>
    invocation.append(`${invocation.getVariable("HOME").text}/.profile`),
  ),
  run: toolRunSpec,
};

/** The operands are Python versions. */
const interpreterCommands: ProgramTable = {
  ...toolCommands,
  install: acceptAnyOptions((invocation) =>
    analyseInstall(invocation, nameVersions("python", invocation.operands), true),
  ),
};

/** uv updates the lock file before reading it. */
function analyseLockFileRead(invocation: ProgramInvocation): void {
  const updatesLock = invocation.program === "uv" && !invocation.hasOption("--frozen");
  invocation.report(updatesLock ? mayReadRemote : inspects);
  if (updatesLock && !invocation.hasOption("--locked")) invocation.report(packages.updatesLockFile);
}

const projectCommands: ProgramTable = {
  "add install sync update upgrade": {
    ...installSpec,
    options: `${PROJECT_OPTIONS} ${INDEX_OPTIONS} -G|-E= --optional= --source= --with= --without= --only= --extras= -r=use`,
    // `pdm install --check` still installs.
    when: {
      "--check": (invocation) =>
        invocation.program === "uv" ? invocation.report(mayReadRemote) : analyseInstall(invocation),
    },
  },
  lock: {
    ...acceptAnyOptions([readsRemote, packages.updatesLockFile]),
    when: { "--check --check-exists --locked": mayReadRemote },
  },
  "remove uninstall": {
    ...acceptAnyOptions(packages.uninstalls, "name"),
    options: "-G|--group= --optional=",
    when: { "--lock --no-sync --frozen": withWording(packages.uninstalls, "changesDependencies") },
  },
  "show list graph check info about help": defineRead(
    "-t|--tree -T|--top-level --why --lock --strict --only= --with= --without=",
  ),
  "tree export requirements": {
    ...defineRead(
      `${PROJECT_OPTIONS} -o|--output|--output-file=overwrite -f|--format= -d|--depth= --invert --no-hashes --without-hashes`,
    ),
    effects: analyseLockFileRead,
  },
  version: {
    ...acceptAnyOptions((invocation) =>
      invocation.report(
        invocation.operands.length > 0 || invocation.hasOption("--bump") ? packages.editsManifest : inspects,
      ),
    ),
    options: "-s|--short --output-format= --bump= --next-phase",
    dryRunEffects: [],
  },
  "search outdated": acceptAnyOptions(readsRemote),
  "init new": acceptAnyOptions(scaffolds),
  build: acceptAnyOptions(builds),
  publish: publishSpec,
  "shell use": acceptAnyOptions(packages.usesEnvironment),
  self: {
    ...acceptAnyOptions(packages.changesGlobalPackages, "text"),
    commands: {
      "version show": defineRead("--short"),
      "update add remove install sync": acceptAnyOptions(packages.changesGlobalPackages, "text"),
    },
  },
  run: runSpec,
  cache: cacheSpec,
};

function analyseJupyter(invocation: ProgramInvocation): void {
  const { operands, args } = invocation;
  const onlyConverts = operands[0]?.text === "nbconvert" && !args.some(({ text }) => /^-.*exec/i.test(text));
  const isQuery = operands.some(({ text }) => /^(?:list|stop)$/.test(text));
  // The URL of each running server includes its access token.
  const listsServers = /^jupyter[- ](?:notebook|server|lab) list$/.test(
    [invocation.program, ...operands.map(({ text }) => text)].join(" "),
  );
  if (listsServers) invocation.report(withWording(showsSecret, "mayShowSecrets"));
  else invocation.report(isQuery ? runsUnknown : onlyConverts ? compiles : runsCode);
  if (invocation.hasOption("--inplace --clear-output"))
    invocation.report(
      editsFiles,
      operands.filter(({ text }) => text.endsWith(".ipynb")).map((path) => invocation.toTarget(path, "path")),
    );
}

export const python: ProgramTable = {
  pip,
  "venv virtualenv": venv,
  ensurepip: acceptAnyOptions(packages.installsPackages),
  pipx: { options: "--version", commands: toolCommands },
  uvx: toolRunSpec,
  uv: {
    options: `-q|--quiet -v|--verbose -V|--version --directory=cwd --project= -p|--python= -n|--no-cache --cache-dir=
      --offline --no-progress --color= --native-tls --no-config --dry-run`,
    before: checkPythonOption,
    ...defineDryRun("--dry-run", mayReadRemote),
    commands: {
      ...projectCommands,
      pip,
      venv,
      run: {
        ...runSpec,
        options: `${PROJECT_OPTIONS} ${INDEX_OPTIONS} ${EXTRA_DEPENDENCY_OPTIONS} -m|--module -s|--script`,
        also: { "--with": (invocation) => analyseInstall(invocation, invocation.getOptionValues("--with")) },
      },
      tool: { commands: toolCommands },
      python: {
        commands: { ...interpreterCommands, find: defineRead(), pin: acceptAnyOptions(packages.editsManifest) },
      },
      auth: {
        commands: { token: acceptAnyOptions(showsSecret), "login logout": acceptAnyOptions(packages.storesLogin) },
      },
      format: acceptAnyOptions(editsSources),
    },
  },
  "poetry pdm hatch pipenv rye pixi flit": {
    options:
      "-C|--directory=cwd -q|--quiet -v|--verbose -V|--version -n|--no-interaction --no-ansi --dry-run --rm --venv",
    ...defineDryRun("--dry-run", mayReadRemote),
    effects: inspects,
    when: { "--rm": removesProjectEnvironment, "--two --three --python": runsUnknown },
    commands: {
      ...projectCommands,
      "env venv": environmentSpec,
      config: {
        ...acceptAnyOptions(analyseConfig, "text"),
        options: "--list --local",
        commands: { "set append prepend": analyseConfigSet, "unset edit": defineNamedCommand(packages.configures) },
      },
      source: {
        ...acceptAnyOptions(packages.configures, "text"),
        commands: { show: defineRead(), add: acceptAnyOptions(packages.changesRegistry, "text") },
      },
      python: { commands: interpreterCommands },
      global: { commands: toolCommands },
      test: acceptAnyOptions(runsTests),
      fmt: acceptAnyOptions(editsSources),
      clean: {
        ...acceptAnyOptions(
          (invocation) => invocation.report(invocation.program === "pixi" ? removesProjectEnvironment : cleansBuild),
          "text",
        ),
        commands: { cache: packages.clearsCache },
      },
    },
  },
  "conda mamba micromamba": conda,
  "pip-compile": acceptAnyOptions([readsRemote, packages.editsManifest]),
  "pip-sync": acceptAnyOptions(packages.installsPackages),
  "pip-audit safety": { ...acceptAnyOptions(readsRemote), when: { "--fix": packages.installsPackages } },
  pipdeptree: defineRead("-p|--packages= -r|--reverse -j|--json --json-tree -w|--warn="),
  twine: { commands: { "upload register": { ...publishSpec, dryRun: "" }, check: acceptAnyOptions(inspects, "list") } },
  maturin: { commands: { "build develop sdist": acceptAnyOptions(builds), "publish upload": publishSpec } },
  "jupyter jupyter-lab jupyter-notebook papermill": acceptAnyOptions([analyseJupyter, checkServerExposure]),
};
