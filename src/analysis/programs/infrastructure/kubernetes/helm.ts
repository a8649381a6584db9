import {
  changesLocal,
  deletesRemote,
  downloadsData,
  type Effect,
  editsFiles,
  inspects,
  installs,
  mayReadRemote,
  mayShowSecret,
  publishes,
  readsRemote,
  runsProjectCode,
  showsHelp,
  withWording,
} from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import { buildsImage } from "../containers/effects.ts";
import { changesSettings, deploys, readsRemoteSettings, signsInQuietly } from "../effects.ts";
import { createClusterHandler } from "./resources.ts";

const CHART_OPTIONS = `-f|--values=use --set= --set-string= --set-json= --set-literal= --set-file= --version= --repo= --devel
  --post-renderer= --post-renderer-args= --dependency-update --skip-crds --no-hooks -g|--generate-name
  --name-template= --create-namespace --username= --password= --verify --timeout= --wait --wait-for-jobs --atomic`;
const fetchSpec: Spec = { otherOptions: "value", operands: "name", effects: downloadsData };

/** Rendered manifests contain the chart's values and Secrets. */
function getLocalChartEffect(invocation: ProgramInvocation): Effect {
  return invocation.name.endsWith("template") && !invocation.hasOption("--output-dir") ? mayShowSecret : inspects;
}

const helm: Spec = {
  options: "-n|--namespace= --kube-context= --kubeconfig=use --debug --dry-run=? -h|--help",
  dryRun: "--dry-run",
  dryRunEffects: mayReadRemote,
  help: "--help",
  // The post-renderer also runs in a dry run.
  before: (invocation) => {
    for (const program of invocation.getOptionValues("--post-renderer")) invocation.loadScript(program);
  },
  commands: {
    get: acceptAnyOptions(readsRemoteSettings.map(createClusterHandler)),
    "list ls status history hist search show inspect diff": acceptAnyOptions(createClusterHandler(readsRemote)),
    "version env verify": defineRead("--short"),
    "help completion": acceptAnyOptions(showsHelp, "text"),
    "template lint": {
      ...defineRead(`${CHART_OPTIONS} --output-dir=edit -s|--show-only= --include-crds --strict --kube-version=`),
      // Without a leading `./`, `a/b` may be the chart `b` in the repository `a`.
      effects: (invocation) =>
        invocation.report(
          invocation.operands.some(({ text }) => /^[\w-]+\/[\w-]+$|:\/\//.test(text)) || invocation.hasOption("--repo")
            ? mayReadRemote
            : getLocalChartEffect(invocation),
        ),
      unmodelledOptions: "--set-file --dependency-update --version",
    },
    "install upgrade": {
      options: `${CHART_OPTIONS} -i|--install --force --reuse-values --reset-values --reset-then-reuse-values --cleanup-on-fail
        --history-max= --description= -o|--output= --replace --render-subchart-notes --rollback-on-failure -l|--labels=`,
      operands: ["name", "text"],
      effects: createClusterHandler(deploys),
    },
    "rollback test": {
      otherOptions: "switch",
      options: "--timeout=",
      operands: ["name", "text"],
      effects: createClusterHandler(deploys),
    },
    "uninstall delete del un": {
      options: "--keep-history --no-hooks --wait --timeout= --cascade= --ignore-not-found --description= --purge",
      operands: "name",
      effects: createClusterHandler(deletesRemote),
    },
    create: {
      options: "-p|--starter=",
      effects: (invocation) => {
        for (const directory of invocation.operands)
          invocation.overwrite(directory, undefined, { wording: "copiesTo" });
      },
    },
    package: { otherOptions: "value", options: "-d|--destination=create", effects: editsFiles },
    "pull fetch": { ...fetchSpec, options: "--untar -d|--destination=create --untardir=create" },
    push: acceptAnyOptions(publishes, "name"),
    "dependency dep": { commands: { "list ls": acceptAnyOptions(inspects), "update up build": fetchSpec } },
    repo: {
      commands: {
        "list ls": acceptAnyOptions(inspects),
        add: { otherOptions: "value", effects: [changesSettings, downloadsData] },
        "update up": fetchSpec,
        "remove rm": acceptAnyOptions(changesSettings),
        index: acceptAnyOptions(editsFiles),
      },
    },
    registry: {
      commands: { login: { ...fetchSpec, operands: "host", effects: signsInQuietly }, logout: changesSettings },
    },
    plugin: {
      commands: {
        "list ls": inspects,
        "install update": acceptAnyOptions(installs, "name"),
        uninstall: changesSettings,
      },
    },
  },
};

export const kustomizeBuildSpec: Spec = {
  options: "-o|--output=overwrite --enable-helm --load-restrictor= --reorder=",
  unmodelledOptions: "--enable-helm --load-restrictor",
  effects: (invocation) => {
    // A kustomization can generate Secrets from local files and include remote resources.
    invocation.report(invocation.hasOption("--output") ? mayReadRemote : mayShowSecret);
    for (const source of invocation.operands)
      invocation[/:\/\/|^git(?:@|hub\.com)/.test(source.text) ? "download" : "read"](source);
  },
};

export const kubernetesPackaging: ProgramTable = {
  helm,
  kustomize: {
    commands: {
      build: kustomizeBuildSpec,
      edit: acceptAnyOptions(editsFiles),
      "create init": acceptAnyOptions(withWording(changesLocal, "createsProjectFiles")),
      version: acceptAnyOptions(inspects),
    },
  },
  "helmfile skaffold tilt": {
    options: `-f|--file|--filename=use -n|--namespace= --kube-context= -e|--environment= -l|--selector|--label=
      -p|--profile= -m|--module= -h|--help`,
    otherOptions: "value",
    help: "--help",
    commands: {
      "version schema": inspects,
      "diff list status get logs deps repos": createClusterHandler(readsRemote),
      "template lint render": mayReadRemote,
      diagnose: { options: "-f|--file|--filename=read", effects: mayReadRemote },
      build: buildsImage,
      test: runsProjectCode,
      "apply sync deploy run dev debug up ci": createClusterHandler(deploys),
      "destroy delete down": createClusterHandler(deletesRemote),
    },
  },
  "kubeconform kubeval kube-linter kube-score": acceptAnyOptions(mayReadRemote),
};
