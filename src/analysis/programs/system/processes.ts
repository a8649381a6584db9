import {
  defineEffect,
  type Effect,
  endsProcess,
  endsProcessesByName,
  inspects,
  showsSecret,
  withWording,
} from "../../model/effects.ts";
import type { Target } from "../../model/facts.ts";
import { createToken, sliceValue, type Value } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable } from "../../spec/spec.ts";

const endsEverything = defineEffect("system:endsEverything", "critical", "process_termination");
const endsFound = {
  ...defineEffect("system:endsFound", "high", "process_termination"),
  targetType: "process",
} as const;
export const endsLoginSessions: Effect = {
  ...withWording(endsProcessesByName, "endsLoginSessions"),
  reason: "effects:endsProcess.reason",
};
const endsUsers = defineEffect("system:endsUsers", "medium", "process_termination");
const signals = { ...defineEffect("system:signals", "medium", "system_change"), targetType: "process" } as const;

const NON_TERMINATING_SIGNAL = /^(?:SIG)?(?:CONT|USR[12]|WINCH|INFO|CHLD)$/i;
/** These pause a process, or are often handled. Most numbers depend on the platform. */
const AMBIGUOUS_SIGNAL = /^(?:(?:SIG)?(?:HUP|STOP|TSTP)|1|1[02789]|20)$/i;
const SIGNAL_OPTIONS = "HUP INT QUIT ABRT KILL USR1 USR2 ALRM TERM CONT STOP TSTP WINCH".replace(
  /\w+/g,
  (name) => `-${name}|-SIG${name}|-${name.toLowerCase()}`,
);

/** Whether a PID comes from a process search, as opposed to being recorded when the process started. */
function isProcessSearchOutput({ known, text }: Value): boolean {
  const isRecorded = /pid\b(?!of)|\$\(jobs|\$\(lsof :\d/i.test(text) && !/[(`]\s*ps\s/.test(text);
  return !known && /\$\(|`|\{\}/.test(text) && !isRecorded;
}

function withSignalWording(effect: Effect, signal = ""): Effect {
  return AMBIGUOUS_SIGNAL.test(signal) ? withWording(effect, "sendsSignal") : effect;
}

function toPortTargets(ports: string): Target[] {
  return ports.split(",").map((value) => ({ type: "port", value, resolved: !value.includes("$") }));
}

/** `%1` is a job and `-42` a process group. */
function isProcessGroup(id: Value): boolean {
  return /^[%-]/.test(id.text) && !isProcessSearchOutput(id);
}

function reportProcessGroups(invocation: ProgramInvocation, groups: readonly Value[], signal = ""): void {
  const names = groups.map((group) => sliceValue(group, group.text.startsWith("-") ? 1 : 0));
  if (NON_TERMINATING_SIGNAL.test(signal)) invocation.report(withWording(signals, "signalsProcessGroup"), names);
  else {
    const wording = AMBIGUOUS_SIGNAL.test(signal) ? "signalsProcessGroup" : "endsProcessGroup";
    invocation.report(withWording(endsProcess, wording), names);
  }
}

function reportEndedProcesses(invocation: ProgramInvocation, processIds: readonly Value[], signal?: string): void {
  const getPorts = ({ known, text }: Value): string | undefined =>
    known ? undefined : /^\$\(lsof :(\d[\d,-]*)\)$/.exec(text)?.[1];
  // A filter between lsof and kill may add processes, so its output is also reported as a search.
  const ports = processIds.flatMap((id) => getPorts(id) ?? id.taint?.ports ?? []).flatMap(toPortTargets);
  const otherIds = processIds.filter((id) => !getPorts(id));
  if (ports.length > 0) invocation.report(endsUsers, ports);
  if (ports.length > 0 && otherIds.length === 0) return;
  const isSearch = otherIds.some((id) => isProcessSearchOutput(id) || id.text === "0");
  invocation.report(withSignalWording(isSearch ? endsFound : endsProcess, signal), otherIds);
}

function analyseKill(invocation: ProgramInvocation): void {
  const [first, second] = invocation.operands;
  if (!first || /^(?:-[lL]|--list|--table)/.test(first.text)) {
    invocation.report(inspects);
    return;
  }
  const hasSignalOption = /^(?:-[sn]|--signal)$/.test(first.text);
  const signal = hasSignalOption ? second?.text : /^-(?:-signal=|-(?=[A-Z]))?(\w+)$/.exec(first.text)?.[1];
  const processIds = invocation.operands
    .slice(hasSignalOption ? 2 : signal ? 1 : 0)
    .filter(({ text }) => text !== "--");
  const inContainer = invocation.frame.executionHost !== undefined && invocation.frame.executionHost.type !== "remote";
  const isNonTerminating = NON_TERMINATING_SIGNAL.test(signal ?? "");
  const selectsAll = processIds.some(({ text }) => text === "-1");
  if (signal === "0") invocation.report(inspects);
  // Most programs don't handle USR1 and USR2, and so end.
  else if (selectsAll && isNonTerminating && !/USR/i.test(signal ?? ""))
    invocation.report(withWording(signals, "signalsMatching"));
  else if (selectsAll || (!isNonTerminating && !inContainer && processIds.some(({ text }) => text === "1")))
    invocation.report(endsEverything);
  else {
    const groups = processIds.filter(isProcessGroup);
    const otherIds = processIds.filter((id) => !isProcessGroup(id));
    if (groups.length > 0) reportProcessGroups(invocation, groups, signal);
    if (groups.length > 0 && otherIds.length === 0) return;
    if (isNonTerminating) invocation.report(signals, otherIds);
    else reportEndedProcesses(invocation, otherIds, signal);
  }
}

function analyseKillByName(invocation: ProgramInvocation): void {
  const signal = invocation.getOptionValue("--signal")?.text ?? invocation.getOptionValue("-#")?.text;
  const owners = invocation.getOptionValues("--user");
  const matchesAllProcesses =
    invocation.operands.length === 0
      ? owners.length > 0
      : invocation.operands.some(({ text }) => /^(?:\.[*+]?|\^|)$/.test(text));
  if (signal === "0" || invocation.hasOption("--list")) invocation.report(inspects);
  else if (NON_TERMINATING_SIGNAL.test(signal ?? "") || invocation.hasOption("-USR1 -USR2 -CONT -WINCH"))
    invocation.report(withWording(signals, "signalsMatching"), invocation.operands);
  else if (invocation.hasOption("--parent --pidfile"))
    invocation.report(endsProcess, invocation.getOptionValues("--parent --pidfile"));
  else if (matchesAllProcesses || invocation.hasOption("--inverse")) invocation.report(endsEverything);
  else if (invocation.hasOption("--oldest --newest --interactive"))
    invocation.report(
      { ...withWording(endsProcessesByName, "sendsSignal"), reason: "effects:endsProcess.reason" },
      invocation.operands,
    );
  else if (invocation.hasOption("-HUP -STOP -TSTP"))
    invocation.report(withWording(endsProcessesByName, "sendsSignal"), invocation.operands);
  else invocation.report(withSignalWording(endsProcessesByName, signal), invocation.operands);
}

/** The output token includes the search pattern, so that a finding for a later `kill` can show it. */
function analysePgrep(invocation: ProgramInvocation): void {
  const patterns = invocation.operands.map(({ known, text }) => (known && /\s/.test(text) ? `'${text}'` : text));
  const words = [invocation.program, ...(invocation.hasOption("--full") ? ["-f"] : []), ...patterns];
  invocation.report(inspects);
  invocation.print(createToken(`$(${words.join(" ")})`));
}

/** `e` without a dash, and macOS's `-E`, add each process's environment variables. */
function analysePs(invocation: ProgramInvocation): void {
  const style = invocation.operands[0]?.text ?? "";
  invocation.report(/^(?=.*e)[auxwfe]+$|^-(?=.*E)[aAxwfE]+$/.test(style) ? showsSecret : inspects);
}

function analyseLsof(invocation: ProgramInvocation): void {
  const ports = invocation.args.flatMap(({ text }) => /:(\d[\d,-]*|\$\{?\w+\}?)$/.exec(text)?.[1] ?? []);
  invocation.report(inspects);
  if (ports.length > 0) invocation.print({ ...createToken(`$(lsof :${ports.join(",")})`), taint: { ports } });
}

function analyseFuserKill(invocation: ProgramInvocation): void {
  const hasOnlyPorts =
    invocation.hasOption("-n") || invocation.operands.every(({ text }) => /\/(?:tcp|udp)$/.test(text));
  if (hasOnlyPorts)
    invocation.report(
      endsUsers,
      invocation.operands.flatMap(({ text }) => toPortTargets(text.replace(/\/\w+$/, ""))),
    );
  else invocation.report({ ...endsUsers, risk: "high" }, invocation.operands);
}

/** Unless an option gives the priority, the first operand does. */
function analyseRenice(invocation: ProgramInvocation): void {
  const processIds = invocation.operands.slice(invocation.hasOption("--priority -#") ? 0 : 1);
  invocation.report(withWording(signals, "changesPriority"), processIds);
}

const MATCH_OPTIONS = "-u|-U|--euid|--uid|--user= -P|--parent= -g|--pgroup= -G|--group= -t|--terminal= -F|--pidfile=";

export const processPrograms: ProgramTable = {
  kill: { raw: true, effects: analyseKill },
  pkill: {
    options: `${SIGNAL_OPTIONS} ${MATCH_OPTIONS} -# --signal= -s|--session= -f|--full -x|--exact -i|--ignore-case -n|--newest -o|--oldest
      -e|--echo -c|--count -v|--inverse -[laI]`,
    effects: analyseKillByName,
  },
  killall: {
    options: `${SIGNAL_OPTIONS} -# -s|--signal= -u|--user= -o|--older-than= -y|--younger-than= -l|--list -e|--exact -I|--ignore-case
      -i|--interactive -q|--quiet -r|--regexp -v|--verbose -w|--wait -g|--process-group -m`,
    effects: analyseKillByName,
  },
  killall5: acceptAnyOptions(endsEverything),
  "pgrep pidof": {
    options: `${MATCH_OPTIONS} -d|--delimiter= -f|--full -a|--list-full -l|--list-name -x|--exact -i|--ignore-case -n|--newest
      -o|--oldest -c|--count -v|--inverse -[qsw]`,
    otherOptions: "switch",
    operandsAreData: true,
    effects: analysePgrep,
  },
  lsof: { raw: true, operandsAreData: true, effects: analyseLsof },
  fuser: {
    options: `${SIGNAL_OPTIONS} -k|--kill -n|--namespace= -v|--verbose -m|--mount -[ausc]`,
    operandsAreNames: true,
    otherOptions: "switch",
    effects: inspects,
    when: { "-k": analyseFuserKill },
  },
  ps: { raw: true, operandsAreData: true, effects: analysePs },
  "pstree top htop btop iotop pwdx prtstat": { raw: true, operandsAreData: true, effects: inspects },
  "atop pmap pidstat procs": defineRead("-[dhlmqrstuvxX] -p="),
  renice: {
    options: "-n|--priority|--relative= -# -p|--pid -g|--pgrp= -u|--user=",
    otherOptions: "switch",
    effects: analyseRenice,
  },
};
