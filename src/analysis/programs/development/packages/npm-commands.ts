import {
  changesDependencies,
  changesRemote,
  deletesRemote,
  inspects,
  mayReadRemote,
  readsRemote,
  showsSecret,
  withWording,
} from "../../../model/effects.ts";
import { joinValues } from "../../../model/value.ts";
import { createWordSet } from "../../../paths/names.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, indexTable, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import { defineDryRun } from "../dry-run.ts";
import { commits } from "../git/effects.ts";
import { builds, overwritesProject, scaffolds } from "../tools/effects.ts";
import * as packages from "./effects.ts";
import {
  analyseConfigGet,
  analyseConfigSet,
  analyseInstall,
  analysePublish,
  configSpec,
  defineNamedCommand,
  publishSpec,
} from "./install.ts";
import { runLifecycleScripts } from "./scripts.ts";

export const INSTALL_OPTIONS = `-D|--save-dev|--dev|-d -S|--save --no-save -E|--save-exact|--exact -O|--save-optional|--optional
  -P|--save-prod --save-peer|--peer --legacy-peer-deps --strict-peer-deps --no-audit --audit --no-fund --fund --no-optional
  --package-lock-only --no-package-lock --package-lock --frozen-lockfile --no-frozen-lockfile --lockfile-only --immutable
  --pure-lockfile --no-lockfile --fix-lockfile --shamefully-hoist --check-files --ignore-engines --non-interactive --mode=
  --network-timeout= --foreground-scripts --install-strategy= --no-bin-links -L|--latest -i|--interactive --store-dir=
  --fetch-retries= --fetch-timeout= --unsafe-perm --ignore-workspace --no-immutable --inline-builds --trust`;

export function analyseNpmInstall(invocation: ProgramInvocation): void {
  analyseInstall(invocation);
  if (invocation.operands.length === 0 && !invocation.hasOption("--global"))
    runLifecycleScripts(invocation, "preinstall install postinstall prepare");
}

function analyseVersion(invocation: ProgramInvocation): void {
  if (invocation.operands.length === 0 && invocation.program !== "yarn") invocation.report(inspects);
  else {
    invocation.report(packages.editsManifest);
    if (!invocation.hasOption("--no-git-tag-version")) invocation.report(commits);
    runLifecycleScripts(invocation, "preversion version postversion");
  }
}

function analyseInit(invocation: ProgramInvocation): void {
  const [template] = invocation.operands;
  const overwrites = invocation.args.some(
    ({ text }) => text === "--overwrite" || (text === "--force" && /^bun c/.test(invocation.name)),
  );
  invocation.report(overwrites ? overwritesProject : scaffolds);
  // The operand of `bun init` is a directory.
  if (!template || invocation.name === "bun init") return;
  if (invocation.program === "bun" && /^[^@].*\//s.test(template.text)) {
    invocation.report(withWording(packages.runsPackage, "usesTemplate"), [template]);
    return;
  }
  // `name` stands for `create-name`, `@scope/name` for `@scope/create-name` and `@scope` for `@scope/create`.
  const packageName = template.text.startsWith("@")
    ? template.text.replace(/^@[^/@]+\/?/, (scope) => (scope.endsWith("/") ? `${scope}create-` : `${scope}/create`))
    : template.text.replace(/^(?!.*\/)/s, "create-");
  invocation.report(packages.runsPackage, [packageName]);
}

/** Reports only the operands: `--filter` and `--workspace` select local packages, which are not what is queried. */
function analyseRegistryQuery(invocation: ProgramInvocation): void {
  const readsManifest = / (?:docs|repo)$/.test(invocation.name) && invocation.operands.length === 0;
  const names = invocation.operands.filter(({ text }) => !/[*!]/.test(text));
  invocation.report(readsManifest ? mayReadRemote : readsRemote, names);
}

export const installSpec: Spec = {
  ...defineDryRun("--dry-run", mayReadRemote),
  options: INSTALL_OPTIONS,
  effects: analyseNpmInstall,
};
const LIST_OPTIONS = "-a|--all -l|--long -p|--parseable --pattern= --link";

export const registryCommands: ProgramTable = {
  "view v info show": acceptAnyOptions(readsRemote, ["name", "text"]),
  "search s find outdated ping whoami docs repo": {
    ...acceptAnyOptions(analyseRegistryQuery),
    options: "--browser= --author= --scope= --format=",
  },
  "fund diff doctor": acceptAnyOptions(mayReadRemote, "text"),
  profile: {
    otherOptions: "switch",
    commands: {
      get: { operands: "text", effects: readsRemote },
      "set enable-2fa disable-2fa": { operands: "text", effects: withWording(changesRemote, "changesProfile") },
    },
  },
  audit: {
    options: `--audit-level= --level= --groups= --fix --ignore= --severity= --all ${INSTALL_OPTIONS}`,
    effects: readsRemote,
    when: { "--fix": packages.buildsPackages },
    commands: {
      fix: {
        ...defineDryRun("--dry-run", readsRemote),
        effects: packages.buildsPackages,
        when: { "--package-lock-only": changesDependencies },
      },
      signatures: readsRemote,
    },
  },
  publish: {
    ...publishSpec,
    effects: [
      analysePublish,
      (invocation) => runLifecycleScripts(invocation, "prepublishOnly prepack prepare postpack publish postpublish"),
    ],
  },
  unpublish: { ...defineNamedCommand(packages.withdraws), ...defineDryRun("--dry-run", mayReadRemote) },
  "deprecate undeprecate": { operands: ["name", "text"], effects: changesRemote },
  "dist-tag dist-tags tag": {
    commands: { "ls list": defineNamedCommand(readsRemote), "add rm remove": defineNamedCommand(changesRemote) },
  },
  "owner access team org": {
    commands: {
      "ls list get": { operands: "text", effects: readsRemote },
      "*": defineNamedCommand(packages.changesAccess),
    },
  },
  token: {
    otherOptions: "switch",
    effects: readsRemote,
    commands: {
      "list ls": readsRemote,
      create: [withWording(packages.changesAccess, "createsAccountToken"), showsSecret],
      "revoke delete rm": defineNamedCommand(deletesRemote),
    },
  },
  "login logout adduser": acceptAnyOptions(packages.storesLogin),
};

export const sharedCommands: ProgramTable = {
  ...registryCommands,
  "install i in add ci clean-install update up upgrade dedupe import fetch it cit": installSpec,
  "uninstall un remove rm r": defineNamedCommand(packages.uninstalls, INSTALL_OPTIONS),
  prune: defineNamedCommand(withWording(packages.uninstalls, "prunesPackages"), INSTALL_OPTIONS),
  unlink: defineNamedCommand(
    (invocation) =>
      invocation.report(
        invocation.program === "bun" ? packages.changesGlobalPackages : packages.uninstalls,
        invocation.targets,
      ),
    INSTALL_OPTIONS,
  ),
  "link ln": {
    options: INSTALL_OPTIONS,
    operands: "name",
    effects: (invocation) =>
      // Given a name, bun only links a registered package into the project.
      invocation.report(
        invocation.program === "bun" && invocation.operands.length > 0 && !invocation.hasOption("--global")
          ? changesDependencies
          : packages.changesGlobalPackages,
        invocation.targets,
      ),
  },
  "ls list ll la why explain root bin prefix licenses help sbom completion": {
    options: LIST_OPTIONS,
    operands: "text",
    effects: inspects,
  },
  query: {
    options: LIST_OPTIONS,
    operands: "text",
    // These selectors query the registry.
    effects: (invocation) =>
      invocation.report(
        invocation.operands.some(({ text, known }) => !known || /:(?:outdated|vuln)/.test(text))
          ? mayReadRemote
          : inspects,
      ),
  },
  "rebuild rb": acceptAnyOptions(withWording(builds, "buildsPackages")),
  pack: {
    options: "--pack-destination=create --filename=overwrite --out=overwrite",
    effects: [
      withWording(builds, "packsArchive"),
      (invocation) => runLifecycleScripts(invocation, "prepack prepare postpack"),
    ],
  },
  version: { otherOptions: "switch", options: "-m|--message= --preid=", effects: analyseVersion },
  "config c": configSpec,
  get: analyseConfigGet,
  set: analyseConfigSet,
  pkg: { commands: { get: defineRead(), "set delete fix": packages.editsManifest } },
  "cache store": {
    otherOptions: "switch",
    commands: { "ls list dir path status": defineRead(), "clean clear rm prune verify delete": packages.clearsCache },
  },
  "init create": { ...acceptAnyOptions(analyseInit), options: "--scope=" },
  explore: {
    effects: [
      packages.usesEnvironment,
      (invocation) => invocation.runShell(joinValues(invocation.operands.slice(1), " ")),
    ],
  },
};

/** Selects a package manager's built-in commands. Any other subcommand names an arbitrary script. */
export function selectBuiltinCommands(names: string): ProgramTable {
  const builtinNames = createWordSet(names);
  return Object.fromEntries([...indexTable(sharedCommands)].filter(([name]) => builtinNames.has(name)));
}
