import {
  changesRemote,
  deletesRemote,
  destroysRemote,
  inspects,
  mayReadRemote,
  readsRemote,
  showsHelp,
  withWording,
} from "../../../model/effects.ts";
import { joinValues, type Value } from "../../../model/value.ts";
import { reportOnHost } from "../../../runtime/report-on-host.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import { splitRemotePath } from "../containers/run.ts";
import { dropsHostedDatabase, dropsHostedServer, dropsTable, restores } from "../databases/effects.ts";
import { runSql, runSqlInput } from "../databases/sql-input.ts";
import {
  changesAccess,
  changesSettings,
  deletesCluster,
  destroysStack,
  forwardsPort,
  inspectsLocally,
  installsPlugins,
  issuesKey,
  makesPublic,
  opensSession,
  readsSecret,
  runsRemotely,
  signsIn,
  storesSecret,
  uploadsTo,
} from "../effects.ts";
import { createRemoteHost } from "../execution-host.ts";
import { analyseObjectRemoval, analyseTransfer, reportObjectDownload } from "./storage.ts";
import { type CloudRule, createVerbHandler, isPublicAccessGrant } from "./verbs.ts";

function analyseSsh(invocation: ProgramInvocation, [instance]: readonly Value[]): void {
  const trailingOperands = invocation.operands.slice(invocation.parsed.separator ?? invocation.operands.length);
  const command =
    invocation.getOptionValue("--command") ??
    (/^[^-]/.test(trailingOperands[0]?.text ?? "") ? joinValues(trailingOperands, " ") : undefined);
  invocation.report(command ? runsRemotely : opensSession, [instance]);
  if (command)
    invocation.runShell(command, {
      executionHost: createRemoteHost(instance) ?? { name: invocation.name, type: "remote" },
    });
}

function analyseScp(invocation: ProgramInvocation, names: readonly Value[]): void {
  const destination = names.at(-1);
  if (splitRemotePath(destination)) {
    for (const source of names.slice(0, -1)) invocation.read(source, { recursive: invocation.hasOption("--recurse") });
    invocation.report(uploadsTo, [destination]);
  } else {
    reportObjectDownload(invocation, names.slice(0, -1));
    if (destination) invocation.overwrite(destination);
  }
}

const rules: readonly CloudRule[] = [
  [/(?:^| )(?:projects|folders|organizations) delete$/, destroysRemote],
  [/(?:(?:sql|spanner) instances|alloydb clusters) delete$/, dropsHostedServer],
  [/(?:sql|spanner|bigtable|firestore) (?:instances|databases) delete$/, dropsHostedDatabase],
  [/container clusters delete$/, deletesCluster],
  [/(?:deployment|infra)-manager deployments delete$/, destroysStack],
  // The operand is a version, such as `latest`.
  [
    /secrets versions access/,
    (invocation) =>
      invocation.report(readsSecret, [invocation.getOptionValue("--secret") ?? invocation.operands.at(-1)]),
  ],
  [/ print-(?:access|identity)-token$| get-(?:key|auth)-string$/, readsSecret],
  [
    /kms decrypt$/,
    (invocation) => {
      const isPrinted = /^(?:-|\/dev\/.*)$/.test(invocation.getOptionValue("--plaintext-file")?.text ?? "-");
      invocation.report(withWording(readsSecret, isPrinted ? "mayShowSecrets" : "decryptsToFile"));
    },
  ],
  [/^auth (?:application-default )?revoke$/, withWording(changesSettings, "revokesLogin")],
  [/^auth application-default$/, withWording(inspectsLocally, "lacksSubcommand")],
  [/(?:keys|hmac) create$| reset-windows-password$/, issuesKey],
  [/secrets (?:create|versions add)$/, storesSecret],
  [/auth (?:application-default )?(?:login|activate-service-account)$/, signsIn],
  [/^(?:config (?:configurations )?(?:list|get|get-value|describe)|auth list|info|version)$/, inspects],
  [/^(?:config |auth |init$)| get-credentials$|compute config-ssh/, changesSettings],
  [/^components (?:install|update)$/, installsPlugins],
  [
    /^sql backups restore$/,
    (invocation) =>
      invocation.report(
        { ...restores, kinds: ["overwrite", "network_write"] },
        invocation.getOptionValues("--restore-instance"),
      ),
  ],
  // The operands are `sql VERB FORMAT INSTANCE URI`.
  [/^sql import$/, (invocation) => invocation.report(changesRemote, [invocation.operands[3]])],
  [/^sql export$/, (invocation) => invocation.report(changesRemote, [invocation.operands[4]])],
  [/compute (?:[\w-]+ )*ssh$/, analyseSsh],
  [
    /compute scp/,
    (invocation) =>
      analyseScp(
        invocation,
        invocation.operands.slice(invocation.operands.findIndex(({ text }) => text === "scp") + 1),
      ),
  ],
  [/ start-iap-tunnel$/, forwardsPort],
];

const objectCommands: ProgramTable = {
  "ls du stat hash": acceptAnyOptions(readsRemote, "name"),
  cat: (invocation) => reportObjectDownload(invocation),
  "cp mv rsync": analyseTransfer,
  rm: analyseObjectRemoval,
};

const analyseGcloudCommand = createVerbHandler({
  rules,
  getAccount: (invocation) => invocation.getOptionValue("--project"),
});

const gcloud: Spec = {
  options: `--project= --account= --format= --filter= --zone= --region= -q|--quiet -h|--help -v|--version --async --dry-run
    --log-http --recurse --force --all --internal-ip --tunnel-through-iap --allow-unauthenticated --no-promote
    --no-allow-unauthenticated --no-traffic --force-delete-tags --delete-tags --key-file=use --data-file=use
    --out-file=overwrite`,
  otherOptions: "value",
  dryRun: "--dry-run",
  dryRunEffects: mayReadRemote,
  help: "--help",
  commands: {
    storage: {
      options: "-r|-R|--recursive --delete-unmatched-destination-objects -n|--no-clobber -a|--all-versions -l|--long",
      commands: { ...objectCommands, "*": analyseGcloudCommand },
    },
    "*": analyseGcloudCommand,
  },
};

function analyseBucketAccess(invocation: ProgramInvocation): void {
  const buckets = invocation.operands.filter(({ text }) => text.startsWith("gs://"));
  if (invocation.operands[0]?.text === "get") invocation.report(readsRemote, buckets);
  else
    invocation.report(
      isPublicAccessGrant(invocation) && !invocation.hasOption("-d") ? makesPublic : changesAccess,
      buckets,
    );
}

const gsutil: Spec = {
  options: "-[mqD] -h= -o= -u= -i=",
  commands: {
    ...objectCommands,
    "version help": acceptAnyOptions(showsHelp),
    "cp mv": { options: "-r|-R|--recursive -[nceIPvZJ] -a= -z= -j= -s= -L=append", effects: analyseTransfer },
    rsync: {
      options: "-r|-R|--recursive -d|--delete -[ncCeiJpPuU] -a= -x= -y= -j=",
      dryRun: "-n",
      dryRunEffects: mayReadRemote,
      effects: analyseTransfer,
    },
    "rm rb": { options: "-r|-R|--recursive -[afI]", effects: analyseObjectRemoval },
    "iam acl defacl": { options: "-[rRfa] -d= -u= -g=", effects: analyseBucketAccess },
    "mb setmeta compose rewrite": { otherOptions: "value", operands: "name", effects: changesRemote },
    "cors lifecycle versioning web label logging retention": acceptAnyOptions(createVerbHandler({ verbIndex: 0 })),
  },
};

function getProjectHost(invocation: ProgramInvocation): { name: string; type: "remote" } {
  return { name: invocation.getOptionValue("--project_id")?.text ?? "BigQuery", type: "remote" };
}

const bq: Spec = {
  options: `--project_id= --location= --format= -q|--quiet --headless -f|--force -r|--recursive -d|--dataset -t|--table
    --dry_run --use_legacy_sql --nouse_legacy_sql --replace --autodetect --append_table --schema=? --batch`,
  otherOptions: "value",
  dryRun: "--dry_run",
  dryRunEffects: mayReadRemote,
  commands: {
    "version help": showsHelp,
    "ls show head wait get-iam-policy": { operands: "name", effects: readsRemote },
    query: (invocation) => {
      const session = { dialect: "mysql", executionHost: getProjectHost(invocation) } as const;
      if (invocation.operands.length > 0) runSql(invocation, joinValues(invocation.operands, " "), session);
      else runSqlInput(invocation, session);
      if (invocation.hasOption("--destination_table"))
        invocation.report(changesRemote, invocation.getOptionValues("--destination_table"));
    },
    rm: (invocation) =>
      reportOnHost(
        invocation,
        getProjectHost(invocation),
        invocation.hasOption("-r -d") ? dropsHostedDatabase : dropsTable,
        invocation.operands,
      ),
    "mk update load insert cancel": { operands: ["name", "text"], effects: changesRemote },
    "cp extract": { operands: ["text...", "name"], effects: changesRemote },
    truncate: { operands: "name", effects: deletesRemote },
    "add-iam-policy-binding remove-iam-policy-binding set-iam-policy": {
      operands: ["name", "text"],
      effects: changesAccess,
    },
  },
};

export const google: ProgramTable = { gcloud, gsutil, bq };
