import { changesSystem, defineEffect, inspects } from "../../model/effects.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable } from "../../spec/spec.ts";
import { changesState } from "./power.ts";

const changesFirewall = defineEffect("system:changesFirewall", "high", "permission_change");
const clearsFirewall = defineEffect("system:clearsFirewall", "high", "permission_change", "deletion");
export const weakensProtection = defineEffect("system:weakensProtection", "high", "permission_change");
const changesKernel = defineEffect("system:changesKernel", "high", "system_change");

function analyseFirewallCmd(invocation: ProgramInvocation): void {
  const readOnlyOptions = /^--(?:list|get|query|info|state|zone|permanent|version|check)/;
  const isReadOnly = invocation.parsed.parsedOptions.every(({ option }) =>
    readOnlyOptions.test(option.spellings[0] as string),
  );
  invocation.report(isReadOnly ? inspects : changesFirewall);
}

function analyseSysctl(invocation: ProgramInvocation): void {
  const settings = invocation.operands.filter(
    ({ text, known }) => text.includes("=") || (!known && invocation.hasOption("-w")),
  );
  invocation.report(
    settings.length > 0 || invocation.hasOption("-p --load --system -f") ? changesKernel : inspects,
    settings,
  );
}

function analyseDepmod(invocation: ProgramInvocation): void {
  const directory = invocation.getOptionValue("--outdir") ?? invocation.getOptionValue("--basedir");
  if (directory) invocation.overwrite(directory, undefined, { wording: "copiesTo" });
  else invocation.report(changesState);
}

// Firewalls, kernel settings and security modules.
export const firewallPrograms: ProgramTable = {
  "iptables ip6tables arptables iptables-legacy iptables-nft ebtables": {
    options: `-t|--table= -L|--list -S|--list-rules -C|--check -F|--flush -X|--delete-chain -A|--append -I|--insert -D|--delete
      -R|--replace -P|--policy -N|--new-chain -Z|--zero -j|--jump= -p= -m= -s= -d= -i= -o= --modprobe=script
      -n|--numeric -v|--verbose --line-numbers`,
    unmodelledOptions: "-A -I -D -R -P -N -Z",
    operandsAreNames: true,
    otherOptions: "switch",
    effects: changesFirewall,
    when: { "-L -S -C": inspects, "-F -X": clearsFirewall },
  },
  "iptables-save ip6tables-save": { ...acceptAnyOptions(inspects), options: "-f|--file=overwrite" },
  "iptables-restore ip6tables-restore": acceptAnyOptions(changesFirewall, "use"),
  nft: {
    options: "-f|--file=use -c|--check -[anjs]",
    dryRun: "-c",
    effects: changesFirewall,
    commands: {
      "list monitor describe": defineRead(),
      flush: clearsFirewall,
      "add insert create delete replace destroy": changesFirewall,
    },
  },
  ufw: {
    options: "--dry-run -f|--force",
    dryRun: "--dry-run",
    commands: {
      "status show": defineRead(),
      version: inspects,
      app: { commands: { "list info": defineRead() } },
      "disable reset": clearsFirewall,
      "enable reload allow deny reject limit delete insert prepend default route logging": changesFirewall,
    },
  },
  "firewall-cmd": {
    ...acceptAnyOptions(analyseFirewallCmd),
    options:
      "--state --zone= --permanent --list-all --list-all-zones --list-ports --list-services --get-active-zones --get-default-zone",
  },
  pfctl: {
    ...acceptAnyOptions(inspects),
    options: "-s= -F= -f=use -T=",
    dryRun: "-n",
    when: { "-d -F": clearsFirewall, "-e -E -f -T -k": changesFirewall },
  },
  sysctl: { ...acceptAnyOptions(analyseSysctl), options: "-a|--all -n|--values -[ANeh]" },
  "modprobe insmod rmmod kextload kextunload": {
    // `NAME=VALUE` is a parameter of the module.
    ...acceptAnyOptions(
      (invocation) =>
        invocation.report(
          changesKernel,
          invocation.targets.filter(({ value }) => !value.includes("=")),
        ),
      "name",
    ),
    dryRun: "-n --dry-run -D --show-depends",
  },
  "setenforce aa-disable aa-complain aa-teardown": acceptAnyOptions((invocation) =>
    invocation.report(
      /^(?:1|enforcing)$/i.test(invocation.operands[0]?.text ?? "") ? changesSystem : weakensProtection,
    ),
  ),
  depmod: {
    ...acceptAnyOptions(analyseDepmod),
    options: "-b|--basedir= -o|--outdir=",
    when: { "-n --show --dry-run": inspects },
  },
  apparmor_parser: {
    ...acceptAnyOptions(changesState),
    options: "-o|--ofile=overwrite",
    when: { "-p --preprocess": inspects },
  },
  "setsebool ldconfig": {
    ...acceptAnyOptions(changesState),
    when: { "-p --print-cache": inspects },
  },
  semanage: {
    ...acceptAnyOptions(changesSystem, "text"),
    commands: { export: { options: "-f|--output_file=overwrite", effects: inspects } },
    when: { "-l --list": inspects },
  },
  auditctl: acceptAnyOptions((invocation) =>
    invocation.report(/^-[ls]$/.test(invocation.args.map(({ text }) => text).join(" ")) ? inspects : changesSystem),
  ),
};
