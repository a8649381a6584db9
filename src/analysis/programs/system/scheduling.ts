import { defineEffect, inspects } from "../../model/effects.ts";
import type { Value } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable } from "../../spec/spec.ts";

const setsSchedule = defineEffect("system:setsSchedule", "high", "persistence");
const removesSchedule = defineEffect("system:removesSchedule", "high", "deletion");
const schedulesOnce = defineEffect("system:schedulesOnce", "high", "persistence");
const cancelsJob = defineEffect("system:cancelsJob", "medium", "deletion");

const CRON_JOB = /^[ \t]*(?:@\w+|[\d*]\S*(?:[ \t]+\S+){4})[ \t]+(\S.*)$/gm;

/** The commands of the jobs are analysed as if they ran immediately. */
function analyseCrontab(invocation: ProgramInvocation): void {
  const crontab: Value | undefined = invocation.hasOption("-e")
    ? undefined
    : invocation.read(invocation.operands[0] ?? "-");
  invocation.report(crontab ? setsSchedule : { ...setsSchedule, key: "system:editsSchedule" });
  // Existing jobs come from `crontab -l`, whose output is unknown.
  const text = crontab?.text.replaceAll("$(crontab)", "\n") ?? "";
  for (const [, command = ""] of text.matchAll(CRON_JOB))
    invocation.runShell(command, { cwd: invocation.getVariable("HOME"), stdin: null, isScheduled: true });
  if (crontab?.taint?.downloads) invocation.checkCode(crontab);
}

function analyseAt(invocation: ProgramInvocation): void {
  const file = invocation.getOptionValue("-f");
  const script = file ? invocation.loadScript(file) : invocation.stdin;
  invocation.report(schedulesOnce);
  if (script) invocation.runShell(script, { stdin: null, isScheduled: true });
}

export const schedulerPrograms: ProgramTable = {
  crontab: { options: "-[lrei] -u=", effects: analyseCrontab, when: { "-l": inspects, "-r": removesSchedule } },
  "at batch": {
    options: "-[lcdrmMv] -f= -q= -t=",
    effects: analyseAt,
    when: { "-l -c": inspects, "-d -r": cancelsJob },
  },
  atq: acceptAnyOptions(inspects),
  atrm: cancelsJob,
};
