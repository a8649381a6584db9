import {
  changesRemote,
  inspects,
  listens,
  mayReadRemote,
  readsRemote,
  showsHelp,
  showsSecret,
  updatesRemote,
  withWording,
} from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import {
  changesAccess,
  changesSettings,
  deletesUndeclared,
  deploys,
  forwardsPort,
  readsRemoteSettings,
  readsSecret,
  recreatesResources,
  signsIn,
  stopsRemote,
} from "../effects.ts";
import { kustomizeBuildSpec } from "./helm.ts";
import {
  analyseCopy,
  analyseCreate,
  analyseDelete,
  analyseExec,
  analyseGet,
  createClusterHandler,
  createResourceHandler,
  drains,
  grantsNodeAccess,
  readDryRunSources,
} from "./resources.ts";

const SELECTION_OPTIONS = `-f|--filename= -k|--kustomize= -R|--recursive -l|--selector= --field-selector= --all -A|--all-namespaces
  -o|--output= --template= --timeout= --field-manager= --record --save-config --validate=? --subresource=`;
const TERMINAL_OPTIONS = "-i|--stdin -t|--tty -q|--quiet -c|--container= --pod-running-timeout=";

function defineResourceChange(options: string, effects: Spec["effects"] = createResourceHandler(changesRemote)): Spec {
  return { options: `${SELECTION_OPTIONS} ${options}`, effects };
}

const readSpec: Spec = {
  options: SELECTION_OPTIONS,
  otherOptions: "switch",
  effects: createResourceHandler(readsRemote),
};

const runPodSpec: Spec = {
  options: `${TERMINAL_OPTIONS} --image= --rm --restart= --env= --port= -l|--labels= --annotations= --command --attach --expose
    --overrides= --image-pull-policy= --privileged -o|--output= --target= --copy-to= --set-image= --share-processes --profile=`,
  effects: (invocation) => {
    const [pod] = invocation.operands;
    const changedPod = invocation.getOptionValue("--copy-to") ?? pod;
    const isNodeTarget = pod?.text.startsWith("node/");
    invocation.report(
      isNodeTarget || !invocation.hasOption("--rm")
        ? invocation.parsed.subcommands[0] === "run"
          ? deploys
          : changesRemote
        : updatesRemote,
      [changedPod],
    );
    if (isNodeTarget || invocation.hasOption("--privileged"))
      invocation.report(grantsNodeAccess, [invocation.getOptionValue("--image") ?? pod ?? invocation.name]);
    invocation.run(invocation.operands.slice(invocation.parsed.separator ?? 1), {
      executionHost: { name: changedPod?.text ?? invocation.name, type: "remote" },
    });
  },
};

/** On any other address than loopback, other machines reach the cluster with the user's credentials. */
function analysePortForward(invocation: ProgramInvocation): void {
  createClusterHandler(forwardsPort)(invocation);
  const addresses = invocation.getOptionValues("--address").flatMap(({ text }) => text.split(","));
  if (addresses.some((address) => !/^(?:localhost|127\.[\d.]+|::1)$/.test(address)))
    invocation.report({ ...listens, risk: "high" });
}

const drainSpec = defineResourceChange(
  `--ignore-daemonsets --delete-emptydir-data --delete-local-data --force --grace-period= --disable-eviction
    --pod-selector= --skip-wait-for-delete-timeout=`,
  createResourceHandler(drains),
);

const commands: ProgramTable = {
  get: {
    ...readSpec,
    options: `${SELECTION_OPTIONS} --raw= --sort-by= -L|--label-columns= --chunk-size=`,
    effects: analyseGet,
  },
  "api-resources api-versions cluster-info": { ...readSpec, effects: createClusterHandler(readsRemote) },
  "describe top events diff explain": {
    ...readSpec,
    options: `${SELECTION_OPTIONS} --sort-by= --for= --types=`,
  },
  wait: { ...readSpec, options: `${SELECTION_OPTIONS} --for=` },
  logs: {
    ...readSpec,
    options: "-f|--follow -c|--container= -l|--selector= --tail= --since= --since-time= --limit-bytes=",
  },
  version: { options: "--client --short -o|--output=", effects: readsRemote, when: { "--client": inspects } },
  "help options": acceptAnyOptions(showsHelp, "text"),
  completion: acceptAnyOptions(inspects, "text"),
  kustomize: kustomizeBuildSpec,
  auth: {
    commands: {
      "can-i whoami": { ...readSpec, effects: createClusterHandler(readsRemote) },
      reconcile: defineResourceChange("", createResourceHandler(changesAccess)),
    },
  },
  certificate: { commands: { "approve deny": defineResourceChange("--force", createResourceHandler(changesAccess)) } },
  config: {
    commands: {
      view: {
        ...acceptAnyOptions(inspects),
        options: "--raw --flatten --minify -o|--output=",
        when: { "--raw --flatten": showsSecret },
      },
      "current-context get-contexts get-clusters get-users": defineRead("-o|--output= --no-headers"),
      [`use-context use set-context set-cluster set-credentials set unset rename-context delete-context delete-cluster
        delete-user`]: acceptAnyOptions(changesSettings),
    },
  },
  apply: {
    ...defineResourceChange(
      "--server-side --force-conflicts --force --overwrite --wait --prune --prune-allowlist=",
      createResourceHandler(deploys),
    ),
    also: { "--prune": createClusterHandler(deletesUndeclared) },
    operands: "text",
    commands: {
      "view-last-applied": readSpec,
      "set-last-applied edit-last-applied": defineResourceChange("--create-annotation"),
    },
  },
  create: {
    options: `${SELECTION_OPTIONS} --from-file= --from-env-file= --from-literal= --key= --cert=use`,
    otherOptions: "value",
    before: readDryRunSources,
    effects: analyseCreate,
  },
  replace: {
    ...defineResourceChange("--force --grace-period= --cascade=? --wait"),
    also: { "--force": createResourceHandler(recreatesResources) },
  },
  delete: defineResourceChange(
    "--force --grace-period= --now --wait --cascade=? --ignore-not-found -i|--interactive --raw=name",
    analyseDelete,
  ),
  patch: defineResourceChange("-p|--patch= --patch-file=use --type= --local"),
  edit: defineResourceChange(""),
  "label annotate": defineResourceChange("--overwrite --list --local --resource-version=", (invocation) => {
    const isListing = invocation.hasOption("--list") && !invocation.operands.some(({ text }) => /=|-$/.test(text));
    createResourceHandler(isListing ? readsRemote : updatesRemote)(invocation);
  }),
  "scale autoscale": defineResourceChange("--replicas= --current-replicas= --min= --max= --cpu-percent= --name="),
  expose: defineResourceChange("--port= --target-port= --type= --name= --protocol= --external-ip= --load-balancer-ip="),
  "cordon uncordon taint": defineResourceChange("--overwrite"),
  drain: drainSpec,
  set: {
    commands: {
      "image resources selector serviceaccount": defineResourceChange("-c|--containers= --limits= --requests= --local"),
      env: {
        ...defineResourceChange("-c|--containers= -e|--env= --from= --keys= --prefix= --list"),
        when: { "--list": readsRemoteSettings },
      },
    },
  },
  rollout: {
    commands: {
      "status history": { ...readSpec, options: `${SELECTION_OPTIONS} --revision=` },
      restart: defineResourceChange("", createResourceHandler(stopsRemote)),
      "undo pause resume": defineResourceChange("--to-revision="),
    },
  },
  exec: { options: TERMINAL_OPTIONS, effects: analyseExec },
  attach: { options: TERMINAL_OPTIONS, effects: createResourceHandler(readsRemote), when: { "--stdin": analyseExec } },
  "run debug": runPodSpec,
  cp: { options: "-c|--container= --no-preserve --retries=", effects: analyseCopy },
  proxy: {
    options: "--address= -p|--port= --accept-hosts= -u|--unix-socket=",
    effects: analysePortForward,
    when: { "--unix-socket": withWording(forwardsPort, "listensLocally") },
  },
  "port-forward": {
    options: "--address= --pod-running-timeout=",
    operands: ["name", "text"],
    effects: analysePortForward,
  },
};

const kubectl: Spec = {
  options: `-n|--namespace= --context= --cluster= --user= --kubeconfig=use -s|--server= --token= --as= --as-group= -v|--v=
    --request-timeout= --insecure-skip-tls-verify --certificate-authority=use --client-certificate=use --client-key=use
    --cache-dir= --dry-run=? -h|--help`,
  dryRun: "--dry-run",
  // Even `--dry-run=client` asks the cluster for its schema and objects.
  dryRunEffects: mayReadRemote,
  help: "--help",
  commands,
};

const policySpec = acceptAnyOptions(changesAccess, "name");

export const kubernetesClients: ProgramTable = {
  kubectl,
  oc: {
    ...kubectl,
    commands: {
      ...commands,
      "status projects": readSpec,
      whoami: { ...readSpec, options: "-t|--show-token", when: { "-t": showsSecret } },
      login: { options: "-u|--username= -p|--password= -w|--web", operands: "host", effects: signsIn },
      "project logout": acceptAnyOptions(changesSettings),
      "new-project start-build import-image": acceptAnyOptions(changesRemote, "name"),
      // The operands are sources.
      "new-app new-build": { ...acceptAnyOptions(changesRemote), options: "--name=name" },
      tag: acceptAnyOptions(changesRemote, ["text", "name"]),
      rsh: { options: `${TERMINAL_OPTIONS} -T`, stopAtOperand: true, effects: analyseExec },
      extract: acceptAnyOptions(readsSecret, "name"),
      policy: policySpec,
      adm: {
        commands: {
          drain: drainSpec,
          "cordon uncordon taint": defineResourceChange(""),
          top: readSpec,
          "policy groups": policySpec,
        },
      },
    },
  },
  kubectx: (invocation) => invocation.report(invocation.operands.length > 0 ? changesSettings : inspects),
  kubens: {
    options: "-c|--current",
    effects: (invocation) =>
      invocation.report(
        invocation.operands.length > 0 ? changesSettings : invocation.hasOption("--current") ? inspects : readsRemote,
      ),
  },
  "stern kubetail": acceptAnyOptions(readsRemote),
};
