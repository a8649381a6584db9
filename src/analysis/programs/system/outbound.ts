import {
  changesLocal,
  defineEffect,
  deletesRemote,
  inspects,
  interactive,
  persists,
  readsRemote,
  updatesRemote,
  withWording,
} from "../../model/effects.ts";
import { joinValues } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable, type Spec } from "../../spec/spec.ts";
import { runsUnknown } from "../../spec/unknown-program.ts";
import { storesLogin } from "../development/packages/effects.ts";
import { changesNetwork } from "./network.ts";

// Programs that expose a local port or send data off the host: tunnels, mail and printing.

const exposes = defineEffect("system:exposes", "high", "network_write");
const tunnels = { ...withWording(exposes, "tunnels"), reason: "system:tunnels.reason" };
const sendsMail = defineEffect("system:sendsMail", "high", "network_write");
const prints = defineEffect("system:prints", "medium", "network_write");

function analyseTunnel(invocation: ProgramInvocation): void {
  const ports = invocation.targets.filter(({ value }) => /^\d+$/.test(value));
  // Any other operand that is not an address is a subcommand or the name of a configuration.
  const addresses = invocation.targets.filter(({ value }) => /[:./]/.test(value));
  invocation.report(exposes, [...ports.map((port) => ({ ...port, type: "port" as const })), ...addresses]);
}

const tunnelSpec: Spec = { otherOptions: "value", operands: "name", effects: analyseTunnel };

function analyseMail(invocation: ProgramInvocation): void {
  const recipients = [...invocation.operands, ...invocation.targets];
  // Without recipients it opens a mailbox, whose prompt can delete mail and run commands.
  if (recipients.length === 0 && !invocation.hasOption(invocation.program === "mutt" ? "-H" : "-t"))
    invocation.report(interactive);
  else invocation.report(sendsMail, recipients);
}

/** `tailscale file cp FILE... HOST:` */
function analyseFileTransfer(invocation: ProgramInvocation): void {
  const destination = invocation.operands.at(-1);
  if (!destination) invocation.report(runsUnknown);
  else
    invocation.upload(
      { ...destination, text: destination.text.replace(/:$/, "") },
      ...invocation.operands.slice(0, -1).map((path) => invocation.read(path)),
    );
}

export const outboundPrograms: ProgramTable = {
  ngrok: {
    commands: {
      "http tcp tls start": tunnelSpec,
      version: inspects,
      diagnose: readsRemote,
      "config authtoken update": acceptAnyOptions(changesLocal),
    },
  },
  cloudflared: {
    options: "--url=name",
    otherOptions: "value",
    commands: {
      version: inspects,
      access: readsRemote,
      service: { commands: { install: persists } },
      tunnel: {
        effects: exposes,
        commands: {
          run: tunnelSpec,
          "list info": readsRemote,
          login: [readsRemote, storesLogin],
          "create route": updatesRemote,
          "delete cleanup": { operands: "name", effects: deletesRemote },
        },
      },
    },
  },
  "lt localtunnel": { ...tunnelSpec, options: "-p|--port=name" },
  "tmate upterm": tunnelSpec,
  frpc: {
    ...acceptAnyOptions(tunnels, "text"),
    options: "-v|--version",
    help: "--version",
    commands: { "verify completion status": acceptAnyOptions(runsUnknown) },
  },
  "bore chisel": {
    ...acceptAnyOptions(tunnels, "text"),
    commands: {
      local: {
        ...tunnelSpec,
        options: "-h|--help -l|--local-host=",
        help: "-h",
        when: {
          "--local-host": (invocation) =>
            invocation.report(exposes, [
              joinValues([...invocation.getOptionValues("--local-host"), ...invocation.operands], ":"),
            ]),
        },
      },
    },
  },
  sshuttle: acceptAnyOptions(changesNetwork),
  tailscale: {
    otherOptions: "switch",
    commands: {
      "status ip version whois": inspects,
      "ping netcheck": readsRemote,
      file: { commands: { cp: { options: "--name=", effects: analyseFileTransfer } } },
      "up down set login logout switch": changesNetwork,
      funnel: { ...tunnelSpec, commands: { status: inspects, reset: changesLocal } },
      // It is reachable only from the user's own tailnet.
      serve: { ...tunnelSpec, effects: tunnels, commands: { status: inspects, reset: changesLocal } },
    },
  },
  mutt: {
    options: "-s= -f= -c=name -b=name -F= -e= -i|-H=read -a=...read",
    otherOptions: "switch",
    effects: analyseMail,
  },
  "mail mailx sendmail msmtp": {
    options: "-s|--subject= -f= -c|--cc=name -b=name -r= -F=  -a|-A|--attach=read",
    otherOptions: "switch",
    effects: analyseMail,
  },
  "lp lpr": {
    options: "-d|-P= -n= -o= -t|-T= -#= -i= -H=",
    otherOptions: "switch",
    operands: "read",
    effects: prints,
    when: { "-i": changesLocal },
  },
  "lpstat lpq mailq": defineRead("-[adlprstv]"),
};
