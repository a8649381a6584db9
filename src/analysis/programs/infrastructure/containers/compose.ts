import { inspects, mayReadRemote, mayShowSecret, withWording } from "../../../model/effects.ts";
import { acceptAnyOptions, defineRead, type Spec } from "../../../spec/spec.ts";
import { reportComposeServices, reportRemovedVolumes } from "./compose-services.ts";
import {
  buildsImage,
  createEngineHandler,
  deletesAnonymousVolumes,
  pullsImage,
  pushesImage,
  removesContainer,
  removesObject,
  reportRemoteEngine,
  restartsContainer,
  startsContainer,
  stopsContainer,
} from "./effects.ts";
import { analyseContainerCopy, analyseContainerRun, execSpec } from "./run.ts";

const stopSpec: Spec = { options: "-t|--timeout= -s|--signal= --remove-orphans", operands: "name" };

export const compose: Spec = {
  options: `-f|--file=use -p|--project-name= --project-directory= --profile= --env-file=use --ansi= --progress=
    --parallel= --compatibility --all-resources --verbose --no-ansi --dry-run -H|--host= --context= -h|--help`,
  dryRun: "--dry-run",
  dryRunEffects: mayReadRemote,
  help: "--help",
  operandsAreNames: true,
  before: reportRemoteEngine,
  commands: {
    "ps ls top images port events stats version wait volumes": defineRead(
      "-a|--all -q|--quiet --format= --filter= --status= --services --short --no-trunc --no-stream",
    ),
    logs: defineRead("-f|--follow -n|--tail= -t|--timestamps --since= --until= --no-color --no-log-prefix"),
    "config convert": {
      ...acceptAnyOptions(mayShowSecret),
      options: "-o|--output=overwrite -q|--quiet --services --volumes --images --profiles --no-interpolate --format=",
      when: { "-q --services --volumes --images --profiles": inspects },
    },
    "unpause attach": acceptAnyOptions(createEngineHandler(startsContainer), "name"),
    "up start create watch scale": {
      options: `-d|--detach --build --no-build --no-deps --force-recreate --no-recreate --always-recreate-deps --no-start
        --remove-orphans -V|--renew-anon-volumes --wait --wait-timeout= --abort-on-container-exit --exit-code-from= --pull=
        --abort-on-container-failure --scale= -t|--timeout= --quiet-pull --quiet-build --no-color --no-log-prefix
        --timestamps --attach= --no-attach= --attach-dependencies -w|--watch --no-up -y|--yes --menu`,
      operands: "name",
      effects: [
        createEngineHandler(startsContainer),
        (invocation) =>
          reportComposeServices(
            invocation,
            invocation.operands.map((operand) => ({ ...operand, text: operand.text.replace(/=.*/s, "") })),
          ),
      ],
      also: { "-V": createEngineHandler(deletesAnonymousVolumes) },
    },
    down: {
      options: "-v|--volumes --rmi= --remove-orphans -t|--timeout=",
      operands: "name",
      effects: createEngineHandler({ ...removesContainer, kinds: ["process_termination", "deletion"] }),
      also: { "-v": reportRemovedVolumes, "--rmi": createEngineHandler(withWording(removesObject, "removesImages")) },
    },
    rm: {
      options: "-f|--force -s|--stop -v|--volumes",
      operands: "name",
      effects: createEngineHandler(removesContainer),
      also: { "-v": createEngineHandler(deletesAnonymousVolumes) },
    },
    "stop kill pause": { ...stopSpec, effects: createEngineHandler(stopsContainer) },
    restart: { options: "-t|--timeout= --no-deps", operands: "name", effects: createEngineHandler(restartsContainer) },
    build: {
      options: `--no-cache --pull --push -q|--quiet --build-arg= --builder= -m|--memory= --ssh= --with-dependencies
        --parallel --force-rm --check`,
      operands: "name",
      effects: buildsImage,
      also: { "--push": pushesImage },
    },
    pull: { ...acceptAnyOptions(pullsImage, "name"), options: "--policy=" },
    "push publish": acceptAnyOptions(pushesImage, "name"),
    cp: { options: "-a|--archive -L|--follow-link --all --index=", effects: analyseContainerCopy },
    exec: { ...execSpec, options: `${execSpec.options} -T|--no-TTY|--no-tty --index=` },
    run: {
      options: `${execSpec.options} -T|--no-TTY|--no-tty --rm --build --no-deps --name= --entrypoint= -v|--volume= -l|--label=
        -p|--publish= -P|--service-ports --use-aliases --quiet-pull --remove-orphans --cap-add= --cap-drop= --pull= -q`,
      stopAtOperand: true,
      effects: (invocation) => {
        analyseContainerRun(invocation, "container");
        reportComposeServices(invocation, invocation.operands.slice(0, 1));
      },
    },
  },
};
