import {
  changesDependencies,
  changesLocal,
  changesPackages,
  defineEffect,
  deletesData,
  downloadsData,
  inspects,
  installs,
  mayReadRemote,
  readsRemote,
  runsProjectCode,
  showsHelp,
  withWording,
} from "../../model/effects.ts";
import { createToken, joinValues } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable, type Spec } from "../../spec/spec.ts";
import {
  clearsCache,
  installSpec,
  localQuerySpec,
  remoteQuerySpec,
  remoteSearchSpec,
  removesPackages,
  searchesPackages,
  trustsSource,
  updatesPackageManager,
  upgradeSpec,
} from "./packages.ts";
import { createUserServiceHandler, enablesService, restartsService, startsService, stopsService } from "./services.ts";

// Package managers that need no root privileges.

const buildsPackages = defineEffect("system:buildsPackages", "medium", "install", "network_read");
const deletesGenerations = withWording(clearsCache, "deletesGenerations");

const removalSpec: Spec = {
  operands: "name",
  effects: { ...removesPackages, risk: "medium" },
  when: { "--zap": removesPackages },
};

/** The real directory is unknown, but it is never in the workspace. */
function printBrewDirectory(invocation: ProgramInvocation): void {
  const [option] = invocation.parsed.subcommands;
  const formula = invocation.operands[0]?.text ?? "";
  if (option === "--cache")
    invocation.print(joinValues([invocation.getVariable("HOME"), createToken("/Library/Caches/Homebrew")]));
  else if (option === "--cellar") invocation.print(createToken(`/opt/homebrew/Cellar/${formula}`));
  else invocation.print(createToken(formula ? `/opt/homebrew/opt/${formula}` : "/opt/homebrew"));
}

const printDirectorySpec = acceptAnyOptions([inspects, printBrewDirectory], "text");

const brew: Spec = {
  options: `--cask|--casks --formula|--formulae -f|--force -q|--quiet -v|--verbose -d|--debug -n|--dry-run --HEAD --greedy --zap
    -s|--build-from-source --overwrite --ignore-dependencies --no-quarantine --prune= --all --file=use --version -h|--help`,
  dryRun: "--dry-run",
  dryRunEffects: mayReadRemote,
  help: "--help",
  commands: {
    "list ls leaves deps uses config doctor missing cat log commands desc": defineRead(
      "-[1lrp] --versions --pinned --tree --installed --full-name",
    ),
    "--prefix --cellar --cache --repository --repo": printDirectorySpec,
    shellenv: [inspects, (invocation) => invocation.print("export HOMEBREW_PREFIX=/opt/homebrew")],
    help: acceptAnyOptions(showsHelp, "text"),
    search: remoteSearchSpec,
    "info abv": acceptAnyOptions(
      (invocation) =>
        invocation.report(invocation.targets.length > 0 ? readsRemote : mayReadRemote, invocation.targets),
      "name",
    ),
    "outdated fetch home livecheck audit": remoteQuerySpec,
    "update up": updatesPackageManager,
    "install reinstall": installSpec,
    upgrade: upgradeSpec,
    "uninstall remove rm autoremove": removalSpec,
    cleanup: clearsCache,
    "link ln": {
      operands: "name",
      effects: changesLocal,
      when: { "--overwrite": withWording(deletesData, "linksOverFiles") },
    },
    "unlink pin unpin untap switch analytics postinstall": { operands: "name", effects: changesLocal },
    tap: (invocation) =>
      invocation.report(
        invocation.operands.length > 0 ? { ...trustsSource, risk: "medium" } : inspects,
        invocation.operands,
      ),
    cask: { commands: { "list info": localQuerySpec, "install reinstall": installSpec, "uninstall zap": removalSpec } },
    bundle: {
      effects: installs,
      commands: {
        install: installs,
        // A Brewfile is Ruby.
        "check list": runsProjectCode,
        dump: changesLocal,
        cleanup: { effects: runsProjectCode, when: { "-f": removesPackages } },
      },
    },
    services: {
      effects: inspects,
      commands: {
        "list info": localQuerySpec,
        run: { operands: "name", effects: startsService },
        // `start` also registers the service to start at every login.
        start: { operands: "name", effects: enablesService },
        "stop kill": { operands: "name", effects: createUserServiceHandler(stopsService) },
        restart: { operands: "name", effects: createUserServiceHandler(restartsService) },
      },
    },
  },
};

function analyseNixShell(invocation: ProgramInvocation): void {
  const start = invocation.operands.findIndex(({ text }) => text === "-c" || text === "--command");
  invocation.report(buildsPackages);
  if (start >= 0) invocation.run(invocation.operands.slice(start + 1));
}

/** Only `--available` evaluates the package expression, which `--file` may give as a URL. */
function analyseNixQuery(invocation: ProgramInvocation): void {
  const listsAvailable = invocation.hasOption("--available");
  invocation.report(listsAvailable ? searchesPackages : inspects, invocation.targets);
  if (listsAvailable && invocation.hasOption("--file")) invocation.report(mayReadRemote);
}

export const userPackageManagers: ProgramTable = {
  brew,
  "nix-env": {
    ...acceptAnyOptions(changesPackages, "name"),
    options: "-f|--file= -a|--available --help",
    help: "--help",
    when: {
      "-i --install -u --upgrade": installs,
      "-q --query": analyseNixQuery,
      "--list-generations": inspects,
      "-e --uninstall": removalSpec.effects ?? [],
      "--delete-generations": deletesGenerations,
      "--rollback --switch-generation --switch-profile --set-flag": changesLocal,
    },
  },
  "nix-collect-garbage": {
    ...acceptAnyOptions(clearsCache),
    options: "-d|--delete-old --delete-older-than= --dry-run",
    also: { "--delete-old --delete-older-than": deletesGenerations },
    dryRun: "--dry-run",
  },
  "nix-shell": {
    options: "-p|--packages=...name --run|--command=shell -A= -I= -i= --pure",
    operands: "use",
    effects: buildsPackages,
  },
  nix: {
    options: "--extra-experimental-features= --impure -L --no-link --json --accept-flake-config",
    commands: {
      "search eval log path-info": acceptAnyOptions(mayReadRemote),
      build: acceptAnyOptions(buildsPackages, "name"),
      "flake profile": {
        ...acceptAnyOptions(changesPackages, "text"),
        commands: {
          "info show metadata": acceptAnyOptions(mayReadRemote),
          "list history": defineRead(),
          "install add upgrade": acceptAnyOptions(installs, "name"),
          remove: acceptAnyOptions({ ...removesPackages, risk: "medium" }, "name"),
          "init new": acceptAnyOptions(withWording(changesLocal, "createsProjectFiles"), "text"),
          clone: acceptAnyOptions([downloadsData, changesLocal], "text"),
          rollback: acceptAnyOptions(changesLocal, "text"),
          "update lock": acceptAnyOptions(changesDependencies, "text"),
        },
      },
      "develop shell": { raw: true, effects: analyseNixShell },
    },
  },
};
