import { inspects, processesText } from "../../../model/effects.ts";
import {
  collectTaint,
  createLiteral,
  createToken,
  createUnknownValue,
  joinValues,
  mergeTaint,
} from "../../../model/value.ts";
import type { RuleHandler } from "../../../spec/spec.ts";
import type { Cmdlet, CmdletTable } from "./bind.ts";

const defineDataCmdlet = (effects: Cmdlet["effects"]): Cmdlet => ({
  options: "-InputObject=",
  otherOptions: "value",
  operandsAreData: true,
  readOnly: true,
  positional: "-InputObject",
  effects,
});

/** Not read-only: other parameters can query a remote computer, open a browser or clear the data. */
const systemQueryCmdlet: Cmdlet = {
  ...defineDataCmdlet([
    inspects,
    (call) => {
      if (call.args.some(({ text }) => /\bwin32_process\b/i.test(text)))
        call.taint = mergeTaint(call.taint, { listsProcesses: true });
    },
  ]),
  readOnly: false,
  options: `-InputObject= -Name= -Id= -ClassName|-Class= -Namespace= -Query= -Filter= -Property= -LogName= -MaxEvents= -Newest=
    -FilterHashtable= -LocalPort= -State= -AddressFamily= -PSProvider= -CommandType= -Module= -Scope= -Group= -FeatureName=
    -List -ListAvailable -All -Full -Detailed -Examples -Syntax -ValueOnly`,
};

const filterInput: RuleHandler = (call) => {
  const { stdin } = call;
  if (stdin?.selection) call.print({ ...stdin, selection: { ...stdin.selection, filtered: true } });
  else if (stdin) call.print(stdin.glob ? stdin : createUnknownValue(stdin.text, stdin.taint));
};

const printInput: RuleHandler = (call) => {
  const values = call.getOptionValues("-InputObject");
  call.print(values.length > 0 ? joinValues(values, "\n") : (call.stdin ?? createLiteral("")));
};

/** Cmdlets that only inspect, compute or print. */
export const dataCmdlets: CmdletTable = {
  "Write-Output echo write Write-Host Out-Host oh Out-String Write-Error Write-Warning Write-Verbose Write-Information Write-Debug":
    defineDataCmdlet([processesText, printInput]),
  "Where-Object where ? Select-Object select Sort-Object sort Get-Unique gu": defineDataCmdlet([
    processesText,
    filterInput,
  ]),
  "Measure-Object measure": defineDataCmdlet([processesText, (call) => call.print(createToken("$(Measure-Object)"))]),
  "Out-Null Start-Sleep sleep Clear-Host cls clear Write-Progress Set-StrictMode": defineDataCmdlet((call) =>
    call.print(""),
  ),
  [`Format-Table ft Format-List fl Format-Wide fw Format-Custom Group-Object group Compare-Object compare diff ConvertTo-Json
    ConvertFrom-Json ConvertTo-Csv ConvertFrom-Csv ConvertTo-Xml ConvertTo-Html ConvertFrom-StringData ConvertTo-SecureString Get-Member gm
    Add-Member Join-String Test-Json New-TimeSpan Measure-Command New-ScheduledTaskAction New-ScheduledTaskTrigger
    New-ScheduledTaskPrincipal New-ScheduledTaskSettingsSet`]: defineDataCmdlet([
    processesText,
    (call) =>
      call.print(
        createUnknownValue(`$(${call.name})`, collectTaint([call.stdin, ...call.getOptionValues("-InputObject")])),
      ),
  ]),
  "Get-Date Get-Random New-Guid": defineDataCmdlet([inspects, (call) => call.print(createToken(`$(${call.name})`))]),
  [`Get-Command gcm Get-Help help man Get-Alias gal Get-Module Get-InstalledModule Get-Package Get-Host Get-Culture Get-TimeZone Get-Uptime
    Get-ComputerInfo Get-PSDrive Get-Volume Get-Disk Get-Partition Get-PhysicalDisk Get-HotFix Get-ExecutionPolicy Get-CimInstance gcim
    Get-WmiObject gwmi Get-NetTCPConnection Get-NetUDPEndpoint Get-NetIPAddress Get-NetIPConfiguration Get-NetAdapter Get-NetRoute
    Get-NetFirewallRule Get-NetFirewallProfile Get-DnsClientServerAddress Get-EventLog Get-WinEvent Get-Counter Get-LocalUser Get-LocalGroup
    Get-LocalGroupMember Get-ScheduledTaskInfo Get-MpPreference Get-MpComputerStatus Get-AppxPackage Get-WindowsOptionalFeature Get-Job
    Receive-Job Wait-Job Wait-Process Get-History Get-Variable Get-SmbShare Get-VM Get-Printer`]: systemQueryCmdlet,
};
