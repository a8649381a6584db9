import { changesLocal, changesSystem, defineEffect, inspects, withWording } from "../../model/effects.ts";
import { reportOnHost } from "../../runtime/report-on-host.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable } from "../../spec/spec.ts";
import { runsUnknown } from "../../spec/unknown-program.ts";
import { endsLoginSessions } from "./processes.ts";

export const powersOff = defineEffect("system:powersOff", "high", "process_termination");
/** For a change to the system that is not a change of its settings. */
export const changesState = defineEffect("system:changesState", "high", "system_change");
export const resetsCache = withWording(changesLocal, "resetsCache");
export const cancelsShutdown = withWording(changesLocal, "cancelsShutdown");

/** On Windows, `/a` cancels a shutdown, `/l` only logs off and `/m` names another machine. */
function analyseShutdown(invocation: ProgramInvocation): void {
  const args = invocation.args.map(({ text }) => text.toLowerCase()).join(" ");
  const hostName = /(?:^| )\/m \\*(\S+)/.exec(args)?.[1];
  if (args === "/a") invocation.report(cancelsShutdown);
  else if (hostName) reportOnHost(invocation, { name: hostName, type: "remote" }, powersOff);
  else invocation.report(args === "/l" ? endsLoginSessions : powersOff);
}

export const powerPrograms: ProgramTable = {
  shutdown: {
    ...acceptAnyOptions(analyseShutdown),
    when: { "-c": cancelsShutdown, "-k": changesLocal, "--show": inspects },
  },
  "reboot poweroff halt": {
    ...acceptAnyOptions(powersOff),
    when: { "-w --wtmp-only": withWording(changesLocal, "writesSystemLog") },
  },
  "pm-suspend pm-hibernate": acceptAnyOptions(powersOff),
  rtcwake: {
    ...acceptAnyOptions((invocation) =>
      invocation.report(
        /^(?:show|disable|on|no)$/.test(invocation.getOptionValue("-m")?.text ?? "") ? runsUnknown : powersOff,
      ),
    ),
    options: "-m|--mode=",
  },
  "init telinit": acceptAnyOptions((invocation) =>
    invocation.report(
      invocation.operands.some(({ text, known }) => !known || /^[06]$/.test(text)) ? powersOff : changesState,
    ),
  ),
  kexec: {
    ...acceptAnyOptions(powersOff),
    when: { "-l --load -u --unload": changesState },
    also: { "-e --exec -f --force": powersOff },
  },
  pmset: {
    otherOptions: "switch",
    effects: changesSystem,
    when: { "-g": inspects },
    commands: { sleepnow: powersOff, displaysleepnow: changesLocal },
    operands: "text",
  },
};
