import { changesLocal, type Effect, inspects, withWording } from "../../model/effects.ts";
import type { Value } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { defineRead, type ProgramTable } from "../../spec/spec.ts";
import { runsUnknown } from "../../spec/unknown-program.ts";
import {
  changesDisk,
  changesDiskUse,
  createDeviceHandler,
  createsSnapshot,
  defineNamedCommand,
  deletesSnapshots,
  erasesDisk,
  repairsDisk,
} from "./disks.ts";

// File systems that manage their own devices and snapshots.

const destroysDataset: Effect = {
  ...withWording(erasesDisk, "deletesStoredData"),
  reason: "system:erasesDiskData.reason",
};

function analyseZfsDestroy(invocation: ProgramInvocation): void {
  invocation.report(
    invocation.operands.every(({ text }) => /[@#]/.test(text)) ? deletesSnapshots : destroysDataset,
    invocation.operands,
  );
}

/** Properties and the keywords of a pool's layout are not disks. */
function analyseZfsChange(invocation: ProgramInvocation): void {
  const isKeyword = ({ text }: Value): boolean => /=|^(?:mirror|d?raidz?\d?|cache|log|spare|special|dedup)$/.test(text);
  invocation.report(
    changesDisk,
    invocation.operands.filter((operand) => !isKeyword(operand)),
  );
}

export const storagePoolPrograms: ProgramTable = {
  "zfs zpool": {
    otherOptions: "switch",
    commands: {
      "list get status iostat history diff version holds": defineRead("-[Hprv] -o= -t="),
      "snapshot snap": defineNamedCommand(createsSnapshot),
      hold: defineNamedCommand(changesLocal),
      scrub: defineNamedCommand(withWording(changesLocal, "scrubsVolume")),
      destroy: { dryRun: "-n", effects: analyseZfsDestroy },
      rollback: defineNamedCommand(deletesSnapshots),
      labelclear: defineNamedCommand(erasesDisk),
      "create set rename clone receive recv add attach detach replace remove": {
        options: "-o= -O= -V= -m=",
        effects: analyseZfsChange,
      },
      "mount unmount export online offline": defineNamedCommand(changesDiskUse),
      // Without a pool or `-a`, it lists the pools that could be imported.
      import: defineNamedCommand((invocation) =>
        invocation.report(invocation.args.length > 0 ? changesDiskUse : inspects, invocation.targets),
      ),
    },
  },
  btrfs: {
    otherOptions: "switch",
    commands: {
      // Any unambiguous prefix selects a subcommand.
      "subvolume subvol sub su": {
        commands: {
          "show list": defineRead("-[hs]"),
          create: defineNamedCommand(changesLocal),
          snapshot: defineNamedCommand(createsSnapshot),
          "delete del de d": defineNamedCommand(withWording(deletesSnapshots, "deletesStoredData")),
        },
      },
      "check ch c": {
        effects: runsUnknown,
        when: { "--repair --init-csum-tree --init-extent-tree": createDeviceHandler(repairsDisk) },
      },
      "rescue resc": changesDisk,
      "filesystem fi device dev scrub balance": {
        commands: {
          "show df du usage list stats status": defineRead("-[hs]"),
          "resize defragment add remove delete del start cancel": defineNamedCommand(changesDisk),
        },
      },
    },
  },
};
