import {
  changesRemote,
  destroysRemote,
  type Effect,
  inspects,
  mayReadRemote,
  mayShowSecret,
  readsRemote,
  showsHelp,
  showsSecret,
  updatesRemote,
  withWording,
} from "../../../model/effects.ts";
import type { Value } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import { dropsHostedDatabase } from "../databases/effects.ts";
import { runSql } from "../databases/sql-input.ts";
import {
  changesAccess,
  changesSettings,
  destroysStack,
  forwardsPort,
  inspectsLocally,
  issuesKey,
  makesPublic,
  opensSession,
  readsRemoteSettings,
  readsSecret,
  revokesAccess,
  runsRemotely,
  signsIn,
  storesSecret,
  uploadsTo,
} from "../effects.ts";
import { createRemoteHost } from "../execution-host.ts";
import { applyEndpointWording } from "./endpoint.ts";
import { analyseObjectRemoval, analyseTransfer, reportObjectDownload } from "./storage.ts";
import { type CloudRule, createVerbHandler } from "./verbs.ts";

function analyseRemoteCommand(invocation: ProgramInvocation, names: readonly Value[]): void {
  const parameters = invocation.getOptionValue("--parameters");
  const commandList = /commands"?\s*[=:]\s*\[?(.*)/s.exec(parameters?.text ?? "")?.[1] ?? "";
  const quotedCommands = [...commandList.matchAll(/"([^"]*)"|'([^']*)'/g)].map((match) => match[1] ?? match[2]);
  const command =
    invocation.getOptionValue("--command") ??
    (parameters && { ...parameters, text: quotedCommands.join("\n") || commandList });
  invocation.report(invocation.hasOption("--command") ? runsRemotely : changesRemote, names);
  if (command)
    invocation.runShell(command, {
      executionHost: createRemoteHost(names[0]) ?? { name: invocation.name, type: "remote" },
    });
}

function analyseQuery(invocation: ProgramInvocation, names: readonly Value[]): void {
  const sql = invocation.getOptionValue("--sql --query-string --statement");
  if (sql)
    runSql(invocation, sql, {
      dialect: "standard",
      executionHost: createRemoteHost(names[0]) ?? { name: invocation.program, type: "remote" },
    });
  else invocation.report(changesRemote, names);
}

function analyseGetObject(invocation: ProgramInvocation, names: readonly Value[]): void {
  const file = invocation.operands[2];
  reportObjectDownload(
    invocation,
    invocation.hasOption("--key") ? invocation.getOptionValues("--key") : names.filter((name) => name !== file),
  );
  if (file) invocation.overwrite(file);
}

function analyseLambdaInvoke(invocation: ProgramInvocation): void {
  const file = invocation.operands[2];
  invocation.report(applyEndpointWording(invocation, changesRemote), invocation.getOptionValues("--function-name"));
  if (file) invocation.overwrite(file);
}

const rules: readonly CloudRule[] = [
  [/ help$/, showsHelp],
  [/^(?:rds|docdb|neptune|redshift) delete-(?:db-instance|db-cluster|global-cluster|cluster)$/, dropsHostedDatabase],
  // The nodes are separate resources.
  [/^eks delete-cluster$/, withWording(destroysStack, "deletesResource")],
  [/^(?:cloudformation delete-stack(?:-set)?|elasticbeanstalk terminate-environment)$/, destroysStack],
  [
    /^(?:(?:organizations|account) (?:close-account|delete-organization)|cognito-idp delete-user-pool)$/,
    destroysRemote,
  ],
  [/^kms schedule-key-deletion$/, { ...destroysRemote, risk: "high" }],
  [
    /^ssm get-parameter/,
    (invocation, names) =>
      invocation.report(invocation.hasOption("--with-decryption") ? readsSecret : readsRemote, names),
  ],
  [/^secretsmanager (?:batch-)?get-secret-value$/, readsSecret],
  // Their options name a role or a key, whose own secret is not what they return.
  [
    /^(?:kms (?:decrypt|generate-data-key)|sts assume-role.*|sso get-role-credentials)$/,
    (invocation) => invocation.report(readsSecret),
  ],
  [/ (?:get|generate)-(?:login(?:-password)?|password-data|[\w-]*(?:token|credentials))$/, readsSecret],
  [/^(?:iam create-(?:access-key|service-specific-credential)|ec2 create-key-pair)$/, issuesKey],
  [/^(?:secretsmanager (?:create-secret|put-secret-value|update-secret)|ssm put-parameter)$/, storesSecret],
  [/^s3api delete-public-access-block$/, changesAccess],
  [
    /^(?:lambda (?:get-function(?:-configuration)?|list-functions)|ecs describe-task-definition)$/,
    (invocation, names) => {
      for (const effect of readsRemoteSettings) invocation.report(effect, names);
    },
  ],
  [/^s3api get-object$/, analyseGetObject],
  // The log group is only read.
  [
    /^logs create-export-task$/,
    (invocation) =>
      invocation.report(applyEndpointWording(invocation, changesRemote), invocation.getOptionValues("--destination")),
  ],
  [/^lambda invoke$/, analyseLambdaInvoke],
  [/^s3api (?:put-object|upload-part)$/, uploadsTo],
  [/^(?:ssm send-command|ecs execute-command)$/, analyseRemoteCommand],
  [
    /^ssm start-session$/,
    (invocation, names) => invocation.report(invocation.hasOption("--parameters") ? forwardsPort : opensSession, names),
  ],
  [/^(?:(?:rds-data|redshift-data|dynamodb) execute-statement|athena start-query-execution)$/, analyseQuery],
  [/^ses(?:v2)? send-/, { ...withWording(changesRemote, "sendsMessage"), reason: "infrastructure:uploadsTo.reason" }],
  // The account is disabled, and its mailbox is kept for a time.
  [/^workmail deregister-from-work-mail$/, { ...changesAccess, kinds: revokesAccess.kinds }],
  [/^eks update-kubeconfig$/, changesSettings],
  [/^history (?:list|show)$/, withWording(mayShowSecret, "mayShowSecrets")],
  [/^(?:logs start-(?:query|live-tail)|sqs receive-message|sts decode-authorization-message)$/, readsRemote],
  [/ (?:create-(?:tags|invalidation|change-set)|put-metric-data)$/, updatesRemote],
  [/^cloudformation package$/, uploadsTo],
  [
    /^ec2 (?:authorize|revoke)-/,
    (invocation, names) => {
      const isPublic =
        /authorize/.test(invocation.name) && invocation.args.some(({ text }) => text.includes("0.0.0.0/0"));
      invocation.report(isPublic ? makesPublic : changesAccess, names);
    },
  ],
];

const TRANSFER_OPTIONS = `--recursive --delete --exclude= --include= --acl= --quiet --only-show-errors --no-progress --size-only
  --exact-timestamps --follow-symlinks --no-follow-symlinks --no-guess-mime-type --human-readable --summarize --force`;

function defineBucketCommand(effect: Effect): Spec {
  return {
    operands: "name",
    effects: (invocation) =>
      invocation.args.length === 1 && invocation.args[0]?.text === "help"
        ? invocation.report(showsHelp)
        : invocation.report(applyEndpointWording(invocation, effect), invocation.targets),
  };
}

const configureSpec: Spec = {
  effects: changesSettings,
  commands: {
    "list list-profiles": inspects,
    get: (invocation) =>
      invocation.report(
        /secret|token/.test(invocation.operands[0]?.text ?? "") ? showsSecret : inspects,
        invocation.operands,
      ),
    "export-credentials": showsSecret,
    "set import sso sso-session": changesSettings,
  },
};

const analyseOperation = createVerbHandler({
  rules,
  verbIndex: 1,
  namesAreOptions: true,
  isAccountProfile: true,
  getAccount: (invocation) => invocation.getOptionValue("--profile"),
});

export const amazon: ProgramTable = {
  "aws awslocal": {
    options: `--profile= --region= --output= --query= --endpoint-url= --ca-bundle=use --debug --no-cli-pager --no-paginate
      --no-verify-ssl --no-sign-request --no-cli-auto-prompt --version --dry-run|--dryrun --generate-cli-skeleton=?
      --with-decryption --publicly-accessible --interactive --body=read --template-file=use`,
    otherOptions: "value",
    dryRun: "--dry-run",
    dryRunEffects: mayReadRemote,
    commands: {
      configure: configureSpec,
      s3: {
        options: TRANSFER_OPTIONS,
        commands: {
          help: showsHelp,
          ls: defineBucketCommand(readsRemote),
          presign: defineBucketCommand(withWording(showsSecret, "signsAccessToken")),
          "cp mv sync": analyseTransfer,
          "rm rb": analyseObjectRemoval,
          "mb website": defineBucketCommand(changesRemote),
        },
      },
      login: signsIn,
      logout: changesSettings,
      "*": (invocation) => {
        if (invocation.operands[2]?.text === "help") invocation.report(showsHelp);
        // It prints a template of the request, but may first fetch credentials.
        else if (invocation.hasOption("--generate-cli-skeleton")) invocation.report(inspectsLocally);
        else analyseOperation(invocation);
      },
    },
  },
  s3cmd: {
    options: `-r|--recursive -f|--force -n|--dry-run -P|--acl-public --acl-private --delete-removed --skip-existing -v
      -H|--human-readable-sizes -c|--config=use --exclude= --include= --host= --host-bucket= --region= --no-progress`,
    dryRun: "--dry-run",
    dryRunEffects: mayReadRemote,
    commands: {
      "ls la du info": acceptAnyOptions(readsRemote, "name"),
      "get put cp mv sync": analyseTransfer,
      "del rm rb": analyseObjectRemoval,
      mb: { operands: "name", effects: changesRemote },
      "setacl setpolicy delpolicy": { operands: "name", effects: changesAccess, when: { "-P": makesPublic } },
    },
  },
};
