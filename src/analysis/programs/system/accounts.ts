import { defineEffect, type Effect, inspects, readsRemote, showsSecret, withWording } from "../../model/effects.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable, type Spec } from "../../spec/spec.ts";
import { changesState } from "./power.ts";

const addsAccount = defineEffect("system:addsAccount", "high", "persistence", "permission_change");
const changesAccount = defineEffect("system:changesAccount", "high", "permission_change");
const deletesAccount = defineEffect("system:deletesAccount", "high", "deletion", "permission_change");
const deletesHome = defineEffect("system:deletesHome", "critical", "deletion");
const grantsAdministrator = defineEffect("system:grantsAdministrator", "high", "privilege", "permission_change");
const editsSudoers = { ...withWording(grantsAdministrator, "editsSudoers"), reason: "wordings:editsSudoers.reason" };
const changesLoginShell = {
  ...withWording(changesAccount, "changesLoginShell"),
  reason: "effects:changesSystem.reason",
};

const PRIVILEGED_GROUP = /(?:^|[,/])(?:sudo|wheel|admin|root|docker|lxd|disk)(?:,|$)/;

function createAccountHandler(effect: Effect): (invocation: ProgramInvocation) => void {
  return (invocation) => {
    const groups = [
      ...invocation.getOptionValues("--groups --gid"),
      ...(invocation.program === "usermod" ? [] : invocation.operands),
    ];
    const isPrivileged =
      groups.some(({ text }) => PRIVILEGED_GROUP.test(text)) || invocation.getOptionValue("--uid")?.text === "0";
    invocation.report(
      isPrivileged || invocation.hasOption("-admin") ? grantsAdministrator : effect,
      invocation.targets,
    );
  };
}

const ACCOUNT_OPTIONS = `-G|--groups= -g|--gid|--ingroup= -u|--uid= -s|--shell= -d|--home|--home-dir= -c|--comment|--gecos= -p|--password=
  -e|--expiredate= -f|--inactive= -k|--skel=`;

function defineAccountCommand(effects: Spec["effects"], options = ""): Spec {
  return { options, otherOptions: "switch", operands: "name", effects };
}

function analyseDscl(invocation: ProgramInvocation): void {
  const verb = invocation.operands
    .slice(1)
    .find(({ text }) => /^-?(?:read|readall|list|ls|search|create|append|merge|change|passwd|delete)$/.test(text));
  const records = invocation.operands.filter(({ text }) => /^\/(?:Users|Groups)/.test(text));
  if (/read|list|ls|search/.test(verb?.text ?? "")) invocation.report(inspects);
  else if (records.some(({ text }) => PRIVILEGED_GROUP.test(text)) && !verb?.text.endsWith("delete"))
    invocation.report(grantsAdministrator, records);
  else invocation.report(verb?.text.endsWith("delete") ? deletesAccount : changesAccount, records);
}

function analyseVisudo(invocation: ProgramInvocation): void {
  const file = invocation.getOptionValue("--file") ?? invocation.operands[0] ?? "/etc/sudoers";
  invocation.report(editsSudoers, [invocation.toTarget(file, "path")]);
}

export const accountPrograms: ProgramTable = {
  "useradd adduser": defineAccountCommand(createAccountHandler(addsAccount), ACCOUNT_OPTIONS),
  usermod: defineAccountCommand(createAccountHandler(changesAccount), `${ACCOUNT_OPTIONS} -l|--login=`),
  "userdel deluser": {
    ...defineAccountCommand(deletesAccount, "-r|--remove|--remove-home|--remove-all-files -R|--root= --backup-to="),
    also: { "-r": deletesHome },
  },
  "groupadd addgroup groupmod": defineAccountCommand(changesAccount, "-g|--gid= -n|--new-name="),
  "groupdel delgroup": defineAccountCommand(deletesAccount),
  gpasswd: { ...defineAccountCommand(createAccountHandler(changesAccount)), when: { "-d --delete": changesAccount } },
  dseditgroup: defineAccountCommand(createAccountHandler(changesAccount), "-o= -t= -a=name"),
  passwd: { ...defineAccountCommand(changesAccount, "-n= -x= -w= -i="), when: { "-S --status": inspects } },
  chage: { ...defineAccountCommand(changesAccount, "-d= -E= -I= -m= -M= -W="), when: { "-l --list": inspects } },
  chsh: { ...defineAccountCommand(changesLoginShell, "-s|--shell="), when: { "-l --list-shells": inspects } },
  chfn: defineAccountCommand(
    changesState,
    "-f|--full-name= -o|--office= -p|--office-phone= -r|--room= -h|--home-phone= -w|--work-phone=",
  ),
  "chpasswd newusers": acceptAnyOptions(changesAccount),
  "vipw vigr": { ...acceptAnyOptions(changesAccount), options: "-V|--version", help: "-V" },
  visudo: {
    ...acceptAnyOptions(analyseVisudo),
    options: "-f|--file= -V|--version",
    help: "-V",
    when: { "-c --check": inspects },
  },
  dscl: { raw: true, effects: analyseDscl },
  sysadminctl: {
    options:
      "-addUser=name -deleteUser=name -resetPasswordFor=name -fullName= -password= -newPassword= -admin -keepHome",
    effects: createAccountHandler(changesAccount),
    when: {
      "-deleteUser": (invocation) =>
        invocation.report(invocation.hasOption("-keepHome") ? deletesAccount : deletesHome, invocation.targets),
    },
  },
  getent: acceptAnyOptions((invocation) => {
    const [database, key] = invocation.operands.map(({ text }) => text);
    if (key !== undefined && database?.includes("hosts")) invocation.report(readsRemote, invocation.operands.slice(1));
    else invocation.report(database?.endsWith("shadow") ? showsSecret : inspects);
  }),
};
