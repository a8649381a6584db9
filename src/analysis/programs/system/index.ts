import type { ProgramTable } from "../../spec/spec.ts";
import { accountPrograms } from "./accounts.ts";
import { desktopPrograms } from "./desktop.ts";
import { devicePrograms } from "./devices.ts";
import { diskPrograms } from "./disks.ts";
import { firewallPrograms } from "./firewalls.ts";
import { informationPrograms } from "./information.ts";
import { launcherPrograms } from "./launchers.ts";
import { macosPrograms } from "./macos.ts";
import { networkPrograms } from "./network.ts";
import { networkDiagnosticPrograms } from "./network-diagnostics.ts";
import { outboundPrograms } from "./outbound.ts";
import { systemPackageManagers } from "./packages.ts";
import { powerPrograms } from "./power.ts";
import { processPrograms } from "./processes.ts";
import { schedulerPrograms } from "./scheduling.ts";
import { servicePrograms } from "./services.ts";
import { storagePoolPrograms } from "./storage-pools.ts";
import { userPackageManagers } from "./user-packages.ts";

/** Process, service, package, disk, account and network administration programs, in lookup order. */
export const system: readonly (() => ProgramTable)[] = [
  () => processPrograms,
  () => informationPrograms,
  () => networkPrograms,
  () => networkDiagnosticPrograms,
  () => servicePrograms,
  () => schedulerPrograms,
  () => powerPrograms,
  () => systemPackageManagers,
  () => userPackageManagers,
  () => devicePrograms,
  () => launcherPrograms,
  () => diskPrograms,
  () => storagePoolPrograms,
  () => accountPrograms,
  () => firewallPrograms,
  () => outboundPrograms,
  () => desktopPrograms,
  () => macosPrograms,
];
