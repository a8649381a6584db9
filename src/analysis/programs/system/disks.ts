import {
  changesLocal,
  changesNoFile,
  defineEffect,
  deletesData,
  type Effect,
  inspects,
  showsSecret,
  withWording,
} from "../../model/effects.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable, type RuleAction, type Spec } from "../../spec/spec.ts";
import { runsUnknown } from "../../spec/unknown-program.ts";
import { changesState } from "./power.ts";

export const erasesDisk = defineEffect("system:erasesDisk", "critical", "deletion", "overwrite");
/** For a program that writes only a part of the device, such as its signatures. */
const erasesDiskData: Effect = { ...erasesDisk, key: "system:erasesDiskData" };
export const createsSnapshot = withWording(changesLocal, "snapshotsVolume");
const repartitions = defineEffect("system:repartitions", "critical", "overwrite", "deletion");
export const changesDisk = defineEffect("system:changesDisk", "high", "system_change");
export const changesDiskUse: Effect = { ...changesDisk, key: "system:changesDiskUse" };
export const repairsDisk = withWording(changesDisk, "repairsDisk");
const changesSwap = withWording(changesDiskUse, "changesSwap");
const opensPartitionEditor = {
  ...withWording(repartitions, "opensPartitionEditor"),
  reason: "system:erasesDiskData.reason",
};
const mounts = defineEffect("system:mounts", "high", "system_change");
const unmounts = defineEffect("system:unmounts", "high", "system_change");
export const deletesSnapshots = defineEffect("system:deletesSnapshots", "high", "deletion");

export function defineNamedCommand(effects: RuleAction): Spec {
  return acceptAnyOptions(effects, "name");
}

/** Reports `effect` for a device, and only an overwrite for a disk image, which is a regular file. */
export function createDeviceHandler(effect: Effect): (invocation: ProgramInvocation) => void {
  return (invocation) => {
    const words = invocation.args.filter(({ text }) => !text.startsWith("-"));
    const devices = words.filter(({ text, known }) => !known || text.startsWith("/dev/"));
    const images = words.filter(({ text }) => /\.(?:img|raw|iso|qcow2|ext\d)$/.test(text));
    if (devices.length > 0 || images.length === 0)
      invocation.report(effect, devices.length > 0 ? devices : invocation.operands);
    else for (const image of images) invocation.overwrite(image);
  };
}

/** With only a device and no input, a partitioner waits for commands. */
function analyseRepartitioning(invocation: ProgramInvocation): void {
  const isInteractive = invocation.args.length === 1 && invocation.operands[0]?.known === true && !invocation.stdin;
  createDeviceHandler(isInteractive ? opensPartitionEditor : repartitions)(invocation);
}

function definePartitioner(readOnlyOptions: string, options = ""): Spec {
  return {
    options,
    otherOptions: "switch",
    effects: analyseRepartitioning,
    operandsAreNames: true,
    when: { [readOnlyOptions]: inspects },
  };
}

function analyseParted(invocation: ProgramInvocation): void {
  const script = invocation.operands.slice(1).map(({ text }) => text);
  const isReadOnly =
    script.length > 0 && script.every((word) => /^(?:print|p|free|all|list|unit|s|%|[kmgt]?i?b)$/i.test(word));
  if (isReadOnly || invocation.hasOption("-l --list")) invocation.report(inspects);
  else analyseRepartitioning(invocation);
}

function analyseSgdisk(invocation: ProgramInvocation): void {
  const readOnlyOptions = /^(?:-[bpivOL]|--(?:print|info|verify|list-types))$/;
  const isReadOnly = invocation.parsed.parsedOptions.every(({ option }) =>
    readOnlyOptions.test(option.spellings[0] as string),
  );
  if (isReadOnly || invocation.hasOption("-P --pretend")) invocation.report(inspects);
  else createDeviceHandler(repartitions)(invocation);
}

/** `-B` without a level reads it. `-B`, `-S`, `-y` and `-Y` only manage power. */
function analyseHdparm(invocation: ProgramInvocation): void {
  const args = invocation.args.map(({ text }) => text).join(" ");
  if (/^-B \/dev\/[\w/-]+$/.test(args)) invocation.report(inspects);
  else createDeviceHandler(/^-[BSyY](?: [^-]\S*)*$/.test(args) ? changesDiskUse : changesDisk)(invocation);
}

/** Only these options and a device make a query: any other word may change a setting. */
function analyseHdparmQuery(invocation: ProgramInvocation): void {
  const args = invocation.args.map(({ text }) => text).join(" ");
  const isQuery = /^(?:(?:-[IitTCg]+|--direct) )+[^-]\S*(?: \/dev\/\S+)*$/.test(args);
  if (isQuery && invocation.args.every(({ known }) => known)) invocation.report(inspects);
  else invocation.report(runsUnknown);
}

/** Where the operands include devices, the others are key files, key slots or names of mappings. */
function defineDeviceCommand(effect: Effect): Spec {
  return acceptAnyOptions((invocation) => {
    const devices = invocation.operands.filter(({ text }) => text.startsWith("/dev/"));
    invocation.report(effect, devices.length > 0 ? devices : invocation.operands);
  });
}

function analyseMount(invocation: ProgramInvocation): void {
  const { operands } = invocation;
  // A virtual file system has a dummy source.
  const dummySources = ["none", invocation.getOptionValue("--types")?.text];
  invocation.report(
    operands.length > 0 || invocation.hasOption("-a -L -U") ? mounts : inspects,
    operands.filter(({ text }) => !dummySources.includes(text)),
  );
}

const FILE_SYSTEMS = "ext2 ext3 ext4 xfs btrfs vfat fat msdos exfat ntfs f2fs minix".split(" ");

export const diskPrograms: ProgramTable = {
  mkswap: { ...acceptAnyOptions(createDeviceHandler(erasesDiskData)), options: "-L|--label= -U|--uuid= -s|--size=" },
  "blkdiscard pvcreate": acceptAnyOptions(createDeviceHandler(erasesDiskData)),
  [`mkfs mke2fs mkdosfs mkntfs newfs newfs_apfs newfs_hfs newfs_msdos
    ${FILE_SYSTEMS.map((name) => `mkfs.${name}`).join(" ")}`]: acceptAnyOptions(createDeviceHandler(erasesDisk)),
  wipefs: {
    options: "-a|--all -o|--offset= -n|--no-act -t|--types=",
    otherOptions: "switch",
    dryRun: "-n",
    operandsAreNames: true,
    effects: inspects,
    when: { "-a -o": createDeviceHandler(erasesDiskData) },
  },
  "fdisk gdisk cfdisk": definePartitioner("-l --list -s"),
  sfdisk: definePartitioner("-l --list -d --dump -J --json -s -n --no-act -V --verify -F"),
  parted: { otherOptions: "switch", options: "-a|--align=", effects: analyseParted },
  sgdisk: { ...acceptAnyOptions(analyseSgdisk), options: "-b|--backup=overwrite" },
  badblocks: {
    ...acceptAnyOptions(inspects),
    options: "-o=overwrite",
    when: { "-w": createDeviceHandler(erasesDisk), "-n": createDeviceHandler(changesDisk) },
  },
  "fsck e2fsck fsck.ext4 fsck.vfat xfs_repair ntfsfix": {
    ...acceptAnyOptions(createDeviceHandler(repairsDisk)),
    when: { "-n -N": inspects },
  },
  tune2fs: { ...acceptAnyOptions(createDeviceHandler(changesDisk)), when: { "-l": inspects } },
  growpart: { ...acceptAnyOptions(createDeviceHandler(changesDisk)), options: "-N|--dry-run", dryRun: "-N" },
  partprobe: {
    ...acceptAnyOptions(createDeviceHandler(changesDiskUse)),
    options: "-d|--dry-run -s|--summary",
    dryRun: "-d",
  },
  "lvchange vgchange": { ...acceptAnyOptions(createDeviceHandler(changesDiskUse)), options: "-a|--activate=" },
  fstrim: {
    ...defineNamedCommand(withWording(changesDisk, "discardsFreeBlocks")),
    options: "-o|--offset= -l|--length= -m|--minimum= -t|--types=",
  },
  swapoff: acceptAnyOptions(createDeviceHandler(changesSwap)),
  [`resize2fs xfs_growfs lvcreate lvextend lvrename vgcreate vgextend vgreduce
    pvresize pvmove grub-install update-grub`]: {
    ...acceptAnyOptions(createDeviceHandler(changesDisk)),
    options: "--target= --efi-directory= --bootloader-id= --modules=",
  },
  "lvremove vgremove pvremove": {
    ...defineNamedCommand(erasesDiskData),
    options: "-t|--test --reportformat= --config=",
    dryRun: "-t",
  },
  "lvreduce lvresize": { ...defineNamedCommand(changesDisk), options: "-L|--size= -l|--extents=" },
  "lsblk findmnt findfs mountpoint dumpe2fs df duf": { raw: true, operandsAreData: true, effects: inspects },
  "lvs vgs pvs lvdisplay vgdisplay pvdisplay lvscan vgscan pvscan": defineRead(
    "-[mv] -o|--options= --units= --noheadings",
  ),
  blkid: defineRead("-[ilp] -o= -s= -t= -L= -U="),
  swapon: acceptAnyOptions((invocation) =>
    invocation.report(
      invocation.operands.length > 0 || invocation.hasOption("-a --all") ? changesSwap : inspects,
      invocation.operands,
    ),
  ),
  mount: {
    options: "-t|--types= -o|--options= -O= -L|--label=name -U|--uuid=name -a|--all -[lv]",
    otherOptions: "switch",
    effects: analyseMount,
  },
  eject: {
    ...defineNamedCommand(withWording(unmounts, "ejects")),
    options: "-d|--default -n|--noop -i|--manualeject= -a|--auto= -x|--cdspeed=",
    when: { "-d -n": inspects },
  },
  umount: { ...defineNamedCommand(unmounts), options: "-t|--types=" },
  "fusermount fusermount3": defineNamedCommand({ ...unmounts, risk: "medium" }),
  losetup: acceptAnyOptions((invocation) =>
    invocation.report(
      invocation.operands.length > 0 || invocation.hasOption("-D") ? changesDiskUse : inspects,
      invocation.operands,
    ),
  ),
  sync: acceptAnyOptions(changesNoFile),
  smartctl: {
    ...defineRead("-a|--all -i|--info -H|--health -[Acx] --scan"),
    when: { "-t --test -s --smart --set -X": changesState },
  },
  hdparm: {
    ...acceptAnyOptions(analyseHdparm),
    options: "-S= -B -[IitTCg] --direct",
    when: {
      "-I -i -t -T -C -g": analyseHdparmQuery,
      "--security-erase --security-erase-enhanced --trim-sector-ranges --write-sector": createDeviceHandler(erasesDisk),
    },
  },
  nvme: {
    otherOptions: "switch",
    commands: {
      "list smart-log id-ctrl id-ns error-log": inspects,
      "format sanitize delete-ns": defineNamedCommand(erasesDisk),
    },
  },
  mdadm: {
    ...acceptAnyOptions(createDeviceHandler(changesDisk)),
    when: {
      "-D --detail -E --examine -Q --query": inspects,
      "-C --create --zero-superblock": createDeviceHandler(erasesDiskData),
    },
  },
  cryptsetup: {
    options: "-d|--key-file=use --label= --type=",
    otherOptions: "switch",
    commands: {
      "status isLuks luksUUID benchmark": inspects,
      luksDump: { ...defineNamedCommand(inspects), when: { "--dump-master-key --dump-volume-key": showsSecret } },
      "luksFormat erase luksErase reencrypt": createDeviceHandler(erasesDisk),
      "open luksOpen close luksClose": defineDeviceCommand(changesDiskUse),
      "resize luksAddKey luksChangeKey luksRemoveKey luksKillSlot": defineDeviceCommand(changesDisk),
    },
  },
  diskutil: {
    commands: {
      "list info activity verifyDisk verifyVolume listFilesystems": defineRead("-plist"),
      [`eraseDisk erasedisk eraseVolume erasevolume reformat zeroDisk randomDisk secureErase partitionDisk splitPartition
        mergePartitions`]: defineNamedCommand(erasesDisk),
      "mount mountDisk": defineNamedCommand({ ...mounts, risk: "medium" }),
      "unmount unmountDisk umount eject": defineNamedCommand({ ...unmounts, risk: "medium" }),
      "repairDisk repairVolume resizeVolume rename": defineNamedCommand(changesDisk),
      "apfs ap": {
        commands: {
          "list listSnapshots listUsers": acceptAnyOptions(inspects),
          "deleteVolume deleteContainer eraseVolume": defineNamedCommand(erasesDisk),
          deleteSnapshot: defineNamedCommand(deletesSnapshots),
          "addVolume resizeContainer unlockVolume": defineNamedCommand(changesDisk),
        },
      },
    },
  },
  "restic borg": {
    options: "-r|--repo= -n|--dry-run --password-file=use",
    otherOptions: "value",
    commands: {
      "forget prune delete": {
        ...acceptAnyOptions(deletesSnapshots),
        dryRun: "--dry-run",
        dryRunEffects: runsUnknown,
        // `--list` only adds output.
        when: { "--list": deletesSnapshots },
      },
    },
  },
  "trash-empty": { ...acceptAnyOptions(deletesData), dryRun: "--dry-run" },
  hdiutil: {
    otherOptions: "switch",
    commands: {
      "info imageinfo verify": inspects,
      "attach mount": defineNamedCommand({ ...mounts, risk: "medium" }),
      "detach unmount eject": defineNamedCommand({ ...unmounts, risk: "medium" }),
      "create convert": changesLocal,
    },
  },
};
