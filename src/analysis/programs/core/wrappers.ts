import { getDialect } from "../../model/action.ts";
import { changesNoFile, defineEffect, elevates, inspects, showsHelp, withWording } from "../../model/effects.ts";
import { createLiteral, createUnknownValue, joinValues, sliceValue, type Value } from "../../model/value.ts";
import { getBaseName } from "../../paths/resolve.ts";
import type { RunOptions } from "../../runtime/frame.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable, RuleHandler, Spec } from "../../spec/spec.ts";
import { runsUnknown } from "../../spec/unknown-program.ts";
import { printEnvironment } from "./printing.ts";
import { startShell } from "./shells.ts";

const checksPrivileges = defineEffect("shell:checksPrivileges", "medium", "privilege");
const needsAdministrator = {
  ...withWording(elevates, "needsAdministrator"),
  reason: "wordings:needsAdministrator.reason",
};
const schedulesProcess = withWording(runsUnknown, "schedulesProcess");

/** With only a process ID, and no policy, priority or mask, the current setting is shown. */
function analyseProcessScheduling(invocation: ProgramInvocation): void {
  const isQuery =
    invocation.args.every(({ known }) => known) &&
    /^(?:(?:-[acp]+|--pid) )+\w+$/.test(joinValues(invocation.args, " ").text);
  invocation.report(isQuery ? inspects : schedulesProcess);
}

/** Runs the operands after the first `skippedOperandCount` as a command. */
function createCommandHandler(skippedOperandCount = 0): RuleHandler {
  return (invocation) => {
    if (invocation.operands.length > skippedOperandCount)
      invocation.run(invocation.operands.slice(skippedOperandCount));
    else invocation.report(invocation.parsed.unknownOptions.length > 0 ? runsUnknown : changesNoFile);
  };
}

export function defineWrapper(options: string, skippedOperandCount = 0): Spec {
  return { options, stopAtOperand: true, effects: createCommandHandler(skippedOperandCount) };
}

/** A wrapper that starts a shell if it has no command. */
export function defineShellWrapper(options: string, skippedOperandCount = 0): Spec {
  const runCommand = createCommandHandler(skippedOperandCount);
  return {
    options,
    stopAtOperand: skippedOperandCount + 1,
    effects: (invocation) =>
      invocation.operands.length > skippedOperandCount ||
      (invocation.parsed.unknownOptions.length > 0 && !invocation.stdin)
        ? runCommand(invocation)
        : startShell(invocation),
  };
}

/** Separates leading `NAME=value` words from the command. */
function splitAssignments(words: readonly Value[]): { env: [string, Value][]; argv: Value[] } {
  const end = words.findIndex(({ text }) => !/^[\w.-]+=/.test(text));
  const assignments = end < 0 ? words : words.slice(0, end);
  const env = assignments.map((word): [string, Value] => {
    const equals = word.text.indexOf("=");
    return [word.text.slice(0, equals), sliceValue(word, equals + 1)];
  });
  return { env, argv: words.slice(assignments.length) };
}

function analyseEnv(invocation: ProgramInvocation): void {
  const { env, argv } = splitAssignments(
    invocation.operands[0]?.text === "-" ? invocation.operands.slice(1) : invocation.operands,
  );
  const split = invocation.getOptionValue("-S");
  if (split) invocation.runShell(joinValues([split, ' "$@"']), { env, parameters: [createLiteral("env"), ...argv] });
  else if (argv.length > 0) invocation.run(argv, { env });
  else if (invocation.hasOption("-i")) invocation.report(inspects);
  else printEnvironment(invocation, []);
}

function switchUser(invocation: ProgramInvocation, user: Value | undefined): RunOptions {
  const isRoot =
    !user || /^(?:root|#?0)$/.test(user.text) || (!user.known && !/^\$(?:\w+|\([\w -]+\))$/.test(user.text));
  invocation.report(isRoot ? elevates : { ...elevates, key: "effects:switchesUser" }, isRoot ? [] : [user]);
  // A variable may hold `root`.
  return { root: isRoot || !user.known };
}

/** Whether it only lists the user's rights or forgets a cached password. */
function isPrivilegeCheck(invocation: ProgramInvocation): boolean {
  const { program, operands, parsed } = invocation;
  if (parsed.unknownOptions.length > 0 || invocation.hasOption("-e -i -s -v --validate")) return false;
  if (program === "doas") return invocation.hasOption("-C") || (operands.length === 0 && invocation.hasOption("-L"));
  return (
    program === "sudo" &&
    (invocation.hasOption("-l --list") || (operands.length === 0 && invocation.hasOption("-k -K")))
  );
}

function analyseSudo(invocation: ProgramInvocation): void {
  const { env, argv } = splitAssignments(invocation.operands);
  if (isPrivilegeCheck(invocation)) {
    if (invocation.hasOption(invocation.program === "doas" ? "-C" : "-l")) invocation.report(checksPrivileges);
    else invocation.report(withWording(checksPrivileges, "clearsSavedLogin"));
    return;
  }
  const options = { ...switchUser(invocation, invocation.getOptionValue("-u")), env };
  if (invocation.hasOption("-e") || invocation.program === "sudoedit")
    for (const path of argv) invocation.edit(path, { wording: "opensEditor" });
  else if (argv.length > 0) invocation.run(argv, options);
  else if (invocation.hasOption("-s -i") || /^(?:pkexec|run0)$/.test(invocation.program))
    startShell(invocation, options);
}

function analyseSu(invocation: ProgramInvocation): void {
  if (invocation.args.length === 1 && invocation.args[0]?.text === "-V") {
    invocation.report(showsHelp);
    return;
  }
  const words = invocation.operands.filter(({ text }) => text !== "-");
  const user = invocation.getOptionValue("-u") ?? words[0];
  const shell = invocation.getOptionValue("-s");
  const isLogin = invocation.hasOption("-l") || words.length < invocation.operands.length;
  const options: RunOptions = {
    ...switchUser(invocation, user),
    dialect: (shell && getDialect(getBaseName(shell.text))) ?? "sh",
    // A login shell starts in the user's home directory.
    cwd: isLogin ? (user && user.text !== "root" ? createUnknownValue(`~${user.text}`) : "/root") : undefined,
  };
  const command = invocation.getOptionValue("-c");
  if (command) invocation.runShell(command, options);
  else if (invocation.hasOption("-u")) invocation.run(words, options);
  else if (words.length > 1) invocation.run(["sh", ...words.slice(1)], options);
  else startShell(invocation, options);
}

function runAsShellText(invocation: ProgramInvocation, words: readonly Value[] = invocation.operands): void {
  if (words.length > 0) invocation.runShell(joinValues(words, " "));
}

function analyseSwitchGroup(invocation: ProgramInvocation): void {
  const [, command] = invocation.operands.filter(({ text }) => text !== "-" && text !== "-c");
  // ast-grep also installs as `sg`.
  invocation.recordUnknown("shell:unknown.program");
  invocation.report(runsUnknown);
  const isAstGrep = /^(?:run|scan|test|new|lsp)$/.test(invocation.operands[0]?.text ?? "");
  if (command && !isAstGrep && invocation.parsed.unknownOptions.length === 0) invocation.runShell(command);
}

function analyseFlock(invocation: ProgramInvocation): void {
  const [lock, first, ...rest] = invocation.operands;
  if (lock && !/^\d+$/.test(lock.text)) invocation.create(lock);
  if (first?.text === "-c" || first?.text === "--command") runAsShellText(invocation, rest);
  else if (first) invocation.run([first, ...rest]);
}

function createRootCommandHandler(skippedOperandCount: number): RuleHandler {
  return (invocation) => {
    // It needs administrator rights, except without arguments, and grants none beyond those of an enclosing `sudo`.
    if (!invocation.frame.root && invocation.args.length > 0) invocation.report(needsAdministrator);
    if (invocation.operands.length > skippedOperandCount)
      invocation.run(invocation.operands.slice(skippedOperandCount), { root: true });
    else startShell(invocation);
  };
}

function analyseScriptRecorder(invocation: ProgramInvocation): void {
  const [log = createLiteral("typescript"), ...argv] = invocation.operands;
  if (argv.length > 0) invocation.run(argv);
  else if (!invocation.hasOption("-c")) startShell(invocation);
  invocation[invocation.hasOption("-a") ? "append" : "overwrite"](log);
}

/** The argument `/_` stands for the watched file that changed. */
function analyseEntr(invocation: ProgramInvocation): void {
  if (!invocation.operands.some(({ text }) => text === "/_")) {
    createCommandHandler()(invocation);
    return;
  }
  const { stdin } = invocation;
  const isOneName = stdin?.known && /^[\w./-]+\n?$/.test(stdin.text) && !stdin.text.startsWith("-");
  const watchedFile = stdin?.selection
    ? stdin
    : isOneName
      ? { ...stdin, text: stdin.text.trim() }
      : createUnknownValue("$(stdin)", stdin?.taint);
  invocation.run(invocation.operands.map((word) => (word.text === "/_" ? watchedFile : word)));
}

/** `{name}` in a command stands for each value of `-L name a,b`, or for the numbers of `-P name min max`. */
function analyseHyperfine(invocation: ProgramInvocation): void {
  // A number is the third value of `-P`.
  let commands = invocation.operands.filter(({ text }) => !/^[\d.]+$/.test(text));
  for (const { option, values } of invocation.parsed.parsedOptions) {
    const [name, list] = values;
    if (!name || !list?.known || !option.spellings.some((spelling) => /^-[LP]$/.test(spelling))) continue;
    const items = list.text.split(",");
    invocation.consumeBudget("words", commands.length * items.length);
    commands = commands.flatMap((command) =>
      command.text.includes(`{${name.text}}`)
        ? items.map((item) => ({ ...command, text: command.text.replaceAll(`{${name.text}}`, () => item) }))
        : [command],
    );
  }
  for (const command of commands) invocation.runShell(command);
}

function defineTracer(options: string): Spec {
  return {
    ...defineWrapper(options),
    when: { "-p": [runsUnknown, (invocation) => void invocation.run(invocation.operands)] },
  };
}

export const wrapperPrograms: ProgramTable = {
  "env genv": {
    options:
      "-i|--ignore-environment -0|--null -v|--debug -u|--unset= -C|--chdir=cwd -S|--split-string= -P= -a|--argv0=",
    stopAtOperand: true,
    effects: analyseEnv,
  },
  "sudo doas pkexec sudoedit run0": {
    options: `-[AbBHkKLPSvN] -l|--list -n|--non-interactive -E --preserve-env=? -e|--edit -i|--login -s|--shell -u|--user= -g|--group=
      -p|--prompt= -C= -D|--chdir=cwd -h= -r= -t= -T= -U= --stdin --set-home --validate`,
    stopAtOperand: true,
    effects: analyseSudo,
  },
  "su runuser": {
    options:
      "-l|--login -m|-p|--preserve-environment -P|--pty -f -V -c|--command|--session-command= -s|--shell= -g|--group= -G= -u|--user=",
    effects: analyseSu,
  },
  "gosu su-exec setuidgid": {
    stopAtOperand: true,
    effects: (invocation) =>
      invocation.run(invocation.operands.slice(1), switchUser(invocation, invocation.operands[0])),
  },
  chroot: { options: "--userspec= --groups= --skip-chdir", stopAtOperand: true, effects: createRootCommandHandler(1) },
  "nsenter unshare": {
    options: "-[amuinpCUTrfF] -t|--target= -S= -G=",
    otherOptions: "switch",
    stopAtOperand: true,
    effects: createRootCommandHandler(0),
  },
  "timeout gtimeout": defineWrapper(
    "-s|--signal= -k|--kill-after= -v|--verbose -f|--foreground -p|--preserve-status",
    1,
  ),
  nice: defineWrapper("-n|--adjustment= -#"),
  ionice: { ...defineWrapper("-c|--class= -n|--classdata= -t -p|--pid=..."), when: { "-p": analyseProcessScheduling } },
  fakeroot: defineShellWrapper("-u|--unknown-is-real -i=use -s=overwrite"),
  "nohup chronic unbuffer busybox toybox eatmydata ifne catchsegv": defineWrapper(""),
  torsocks: {
    ...defineWrapper("-[iq6] -a= -P= -u= -p="),
    // These words are its own subcommands.
    effects: (invocation) =>
      /^(?:show|on|off)$/.test(invocation.operands[0]?.text ?? "")
        ? invocation.report(changesNoFile)
        : createCommandHandler()(invocation),
  },
  "proxychains proxychains4": defineWrapper("-q -f=use"),
  setsid: defineWrapper("-c|--ctty -f|--fork -w|--wait"),
  "stdbuf gstdbuf": defineWrapper("-i|--input= -o|--output= -e|--error="),
  "time gtime": defineWrapper("-[plq] -a|--append -v|--verbose -f|--format= -o|--output=overwrite"),
  taskset: { ...defineWrapper("-a -c|--cpu-list -p|--pid", 1), when: { "-p": analyseProcessScheduling } },
  chrt: {
    ...defineWrapper("-[abfiorRv] -p|--pid -m|--max", 1),
    when: { "-p": analyseProcessScheduling, "-m": inspects },
  },
  caffeinate: defineWrapper("-[dimsu] -t= -w="),
  rlwrap: defineWrapper("-[acr] -H= -f="),
  "xvfb-run": defineWrapper("-a|--auto-servernum -d -l -n|--server-num= -s|--server-args= -e=overwrite"),
  "dbus-run-session": defineWrapper(""),
  sshpass: defineWrapper("-p= -f=use -d= -e -v -P="),
  "strace ltrace dtruss": defineTracer("-[cCfFiqrtTvwxyk] -e= -p= -s= -P= -o=overwrite"),
  valgrind: { ...defineWrapper("--log-file=overwrite"), otherOptions: "switch" },
  sg: { stopAtOperand: true, effects: analyseSwitchGroup },
  flock: {
    options: "-[sxeuoF] -n|--nonblock -w|--wait|--timeout= -E=",
    stopAtOperand: true,
    effects: analyseFlock,
  },
  watch: {
    options: "-[bcegptwx] -n|--interval= -d --differences=? --color --no-title --exec",
    stopAtOperand: true,
    effects: (invocation) => runAsShellText(invocation),
    when: { "-x --exec": createCommandHandler() },
  },
  entr: {
    options: "-[acdnprsz]",
    stopAtOperand: true,
    effects: analyseEntr,
    when: { "-s": (invocation) => runAsShellText(invocation) },
  },
  script: { options: "-[aefqFk] -t=? -c|--command=shell --return --quiet --flush", effects: analyseScriptRecorder },
  hyperfine: {
    options: `-[Ni] -w|--warmup= -r|--runs= -m|--min-runs= -M|--max-runs= -n|--command-name= -p|--prepare=shell -s|--setup=shell
      -c|--cleanup=shell --export-json=overwrite --export-markdown=overwrite --export-csv=overwrite --show-output -L|--parameter-list== --style=
      -P|--parameter-scan==`,
    effects: analyseHyperfine,
    unmodelledOptions: "-P",
  },
};
