import {
  changesLocal,
  changesSystem,
  deletesData,
  elevates,
  endsProcess,
  endsProcessesByName,
  inspects,
  showsSecret,
} from "../../../model/effects.ts";
import { createUnknownValue, joinValues, mergeTaint, type Value } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { RuleAction, RuleHandler } from "../../../spec/spec.ts";
import { splitCommandLine } from "../../cmd/words.ts";
import {
  allowsScripts,
  changesAccounts,
  erasesDisk,
  installsService,
  opensDocument,
  removesTask,
  schedulesTask,
  shutsDown,
  startsService,
  stopsService,
  weakensProtection,
} from "../effects.ts";
import { runNative } from "../native.ts";
import type { Cmdlet, CmdletTable } from "./bind.ts";

/** A cmdlet whose `effects` do not depend on its parameters. The parameter `names` supplies their targets. */
function defineFixedEffectCmdlet(effects: RuleAction, names = "-Name"): Cmdlet {
  const primaryParameter = names.split("|")[0];
  return {
    options: `${names}=name`,
    otherOptions: "value",
    positional: primaryParameter,
    pipelineParameter: primaryParameter,
    effects,
  };
}

const printNames: RuleHandler = (call) => {
  const names = call.getOptionValues("-Name -Id");
  const listing = names.length > 0 ? joinValues(names, ", ") : createUnknownValue("*");
  const listsProcesses = call.name === "Get-Process" && !call.hasOption("-Id");
  call.print(listsProcesses ? { ...listing, taint: mergeTaint(listing.taint, { listsProcesses }) } : listing);
};

function stopProcesses(call: ProgramInvocation): void {
  const isId = (value: Value): boolean => /^\d+$/.test(value.text);
  const explicitIds = call.getOptionValues("-Id");
  if (explicitIds.some(({ taint }) => taint?.listsProcesses)) {
    call.report(endsProcessesByName);
    return;
  }
  const objects =
    explicitIds.length + call.getOptionValues("-Name").length > 0 ? [] : call.getOptionValues("-InputObject");
  const ids = [...explicitIds, ...objects.filter(isId)];
  const names = [...call.getOptionValues("-Name"), ...objects.filter((value) => !isId(value))];
  if (ids.length > 0) call.report(endsProcess, ids);
  if (names.length > 0 || ids.length === 0)
    call.report(endsProcessesByName, names.length > 0 ? names : [createUnknownValue("-Name")]);
}

function startProcess(call: ProgramInvocation): void {
  const program = call.getOptionValue("-FilePath") ?? createUnknownValue("-FilePath");
  const root = /^runas/i.test(call.getOptionValue("-Verb")?.text ?? "") || undefined;
  if (root || call.hasOption("-Credential")) call.report(elevates);
  if (/^https?:|\.(?:html?|pdf|md|txt|png|sln)$|^\.$/i.test(program.text)) {
    call.report(opensDocument, [program]);
    return;
  }
  const words = call.getOptionValues("-ArgumentList").flatMap(splitCommandLine);
  runNative(call.createChildContext(call.name, { root, cwd: call.getOptionValue("-WorkingDirectory") }), [
    program,
    ...words,
  ]);
}

export const systemCmdlets: CmdletTable = {
  "Get-Process gps ps Get-Service gsv Get-ScheduledTask": {
    options: "-Name|-TaskName= -Id= -DisplayName= -TaskPath= -IncludeUserName",
    otherOptions: "value",
    positional: "-Name",
    effects: [inspects, printNames],
  },
  "Stop-Process spps kill": {
    options: "-Id|-PID= -Name|-ProcessName= -InputObject= -Force",
    positional: "-Id",
    pipelineParameter: "-InputObject",
    effects: stopProcesses,
  },
  "Start-Process saps start Invoke-Item ii": {
    options: `-FilePath|-Path= -ArgumentList|-Args= -Verb= -WorkingDirectory= -Credential= -Wait -NoNewWindow -WindowStyle=
      -RedirectStandardOutput=overwrite -RedirectStandardError=overwrite -RedirectStandardInput=read`,
    positional: "-FilePath -ArgumentList",
    effects: startProcess,
  },
  "Invoke-CimMethod Invoke-WmiMethod": {
    options: "-MethodName|-Name=",
    otherOptions: "value",
    effects: (call) =>
      /^terminate$/i.test(call.getOptionValue("-Name")?.text ?? "")
        ? call.report(endsProcessesByName, [call.stdin ?? createUnknownValue("-Query")])
        : void call.checkCode(createUnknownValue("…")),
  },
  "Start-Service sasv Resume-Service Start-ScheduledTask": defineFixedEffectCmdlet(
    startsService,
    "-Name|-DisplayName|-TaskName",
  ),
  "Stop-Service spsv Restart-Service Suspend-Service Stop-Website Stop-IISSite Stop-WebAppPool":
    defineFixedEffectCmdlet(stopsService, "-Name|-DisplayName"),
  "New-Service Set-Service": defineFixedEffectCmdlet(installsService),
  "Register-ScheduledTask Set-ScheduledTask Enable-ScheduledTask Register-ScheduledJob": defineFixedEffectCmdlet(
    schedulesTask,
    "-TaskName|-Name",
  ),
  "Unregister-ScheduledTask Disable-ScheduledTask Remove-Service": defineFixedEffectCmdlet(
    removesTask,
    "-TaskName|-Name",
  ),
  "Set-MpPreference Add-MpPreference": defineFixedEffectCmdlet(
    weakensProtection,
    "-ExclusionPath|-ExclusionProcess|-ExclusionExtension",
  ),
  "Set-NetFirewallProfile New-NetFirewallRule Set-NetFirewallRule Disable-NetFirewallRule Remove-NetFirewallRule Disable-BitLocker Enable-PSRemoting Import-Certificate New-SmbShare":
    defineFixedEffectCmdlet(weakensProtection, "-DisplayName|-Name"),
  "Set-ExecutionPolicy": {
    options: "-ExecutionPolicy= -Scope= -Force",
    positional: "-ExecutionPolicy -Scope",
    effects: (call) =>
      call.report(/^process$/i.test(call.getOptionValue("-Scope")?.text ?? "") ? allowsScripts : weakensProtection),
  },
  "Format-Volume Clear-Disk Remove-Partition Initialize-Disk": defineFixedEffectCmdlet(
    erasesDisk,
    "-DriveLetter|-Number|-DiskNumber",
  ),
  "Clear-RecycleBin Clear-EventLog Remove-EventLog Remove-VM Remove-AppxPackage": defineFixedEffectCmdlet(
    deletesData,
    "-Name|-LogName|-Package",
  ),
  "Restart-Computer Stop-Computer": { otherOptions: "value", effects: shutsDown },
  "New-LocalUser Set-LocalUser Remove-LocalUser Enable-LocalUser Disable-LocalUser Add-LocalGroupMember Remove-LocalGroupMember":
    defineFixedEffectCmdlet(changesAccounts, "-Name|-Member|-Group"),
  "Enable-WindowsOptionalFeature Disable-WindowsOptionalFeature Install-WindowsFeature Uninstall-WindowsFeature Add-WindowsCapability Rename-Computer Set-Date Set-DnsClientServerAddress Disable-NetAdapter New-NetIPAddress Resize-Partition":
    defineFixedEffectCmdlet(changesSystem, "-Name|-FeatureName"),
  "Get-Secret Get-StoredCredential Get-AzKeyVaultSecret Get-AzAccessToken Get-AzStorageAccountKey Get-SECSecretValue ConvertFrom-SecureString Export-PfxCertificate Get-Credential":
    { ...defineFixedEffectCmdlet(showsSecret), pipelineParameter: undefined },
  "Set-Clipboard Get-Clipboard Clear-DnsClientCache Stop-Job Remove-Job": {
    otherOptions: "value",
    effects: changesLocal,
  },
  "Import-Module ipmo Add-Type": {
    options: "-Name|-Path|-TypeDefinition|-AssemblyName=",
    otherOptions: "value",
    positional: "-Name",
    effects: (call) => call.recordUnknown("shell:unknown.code"),
  },
};
