import {
  changesLocal,
  changesSystem,
  defineEffect,
  deletesData,
  inspects,
  mayReadRemote,
  persists,
  showsSecret,
} from "../../model/effects.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable, type Spec } from "../../spec/spec.ts";
import { createPatternHandler } from "../windows/handlers.ts";
import { changesPreference, erasesPreferences, toSettingName } from "./desktop.ts";
import { createsSnapshot, deletesSnapshots } from "./disks.ts";
import { weakensProtection } from "./firewalls.ts";
import { launchctl } from "./launchd.ts";
import { resetsCache } from "./power.ts";
import { erasesLogs } from "./services.ts";

const trustsCertificate = defineEffect("system:trustsCertificate", "high", "permission_change", "persistence");
const liftsQuarantine = {
  ...defineEffect("system:liftsQuarantine", "high", "permission_change"),
  targetType: "path",
} as const;

function analyseDefaultsWrite(invocation: ProgramInvocation): void {
  const names = toSettingName(invocation.operands);
  const text = names.map((name) => name.text).join(" ");
  if (/Log(?:in|out)Hook|AutoLaunched|Launch(?:Agents|Daemons)/.test(text)) invocation.report(persists, names);
  else if (/LSQuarantine|askForPassword|com\.apple\.(?:alf|security)/.test(text)) invocation.report(weakensProtection);
  else invocation.report(text.startsWith("/Library") ? changesSystem : changesPreference, names);
}

function analyseXattr(invocation: ProgramInvocation): void {
  const files = invocation.operands.slice(invocation.hasOption("-w") ? 2 : invocation.hasOption("-d -p") ? 1 : 0);
  const removesQuarantine =
    invocation.hasOption("-c") ||
    (invocation.hasOption("-d") && invocation.operands[0]?.text === "com.apple.quarantine");
  if (removesQuarantine) invocation.report(liftsQuarantine, files);
  else for (const file of files) invocation[invocation.hasOption("-d -w") ? "chmod" : "list"](file);
}

function analysePlutil(invocation: ProgramInvocation): void {
  const output = invocation.getOptionValue("-o");
  for (const file of invocation.operands)
    invocation[invocation.hasOption("-convert -replace -insert -remove") && !output ? "edit" : "read"](file);
}

/** Read-only if its arguments, joined by spaces, match `readOnlyPattern`. */
function defineReadOnlyPattern(readOnlyPattern: RegExp, fallbackEffect = changesSystem): Spec {
  return {
    raw: true,
    effects: (invocation) =>
      invocation.report(
        readOnlyPattern.test(invocation.operands.map(({ text }) => text).join(" ")) ? inspects : fallbackEffect,
      ),
  };
}

const KEYCHAIN_ITEM_OPTIONS = "-a=name -s=name -l=name -c=name";

export const macosPrograms: ProgramTable = {
  launchctl,
  defaults: {
    options: "-currentHost -host= -g|-globalDomain",
    operandsAreNames: true,
    commands: {
      "read read-type find domains help": inspects,
      export: { operands: ["text", "overwrite"], effects: inspects },
      "write import rename": { raw: true, effects: analyseDefaultsWrite },
      delete: (invocation) =>
        invocation.report(
          invocation.operands.length > 1 ? changesPreference : erasesPreferences,
          toSettingName(invocation.operands),
        ),
    },
  },
  security: {
    otherOptions: "switch",
    commands: {
      "find-generic-password find-internet-password": {
        options: KEYCHAIN_ITEM_OPTIONS,
        effects: inspects,
        when: { "-w -g": showsSecret },
      },
      "dump-keychain export": { options: "-o=overwrite", effects: showsSecret },
      "find-identity find-certificate verify-cert show-keychain-info dump-trust-settings": defineRead("-[avpZ]"),
      "list-keychains default-keychain": { effects: inspects, when: { "-s": changesLocal } },
      "add-generic-password add-internet-password import create-keychain unlock-keychain lock-keychain set-keychain-settings":
        changesLocal,
      "add-trusted-cert": { options: "-r= -k= -p=", operands: "name", effects: trustsCertificate },
      "delete-generic-password delete-internet-password delete-certificate delete-identity delete-keychain": {
        options: KEYCHAIN_ITEM_OPTIONS,
        operands: "name",
        effects: deletesData,
      },
      "authorizationdb set-key-partition-list": changesSystem,
    },
  },
  xattr: { options: "-[lrsvxcdpw]", effects: analyseXattr },
  spctl: {
    ...defineRead("-a|--assess -v|--verbose -t|--type= --status", "list"),
    when: {
      "--master-disable --global-disable --disable --add": weakensProtection,
      "--master-enable --global-enable --enable --remove --reset-default": changesSystem,
    },
  },
  csrutil: {
    otherOptions: "switch",
    commands: { status: inspects, "enable clear": changesSystem, "disable authenticated-root": weakensProtection },
  },
  fdesetup: {
    otherOptions: "switch",
    commands: { "status list isactive": inspects, enable: changesSystem, disable: weakensProtection },
  },
  tccutil: { commands: { reset: { operands: "name", effects: changesSystem } } },
  tmutil: {
    otherOptions: "switch",
    commands: {
      "status version listbackups latestbackup listlocalsnapshots listlocalsnapshotdates destinationinfo isexcluded compare":
        inspects,
      "localsnapshot snapshot": createsSnapshot,
      "startbackup stopbackup addexclusion removeexclusion enable": changesLocal,
      "delete deletelocalsnapshots thinlocalsnapshots": { operands: "name", effects: deletesSnapshots },
      "disable setdestination removedestination": changesSystem,
      restore: { operands: ["read...", "overwrite"] },
    },
  },
  plutil: {
    options:
      "-p -s -r -lint -convert= -extract== -o=overwrite -replace= -insert= -remove= -string|-bool|-integer|-json|-xml=",
    effects: analysePlutil,
  },
  "xcode-select": {
    options: "-p|--print-path -v|--version -s|--switch= -r|--reset --install",
    effects: inspects,
    when: { "-s -r --install": changesLocal },
  },
  systemsetup: defineReadOnlyPattern(/^-(?:get|list)\w+$/),
  scutil: defineReadOnlyPattern(/^--(?:dns|proxy|nwi|get \w+|nc (?:list|(?:status|show) [^-]+))$/),
  nvram: defineReadOnlyPattern(/^(?:-x )?(?:-x?p|\w[\w:-]*)$/),
  mdutil: defineReadOnlyPattern(/^-[av]*s[av]*(?: [^-]\S*)*$/),
  pkgutil: defineReadOnlyPattern(
    /^--(?:pkgs|packages|files|pkg-info|file-info|check-signature|payload-files)(?:[ =][^-]\S*)?$/,
  ),
  dscacheutil: {
    raw: true,
    effects: createPatternHandler(
      [/^-(?:statistics|configuration|q (?:user|group)(?: -a \w+ \w+)?)$/, inspects],
      [/^-flushcache$/, resetsCache],
      [/^-q /, mayReadRemote],
    ),
  },
  purge: resetsCache,
  log: {
    commands: {
      "show stream stats": defineRead("--predicate= --last= --start= --end= --style= --info --debug --process="),
      erase: acceptAnyOptions(erasesLogs),
    },
  },
};
