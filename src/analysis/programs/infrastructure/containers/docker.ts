import {
  changesRemote,
  changesSystemSetting,
  deletesRemote,
  inspects,
  mayShowSecret,
  readsRemote,
  showsHelp,
  showsSecret,
  withWording,
} from "../../../model/effects.ts";
import { createToken, sliceValue } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import { changesSettings, deploys, signsInQuietly, storesSecret } from "../effects.ts";
import { compose } from "./compose.ts";
import {
  buildsImage,
  changesEngine,
  createBulkAwareHandler,
  createEngineHandler,
  deletesAnonymousVolumes,
  deletesMachine,
  deletesVolumes,
  entersContainer,
  pausesWorkload,
  prunes,
  pullsImage,
  pushesImage,
  removesContainer,
  removesObject,
  reportRemoteEngine,
  restartsContainer,
  startsContainer,
  stopsContainer,
} from "./effects.ts";
import { analyseContainerCopy, execSpec, runSpec } from "./run.ts";

const READ_OPTIONS = `-a|--all -q|--quiet -f --filter= --format= --no-trunc -n|--last|--tail= -s|--size --latest --digests
  --follow -t|--timestamps --since= --until= --details --no-stream --verbose`;
const readSpec = defineRead(READ_OPTIONS);
const listSpec: Spec = {
  ...readSpec,
  effects: [
    inspects,
    (invocation) =>
      invocation.print(createToken(`$(${[invocation.name, ...invocation.args.map(({ text }) => text)].join(" ")})`)),
  ],
};
const changeSpec: Spec = { otherOptions: "value", operands: "name", effects: createEngineHandler(changesEngine) };
/** The first operand is the source, which does not change. */
const tagSpec: Spec = { ...changeSpec, operands: ["text", "name"] };
const removeSpec: Spec = {
  options: "-f|--force -a|--all --no-prune",
  operands: "name",
  effects: createBulkAwareHandler(removesObject),
};
const saveSpec: Spec = {
  options: "-o|--output=overwrite --platform= --format= -q|--quiet",
  effects: withWording(inspects, "exportsImage"),
};
const PRUNE_OPTIONS = "-f|--force -a|--all --filter=";
const pruneVolumes = createEngineHandler(withWording(deletesVolumes, "prunesVolumes"));
const objectPruneSpec: Spec = {
  options: `${PRUNE_OPTIONS} --keep-storage= --max-used-space= --reserved-space= --builder=`,
  effects: createEngineHandler(removesObject),
};

function analyseInspect(invocation: ProgramInvocation): void {
  const format = invocation.getOptionValue("--format")?.text ?? "json";
  const showsAll = /^json$|\.(?:Config)?\s*\\?\}/.test(format);
  invocation.report(/\.Env\b/.test(format) ? showsSecret : showsAll ? mayShowSecret : inspects);
}

function analyseSecretCreate(invocation: ProgramInvocation): void {
  for (const file of invocation.operands.slice(1)) if (file.text !== "-") invocation.use(file);
  invocation.report(storesSecret, invocation.targets);
}

function analyseBuild(invocation: ProgramInvocation): void {
  const tags = invocation.getOptionValues("--tag");
  const remoteContexts = invocation.operands.filter(({ text }) => /^(?:\w+:\/\/|git@|github\.com\/)/.test(text));
  invocation.report(remoteContexts.length > 0 ? withWording(buildsImage, "buildsRemoteSource") : buildsImage, tags);
  for (const context of remoteContexts) invocation.download(context);
  const outputs = invocation.getOptionValues("--output");
  if (invocation.hasOption("--push") || outputs.some(({ text }) => /type=registry|push=true/.test(text))) {
    invocation.report(pushesImage, tags);
  }
  for (const output of outputs) {
    const directory = /(?:^|dest=)([^=,]+)(?:,|$)/.exec(output.text)?.[1];
    if (directory) invocation.overwrite({ ...sliceValue(output, 0), text: directory });
  }
}

const buildSpec: Spec = {
  options: `-t|--tag= -f|--file=use --build-arg= --build-context= --target= --platform= --no-cache --no-cache-filter=
    --pull -q|--quiet --rm --force-rm --progress= --network= --label= --annotation= --cache-from= --cache-to= --secret=
    --ssh= --load --push -o|--output= --builder= --iidfile=overwrite --metadata-file=overwrite --add-host= --shm-size=
    --ulimit= -m|--memory= --provenance=? --sbom=? --attest= --allow= --squash --compress --check --set= --print --layers`,
  effects: analyseBuild,
};

const containerCommands: ProgramTable = {
  "run create": runSpec,
  exec: execSpec,
  "ps ls list": listSpec,
  inspect: { ...acceptAnyOptions(analyseInspect), options: "-f|--format= --type= -s|--size" },
  "logs top stats port diff wait": readSpec,
  "start unpause": {
    options: "-a|--attach -i|--interactive",
    operands: "name",
    effects: createEngineHandler(startsContainer),
  },
  attach: acceptAnyOptions(entersContainer, "name"),
  pause: { options: "-a|--all", operands: "name", effects: createBulkAwareHandler(pausesWorkload) },
  "stop kill": {
    options: "-t|--time|--timeout= -s|--signal= -a|--all",
    operands: "name",
    effects: createBulkAwareHandler(stopsContainer),
  },
  restart: {
    options: "-t|--time|--timeout= -s|--signal= -a|--all",
    operands: "name",
    effects: createBulkAwareHandler(restartsContainer),
  },
  "rm remove": {
    options: "-f|--force -v|--volumes -l|--link -a|--all -i|--ignore",
    operands: "name",
    effects: createBulkAwareHandler(removesContainer),
    also: { "--volumes": createEngineHandler(deletesAnonymousVolumes) },
  },
  cp: { options: "-a|--archive -L|--follow-link -q|--quiet", effects: analyseContainerCopy },
  update: changeSpec,
  rename: { ...changeSpec, operands: ["name", "text"] },
  commit: { ...tagSpec, options: "-c|--change= -m|--message= -a|--author=" },
  export: saveSpec,
};

const imageCommands: ProgramTable = {
  build: buildSpec,
  pull: { options: "-a|--all-tags -q|--quiet --platform= --tls-verify", operands: "name", effects: pullsImage },
  push: { options: "-a|--all-tags -q|--quiet --platform= --tls-verify", operands: "name", effects: pushesImage },
  // Each layer's command has the values of `ENV` and of build arguments.
  history: { ...readSpec, when: { "--no-trunc --format": mayShowSecret } },
  save: saveSpec,
  load: { options: "-i|--input=use -q|--quiet --platform=", effects: createEngineHandler(changesEngine) },
  tag: tagSpec,
  import: { options: "-c|--change= -m|--message= --platform=", operands: ["read", "name"], effects: changesEngine },
  rmi: removeSpec,
};

const swarmObjectSpec: Spec = {
  commands: {
    "ls list ps inspect logs services config": acceptAnyOptions(readsRemote),
    "create deploy up": { otherOptions: "value", operands: "name", effects: deploys },
    "update scale rollback promote demote": { otherOptions: "value", operands: "name", effects: changesRemote },
    "rm remove down": acceptAnyOptions(deletesRemote, "name"),
  },
};

const docker: Spec = {
  options: `-H|--host= -c|--context= --config= -l|--log-level= -D|--debug --tls --tlsverify --tlscacert=use --tlscert=use
    --tlskey=use -v|--version -h|--help --namespace= --connection= --url= --remote`,
  help: "--help",
  unmodelledOptions: "--config",
  operandsAreNames: true,
  before: reportRemoteEngine,
  commands: {
    ...containerCommands,
    ...imageCommands,
    compose,
    images: listSpec,
    "info version events": readSpec,
    help: acceptAnyOptions(showsHelp),
    "search scout": acceptAnyOptions(readsRemote),
    login: {
      options: "-u|--username= -p|--password= --password-stdin --tls-verify --authfile=",
      operands: "host",
      // It takes one registry, so an earlier operand was meant for an option.
      effects: [(invocation) => void invocation.targets.splice(0, invocation.targets.length - 1), signsInQuietly],
    },
    logout: acceptAnyOptions(changesSettings),
    container: {
      commands: { ...containerCommands, prune: { options: PRUNE_OPTIONS, effects: createEngineHandler(prunes) } },
    },
    image: {
      commands: {
        ...imageCommands,
        "ls list inspect exists tree": listSpec,
        "rm remove": removeSpec,
        prune: {
          ...objectPruneSpec,
          effects: createEngineHandler(withWording(removesObject, "prunesDanglingImages")),
          when: { "--all": createEngineHandler(withWording(prunes, "prunesImages")) },
        },
      },
    },
    volume: {
      commands: {
        "ls list inspect exists": listSpec,
        create: changeSpec,
        "rm remove": { options: PRUNE_OPTIONS, operands: "name", effects: createEngineHandler(deletesVolumes) },
        prune: { options: PRUNE_OPTIONS, effects: pruneVolumes },
      },
    },
    "network pod plugin": {
      commands: {
        "ls list ps inspect exists": listSpec,
        "create connect disconnect start stop restart enable disable": changeSpec,
        "rm remove": removeSpec,
        prune: objectPruneSpec,
      },
    },
    system: {
      commands: {
        "df info events": readSpec,
        prune: {
          options: `${PRUNE_OPTIONS} --volumes`,
          effects: createEngineHandler(prunes),
          also: { "--volumes": pruneVolumes },
        },
        reset: { options: "-f|--force", effects: [withWording(prunes, "resetsEngine"), deletesVolumes] },
      },
    },
    "buildx builder": {
      options: "--builder=",
      commands: {
        "build b bake": buildSpec,
        "ls inspect du version": readSpec,
        "create use stop": changeSpec,
        rm: removeSpec,
        prune: { ...objectPruneSpec, effects: createEngineHandler(withWording(removesObject, "prunesBuildCache")) },
        imagetools: {
          commands: { inspect: acceptAnyOptions(readsRemote), create: acceptAnyOptions(pushesImage, "name") },
        },
      },
    },
    manifest: {
      commands: {
        inspect: acceptAnyOptions(readsRemote),
        "create annotate rm": changeSpec,
        push: acceptAnyOptions(pushesImage, "name"),
      },
    },
    context: {
      commands: { "ls list show inspect": readSpec, "use create update rm import": acceptAnyOptions(changesSettings) },
    },
    machine: {
      commands: {
        "ls list info inspect": readSpec,
        "init set": changeSpec,
        start: { ...changeSpec, effects: startsContainer },
        stop: { ...changeSpec, effects: stopsContainer },
        "rm reset": acceptAnyOptions(deletesMachine, "name"),
      },
    },
    "service stack node config": swarmObjectSpec,
    secret: {
      commands: { ...swarmObjectSpec.commands, create: acceptAnyOptions(analyseSecretCreate, ["name", "text"]) },
    },
    swarm: {
      commands: {
        init: acceptAnyOptions(changesSystemSetting),
        "join update": acceptAnyOptions(changesRemote),
        "join-token unlock-key": acceptAnyOptions(showsSecret),
        leave: acceptAnyOptions({
          ...withWording(changesRemote, "leavesSwarm"),
          kinds: deletesRemote.kinds,
          reason: "containers:stops.reason",
        }),
      },
    },
  },
};

export const containers: ProgramTable = {
  "docker podman nerdctl finch": docker,
  "docker-compose podman-compose": compose,
  buildah: { ...docker, commands: { ...docker.commands, bud: buildSpec, containers: listSpec } },
};
