import {
  changesLocal,
  changesRemote,
  defineEffect,
  editsFiles,
  elevates,
  inspects,
  interactive,
  mayReadRemote,
  processesText,
  publishes,
  readsRemote,
  runsProjectCode,
  showsSecret,
  withWording,
} from "../../../model/effects.ts";
import { createLiteral } from "../../../model/value.ts";
import type { RunOptions } from "../../../runtime/frame.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable } from "../../../spec/spec.ts";
import { installsPlugins, outputsDecrypted, runsRemotely, stopsRemote } from "../effects.ts";
import { plans } from "./terraform.ts";

const runsPlaybook = defineEffect("infrastructure:runsPlaybook", "high", "execution", "network_write");

const CONNECTION_OPTIONS = `-i|--inventory=use -l|--limit= -e|--extra-vars= -u|--user= -c|--connection= -f|--forks= -T|--timeout=
  -b|--become --become-user= --become-method= -K|--ask-become-pass -k|--ask-pass -J|--ask-vault-pass --vault-id=
  --vault-password-file|--vault-pass-file=use --private-key|--key-file=use -M|--module-path= -v|--verbose -C|--check
  -D|--diff --list-hosts --syntax-check -h|--help --version`;

function analyseModule(invocation: ProgramInvocation): void {
  const [hosts = createLiteral("all")] = invocation.operands;
  const module = invocation.getOptionValue("-m")?.text.split(".").at(-1) ?? "command";
  const args = invocation.getOptionValue("-a") ?? createLiteral("");
  const runOptions: RunOptions = {
    executionHost: { name: hosts.text, type: "remote" },
    root: invocation.hasOption("-b"),
  };
  const removedPath =
    /(?:^|\s)state=absent\b/.test(args.text) && /(?:^|\s)(?:path|dest|name)=(\S+)/.exec(args.text)?.[1];
  if (/^(?:command|shell|raw)$/.test(module)) {
    invocation.report(runsRemotely, [hosts]);
    invocation.runShell(args, runOptions);
  } else if (/^(?:ping|setup|gather_facts|debug|stat|find|\w+_facts|\w+_info)$/.test(module)) {
    const effect = hosts.text === "localhost" ? mayReadRemote : withWording(readsRemote, "queriesHosts");
    invocation.report(effect, hosts.text === "all" ? [] : [hosts]);
  } else if (module === "file" && removedPath) {
    invocation
      .createChildContext(invocation.name, runOptions)
      .delete({ ...args, text: removedPath }, { recursive: true });
  } else {
    invocation.report(
      module === "reboot" || /state=(?:stopped|restarted)/.test(args.text) ? stopsRemote : changesRemote,
      [hosts],
    );
  }
  if (runOptions.root) invocation.report(elevates);
}

function analysePlaybook(invocation: ProgramInvocation): void {
  invocation.report(runsPlaybook, invocation.operands);
  for (const { text } of invocation.operands) invocation.recordUnknown("shell:unknown.script", { path: text });
  if (invocation.hasOption("-b")) invocation.report(elevates);
}

/** Loading a playbook runs its inventory scripts and plugins. */
function inspectPlaybooks(invocation: ProgramInvocation): void {
  invocation.report(withWording(runsProjectCode, "mayRunProjectCode"));
  for (const playbook of invocation.operands) invocation.use(playbook);
}

const galaxyCommands: ProgramTable = {
  "install download": installsPlugins,
  list: inspects,
  "search info": readsRemote,
  init: {
    options: "-f|--force",
    effects: withWording(changesLocal, "createsProjectFiles"),
    when: { "--force": changesLocal },
  },
  "build remove": changesLocal,
  "publish import": publishes,
};

export const ansible: ProgramTable = {
  ansible: {
    options: `${CONNECTION_OPTIONS} -m|--module-name= -a|--args= -o|--one-line -B|--background= -P|--poll=`,
    help: "--help",
    effects: analyseModule,
    when: { "--list-hosts --version": inspects, "--check": plans },
  },
  "ansible-playbook": {
    options: `${CONNECTION_OPTIONS} -t|--tags= --skip-tags= --start-at-task= --step --list-tasks --list-tags --flush-cache
      --force-handlers`,
    help: "--help",
    effects: analysePlaybook,
    when: { "--list-hosts --list-tasks --list-tags --syntax-check": inspectPlaybooks, "--check": plans },
  },
  "ansible-vault": {
    options:
      "--vault-password-file|--vault-pass-file=use --new-vault-password-file=use --vault-id= -J|--ask-vault-pass -n|--name= --output=overwrite",
    commands: {
      view: { operands: "path", effects: outputsDecrypted },
      decrypt: { operands: "path", effects: [showsSecret, editsFiles] },
      "encrypt rekey edit": { operands: "edit" },
      create: { operands: "create", effects: interactive },
      encrypt_string: acceptAnyOptions(processesText),
    },
  },
  "ansible-galaxy": {
    otherOptions: "value",
    commands: { ...galaxyCommands, "collection role": { commands: galaxyCommands } },
  },
  "ansible-doc": defineRead("-[jls] -t|--type="),
  "ansible-config": { commands: { "list dump view": defineRead("--only-changed") } },
  "ansible-inventory": { ...acceptAnyOptions(mayReadRemote), options: "--output=overwrite" },
};
