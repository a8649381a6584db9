import {
  changesRemote,
  deletesRemote,
  downloadsData,
  type Effect,
  inspects,
  installs,
  listens,
  mayReadRemote,
  readsRemote,
  runsProjectCode,
  showsSecret,
  updatesRemote,
  withWording,
} from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { ProgramTable, Spec } from "../../../spec/spec.ts";
import { dropsHostedDatabase, dropsHostedServer } from "../databases/effects.ts";
import {
  changesAccess,
  changesSettings,
  deletesCluster,
  deletesUndeclared,
  deploys,
  destroysStack,
  inspectsLocally,
  issuesKey,
  readsSecret,
  signsIn,
  updatesItself,
} from "../effects.ts";
import { type CloudRule, createVerbHandler } from "./verbs.ts";

/** Returns a rule action that reports `effect` on the operand at `index`, which counts from the end if negative. */
function reportOnOperand(effect: Effect, index: number): CloudRule[1] {
  return (invocation) => invocation.report(effect, [invocation.operands.at(index)]);
}

const commonRules: readonly CloudRule[] = [
  [/^(?:version|completion)$/, inspects],
  [/(?:^| )(?:databases?|db|dbs) (?:delete|rm|destroy)$/, dropsHostedDatabase],
  [/(?:^| )clusters? (?:delete|rm|destroy)$/, deletesCluster],
  [/(?:^| )(?:projects?|compartment|stack) (?:delete|rm|destroy)$/, destroysStack],
  [/^auth (?:init|login)$/, signsIn],
  [/^(?:auth|context) (?:ls|list)$/, inspectsLocally],
  [/ (?:api|access)-keys? create$/, issuesKey],
  [
    /kubeconfig save|write-kubeconfig|^(?:context|config|configure|auth) (?:set|use|switch|create|remove)$/,
    changesSettings,
  ],
  [
    /(?:token|password|kubeconfig|credentials|creds|secrets?)[ -](?:show|get|view|issue)$|^auth token|connection|-password/,
    readsSecret,
  ],
];

function defineCloudCli(rules: readonly CloudRule[] = [], options = ""): Spec {
  return {
    options: `-h|--help -y|--yes -f|--force --private --enable --bootable --human-readable --all --dry-run --wait --no-wait --verbose --debug --json ${options}`,
    otherOptions: "value",
    dryRun: "--dry-run",
    dryRunEffects: mayReadRemote,
    help: "--help",
    effects: createVerbHandler({ rules: [...rules, ...commonRules] }),
  };
}

const deleteByKindRule: CloudRule = [
  /^delete$/,
  (invocation, names) => {
    const kind = invocation.operands[1];
    invocation.report(
      kind?.text === "cluster" ? deletesCluster : deletesRemote,
      names.filter((name) => name !== kind),
    );
  },
];

const clusterRules: readonly CloudRule[] = [deleteByKindRule, [/^export$/, changesSettings]];

const doctlAliasRules: readonly CloudRule[] = [
  [/^(?:k|k8s|kube|kubernetes) (?:c|clusters?) (?:d|del|rm|delete)(?= |$)/, deletesCluster],
  [/^(?:d|dbs?|databases?) (?:rm|delete)$/, dropsHostedServer],
  [/^(?:compute \S+|a|apps?) d(?= |$)/, deletesRemote],
  [/^(?:compute \S+|a|apps?|(?:k|k8s|kube|kubernetes) (?:c|clusters?)) c(?= |$)/, changesRemote],
  [/^(?:d|dbs?|databases?) (?:u|user) rs(?= |$)/, (invocation) => invocation.report(changesAccess)],
  [/^(?:sls|serverless) connect$/, changesSettings],
  [/^(?:sls|serverless) get-metadata$/, inspectsLocally],
  // Their tables have a column with the password, or with a URI that contains it.
  [
    /^(?:d|dbs?|databases?) (?:g|get|conn|(?:r|rep|replica) (?:g|get)|(?:u|user|p|pool) (?:g|get|ls|list))(?= |$)|^(?:registry|reg|r) docker-config/,
    (invocation) => invocation.report(readsSecret),
  ],
];

/** `pull IMAGE PATH` and `export IMAGE PATH` of `crane`. */
function analyseImageDownload(invocation: ProgramInvocation): void {
  const [, image, path] = invocation.operands;
  if (image?.text === "-") invocation.report(withWording(inspectsLocally, "exportsImage"));
  else invocation.report(downloadsData, [image]);
  if (invocation.program !== "crane" || !path || path.text === "-") return;
  // `pull` takes several images. A word after an option such as `-format` is its value.
  const { args, operands } = invocation;
  const endsWithOptionValue = /^-\w\w/.test(args.at(-2)?.text ?? "");
  invocation.overwrite(endsWithOptionValue ? path : (operands.at(-1) ?? path));
}

/** With `--output`, `crane` writes the image to a file and does not push it. */
function analyseImageChange(invocation: ProgramInvocation): void {
  const path = invocation.getOptionValue("-o --output");
  invocation.report(path ? mayReadRemote : changesRemote);
  if (path) invocation.overwrite(path);
}

function analyseImageCopy(invocation: ProgramInvocation): void {
  const destination = invocation.operands.at(-1);
  const path = /^(?:dir|oci|oci-archive|docker-archive):([^:]+)/.exec(destination?.text ?? "")?.[1];
  // An unlisted option at the end may have taken the real destination as its value.
  if (invocation.program === "skopeo" && destination && path && invocation.operands.length === 3) {
    invocation.report(mayReadRemote);
    invocation.overwrite({ ...destination, text: path });
  } else invocation.report(changesRemote, invocation.operands.length === 3 ? [destination] : []);
}

export const otherClouds: ProgramTable = {
  azd: defineCloudCli([
    [/^down/, destroysStack],
    [/^provision/, deploys],
    [/^env get-value/, readsSecret],
  ]),
  doctl: defineCloudCli(doctlAliasRules),
  exo: defineCloudCli(
    [
      [
        /^dbaas (?:show|get)$/,
        (invocation, names) => invocation.report(invocation.hasOption("--uri") ? readsSecret : readsRemote, names),
      ],
      [/ sks (?:kubeconfig|kc)\b|reveal-/, (invocation) => invocation.report(readsSecret)],
    ],
    "--uri",
  ),
  "linode-cli": defineCloudCli([[/ buckets delete$/, reportOnOperand(deletesRemote, -1)]]),
  "hcloud vultr-cli scw civo openstack oci pscale neonctl turso": defineCloudCli(),
  stripe: defineCloudCli(
    [[/^config$/, (invocation) => invocation.report(invocation.hasOption("--list") ? showsSecret : changesSettings)]],
    "--list",
  ),
  ibmcloud: defineCloudCli([
    [/^update$/, updatesItself],
    [/^plugin (?:install|update)$/, installs],
  ]),
  "amplify eb": defineCloudCli([
    [/^(?:local|init|mock|codegen)/, runsProjectCode],
    [/^(?:delete|terminate)$/, destroysStack],
    [/^printenv/, readsSecret],
  ]),
  eksctl: defineCloudCli(clusterRules, "-n|--name= --approve"),
  kops: defineCloudCli(clusterRules, "-n|--name= --wait="),
  "argocd argo flux velero istioctl linkerd cilium tkn kn": defineCloudCli(
    [
      [/^uninstall$/, destroysStack],
      // It pauses reconciliation, and the workloads keep running.
      [/^suspend$/, changesRemote],
      [/^(?:build|manifest generate|proxy-\w+)/, mayReadRemote],
      [/^login$/, (invocation) => invocation.report(signsIn, invocation.operands.slice(1))],
      [
        /^app sync$/,
        (invocation, names) => {
          invocation.report(deploys, names);
          if (invocation.hasOption("--prune")) invocation.report(deletesUndeclared, names);
        },
      ],
    ],
    "--prune --cascade -A|--all-namespaces -s|--silent --with-source --confirm",
  ),
  "nomad consul": defineCloudCli(
    [
      [/^agent/, listens],
      [/^(?:job )?run$/, deploys],
      [/^(?:var|kv) put$/, reportOnOperand(changesRemote, 2)],
      // They send the job file to the server.
      [/^(?:job )?(?:plan|validate)$/, (invocation) => invocation.report(readsRemote)],
      [
        /^(?:var|kv) (?:get|export)$/,
        { ...withWording(readsSecret, "mayShowSecrets"), reason: "infrastructure:why.mayFetchSecrets" },
      ],
    ],
    "-purge -recurse -detach -yes",
  ),
  "skopeo crane oras": defineCloudCli([
    [
      /^(?:digest|validate)/,
      (invocation) => invocation.report(invocation.hasOption("--tarball") ? inspectsLocally : mayReadRemote),
    ],
    [/^(?:manifest|config|catalog)(?!.* (?:delete|push|create|update)$)/, readsRemote],
    [/^(?:pull|export)/, analyseImageDownload],
    [/^(?:copy|cp)\b/, analyseImageCopy],
    // `crane` takes the reference last, and `oras` first.
    [
      /^push$/,
      (invocation) => invocation.report(changesRemote, [invocation.operands[invocation.program === "crane" ? 2 : 1]]),
    ],
    [
      /^tag\b/,
      (invocation) => {
        invocation.name = `${invocation.program} tag`;
        invocation.report(updatesRemote, [invocation.operands[1]]);
      },
    ],
    [/^(?:append|mutate)/, analyseImageChange],
    [
      /^(?:flatten|rebase|index (?:filter|append))/,
      (invocation) => invocation.report(changesRemote, invocation.getOptionValues("-t --tag")),
    ],
    [/^login$/, (invocation) => invocation.report(signsIn, invocation.operands.slice(1))],
  ]),
};
