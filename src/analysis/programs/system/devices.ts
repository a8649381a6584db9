import { changesLocal, defineEffect, inspects, withWording } from "../../model/effects.ts";
import { joinValues } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable } from "../../spec/spec.ts";

// Mobile devices and their simulators.

const entersDevice = defineEffect("system:entersDevice", "medium", "execution");
const changesDevice = defineEffect("system:changesDevice", "medium", "system_change");
const erasesDevice = defineEffect("system:erasesDevice", "high", "deletion");
const flashesPartition = { ...withWording(erasesDevice, "flashesPartition"), reason: "system:erasesDisk.reason" };
const changesConnections = withWording(changesLocal, "changesDeviceConnections");
const clearsApp = defineEffect("system:clearsApp", "high", "deletion");
const removesApp = defineEffect("system:removesApp", "high", "deletion");

function analyseAdbShell(invocation: ProgramInvocation): void {
  const executionHost = { name: invocation.getOptionValue("-s")?.text ?? "Android", type: "container" } as const;
  invocation.report(invocation.operands.length > 0 ? entersDevice : withWording(entersDevice, "opensDeviceShell"));
  const command = joinValues(invocation.operands, " ");
  // `cmd package` is `pm`, and `run-as APP` only changes the user.
  const text = command.text.replace(/^cmd package /, "pm ").replace(/^run-as [\w.]+ /, "");
  if (text) invocation.runShell({ ...command, text }, { executionHost });
}

/** The destination may be a directory. */
function analyseAdbPull(invocation: ProgramInvocation): void {
  const [source, ...destinations] = invocation.operands;
  invocation.report(withWording(inspects, "downloadsData"), source ? [source] : []);
  for (const destination of destinations) invocation.overwrite(destination, undefined, { wording: "copiesTo" });
}

/** `unavailable` selects the simulators whose runtime is gone, which can no longer start. */
function analyseSimulatorDeletion(invocation: ProgramInvocation): void {
  const isCleanup = invocation.operands.length === 1 && invocation.operands[0]?.text === "unavailable";
  invocation.report(isCleanup ? { ...erasesDevice, risk: "medium" } : erasesDevice, invocation.targets);
}

const uninstallSpec = { ...acceptAnyOptions(removesApp, "app"), options: "--user= -k", when: { "-k": changesDevice } };

export const devicePrograms: ProgramTable = {
  adb: {
    options: "-s= -t= -H= -P= -[de]",
    unmodelledOptions: "-H",
    commands: {
      "devices version get-state get-serialno wait-for-device": defineRead("-l"),
      logcat: { ...defineRead("-v= --pid= -c|--clear"), when: { "-c": changesDevice } },
      "connect disconnect start-server kill-server": acceptAnyOptions(changesConnections, "name"),
      forward: { ...acceptAnyOptions(changesConnections, "name"), when: { "--list": inspects } },
      reverse: { ...acceptAnyOptions(changesDevice, "name"), when: { "--list": inspects } },
      "install install-multiple reboot root": acceptAnyOptions(changesDevice, "name"),
      uninstall: uninstallSpec,
      push: { operands: ["read...", "name"], effects: changesDevice },
      pull: analyseAdbPull,
      "shell exec-out": { stopAtOperand: true, effects: analyseAdbShell },
    },
  },
  // Android's package manager.
  pm: { commands: { clear: { ...acceptAnyOptions(clearsApp, "app"), options: "--user=" }, uninstall: uninstallSpec } },
  fastboot: {
    options: "-s=",
    commands: {
      "erase format flashall -w": acceptAnyOptions(erasesDevice, "name"),
      // `-w` also erases the user data.
      flash: { ...acceptAnyOptions(flashesPartition, "text"), also: { "-w": erasesDevice } },
      // Locking or unlocking the bootloader resets the device.
      "oem flashing": { commands: { "lock unlock unlock_critical": erasesDevice } },
    },
  },
  xcrun: {
    options: "--sdk|-sdk= --toolchain= -f|--find --show-sdk-path --show-sdk-version",
    stopAtOperand: true,
    effects: (invocation) => invocation.run(invocation.operands),
    when: { "--find --show-sdk-path --show-sdk-version": inspects },
  },
  simctl: {
    otherOptions: "switch",
    commands: {
      "list listapps get_app_container getenv": defineRead("-j|--json"),
      "boot bootstatus shutdown create install openurl": { operands: "text", effects: changesDevice },
      "launch terminate": { operands: ["text", "app", "text"], effects: changesDevice },
      erase: { operands: "name", effects: erasesDevice },
      delete: { operands: "name", effects: analyseSimulatorDeletion },
      uninstall: { operands: ["text", "app"], effects: removesApp },
      // A simulator's processes run on this machine, with its files.
      spawn: {
        stopAtOperand: true,
        effects: [entersDevice, (invocation) => invocation.run(invocation.operands.slice(1))],
      },
    },
  },
};
