import { persists, withWording } from "../../../model/effects.ts";
import { createLiteral, sliceValue, type Value } from "../../../model/value.ts";
import type { ExecutionHost } from "../../../runtime/frame.ts";
import { reportOnHost } from "../../../runtime/report-on-host.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { Spec } from "../../../spec/spec.ts";
import { changesEngine, entersContainer, escapesIsolation, getEngineHost, startsContainer } from "./effects.ts";
import { parseMounts, reportMount, translateToHostPaths } from "./mounts.ts";

/** The entry point of well-known images, keyed by the last segment of the image name. */
const ENTRY_POINTS = new Map([
  ["aws-cli", "aws"],
  ["opentofu", "tofu"],
  ...["terraform", "kubectl", "helm", "curl", "git", "rclone", "mc"].map((name) => [name, name] as const),
]);

/** The values of an option, or of the same setting in a Compose file, that give a container control of its host. */
export const ISOLATION_ESCAPES = [
  { option: "--pid", composeKey: "pid", pattern: /^host$/ },
  { option: "--userns", composeKey: "userns_mode", pattern: /^host$/ },
  {
    option: "--cap-add",
    composeKey: "cap_add",
    pattern: /^(?:cap_)?(?:all|sys_admin|sys_module|sys_rawio|dac_read_search)$/i,
  },
  { option: "--security-opt", composeKey: "security_opt", pattern: /unconfined|label[=:]disable/ },
  { option: "--device", composeKey: "devices", pattern: /^\/dev\/(?:[shv]d|nvme|mem|disk|mapper)/ },
] as const;

function reportIsolationEscapes(invocation: ProgramInvocation): void {
  if (invocation.hasOption("--privileged")) invocation.report(escapesIsolation, [], { option: "--privileged" });
  for (const { option, pattern } of ISOLATION_ESCAPES) {
    const matchingValue = invocation.getOptionValues(option).find(({ text }) => pattern.test(text));
    if (matchingValue) invocation.report(escapesIsolation, [], { option: `${option}=${matchingValue.text}` });
  }
}

function getContainerCommand(invocation: ProgramInvocation): Value[] {
  const [image, ...words] = invocation.operands;
  const explicitEntryPoint = invocation.getOptionValue("--entrypoint");
  if (explicitEntryPoint) return explicitEntryPoint.text ? [explicitEntryPoint, ...words] : words;
  const imageEntryPoint = ENTRY_POINTS.get(image?.text.split("/").at(-1)?.split(/[:@]/)[0] ?? "");
  if (imageEntryPoint && words.length > 0 && words[0]?.text !== imageEntryPoint)
    return [createLiteral(imageEntryPoint), ...words];
  return words[0]?.text.startsWith("-") ? [] : words;
}

/** `run` and `create`. A service of a Compose file may have volumes that the command does not show. */
export function analyseContainerRun(invocation: ProgramInvocation, type: ExecutionHost["type"] = "disposable"): void {
  const [image] = invocation.operands;
  const engine = getEngineHost(invocation);
  const mounts = parseMounts(invocation);
  const isCreateOnly = invocation.parsed.subcommands.at(-1) === "create";
  reportOnHost(invocation, engine, isCreateOnly ? changesEngine : startsContainer, isCreateOnly ? [] : [image]);
  reportIsolationEscapes(invocation);
  for (const mount of mounts) reportMount(invocation, mount);
  if (/^(?:always|unless-stopped)$/.test(invocation.getOptionValue("--restart")?.text ?? "")) {
    invocation.report({ ...persists, risk: "medium" }, [image]);
  }
  const argv = getContainerCommand(invocation);
  const hostCommand = engine ? undefined : translateToHostPaths(invocation, argv, mounts);
  const hasPersistentStorage =
    mounts.some(({ writable }) => writable) || invocation.hasOption("--volumes-from --privileged");
  const executionHost: ExecutionHost = {
    name: image?.text ?? invocation.name,
    type: engine?.type ?? (hasPersistentStorage ? "container" : type),
  };
  invocation.run(hostCommand?.argv ?? argv, hostCommand ? { cwd: hostCommand.cwd } : { executionHost });
}

function analyseContainerExec(invocation: ProgramInvocation): void {
  const [container, ...words] = invocation.operands;
  const argv = words[0]?.text === "--" ? words.slice(1) : words;
  const engine = getEngineHost(invocation);
  reportOnHost(invocation, engine, entersContainer, [container]);
  reportIsolationEscapes(invocation);
  invocation.run(argv, {
    executionHost: { name: container?.text ?? invocation.name, type: engine?.type ?? "container" },
    cwd: invocation.getOptionValue("--workdir"),
  });
}

/** Splits `NAME:PATH`. Returns `undefined` for a local path. */
export function splitRemotePath(value: Value | undefined): [name: string, path: Value] | undefined {
  const name = value && /^([^./~:][^:]*):/.exec(value.text)?.[1];
  return name ? [name, sliceValue(value, name.length + 1)] : undefined;
}

/** Copies a file out of a container or pod. */
export function copyFromHost(
  invocation: ProgramInvocation,
  executionHost: ExecutionHost,
  source: Value,
  destination: Value,
): void {
  const content = invocation.createChildContext(invocation.name, { executionHost }).read(source);
  const { isWholeCategory: whole } = invocation.locate(destination);
  const isDirectoryDestination = whole || destination.text.endsWith("/");
  const name = source.text.split("/").findLast(Boolean) ?? "";
  invocation.overwrite(
    isDirectoryDestination ? { ...destination, text: `${destination.text}/${name}` } : destination,
    content,
  );
}

export function analyseContainerCopy(invocation: ProgramInvocation): void {
  const [source, destination] = invocation.operands;
  if (!source || !destination) return;
  const remoteSource = splitRemotePath(source);
  if (remoteSource)
    copyFromHost(invocation, { name: remoteSource[0], type: "container" }, remoteSource[1], destination);
  else {
    invocation.read(source);
    reportOnHost(invocation, getEngineHost(invocation), withWording(changesEngine, "copiesTo"), [destination]);
  }
}

const EXEC_OPTIONS = `-i|--interactive -t|--tty -d|--detach -e|--env= --env-file=use -u|--user= -w|--workdir= --privileged
  --detach-keys=`;

export const execSpec: Spec = { options: EXEC_OPTIONS, stopAtOperand: true, effects: analyseContainerExec };

export const runSpec: Spec = {
  options: `${EXEC_OPTIONS} --rm --rmi --init --read-only --replace -P|--publish-all -q|--quiet --no-healthcheck --sig-proxy
    --oom-kill-disable --disable-content-trust --tls-verify -v|--volume= --mount= --volumes-from= --volume-driver=
    --tmpfs= --name= -p|--publish= --expose= --network|--net= --network-alias= --link= --ip= --ip6= --dns= --dns-search=
    --dns-option= --add-host= -h|--hostname= --domainname= --mac-address= --entrypoint= --restart= --platform= --pull=
    -l|--label= --label-file=use --annotation= -a|--attach= --cidfile=overwrite --pid= --ipc= --uts= --userns= --cgroupns=
    --cgroup-parent= --cap-add= --cap-drop= --security-opt= --device= --device-cgroup-rule= --gpus= --runtime=
    --group-add= --sysctl= --ulimit= -m|--memory= --memory-swap= --memory-reservation= --memory-swappiness= --shm-size=
    --cpus= -c|--cpu-shares= --cpu-period= --cpu-quota= --cpuset-cpus= --cpuset-mems= --pids-limit= --blkio-weight=
    --oom-score-adj= --storage-opt= --isolation= --log-driver= --log-opt= --stop-signal= --stop-timeout= --health-cmd=
    --health-interval= --health-retries= --health-timeout= --health-start-period= --pod= --secret= --arch=`,
  stopAtOperand: true,
  effects: (invocation) => analyseContainerRun(invocation),
};
