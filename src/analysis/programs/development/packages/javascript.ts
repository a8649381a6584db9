import {
  editsFiles,
  inspects,
  interactive,
  mayReadRemote,
  updatesRemote,
  withWording,
} from "../../../model/effects.ts";
import { createLiteral, joinValues } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import { defineDryRun } from "../dry-run.ts";
import { builds, runsTests } from "../tools/effects.ts";
import * as packages from "./effects.ts";
import { analyseGlobalInstall, defineNamedCommand } from "./install.ts";
import {
  analyseNpmInstall,
  INSTALL_OPTIONS,
  installSpec,
  registryCommands,
  selectBuiltinCommands,
  sharedCommands,
} from "./npm-commands.ts";
import { runInEnvironment, runPackage } from "./runner.ts";
import { createScriptHandler, runScript, runScriptOrProgram } from "./scripts.ts";

const COMMON_OPTIONS = `-g|--global --registry= -s|--silent -q|--quiet --verbose --loglevel= --json --color=? --no-color -y|--yes
  -f|--force --dry-run --ignore-scripts --if-present --offline --prefer-offline --prefer-online --no-progress --otp=
  --production --prod --omit= --include= --only= --depth= --cache= --tag= -v|--version -h`;
const EXEC_OPTIONS = "-y|--yes -p|--package= -c|--call= --no --no-install --bun";

function analyseBun(invocation: ProgramInvocation): void {
  const [first] = invocation.operands;
  const code = invocation.getOptionValue("--eval --print");
  if (code) invocation.run(["node", invocation.hasOption("--print") ? "-p" : "-e", code]);
  else if (first && /\.[cm]?[jt]sx?$|^-$|^\.{0,2}\//.test(first.text)) invocation.run(["node", ...invocation.operands]);
  else if (first) runScriptOrProgram(invocation);
  else invocation.report(inspects);
}

/** An operand of `bun feedback` is a message, or a file to attach. */
function readAttachments(invocation: ProgramInvocation): void {
  for (const path of invocation.operands)
    if (/^\S*[/.]\w\S*$/.test(path.text) || invocation.locate(path).isSecret) invocation.read(path);
}

const definePackageRunner = (alwaysFetches: boolean, options = EXEC_OPTIONS): Spec => ({
  options,
  stopAtOperand: true,
  effects: (invocation) => runPackage(invocation, alwaysFetches),
});

const defineWrapper = (effects: Spec["effects"]): Spec => ({ stopAtOperand: true, effects });
const defineScriptCommand = (name: string): Spec => ({ effects: createScriptHandler(name) });
const scriptCommands: ProgramTable = {
  run: defineWrapper((invocation) =>
    invocation.operands.length > 0 ? runScriptOrProgram(invocation) : invocation.report(inspects),
  ),
  exec: {
    ...defineWrapper((invocation) =>
      invocation.hasOption("--shell-mode") || (invocation.program === "yarn" && invocation.operands.length === 1)
        ? invocation.runShell(joinValues(invocation.operands, " "))
        : runInEnvironment(invocation),
    ),
    options: "-c|--shell-mode",
  },
  dlx: definePackageRunner(true, "-p|--package= -c|--shell-mode"),
  "patch patch-commit approve-builds": acceptAnyOptions(editsFiles),
  "*": defineWrapper((invocation) => runScriptOrProgram(invocation)),
};

const NPM_OPTIONS = `${COMMON_OPTIONS} -C|--prefix=cwd -w|--workspace=name -ws|--workspaces --include-workspace-root --location=
  --userconfig=use --script-shell=script --no-update-notifier`;

export const javascript: ProgramTable = {
  npm: {
    options: NPM_OPTIONS,
    help: "-h",
    commands: {
      ...sharedCommands,
      prune: { ...(sharedCommands.prune as Spec), ...defineDryRun("--dry-run", mayReadRemote) },
      "uninstall un unlink remove rm r": {
        ...defineNamedCommand(packages.uninstalls, INSTALL_OPTIONS),
        ...defineDryRun("--dry-run", mayReadRemote),
      },
      "run run-script rum urn": {
        effects: (invocation) =>
          invocation.operands[0]
            ? runScript(invocation, invocation.operands[0], invocation.operands.slice(1))
            : invocation.report(inspects),
      },
      "test t tst": defineScriptCommand("test"),
      start: defineScriptCommand("start"),
      stop: defineScriptCommand("stop"),
      restart: defineScriptCommand("restart"),
      "exec x": definePackageRunner(false),
    },
  },
  "npx bunx": definePackageRunner(false, `${NPM_OPTIONS} ${EXEC_OPTIONS}`),
  pnpx: definePackageRunner(true),
  pnpm: {
    options: `${COMMON_OPTIONS} -C|--dir=cwd -F|--filter=name -r|--recursive -w|--workspace-root --parallel --stream --reporter=
      --workspace-concurrency= --no-bail --aggregate-output --sequential --workspace`,
    commands: {
      ...selectBuiltinCommands(`view info show search outdated ping whoami docs repo doctor audit publish unpublish deprecate dist-tag owner access team
        token login logout adduser install i add update up upgrade dedupe import fetch uninstall un unlink remove rm prune link ln
        ls list ll la why root bin licenses help rebuild rb pack version config c get set pkg store init create`),
      ...scriptCommands,
      "self-update env setup": acceptAnyOptions(analyseGlobalInstall),
      deploy: acceptAnyOptions(builds, "create"),
    },
  },
  "yarn yarnpkg": {
    options: `${COMMON_OPTIONS} ${INSTALL_OPTIONS} --cwd=cwd -W|--ignore-workspace-root-check`,
    effects: analyseNpmInstall,
    when: { "--version -h": inspects },
    commands: {
      ...selectBuiltinCommands(`info outdated audit tag owner access team login logout import unlink remove link list why bin licenses help
        rebuild pack version config cache init create`),
      ...scriptCommands,
      // Yarn 1 ignores `--dry-run` and installs.
      "install add up upgrade dedupe": analyseNpmInstall,
      publish: acceptAnyOptions(packages.publishesPackage),
      set: acceptAnyOptions(packages.configures, "name"),
      npm: { commands: registryCommands },
      global: {
        commands: {
          "add upgrade": analyseGlobalInstall,
          remove: defineNamedCommand(packages.uninstalls),
          "list bin dir": inspects,
        },
      },
      workspace: { raw: true, effects: (invocation) => runInWorkspaces(invocation, 1) },
      workspaces: {
        commands: {
          "list info": inspects,
          focus: acceptAnyOptions(packages.installsPackages),
          "foreach run": {
            ...defineWrapper((invocation) => runInWorkspaces(invocation, 0)),
            otherOptions: "switch",
            options: "-j|--jobs= --from= --exclude=",
          },
        },
      },
    },
  },
  bun: {
    options: `${COMMON_OPTIONS} --cwd=cwd -F|--filter=name -e|--eval= -p|--print= --watch --hot -b|--bun --smol --env-file=use -c|--config=use`,
    effects: analyseBun,
    commands: {
      ...selectBuiltinCommands(
        "info outdated audit publish install i add ci update remove rm unlink link list why help init create",
      ),
      a: installSpec,
      c: sharedCommands["init create"] as Spec,
      patch: acceptAnyOptions(editsFiles),
      feedback: {
        ...acceptAnyOptions([readAttachments, withWording(updatesRemote, "sendsFeedback")]),
        options: "-e|--email=",
      },
      repl: interactive,
      upgrade: acceptAnyOptions(analyseGlobalInstall),
      x: definePackageRunner(false),
      test: { otherOptions: "switch", effects: runsTests },
      build: { otherOptions: "switch", options: "--outfile=overwrite --outdir=create", effects: builds },
      pm: {
        otherOptions: "switch",
        commands: { ...sharedCommands, cache: { effects: inspects, commands: { rm: packages.clearsCache } } },
      },
      exec: defineWrapper((invocation) => invocation.runShell(joinValues(invocation.operands, " "))),
      "run *": defineWrapper(analyseBun),
    },
  },
  corepack: {
    otherOptions: "switch",
    commands: {
      "prepare install use up": analyseGlobalInstall,
      "enable disable": packages.changesGlobalPackages,
      "npm npx pnpm yarn": {
        raw: true,
        effects: (invocation) => invocation.run([...invocation.parsed.subcommands, ...invocation.operands]),
      },
    },
  },
};

/** Runs with an unknown working directory, because the workspace packages' package.json files are not read. */
function runInWorkspaces(invocation: ProgramInvocation, skippedOperandCount: number): void {
  const cwd = {
    ...createLiteral(`${invocation.cwd.text}/${(skippedOperandCount > 0 && invocation.operands[0]?.text) || "*"}`),
    known: false,
    isPlainToken: true,
  };
  invocation.run(["yarn", ...invocation.operands.slice(skippedOperandCount)], { cwd });
}
