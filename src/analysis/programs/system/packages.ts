import {
  changesLocal,
  changesPackages,
  changesSystem,
  changesSystemSetting,
  defineEffect,
  downloadsData,
  downloadsPackages,
  type Effect,
  inspects,
  installs,
  installsLocalPackages,
  mayReadRemote,
  mayShowSecret,
  readsRemote,
  runsProjectCode,
  withWording,
} from "../../model/effects.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, defineReadOnly, type ProgramTable, type Spec } from "../../spec/spec.ts";
import { runsUnknown } from "../../spec/unknown-program.ts";
import { changesState, resetsCache } from "./power.ts";

const refreshesIndex = defineEffect("system:refreshesIndex", "medium", "network_read");
export const updatesPackageManager = withWording(refreshesIndex, "updatesPackageManager");
const verifiesPackages = withWording(runsProjectCode, "verifiesPackages");
const upgrades = defineEffect("system:upgrades", "medium", "install", "network_read");
export const removesPackages = defineEffect("system:removesPackages", "high", "deletion");
export const clearsCache = defineEffect("system:clearsCache", "medium", "deletion");
export const trustsSource = defineEffect("system:trustsSource", "high", "system_change");

export const searchesPackages = withWording(inspects, "searchesPackages");

export const localQuerySpec = defineRead("--installed --upgradable --all-versions --names-only -a");
export const remoteQuerySpec = acceptAnyOptions(readsRemote, "name");
export const remoteSearchSpec = acceptAnyOptions(withWording(readsRemote, "searchesRemote"), "name");
export const installSpec: Spec = { operands: "name", effects: analyseInstall };
export const upgradeSpec: Spec = { operands: "name", effects: upgrades };

const LOCAL_QUERY = /^(?:(?:nala|opkg|port) \w+|(?:flatpak|pkg) info)$/;
const ESSENTIAL_PACKAGE =
  /^(?:libc6|glibc|systemd|coreutils|bash|dpkg|apt|rpm|sudo|base|linux|kernel|linux-image-\*|\*)$/;

function analyseInstall(invocation: ProgramInvocation): void {
  const hasPackageFile = invocation.operands.some(({ text }) =>
    /^[^:]+\.(?:deb|rpm|apk)$|^[^:]*\/[^:]*\/[^:]*$/.test(text),
  );
  const effect = hasPackageFile ? installsLocalPackages : installs;
  invocation.report(
    invocation.hasOption("--download-only --downloadonly") ? downloadsPackages : effect,
    invocation.targets,
  );
}

function analysePackageRemoval(invocation: ProgramInvocation): void {
  const isEssential =
    invocation.hasOption("--allow-remove-essential") ||
    invocation.operands.some(({ text }) => ESSENTIAL_PACKAGE.test(text));
  invocation.report(isEssential ? { ...removesPackages, risk: "critical" } : removesPackages, invocation.operands);
}

/** A setting such as `APT::Update::Pre-Invoke` holds a shell command. */
function runAptHooks(invocation: ProgramInvocation): void {
  for (const option of invocation.getOptionValues("--option")) {
    const command = /-(?:Invoke|Install-Pkgs)[\w:-]{0,40}=(.*)/is.exec(option.text)?.[1];
    if (command) invocation.runShell({ ...option, text: command });
  }
}

const apt: Spec = {
  options: `-y|--yes|--assume-yes --assume-no -q|--quiet -s|--simulate|--dry-run|--just-print|--no-act -f|--fix-broken
    -m|--fix-missing -d|--download-only -o|--option= -t|--target-release= -u -V -v|--version --purge --reinstall
    --no-install-recommends --no-install-suggests --install-recommends --only-upgrade --no-upgrade --autoremove|--auto-remove
    --allow-downgrades --allow-unauthenticated --allow-change-held-packages --allow-remove-essential --force-yes
    --allow-releaseinfo-change --with-new-pkgs --print-uris -h|--help`,
  dryRun: "-s --print-uris",
  help: "--help",
  unmodelledOptions: "--option",
  before: runAptHooks,
  commands: {
    "list search show showsrc policy depends rdepends check why": localQuerySpec,
    update: refreshesIndex,
    "install reinstall satisfy": installSpec,
    "build-dep": installs,
    changelog: remoteQuerySpec,
    "download source": acceptAnyOptions(withWording(readsRemote, "downloadsPackages"), "name"),
    "upgrade full-upgrade dist-upgrade safe-upgrade": upgradeSpec,
    "remove purge autoremove autopurge": analysePackageRemoval,
    "clean autoclean": clearsCache,
  },
};

function analyseConfigManager(invocation: ProgramInvocation): void {
  const isQuery = invocation.args.length > 0 && invocation.args.every(({ text }) => text === "--dump");
  const setsOption = invocation.hasOption("--setopt") || invocation.operands[0]?.text === "setopt";
  if (isQuery) invocation.report(mayShowSecret);
  else if (setsOption)
    invocation.report(
      invocation.hasOption("--setopt") && invocation.args.length === 1 ? runsUnknown : changesSystemSetting,
    );
  else invocation.report(trustsSource, invocation.targets);
}

const dnf: Spec = {
  options: `-y|--assumeyes --assumeno -q|--quiet -v|--verbose -C|--cacheonly -b|--best --nobest --refresh --allowerasing
    --skip-broken --nogpgcheck --security --nodocs --downloadonly --enablerepo= --disablerepo= --repo= -x|--exclude= --setopt=
    --releasever= --installroot= --showduplicates -n|--non-interactive --no-recommends --dry-run -h|--help|--help-cmd`,
  dryRun: "--assumeno --dry-run",
  dryRunEffects: mayReadRemote,
  help: "--help",
  commands: {
    "list repolist repoinfo grouplist": acceptAnyOptions(mayReadRemote),
    "search se": remoteSearchSpec,
    "info if provides whatprovides repoquery deplist check-update": remoteQuerySpec,
    "repos lr": defineRead("-d|--details -u|--uri -p|--priority -P|--sort-by-priority -E|--show-enabled-only"),
    "makecache refresh ref": refreshesIndex,
    "install in reinstall localinstall groupinstall downgrade": installSpec,
    builddep: installs,
    "update up upgrade distro-sync dist-upgrade dup patch": upgradeSpec,
    "remove rm erase autoremove groupremove": analysePackageRemoval,
    clean: { operands: "text", effects: clearsCache, commands: { "expire-cache": resetsCache } },
    copr: acceptAnyOptions(trustsSource, ["text", "name"]),
    "addrepo ar": acceptAnyOptions(trustsSource, ["name", "text"]),
    "config-manager": acceptAnyOptions(analyseConfigManager, "name"),
    history: { effects: inspects, commands: { "list info": localQuerySpec, "undo rollback redo": changesSystem } },
    "group groups grp module": {
      commands: {
        "list info": remoteQuerySpec,
        install: installSpec,
        enable: { operands: "name", effects: changesPackages },
        remove: analysePackageRemoval,
      },
    },
  },
};

/** pacman reads its local databases, while its wrappers also ask the AUR. */
function analysePacmanQuery(invocation: ProgramInvocation): void {
  if (invocation.hasOption("-y --refresh")) invocation.report(refreshesIndex);
  else if (invocation.program !== "pacman") invocation.report(mayReadRemote, invocation.operands);
  else
    invocation.report(
      invocation.hasOption("-s --search") || (invocation.hasOption("-F") && !invocation.hasOption("-l --list"))
        ? searchesPackages
        : inspects,
      invocation.operands,
    );
}

function analysePacman(invocation: ProgramInvocation): void {
  if (invocation.hasOption("-Q -T -V -p --print")) invocation.report(inspects);
  else if (invocation.hasOption("-R") || (invocation.hasOption("-Y") && invocation.hasOption("-c")))
    analysePackageRemoval(invocation);
  else if (invocation.hasOption("-D")) invocation.report(invocation.hasOption("-k") ? inspects : changesSystem);
  else if (invocation.hasOption("-G --getpkgbuild")) invocation.report(downloadsData, invocation.operands);
  else if (invocation.hasOption("-c --clean")) invocation.report(clearsCache);
  else if (invocation.hasOption("-F -s --search -i --info -l --list -g --groups")) analysePacmanQuery(invocation);
  else if (invocation.operands.length > 0)
    invocation.report(invocation.hasOption("-U") ? installsLocalPackages : installs, invocation.operands);
  else
    invocation.report(
      invocation.hasOption("-u --sysupgrade") || !invocation.hasOption("-S") ? upgrades : refreshesIndex,
    );
}

/** Flatpak's first operand may be the remote that the others come from. */
function analyseInstallFromRemote(invocation: ProgramInvocation): void {
  const { targets, program } = invocation;
  const hasRemote = program === "flatpak" && targets.length > 1 && !targets[0]?.value.includes(".");
  invocation.report(installs, targets.slice(hasRemote ? 1 : 0));
}

/** Reports `localEffect` for the package managers that answer from their local database. */
function definePackageQuery(localEffect: Effect): Spec {
  return acceptAnyOptions(
    (invocation) =>
      invocation.report(LOCAL_QUERY.test(invocation.name) ? localEffect : mayReadRemote, invocation.targets),
    "name",
  );
}

export const systemPackageManagers: ProgramTable = {
  "apt apt-get aptitude": apt,
  "apt-cache apt-config": {
    commands: { "search show showpkg showsrc policy depends rdepends madison pkgnames stats dump": localQuerySpec },
  },
  "dpkg-query lsb_release": defineReadOnly(),
  "apt-file": { commands: { "search find list show": localQuerySpec, update: refreshesIndex } },
  "apt-mark": {
    commands: {
      "showhold showmanual showauto": localQuerySpec,
      "hold unhold auto manual": acceptAnyOptions(changesLocal, "name"),
    },
  },
  "apt-key": { otherOptions: "switch", commands: { "list finger export": inspects, "add adv del": trustsSource } },
  "add-apt-repository apt-add-repository yum-config-manager": acceptAnyOptions(trustsSource, "name"),
  dpkg: {
    options: `-i|--install --unpack -r|--remove -P|--purge --configure -a -l|--list -L|--listfiles -s|--status -S|--search
      -I|--info -c|--contents -p|--print-avail -V|--verify -C|--audit --get-selections --set-selections --compare-versions
      --print-architecture --print-foreign-architectures --add-architecture --force-all --force-depends --force-overwrite
      --dry-run|--no-act|--simulate`,
    dryRun: "--dry-run",
    operandsAreNames: true,
    effects: inspects,
    when: {
      "-i --unpack": (invocation) =>
        invocation.report({ ...installsLocalPackages, kinds: ["install"] }, invocation.operands),
      "-r -P": analysePackageRemoval,
      "--configure --set-selections --add-architecture": changesSystem,
    },
  },
  "dnf yum microdnf zypper": dnf,
  rpm: {
    options: `-q|--query -V|--verify -K|--checksig -i|--install -U|--upgrade -F|--freshen -e|--erase --import --rebuilddb --test
      -[alfpcdRvh] --qf|--queryformat= --nodeps --force --last --scripts --noscripts --changelog --requires --provides --whatprovides
      --whatrequires`,
    dryRun: "--test",
    unmodelledOptions: "--qf",
    operandsAreNames: true,
    effects: (invocation) => {
      // A macro other than a plain name can run a command.
      const isMacroQuery = /^(?:-E|--eval) %\{?\??\w+\}?$/.test(invocation.args.map(({ text }) => text).join(" "));
      if (invocation.hasOption("-V") && !invocation.hasOption("--noscripts")) invocation.report(verifiesPackages);
      else if (invocation.hasOption("-q -V -K") || isMacroQuery) invocation.report(inspects);
      else if (invocation.hasOption("-e")) analysePackageRemoval(invocation);
      else
        invocation.report(
          invocation.hasOption("--import")
            ? trustsSource
            : invocation.hasOption("-i -U -F")
              ? installsLocalPackages
              : changesSystemSetting,
          invocation.operands,
        );
    },
  },
  "pacman yay paru": {
    options:
      "-S|--sync -Q|--query -R|--remove -U|--upgrade -F|--files -D|--database -[deilmoqstux] --overwrite= --ignore= -h|--help",
    help: "-h",
    operandsAreNames: true,
    otherOptions: "switch",
    effects: analysePacman,
  },
  apk: {
    options:
      "--no-cache -U|--update-cache --update -u|--upgrade -t|--virtual= -X|--repository= -q -v --purge -s|--simulate --allow-untrusted",
    dryRun: "-s",
    unmodelledOptions: "--update-cache --update --no-cache --repository",
    commands: {
      "info list search policy version stats": localQuerySpec,
      update: refreshesIndex,
      "add fix": installSpec,
      upgrade: upgradeSpec,
      del: analysePackageRemoval,
      cache: clearsCache,
    },
  },
  "snap flatpak port pkg nala opkg": {
    otherOptions: "switch",
    options: "--commit= --channel=",
    commands: {
      "list installed version services connections changes remotes logs": defineRead("--all --app"),
      find: remoteSearchSpec,
      outdated: remoteQuerySpec,
      search: definePackageQuery(searchesPackages),
      info: definePackageQuery(inspects),
      "install add": { operands: "name", effects: analyseInstallFromRemote },
      "refresh upgrade": upgradeSpec,
      selfupdate: updatesPackageManager,
      update: {
        operands: "name",
        effects: (invocation) =>
          invocation.report(invocation.program === "flatpak" ? upgrades : refreshesIndex, invocation.targets),
        when: { "--commit": changesPackages },
      },
      "remove uninstall delete purge autoremove": analysePackageRemoval,
      clean: clearsCache,
      "remote-add": acceptAnyOptions(trustsSource, ["name", "text"]),
      "connect disconnect set revert override": acceptAnyOptions(changesSystemSetting, "name"),
    },
  },
  "update-alternatives alternatives": {
    ...acceptAnyOptions(changesSystem),
    operandsAreNames: true,
    when: { "--list --display --query --get-selections": inspects },
  },
  "dpkg-reconfigure update-ca-certificates update-ca-trust locale-gen update-locale": acceptAnyOptions(
    changesSystemSetting,
    "name",
  ),
  "update-initramfs": acceptAnyOptions(changesState),
  "do-release-upgrade": acceptAnyOptions(withWording(changesSystem, "changesPackages")),
  softwareupdate: { ...acceptAnyOptions(changesSystem), when: { "-l --list --history": readsRemote } },
  installer: { options: "-pkg|-package=name -target= -verbose -allowUntrusted", effects: changesSystem },
};
