import { defineEffect, type Effect, inspects, listens, readsRemote, withWording } from "../../model/effects.ts";
import { createToken, joinValues, sliceValue, type Value } from "../../model/value.ts";
import { downloads, reportLeak } from "../../runtime/network.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable, type Spec } from "../../spec/spec.ts";
import { runsUnknown } from "../../spec/unknown-program.ts";

// Programs that probe other hosts or record traffic.

export const contacts: Effect = { ...defineEffect("system:contacts", "medium", "network_read"), targetType: "host" };
const looksUp: Effect = { ...defineEffect("system:looksUp", "medium", "network_read"), targetType: "host" };
const scans = defineEffect("system:scans", "medium", "network_read");
const captures = defineEffect("system:captures", "high", "read");

/** A DNS query sends the host name to the network, including any secret interpolated into it. */
function reportHostAccess(invocation: ProgramInvocation, effect: Effect, names: readonly Value[]): void {
  const hosts = names.map((name) => invocation.toTarget(name, "host"));
  reportLeak(invocation.frame, { secrets: invocation.taint?.secrets }, hosts, invocation.name);
  invocation.report(effect, hosts);
}

function analyseHostContact(invocation: ProgramInvocation): void {
  // A small number is a packet size or count.
  reportHostAccess(
    invocation,
    contacts,
    invocation.operands.filter(({ text }) => !/^\d{1,5}$/.test(text)),
  );
}

export function analyseDnsLookup(invocation: ProgramInvocation): void {
  const names = invocation.operands.filter(
    ({ text }) => !/^\+|^(?:a|aaaa|any|axfr|dnskey|ds|caa|cname|mx|ns|ptr|soa|srv|txt|in|ch)$/i.test(text),
  );
  const hasServerOperand = /^(?:host|nslookup)$/.test(invocation.program);
  const servers = names.filter(({ text }, index) => text.startsWith("@") || (hasServerOperand && index > 0));
  reportHostAccess(invocation, looksUp, [
    ...invocation.getOptionValues("-x"),
    ...names.filter((name) => !servers.includes(name)),
  ]);
  if (servers.length > 0)
    reportHostAccess(
      invocation,
      downloads,
      servers.map((server) => sliceValue(server, server.text.startsWith("@") ? 1 : 0)),
    );
}

/** A value of `--script` is a file, or an expression that selects among the bundled scripts. */
function loadScanScripts(invocation: ProgramInvocation): void {
  for (const script of invocation.getOptionValues("--script")) {
    if (/\/|\.nse$/.test(script.text)) invocation.loadScript(script);
    else invocation.recordUnknown("shell:unknown.option", { option: "--script" });
  }
}

/** For address ranges and queries, which are not shortened to a host name. */
function reportNameAccess(invocation: ProgramInvocation, effect: Effect, names: readonly Value[]): void {
  const targets = names.map((name) => invocation.toTarget(name, "name"));
  reportLeak(invocation.frame, { secrets: invocation.taint?.secrets }, targets, invocation.name);
  invocation.report(effect, targets);
}

function analyseRangeContact(invocation: ProgramInvocation): void {
  const { operands } = invocation;
  // Two operands are the first and the last address.
  reportNameAccess(invocation, contacts, operands.length === 2 ? [joinValues(operands, "–")] : operands);
}

/** `-oA BASENAME` writes one file for each output format. */
function writeScanReports(invocation: ProgramInvocation): void {
  for (const basename of invocation.getOptionValues("-oA"))
    for (const extension of [".nmap", ".gnmap", ".xml"])
      invocation.overwrite(joinValues([basename, createToken(extension)]));
}

/** Wireshark's ring buffer adds a number and a time to each file's name. */
function writeCapture(invocation: ProgramInvocation): void {
  const isRingBuffer = /^(?:tshark|dumpcap)$/.test(invocation.program) && invocation.hasOption("-b --ring-buffer");
  for (const path of invocation.getOptionValues("-w")) {
    if (isRingBuffer) invocation.create(createToken(path.text.replace(/[^/]*$/, "…")));
    else invocation.overwrite(path);
  }
}

const pingSpec: Spec = {
  options: "-c= -i= -W= -w= -s= -t= -I= -l= -p= -M= -m= -Q= -S=",
  otherOptions: "switch",
  effects: analyseHostContact,
};

export const networkDiagnosticPrograms: ProgramTable = {
  "ping ping6": pingSpec,
  arping: {
    ...pingSpec,
    when: {
      "-U -A": (invocation) =>
        reportHostAccess(invocation, withWording(contacts, "announcesAddress"), invocation.operands),
    },
  },
  fping: { ...pingSpec, when: { "-g --generate": analyseRangeContact } },
  "traceroute traceroute6 tracepath": {
    options: "-m= -p= -q= -w= -i= -s= -z= -l=",
    otherOptions: "switch",
    effects: analyseHostContact,
  },
  mtr: { options: "-m= -i= -s= -c=", otherOptions: "switch", effects: analyseHostContact },
  dig: { options: "-x= -t= -p= -c= -b= -f=read -k=use -y=", otherOptions: "switch", effects: analyseDnsLookup },
  "dog doggo": {
    options: "-t|--type= -n|--nameserver= -q|--query -x",
    otherOptions: "switch",
    effects: analyseDnsLookup,
  },
  whois: {
    options: "-h|--host= -p|--port= -T= -i= -s=",
    otherOptions: "switch",
    effects: (invocation) => reportNameAccess(invocation, looksUp, invocation.operands),
  },
  "host nslookup drill delv": {
    options: "-t= -c= -W= -R= -p= -h= -type|-query|-q|-querytype= -port= -timeout= -debug",
    otherOptions: "switch",
    effects: analyseDnsLookup,
  },
  "nmap masscan": {
    options: `-p= --top-ports= -D= --source-port= --excludefile=use --output-format= --output-filename=overwrite
      --exclude= -iL=read -oN|-oX|-oG=overwrite -oA= -e= --min-rate= --max-rate= --rate= --script= --script-args= -sS|-sT|-sU|-sV|-sC|-sL|-sA -sn|-sP -Pn -T=?`,
    otherOptions: "switch",
    operands: "name",
    effects: [scans, loadScanScripts],
    when: { "--readscan": runsUnknown, "-sn": [contacts, loadScanScripts] },
    also: { "-oA": writeScanReports },
  },
  "speedtest speedtest-cli": { ...acceptAnyOptions(contacts), when: { "--list -L --servers": readsRemote } },
  "iperf iperf3": { ...acceptAnyOptions(contacts), when: { "-s --server": listens } },
  "tcpdump tshark dumpcap ngrep": {
    options: "-i= -c= -s= -w= -r=read -z=shell -Z= -C= -G= -W= -Y= -T=",
    otherOptions: "switch",
    effects: captures,
    when: { "-r -D --list-interfaces": inspects },
    also: { "-w": writeCapture },
  },
};
