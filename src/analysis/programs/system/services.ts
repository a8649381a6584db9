import {
  changesLocal,
  changesSystem,
  changesSystemSetting,
  defineEffect,
  deletesData,
  type Effect,
  inspects,
  listens,
  mayShowSecret,
  persists,
  showsHelp,
  withWording,
} from "../../model/effects.ts";
import { runRuleAction } from "../../spec/apply.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import {
  acceptAnyOptions,
  defineRead,
  indexTable,
  type ProgramTable,
  type RuleAction,
  type Spec,
} from "../../spec/spec.ts";
import { reportHeuristicEffects } from "../../spec/unknown-program.ts";
import { printEnvironment } from "../core/printing.ts";
import { cancelsShutdown, changesState, powersOff } from "./power.ts";
import { endsLoginSessions } from "./processes.ts";

export const startsService = defineEffect("system:startsService", "medium", "execution");
export const stopsService = defineEffect("system:stopsService", "high", "process_termination");
export const restartsService = defineEffect("system:restartsService", "high", "process_termination");
export const enablesService = defineEffect("system:enablesService", "high", "persistence");
export const erasesLogs = defineEffect("system:erasesLogs", "high", "deletion");
export const disablesService = defineEffect("system:disablesService", "high", "system_change");
const reloadsOrRestarts = defineEffect("system:reloadsOrRestarts", "high", "process_termination");
const reloadsService = defineEffect("system:reloadsService", "medium", "system_change");
const changesServiceState: Effect = { ...changesState, reason: "system:disablesService.reason" };
const appliesPresets = { ...enablesService, reason: changesServiceState.reason };
export const changesEnvironment = withWording(changesServiceState, "changesServiceEnvironment");

function defineNamedCommand(effects: RuleAction): Spec {
  return { operands: "name", effects };
}

/** Lowers `effect` to medium risk for user services that are named individually. */
export function createUserServiceHandler(effect: Effect): (invocation: ProgramInvocation) => void {
  return (invocation) => {
    const affectsAllServices =
      invocation.hasOption("--all") ||
      invocation.operands.length === 0 ||
      invocation.operands.some(({ text }) => /^all$|\*/.test(text));
    invocation.report(
      affectsAllServices ? effect : { ...effect, risk: "medium" },
      invocation.targets.filter(({ value }) => value !== "all"),
    );
  };
}

function defineServiceChange(effect: Effect): Spec {
  return defineNamedCommand(withWording(effect, "changesService"));
}

function defineUnitCommand(effect: Effect): Spec {
  return { operands: "name", effects: effect, when: { "--user": createUserServiceHandler(effect) } };
}

function analyseUnitStart(invocation: ProgramInvocation): void {
  const hasPowerTarget = invocation.operands.some(({ text }) =>
    /^(?:poweroff|reboot|halt|kexec|suspend|hibernate)\.target$/.test(text),
  );
  if (hasPowerTarget) invocation.report(powersOff);
  else invocation.report(startsService, invocation.targets);
}

function analyseUnitKill(invocation: ProgramInvocation): void {
  const sendsSignal = withWording(stopsService, "sendsSignal");
  // `--signal=help` lists the signals.
  if (invocation.getOptionValue("--signal")?.text === "help") invocation.report(inspects);
  else runRuleAction(invocation, invocation.hasOption("--user") ? createUserServiceHandler(sendsSignal) : sendsSignal);
}

/** Only `NAME=VALUE` sets a variable. */
function analyseEnvironmentAssignment(invocation: ProgramInvocation): void {
  invocation.report(
    changesEnvironment,
    invocation.operands.filter(({ known, text }) => !known || text.includes("=")),
  );
}

function analysePowerCommand(invocation: ProgramInvocation): void {
  const time = invocation.getOptionValue("--when")?.text;
  if (time === "cancel") invocation.report(cancelsShutdown);
  else invocation.report(time === "show" ? { ...inspects, risk: "medium" } : powersOff);
}

/** Without a selection, `show` prints every property, including `Environment`. */
function analyseUnitProperties(invocation: ProgramInvocation): void {
  const properties = invocation.getOptionValues("--property -P");
  const mayShowEnvironment =
    properties.length === 0 || properties.some(({ text, known }) => !known || /^$|Environment|Credential/.test(text));
  invocation.report(mayShowEnvironment ? mayShowSecret : inspects);
}

const systemctl: Spec = {
  options: `--user --system --global --now -f|--force -q|--quiet -a|--all -l|--full --no-pager --no-legend --no-block --plain
    --failed --value --runtime --wait --reverse --dry-run -t|--type= --state= -p|--property= -P= -n|--lines= -o|--output=
    -s|--signal= --kill-whom= --preset-mode= -H|--host=host -M|--machine=name --version -h|--help`,
  help: "--help",
  effects: inspects,
  commands: {
    [`status is-active is-enabled is-failed is-system-running get-default list-units list-unit-files list-timers
      list-paths list-machines list-automounts list-sockets list-jobs list-dependencies`]: defineRead(
      "--show-types --after --before",
    ),
    show: { ...defineRead(), effects: analyseUnitProperties },
    cat: acceptAnyOptions(mayShowSecret, "text"),
    "show-environment": (invocation) => printEnvironment(invocation),
    help: { operands: "text", effects: showsHelp },
    start: defineNamedCommand(analyseUnitStart),
    stop: defineUnitCommand(stopsService),
    kill: defineNamedCommand(analyseUnitKill),
    freeze: defineUnitCommand(withWording(stopsService, "changesService")),
    "restart try-restart condrestart": defineUnitCommand(restartsService),
    "reload-or-restart try-reload-or-restart force-reload": defineUnitCommand(reloadsOrRestarts),
    "reload daemon-reload daemon-reexec": defineNamedCommand(reloadsService),
    "reset-failed": defineServiceChange(reloadsService),
    "enable reenable": defineNamedCommand(enablesService),
    "link add-wants add-requires edit": defineServiceChange(enablesService),
    preset: defineServiceChange(appliesPresets),
    "preset-all": defineNamedCommand(withWording(appliesPresets, "appliesAllPresets")),
    "disable mask": { ...defineNamedCommand(disablesService), also: { "--now": stopsService } },
    "unmask revert": defineServiceChange(changesServiceState),
    "set-property": { ...defineServiceChange(changesServiceState), operands: ["name", "text"] },
    "set-environment": analyseEnvironmentAssignment,
    "unset-environment import-environment": defineNamedCommand(changesEnvironment),
    "set-default": defineNamedCommand(changesSystemSetting),
    "isolate default": defineNamedCommand(changesState),
    clean: defineNamedCommand(deletesData),
    "rescue emergency exit switch-root": stopsService,
    "poweroff reboot halt kexec soft-reboot sleep suspend hibernate hybrid-sleep suspend-then-hibernate": {
      options: "--when=",
      effects: analysePowerCommand,
    },
  },
};

const serviceActions: ProgramTable = {
  "status configtest": inspects,
  start: startsService,
  stop: stopsService,
  "restart force-reload try-restart condrestart": restartsService,
  reload: reloadsService,
  "on enable defaults": enablesService,
  "off disable remove": disablesService,
};

/** `service NAME ACTION` */
function analyseServiceCommand(invocation: ProgramInvocation): void {
  const [name, action] = invocation.operands;
  if (!name || !action) {
    if (invocation.hasOption("--full-restart")) invocation.report(restartsService, invocation.operands);
    else if (invocation.hasOption("--add --del")) invocation.report(changesSystemSetting, invocation.operands);
    else invocation.report(inspects);
    return;
  }
  const effects = indexTable(serviceActions).get(action.text)?.effects;
  invocation.targets.push(invocation.toTarget(name));
  if (effects) {
    runRuleAction(invocation, effects);
    return;
  }
  invocation.recordUnknown("shell:unknown.subcommand", { subcommand: action.text });
  reportHeuristicEffects(invocation, [action]);
}

const webServerSpec: Spec = {
  options: "-[tTvVqSM] -c|-f=use -p= -g= -s|-k=",
  unmodelledOptions: "-g -c",
  commands: { ...serviceActions, graceful: reloadsService },
  effects: (invocation) => {
    const action = invocation.getOptionValue("-s")?.text;
    if (invocation.hasOption("-t -T -v -V -S -M")) invocation.report(inspects);
    else if (!action || action === "start") invocation.report(listens);
    else
      invocation.report(/^(?:reload|reopen|graceful)$/.test(action) ? reloadsService : stopsService, [
        invocation.program,
      ]);
  },
};

export const servicePrograms: ProgramTable = {
  systemctl,
  "service rc-service invoke-rc.d update-rc.d chkconfig": {
    options: "--status-all --list -f --level= --full-restart --add --del",
    effects: analyseServiceCommand,
  },
  "rc-update": {
    effects: inspects,
    commands: {
      show: inspects,
      add: { operands: ["name", "text"], effects: enablesService },
      "del delete": { operands: ["name", "text"], effects: disablesService },
    },
  },
  "systemd-run": {
    options: `--user --scope --wait --pipe --collect -t|--pty -q|--quiet -u|--unit= -p|--property= -E|--setenv= --uid=
      --description= --working-directory=cwd --on-calendar|--on-active|--on-boot|--on-startup|--on-unit-active=`,
    stopAtOperand: true,
    effects: [startsService, (invocation) => invocation.run(invocation.operands)],
    also: { "--on-calendar": persists },
  },
  journalctl: {
    options: `-u|--unit= --user-unit= -n|--lines=? -S|--since= -U|--until= -p|--priority= -t|--identifier= -g|--grep= -o|--output=
      -b|--boot=? -f|--follow -r|--reverse -k|--dmesg -e|--pager-end -x|--catalog -q|--quiet -[al] -# --user --system --utc
      --no-pager --no-hostname --disk-usage --list-boots`,
    otherOptions: "switch",
    operandsAreData: true,
    effects: inspects,
    when: { "--vacuum-time --vacuum-size --vacuum-files": erasesLogs, "--rotate --flush --setup-keys": changesLocal },
  },
  loginctl: {
    otherOptions: "switch",
    effects: inspects,
    commands: {
      "list-sessions list-users show-session show-user session-status user-status": defineRead("-a -p="),
      "enable-linger": persists,
      "disable-linger lock-session": changesLocal,
      "terminate-session terminate-user": defineNamedCommand(endsLoginSessions),
      "kill-session kill-user": defineNamedCommand(withWording(endsLoginSessions, "sendsSignal")),
    },
  },
  pm2: {
    options: "-f|--force -s|--silent --watch --update-env --no-daemon --nostream --time --lines= --err --out",
    operandsAreNames: true,
    otherOptions: "value",
    commands: {
      "list ls l status ps logs log monit pid ping": inspects,
      // They print environment variables of the processes.
      "jlist prettylist show describe info report": { operands: "text", effects: mayShowSecret },
      start: { operands: ["name", "text"], effects: withWording(startsService, "startsInBackground") },
      "serve resurrect": { operands: "text", effects: withWording(startsService, "startsInBackground") },
      scale: { operands: ["name", "text"], effects: startsService },
      "stop delete del kill": defineNamedCommand(createUserServiceHandler(stopsService)),
      "restart reload": defineNamedCommand(createUserServiceHandler(restartsService)),
      startup: enablesService,
      "save dump": defineServiceChange(enablesService),
      "unstartup flush reset update": changesLocal,
    },
  },
  supervisorctl: {
    options: "-c|--configuration=use -s|--serverurl=host -u|--username= -p|--password=",
    commands: {
      "status tail pid avail version": defineRead("-f -#"),
      "start add": defineNamedCommand(startsService),
      "stop shutdown remove": defineNamedCommand(createUserServiceHandler(stopsService)),
      "restart reload": defineNamedCommand(createUserServiceHandler(restartsService)),
      "update reread": defineNamedCommand(reloadsService),
    },
  },
  "nginx apachectl apache2ctl httpd": webServerSpec,
  "a2enmod a2dismod a2ensite a2dissite a2enconf a2disconf": acceptAnyOptions(changesSystem, "name"),
};
