import {
  changesLocal,
  changesSystem,
  changesSystemSetting,
  deletesData,
  inspects,
  readsRemote,
  withWording,
} from "../../model/effects.ts";
import { acceptAnyOptions, defineRead, type ProgramTable } from "../../spec/spec.ts";
import { erasesLogs } from "./services.ts";

export const informationPrograms: ProgramTable = {
  // These are read-only with any option.
  [`free uptime vmstat iostat mpstat numastat slabtop who w users last lastb pinky groups lslogins
    lscpu lsmem lsusb lsmod lsns lslocks lsipc lsscsi modinfo ipcs runlevel acpi upower
    getenforce sestatus aa-status systemd-detect-virt systemd-cgls systemd-cgtop quota
    fc-list fc-match sw_vers system_profiler vm_stat ioreg hostinfo kextstat`]: {
    raw: true,
    operandsAreData: true,
    effects: inspects,
  },
  "neofetch fastfetch": { otherOptions: "value", operands: "text", effects: inspects },
  memory_pressure: acceptAnyOptions(inspects),
  "glxinfo xdpyinfo xwininfo xlsclients": { options: "-[Bal] -root -tree", effects: inspects },
  nfsstat: { options: "-[234clmnrsvz]", effects: inspects, when: { "-z": changesLocal } },
  sensors: defineRead("-[Afju]"),
  inxi: { options: "-[AbCDFGmMnNSxz]", effects: inspects },
  lspci: defineRead("-[bDkmnvtx] -s= -d="),
  lshw: { ...defineRead("-short -json -xml -html -businfo -sanitize -C|-c|-class="), wordOptions: true },
  finger: {
    options: "-[lmps]",
    effects: (invocation) =>
      invocation.report(invocation.operands.some(({ text }) => text.includes("@")) ? readsRemote : inspects),
  },
  sar: defineRead("-[AbBdqrRSuvwW] -n= -P= -f=list -o=overwrite"),
  dmidecode: defineRead("-q -t|--type= -s|--string= --dump-bin=overwrite"),
  lastlog: { ...defineRead("-u|--user= -t|--time= -b|--before="), when: { "-C --clear -S --set": erasesLogs } },
  dmesg: {
    ...acceptAnyOptions(inspects),
    options: "-l|--level= -f|--facility= -T|--ctime -H|--human -w|--follow -[ekLPrtuxW] --color=? --since= --until=",
    when: {
      "-c -C --clear --read-clear": erasesLogs,
      "-n -D -E --console-level --console-off --console-on": changesSystem,
    },
  },
  "nvidia-smi": {
    options: `-pm|--persistence-mode= -pl|--power-limit= -lgc|-ac|-mig|-c|-e= -r|--gpu-reset -f|--filename=overwrite
      -L|--list-gpus -q|--query -i|--id= -d|--display= -l|--loop= --query-gpu= --query-compute-apps= --format=`,
    otherOptions: "switch",
    effects: inspects,
    when: { "-pm -pl -lgc -r": changesSystem },
  },
  "hostnamectl timedatectl localectl": {
    otherOptions: "switch",
    effects: inspects,
    commands: {
      "status show timesync-status list-timezones list-locales list-keymaps": inspects,
      // The operand is a switch, and not a name.
      "set-ntp set-local-rtc": (invocation) =>
        invocation.report(changesSystemSetting, [], {
          program: [invocation.name, ...invocation.operands.map(({ text }) => text)].join(" "),
        }),
      "set-hostname set-time set-timezone set-locale set-keymap": {
        operands: "name",
        // An empty operand clears the setting.
        effects: (invocation) =>
          invocation.report(
            changesSystemSetting,
            invocation.targets.filter(({ value }) => value !== ""),
          ),
      },
      hostname: (invocation) =>
        invocation.report(invocation.operands.length > 0 ? changesSystem : inspects, invocation.operands),
    },
  },
  "systemd-analyze": {
    effects: inspects,
    commands: {
      "time blame critical-chain verify security calendar plot dot cat-config": defineRead("--no-pager --user"),
    },
  },
  hwclock: { ...defineRead("-r|--show --get"), when: { "-w -s -a --systohc --hctosys --set --adjust": changesSystem } },
  ntpdate: { ...acceptAnyOptions(changesSystem), when: { "-q": readsRemote } },
  ipcrm: acceptAnyOptions(
    { ...withWording(deletesData, "removesIpcObjects"), reason: "system:changesState.reason" },
    "name",
  ),
  logrotate: {
    ...acceptAnyOptions({ ...withWording(erasesLogs, "rotatesLogs"), reason: "system:rotatesLogs.reason" }, "use"),
    options: "-m|--mail= -l|--log=overwrite -s|--state=",
    dryRun: "-d --debug",
  },
};
