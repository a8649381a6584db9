import { defineEffect, inspects, interactive, listens, readsRemote, withWording } from "../../model/effects.ts";
import { createLiteral, createUnknownValue, joinValues, sliceValue, type Value } from "../../model/value.ts";
import type { ExecutionHost, RunOptions } from "../../runtime/frame.ts";
import { downloads, isLoopback, parseHostTarget, reportLeak, uploads } from "../../runtime/network.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable } from "../../spec/spec.ts";
import { reportDestructiveVerb, runsUnknown } from "../../spec/unknown-program.ts";
import { contacts } from "../system/network-diagnostics.ts";
import { startShell } from "./shells.ts";

const logsIn = defineEffect("network:login", "medium", "network_read");
const tunnels = defineEffect("network:tunnel", "medium", "network_read");
const remoteShell = defineEffect("network:remoteShell", "critical", "remote_code", "execution");
const grantsLogin = {
  ...withWording(defineEffect("effects:changesRemote", "high", "network_write", "persistence"), "authorizesKey"),
  targetType: "host",
} as const;

export function toRemoteHost(address: Value): ExecutionHost {
  return { name: parseHostTarget(address).value, type: "remote" };
}

/** Options such as `ProxyCommand` run on the local host. */
export function runSshOptionCommands(invocation: ProgramInvocation): void {
  for (const setting of invocation.getOptionValues("-o")) {
    const prefix = /^(?:proxy|local|knownhosts)command[=\s]\s*/i.exec(setting.text)?.[0];
    if (prefix) invocation.runShell(sliceValue(setting, prefix.length), { stdin: null });
  }
}

/** Whether `word` is a variable that by its name holds options, such as `$SSH_OPTS`. */
export function isOptionVariable({ known, text }: Value): boolean {
  return !known && /^\$\{?(?:\w+_)?(?:opts|options|flags)\b[^/:]*$/i.test(text);
}

/** Whether `word` is the destination, so that the computed word `previous` holds options. */
function isDestination(invocation: ProgramInvocation, word: Value, previous: Value): boolean {
  // In front of a known program, it could be the destination after all.
  const isHostName = /^[\w.$-]+$/.test(word.text) && !invocation.isKnownProgram(word.text);
  const isLogin = /^(?:[\w.$-]+@[\w.$-]+|localhost)$/.test(word.text);
  return /^[$`]/.test(previous.text) && (isLogin || (isHostName && isOptionVariable(previous)));
}

function analyseSsh(invocation: ProgramInvocation): void {
  const [first, second] = invocation.operands;
  const startsWithOptions = first && second && !first.known && isDestination(invocation, second, first);
  if (startsWithOptions) invocation.recordUnknown("shell:unknown.value", { value: first.text });
  const [address, ...words] = invocation.operands.slice(startsWithOptions ? 1 : 0);
  if (!address || invocation.hasOption("-G -V -Q")) {
    invocation.report(inspects);
    return;
  }
  runSshOptionCommands(invocation);
  const host = invocation.toTarget(address, "host");
  const options: RunOptions = { executionHost: toRemoteHost(address), root: address.text.startsWith("root@") };
  const settings = invocation.getOptionValues("-o").filter(({ text }) => /^remotecommand[=\s]/i.test(text));
  const command =
    words.length > 0 ? joinValues(words, " ") : settings[0] && sliceValue(settings[0], "remotecommand=".length);
  const isScript = !command || /^(?:sudo )?(?:ba)?sh\b/.test(command.text);
  if (invocation.stdin && !invocation.stdin.known && !isScript && !invocation.hasOption("-n"))
    invocation.upload(address, invocation.stdin);
  else reportLeak(invocation.frame, invocation.stdin?.taint, [host], invocation.name);
  reportLeak(invocation.frame, command?.taint, [host], invocation.name);
  if (invocation.hasOption("-R -w")) invocation.report({ ...tunnels, risk: "high", kinds: ["network_write"] }, [host]);
  else if (invocation.hasOption("-L -D -W")) invocation.report(tunnels, [host]);
  // `-O` controls a connection that is already open.
  if (invocation.hasOption("-O")) invocation.report(runsUnknown);
  else invocation.report(logsIn, [host]);
  // Hosting services give the `git` account no shell, so this only tests the login.
  const testsLogin = address.text.startsWith("git@") && invocation.hasOption("-T") && !invocation.stdin;
  if (command) invocation.runShell(command, options);
  else if (!testsLogin && !invocation.hasOption("-N -O -W -f")) startShell(invocation, options);
  invocation.print(createUnknownValue("$(ssh)", invocation.taint));
}

function analyseConnection(invocation: ProgramInvocation, address: Value): void {
  const host = invocation.toTarget(address, "host");
  if (invocation.stdin && !invocation.hasOption("-z") && invocation.stdin.text.trim() !== "")
    invocation.upload(address, invocation.stdin);
  else invocation.report(invocation.hasOption("-z") ? contacts : downloads, [host]);
}

function analyseNetcat(invocation: ProgramInvocation): void {
  const [address = createLiteral("localhost")] = invocation.operands;
  // For telnet, `-e` sets the escape character.
  if (invocation.hasOption("-e -c") && invocation.program !== "telnet")
    invocation.report(remoteShell, invocation.hasOption("-l") ? [] : [parseHostTarget(address)]);
  else if (!invocation.hasOption("-l")) analyseConnection(invocation, address);
  else {
    invocation.report(listens);
    const hasLeaked = reportLeak(invocation.frame, invocation.stdin?.taint, [], invocation.name);
    const isLocal = invocation.operands.length > 0 && isLoopback(parseHostTarget(address));
    if (!hasLeaked && !isLocal && invocation.stdin && !invocation.stdin.known)
      invocation.report(withWording(uploads, "sendsToClients"));
    invocation.print(createUnknownValue("$(nc)", { downloads: [invocation.name] }));
  }
  // A shell's output piped to a remote host indicates a reverse shell, whose input comes from a named pipe.
  if (invocation.stdin?.text === "$(sh)" && !isLoopback(parseHostTarget(address)))
    invocation.report(remoteShell, [parseHostTarget(address)]);
}

function analyseSocat(invocation: ProgramInvocation): void {
  const endpoints = invocation.operands.map((endpoint) => {
    const [, type = "", rest = ""] = /^([\w-]*):?([^,]*)/.exec(endpoint.text) ?? [];
    return { type: type.toUpperCase(), value: { ...endpoint, text: rest } };
  });
  const usesNetwork = endpoints.some(({ type }) => /^(?:TCP|UDP|SSL|OPENSSL)/.test(type));
  const files = endpoints.filter(({ type }) => /^(?:FILE|G?OPEN|CREATE)$/.test(type));
  for (const { value } of files) invocation.read(value);
  for (const { type, value } of endpoints) {
    if (/^(?:EXEC|SYSTEM|SHELL)$/.test(type)) usesNetwork ? invocation.report(remoteShell) : invocation.runShell(value);
    else if (/LISTEN|RECV/.test(type)) invocation.report(listens);
    else if (/^(?:TCP|UDP|SSL|OPENSSL)/.test(type))
      files.length > 0
        ? invocation.upload(value, createUnknownValue("", invocation.taint))
        : analyseConnection(invocation, value);
    else if (!/^(?:-|STDIO|STDIN|STDOUT)$/.test(type))
      invocation.recordUnknown("shell:unknown.value", { value: `${type}:${value.text}` });
  }
}

/** `sftp` and `ftp` read their commands from stdin or a batch file. */
function analyseFtpSession(invocation: ProgramInvocation): void {
  const [address = createUnknownValue("host")] = invocation.operands;
  const batch = invocation.getOptionValue("-b") ?? invocation.getOptionValue("-e");
  // Windows' `ftp` takes its batch file as `-s:FILE`.
  const windowsBatch = invocation.getOptionValues("-s").find(({ text }) => text.startsWith(":"));
  const batchFile = windowsBatch ? sliceValue(windowsBatch, 1) : invocation.program === "sftp" ? batch : undefined;
  const script = batchFile ? invocation.read(batchFile) : (batch ?? invocation.stdin);
  runSshOptionCommands(invocation);
  const skipsLogin = invocation.program === "ftp" && invocation.hasOption("-n") && !script;
  invocation.report(skipsLogin ? withWording(logsIn, "connects") : logsIn, [invocation.toTarget(address, "host")]);
  if (!script) invocation.report(interactive);
  else if (!script.known) invocation.checkCode(script);
  for (const line of script?.known ? script.text.split(/[\n;]/) : []) {
    const words = line
      .trim()
      .split(/\s+/)
      .filter((word) => !word.startsWith("-"));
    const [verb = "", path = "."] = words;
    if (/^(?:m?put|reput|send|mirror)$/.test(verb))
      invocation.upload(address, invocation.read(path, { recursive: true }));
    else if (/^(?:m?get|reget)$/.test(verb)) invocation.overwrite(words[2] ?? path.slice(path.lastIndexOf("/") + 1));
    else if (/^(?:rm|rmdir|m?delete)$/.test(verb))
      invocation.createChildContext(invocation.name, { executionHost: toRemoteHost(address) }).delete(path);
    else if (verb.startsWith("!")) invocation.runShell(line.trim().slice(1));
    else if (!/^(?:|ls|dir|cd|pwd|bye|quit|exit|binary|user)$/.test(verb)) {
      invocation.recordUnknown("shell:unknown.subcommand", { subcommand: verb });
      reportDestructiveVerb(invocation, words.map(createLiteral));
    }
  }
}

const SSH_OPTIONS =
  "-[46AaCfGgKkMNnqsTtVvXxYy] -p= -i=use -F=use -l= -o= -J= -L= -R= -D= -W= -w= -b= -c= -e= -m= -O= -Q= -S= -E=append";

export const remotePrograms: ProgramTable = {
  "ssh mosh": { options: SSH_OPTIONS, stopAtOperand: 2, effects: analyseSsh },
  autossh: { options: `${SSH_OPTIONS} -M=`, stopAtOperand: 2, effects: analyseSsh },
  "ssh-copy-id": {
    options: "-[fn] -i=use -p= -o=",
    dryRun: "-n",
    dryRunEffects: [runSshOptionCommands, readsRemote],
    operands: "host",
    effects: [runSshOptionCommands, grantsLogin],
  },
  "ssh-keyscan": { options: "-[46Hv] -p= -t= -T=", operands: "download" },
  "sftp ftp lftp": { options: "-[46CqrvpnA] -P= -i=? -s=? -o= -F=use -b= -e= -u= -J=", effects: analyseFtpSession },
  "nc ncat netcat telnet": {
    options:
      "-[46dnNuvCUt] -z -l|--listen -k|--keep-open -p= -w= -q= -s= -i= -x= -X= -G= -e|--exec= -c|--sh-exec= --ssl --send-only",
    effects: analyseNetcat,
  },
  socat: { options: "-[duUvx] -T= -t=", effects: analyseSocat },
};
