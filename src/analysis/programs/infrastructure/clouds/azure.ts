import {
  changesLocal,
  changesRemote,
  deletesRemote,
  destroysRemote,
  downloadsData,
  inspects,
  installs,
  mayReadRemote,
  mayShowSecret,
  readsRemote,
  updatesRemote,
  withWording,
} from "../../../model/effects.ts";
import type { Value } from "../../../model/value.ts";
import { reportOnHost } from "../../../runtime/report-on-host.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { ProgramTable } from "../../../spec/spec.ts";
import { dropsHostedDatabase, dropsHostedServer } from "../databases/effects.ts";
import {
  changesSettings,
  deletesUndeclared,
  deploys,
  inspectsLocally,
  installsPlugins,
  issuesKey,
  readsSecret,
  signsAccessToken,
  signsIn,
  storesSecret,
  updatesItself,
  uploadsTo,
} from "../effects.ts";
import { createRemoteHost } from "../execution-host.ts";
import { analyseObjectRemoval, analyseTransfer } from "./storage.ts";
import { type CloudRule, createVerbHandler } from "./verbs.ts";

function analyseRunCommand(invocation: ProgramInvocation): void {
  invocation.report(withWording(changesRemote, "runsOnPlatform"));
  const executionHost = createRemoteHost(invocation.getOptionValue("--name")) ?? {
    name: invocation.name,
    type: "remote",
  };
  for (const script of invocation.getOptionValues("--scripts --command --exec-command"))
    invocation.runShell(script, { executionHost });
}

function analyseRestRequest(invocation: ProgramInvocation): void {
  const method = invocation.getOptionValue("--method -m")?.text.toLowerCase() ?? "get";
  const effect = /^(?:get|head)$/.test(method) ? readsRemote : method === "delete" ? deletesRemote : changesRemote;
  invocation.report(effect, invocation.getOptionValues("--url --uri -u"));
}

function analyseUpload(invocation: ProgramInvocation, names: readonly Value[]): void {
  for (const file of invocation.getOptionValues("--file -f --source -s"))
    invocation.read(file, { recursive: invocation.name.endsWith("batch") });
  invocation.report(uploadsTo, [invocation.getOptionValue("--destination -d -c --container-name") ?? names.at(-1)]);
}

function analyseDownload(invocation: ProgramInvocation, names: readonly Value[]): void {
  invocation.report(downloadsData, names);
  for (const file of invocation.getOptionValues("--file -f")) invocation.overwrite(file);
  for (const directory of invocation.getOptionValues("--destination -d"))
    invocation.overwrite(directory, undefined, { wording: "copiesTo" });
}

function analyseTemplateDeployment(invocation: ProgramInvocation): void {
  const group = invocation.getOptionValue("--resource-group");
  reportOnHost(invocation, createRemoteHost(group), deploys, [invocation.getOptionValue("--template-file -f")]);
  if (invocation.getOptionValue("--mode")?.text.toLowerCase() === "complete")
    invocation.report(deletesUndeclared, [group]);
}

function analyseRegistryDeletion(invocation: ProgramInvocation): void {
  reportOnHost(
    invocation,
    createRemoteHost(invocation.getOptionValue("--name")),
    invocation.name.endsWith("untag") ? updatesRemote : deletesRemote,
    invocation.getOptionValues("--image -t --repository"),
  );
}

const azureRules: readonly CloudRule[] = [
  [/^(?:group|aks|storage account|account management-group) delete$|^keyvault purge$/, destroysRemote],
  [/^(?:sql|postgres|mysql|mariadb) (?:server|flexible-server|mi) delete$/, dropsHostedServer],
  [
    /^(?:(?:sql|postgres|mysql|mariadb) (?:[\w-]+ )?(?:db|server|flexible-server|mi)|cosmosdb(?: \w+ database)?) delete$/,
    dropsHostedDatabase,
  ],
  [/^keyvault secret (?:show|download|backup)$|^account get-access-token$|^acr credential show$/, readsSecret],
  [/ (?:keys list|list-keys|show-connection-string|appsettings list|list-publishing-\w+)$/, readsSecret],
  [/^ad (?:sp create-for-rbac|(?:sp|app) credential reset)/, issuesKey],
  [/ generate-sas$/, signsAccessToken],
  [/^keyvault secret set$/, storesSecret],
  [/^(?:version|account (?:show|list)|bicep version)$/, inspects],
  [/^config get$/, mayShowSecret],
  [/^vm image list$/, mayReadRemote],
  [
    /^devops configure$/,
    (invocation) => invocation.report(invocation.hasOption("-l --list") ? inspectsLocally : changesSettings),
  ],
  [/^bicep uninstall$/, changesLocal],
  [/^quantum (?:workspace|target) set$/, changesSettings],
  [/^(?:account (?:set|clear)|config |configure|cloud set)| get-credentials$/, changesSettings],
  [/^extension (?:add|update)$/, installs],
  [/^upgrade$/, updatesItself],
  [/^(?:bicep (?:install|upgrade)|aks install-cli)$/, installsPlugins],
  // `--name` is the registry.
  [/^acr repository (?:delete|untag)$/, analyseRegistryDeletion],
  [/ (?:run-command|command) invoke$|^(?:container|containerapp) exec$/, analyseRunCommand],
  [/^storage .* (?:upload|upload-batch|sync)$/, analyseUpload],
  [/^storage .* download(?:-batch)?$/, analyseDownload],
  [/^deployment \w+ create$/, analyseTemplateDeployment],
  [/^acr build/, deploys],
  [/^rest$/, analyseRestRequest],
  [/^redis export$/, changesRemote],
];

export const azure: ProgramTable = {
  az: {
    options: `-n|--name= -g|--resource-group= -o|--output= --query= -os|--os-type= --subscription= --ids=... --scripts=... -y|--yes
      --no-wait --only-show-errors --verbose --debug --dryrun|--dry-run --what-if -h|--help --version`,
    otherOptions: "value",
    dryRun: "--dryrun --what-if",
    dryRunEffects: mayReadRemote,
    help: "--help",
    effects: createVerbHandler({
      rules: azureRules,
      namesAreOptions: true,
      getAccount: (invocation) => invocation.getOptionValue("--subscription"),
    }),
  },
  azcopy: {
    options: "--recursive --dry-run --delete-destination=",
    otherOptions: "value",
    dryRun: "--dry-run",
    dryRunEffects: mayReadRemote,
    commands: {
      "copy cp c sync s": analyseTransfer,
      "remove rm r": analyseObjectRemoval,
      "list ls jobs": readsRemote,
      login: signsIn,
      logout: changesSettings,
    },
  },
};
