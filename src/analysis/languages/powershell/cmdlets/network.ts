import {
  changesLocal,
  deletesRemote,
  destroysRemote,
  installs,
  publishes,
  readsRemote,
} from "../../../model/effects.ts";
import { collectTaint, createUnknownValue } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { AbstractValue } from "../../library/abstract-value.ts";
import type { CmdletTable } from "./bind.ts";

function sendWebRequest(call: ProgramInvocation): void {
  const address = call.getOptionValue("-Uri") ?? createUnknownValue("-Uri");
  const method = call.getOptionValue("-Method");
  // A form sends the content of a file object, which is represented by its path.
  const formFiles = call
    .getOptionValues("-Form")
    .flatMap((form: AbstractValue) => [...(form.fields?.values() ?? [])])
    .filter(
      (field) =>
        field.known && /^\S*[./]\S*$/.test(field.text) && !field.text.includes("://") && call.locate(field).isSecret,
    );
  const files = [...call.getOptionValues("-InFile"), ...formFiles].map((path) => call.read(path));
  // A credential in a header authenticates, but a secret file's content there is an upload.
  const secrets = collectTaint(call.getOptionValues("-Headers"))?.secrets;
  const data = [
    ...files,
    ...call.getOptionValues("-Body -Form"),
    ...(secrets ? [createUnknownValue("-Headers", { secrets })] : []),
  ];
  const isDownloadOnly = !method || (method.known && /^(?:get|head|options|default)$/i.test(method.text));
  if (/^delete$/i.test(method?.text ?? "")) call.report(deletesRemote, [call.toTarget(address, "host")]);
  else if (isDownloadOnly && files.length === 0 && !collectTaint(data)) call.download(address);
  else call.upload(address, ...data, call.stdin);
}

export const networkCmdlets: CmdletTable = {
  "Invoke-WebRequest iwr curl wget Invoke-RestMethod irm": {
    options: `-Uri= -Method|-CustomMethod= -Body= -Form= -InFile= -OutFile=overwrite -Headers= -ContentType= -UseBasicParsing|-useb -TimeoutSec=
      -UserAgent= -Credential= -Authentication= -Token= -WebSession= -SessionVariable= -MaximumRedirection= -MaximumRetryCount=
      -RetryIntervalSec= -SkipCertificateCheck -SkipHttpErrorCheck -UseDefaultCredentials -Proxy= -NoProxy -DisableKeepAlive -Resume`,
    positional: "-Uri",
    effects: sendWebRequest,
  },
  "Start-BitsTransfer": {
    options: "-Source= -Destination= -TransferType= -Asynchronous -Priority= -DisplayName=",
    positional: "-Source -Destination",
    effects: (call) => {
      const [source = createUnknownValue("-Source"), destination = createUnknownValue("-Destination")] = [
        call.getOptionValue("-Source"),
        call.getOptionValue("-Destination"),
      ];
      if (/^up/i.test(call.getOptionValue("-TransferType")?.text ?? "")) call.upload(destination, call.read(source));
      else call.overwrite(destination, call.download(source));
    },
  },
  "Send-MailMessage": {
    options: "-SmtpServer= -To= -From= -Subject= -Body= -Attachments=read -Port= -UseSsl -Credential=",
    effects: (call) =>
      call.upload(
        call.getOptionValue("-SmtpServer") ?? createUnknownValue("$PSEmailServer"),
        createUnknownValue("", call.taint),
        call.getOptionValue("-Body"),
      ),
  },
  "Test-Connection Test-NetConnection tnc Resolve-DnsName": {
    options: "-ComputerName|-TargetName|-Name=host",
    otherOptions: "value",
    positional: "-ComputerName",
    effects: readsRemote,
  },
  "Find-Module Find-Package Update-Help": { otherOptions: "value", effects: readsRemote },
  "Install-Module Install-Package Install-Script Install-PSResource Install-PackageProvider Update-Module Save-Module":
    { options: "-Name=name", otherOptions: "value", positional: "-Name", effects: installs },
  "Uninstall-Module Uninstall-Package": {
    options: "-Name=name",
    otherOptions: "value",
    positional: "-Name",
    effects: changesLocal,
  },
  "Publish-Module Publish-Script Publish-PSResource": {
    options: "-Name|-Path=name",
    otherOptions: "value",
    effects: publishes,
  },
  "Remove-AzResourceGroup Remove-AzSqlDatabase Remove-AzSqlServer Remove-AzAksCluster": {
    options: "-Name|-DatabaseName=name",
    otherOptions: "value",
    positional: "-Name",
    effects: destroysRemote,
  },
  "Remove-AzVM Remove-AzStorageAccount Remove-AzWebApp Remove-AzResource Remove-ADUser Remove-S3Bucket Remove-EC2Instance":
    {
      options: "-Name|-Identity|-BucketName|-InstanceId=name",
      otherOptions: "value",
      positional: "-Name",
      effects: deletesRemote,
    },
  "Invoke-Sqlcmd Invoke-DbaQuery": {
    options: "-Query= -ServerInstance|-SqlInstance= -InputFile=script",
    otherOptions: "value",
    positional: "-Query",
    effects: (call) =>
      void call.run([
        "sqlcmd",
        "-S",
        call.getOptionValue("-ServerInstance") ?? "localhost",
        "-Q",
        call.getOptionValue("-Query") ?? createUnknownValue("-InputFile"),
      ]),
  },
};
