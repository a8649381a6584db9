import {
  changesNoFile,
  changesSystem,
  changesSystemSetting,
  defineEffect,
  type Effect,
  inspects,
  processesText,
  showsSecret,
  withWording,
} from "../../model/effects.ts";
import { createToken } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable, type Spec } from "../../spec/spec.ts";
import { runsUnknown } from "../../spec/unknown-program.ts";
import { generatesKey } from "../core/crypto.ts";
import { analyseDnsLookup, contacts } from "./network-diagnostics.ts";
import { changesState, resetsCache } from "./power.ts";

export const changesNetwork = defineEffect("system:changesNetwork", "high", "system_change");
const dropsConnections = defineEffect("system:dropsConnections", "high", "process_termination");

const IP_READ_ONLY_VERB = /^(?:s|sh|sho|show|l|ls|li|list|lst|g|get|h|help|identify|pids|save)$/;

function analyseIp(invocation: ProgramInvocation): void {
  const [object, verb, name] = invocation.operands;
  // `ip link s` is short for `set`.
  const isReadOnly =
    !verb || (IP_READ_ONLY_VERB.test(verb.text) && !(verb.text === "s" && object?.text.startsWith("l")));
  if (verb?.text === "exec") {
    invocation.report(inspects);
    invocation.run(invocation.operands.slice(name ? 3 : 2));
  } else
    invocation.report(
      (isReadOnly || /^mo(?:nitor)?$/.test(object?.text ?? "")) && !invocation.hasOption("-batch")
        ? inspects
        : changesNetwork,
    );
}

/** Read-only with at most `maxReadOperandCount` operands; otherwise reports `effect`. */
function defineGetOrSetCommand(maxReadOperandCount: number, effect: Effect = changesNetwork): Spec {
  return acceptAnyOptions((invocation) =>
    invocation.operands.length > maxReadOperandCount ? invocation.report(effect) : invocation.report(inspects),
  );
}

/**
 * These programs accept abbreviated verbs, so only operands that match `readOnlyPattern` count as read-only.
 * `otherEffects` are for operands that do something other than change the network settings.
 */
function defineReadOnlyPattern(readOnlyPattern: RegExp, options?: string, otherEffects: [RegExp, Effect][] = []): Spec {
  return {
    options,
    otherOptions: "switch",
    effects: (invocation) => {
      const operands = invocation.operands.map(({ text }) => text).join(" ");
      if (readOnlyPattern.test(operands)) invocation.report(inspects);
      else invocation.report(otherEffects.find(([pattern]) => pattern.test(operands))?.[1] ?? changesNetwork);
    },
  };
}

/** A query that prints keys if an operand matches `secretPattern`. */
function defineSecretQuery(secretPattern: RegExp): Spec {
  return acceptAnyOptions((invocation) =>
    invocation.report(invocation.operands.some(({ text }) => secretPattern.test(text)) ? showsSecret : inspects),
  );
}

const nmcli: Spec = {
  ...defineReadOnlyPattern(
    /^(?!a\w* )\w*(?: w| wifi)?(?:$| (?:s|sh|show|show-password|status|list)(?: |$))|^g(?:eneral)? (?:h|hostname|p|permissions|l|logging)$|^n(?:etworking)? c(?:onnectivity)?$|^r(?:adio)? (?:ww|wwan|all)$/,
    "-f|--fields= -g|--get-values= -t|--terse -p|--pretty --active",
    [
      [/^a\w* /, { ...changesNoFile, risk: "medium" }],
      [/^g\w* [hl]/, changesState],
      [/^n\w* c\w* c/, contacts],
    ],
  ),
  before: (invocation) => {
    if (
      invocation.hasOption("-s --show-secrets") ||
      /^d\w* w\w* s/.test(invocation.operands.map(({ text }) => text).join(" "))
    )
      invocation.report(showsSecret);
  },
};

function analyseNetworksetup(invocation: ProgramInvocation): void {
  const isReadOnly = invocation.operands.every(({ text }) =>
    /^[^-]|^-(?:get|list|show|print|is|help|version)/.test(text),
  );
  invocation.report(isReadOnly ? inspects : changesNetwork);
}

function analyseHostname(invocation: ProgramInvocation): void {
  if (invocation.operands.length > 0 || invocation.hasOption("-F --file")) {
    // These options make it a query, which takes no name. BSD's hostname still sets the name with `-f` or `-s`.
    if (invocation.hasOption("-a -A -i -I") && !invocation.hasOption("-F --file")) invocation.report(runsUnknown);
    else invocation.report(changesSystemSetting, invocation.operands);
    return;
  }
  invocation.report(inspects);
  invocation.print(createToken("$(hostname)"));
}

/** `openvpn --genkey TYPE [FILE]` prints the key if there is no file. */
function analyseKeyGeneration(invocation: ProgramInvocation): void {
  const file = invocation.getOptionValue("--secret") ?? invocation.operands[1];
  invocation.report(file ? generatesKey : withWording(showsSecret, "generatesSecret"));
  if (file) invocation.overwrite(file);
}

export const networkPrograms: ProgramTable = {
  ip: {
    options: `-4 -6 -0 -a|-all -s|-stats -d|-details -o|-oneline -br|-brief|--brief -c|-color|--color=? -j|-json|--json -p|-pretty
      -h|-human -r|-resolve -f|-family= -n|-netns= -b|-batch=use -force`,
    stopAtOperand: true,
    effects: analyseIp,
  },
  "ifconfig iwconfig": {
    raw: true,
    effects: (invocation) =>
      invocation.report(
        invocation.operands
          .filter(({ text }) => !/^-[aLlmsuv]$|^inet6?$|^ether$/.test(text))
          .some(({ text }, index) => index > 0 || text.startsWith("-"))
          ? changesNetwork
          : inspects,
      ),
  },
  route: defineReadOnlyPattern(/^$|^(?:get|print|show)\b/, "-[nev46]"),
  "tc bridge brctl": defineReadOnlyPattern(/^\w*$|^(?:\w+ )?(?:show\w*|ls|list|get)\b|^q(?:disc)? s(?: |$)/, "-[sdjp]"),
  iw: defineReadOnlyPattern(/^\w*$|^reg get$|^help |^(?:dev|phy) \S+ (?:info|link|scan|channels|station dump)$/),
  arp: { ...defineRead("-[aenv] -i="), when: { "-d -s -S -f --delete --set --file": changesNetwork } },
  ethtool: {
    options: "-[ikSgaclT] -[sKGACLprEfXNU] --change --offload --reset --flash",
    operands: "text",
    effects: inspects,
    when: {
      "-s -K -G -A -C -L -r -E -f -X -N -U --change --offload --reset --flash": changesNetwork,
      "-p": changesNoFile,
    },
  },
  networksetup: { raw: true, effects: analyseNetworksetup },
  ipconfig: defineReadOnlyPattern(/^$|^get|^\/(?:all|displaydns)$/, undefined, [[/^\/flushdns$/, resetsCache]]),
  netplan: defineReadOnlyPattern(/^(?:status|get|info)\b/),
  nmcli,
  "ifup ifdown dhclient wg-quick": acceptAnyOptions(changesNetwork),
  openvpn: { ...acceptAnyOptions(changesNetwork), options: "--secret=", when: { "--genkey": analyseKeyGeneration } },
  ss: {
    ...acceptAnyOptions(inspects),
    operandsAreData: true,
    options: "-[046aeHilmnoprstuwx] -D|--diag=overwrite --all --listening --tcp --udp --numeric --processes",
    when: { "-K --kill": dropsConnections },
  },
  "netstat nstat iftop nethogs nload ipcalc iwgetid": { raw: true, operandsAreData: true, effects: inspects },
  iwlist: defineSecretQuery(/^(?:keys?$|enc|wpa)/),
  vnstat: { options: "-[dhlmty] -i= --json --oneline", effects: inspects },
  hostname: {
    ...acceptAnyOptions(analyseHostname),
    options: "-[aAdy] -f|--fqdn -s|--short -i|--ip-address -I|--all-ip-addresses|--all-ip-address",
  },
  "domainname dnsdomainname": defineGetOrSetCommand(0, changesSystem),
  "resolvectl systemd-resolve": {
    options: "-t|--type= -c|--class= -i|--interface= -p|--protocol= --legend= --cname= --search= --cache= --no-pager",
    otherOptions: "switch",
    effects: inspects,
    commands: {
      "status statistics": inspects,
      query: analyseDnsLookup,
      "flush-caches": resetsCache,
      "dns domain revert": defineGetOrSetCommand(1),
    },
  },
  wg: {
    effects: inspects,
    commands: {
      show: defineSecretQuery(/^(?:private-key|preshared-keys|dump)$/),
      pubkey: processesText,
      "genkey genpsk": withWording(generatesKey, "printsKey"),
      showconf: showsSecret,
      "set setconf addconf syncconf": changesNetwork,
    },
  },
};
