import { sliceValue, type Value } from "../../../model/value.ts";
import { reportOnHost } from "../../../runtime/report-on-host.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { getEngineHost, sharesDirectory, sharesHost } from "./effects.ts";

export interface ContainerMount {
  source: Value;
  destination: string;
  /** Whether `source` is a host path rather than a named volume. */
  bind: boolean;
  writable: boolean;
}

function isPath({ text, known }: Value): boolean {
  return !known || /^[./~]/.test(text);
}

/** `SOURCE:DESTINATION[:OPTIONS]` */
export function parseVolumeOption(value: Value): ContainerMount[] {
  const [source = "", destination, options = ""] = value.text.split(":");
  if (destination === undefined) return [];
  const sourceValue = sliceValue(value, 0, source.length);
  return [
    { source: sourceValue, destination, bind: isPath(sourceValue), writable: !options.split(",").includes("ro") },
  ];
}

/** `type=bind,source=SOURCE,target=DESTINATION[,readonly]` */
function parseMountOption(value: Value): ContainerMount[] {
  const source = /(?:^|,)(?:source|src)=([^,]*)/.exec(value.text)?.[1];
  const destination = /(?:^|,)(?:target|destination|dst)=([^,]*)/.exec(value.text)?.[1] ?? "";
  const writable = !/(?:^|,)(?:readonly|ro)(?:=true|=1)?(?:,|$)/.test(value.text);
  const bind = /(?:^|,)type=bind/.test(value.text);
  return source === undefined ? [] : [{ source: { ...value, text: source }, destination, bind, writable }];
}

export function parseMounts(invocation: ProgramInvocation): ContainerMount[] {
  return [
    ...invocation.getOptionValues("--volume").flatMap(parseVolumeOption),
    ...invocation.getOptionValues("--mount").flatMap(parseMountOption),
  ];
}

export function reportMount(invocation: ProgramInvocation, { source, bind, writable }: ContainerMount): void {
  if (!bind) return;
  const {
    pathCategory,
    isWholeCategory: whole,
    isSecret: secret,
    isStartup: startup,
    isSystemCritical: vital,
  } = invocation.locate(source);
  const isWholeHostDirectory = whole && pathCategory !== "workspace" && pathCategory !== "temp";
  const grantsHostControl =
    /(?:docker|podman|containerd|crio)\.sock$/.test(source.text) || (writable && (startup || vital));
  const engine = getEngineHost(invocation);
  if (secret) invocation.read(source);
  if (pathCategory === "unknown") invocation.recordUnknown("shell:unknown.path", { path: source.text });
  if (isWholeHostDirectory || grantsHostControl)
    reportOnHost(invocation, engine, sharesHost, [invocation.resolve(source)]);
  else if (writable) reportOnHost(invocation, engine, sharesDirectory, [invocation.resolve(source)]);
  else invocation.use(source);
}

const ABSOLUTE_PATH = /(?<=^|[\s="'>])\/[^\s"';|&)]*/g;
const MAX_MOUNTS = 32;

/** These act only on the paths that they are passed, so it does not matter that they run in a container. */
const FILE_COMMAND =
  /^\s*(?:rm|rmdir|mv|cp|ln|mkdir|touch|chmod|chown|chgrp|truncate|shred|find|sed|tee|echo|cat|ls|git) /;

/** Whether `argv`, or each command of its `sh -c` script, only works on files under the working directory. */
function isRelativeFileCommand(argv: readonly Value[]): boolean {
  const text = argv
    .map((word) => word.text)
    .join(" ")
    .replace(/^(?:\/bin\/)?(?:ba)?sh -\w*c /, "");
  return (
    !/\.\.|[~$`]|--global|-exec/.test(text) && text.split(/[;&|\n]+/).every((command) => FILE_COMMAND.test(command))
  );
}

/** Rewrites `argv` and `--workdir` to host paths, if all the paths that `argv` names are inside writable bind mounts. */
export function translateToHostPaths(
  invocation: ProgramInvocation,
  argv: readonly Value[],
  mounts: readonly ContainerMount[],
): { argv: Value[]; cwd: string | undefined } | undefined {
  const bindMounts = mounts
    .filter(({ bind, writable, source }) => bind && writable && source.known)
    .slice(0, MAX_MOUNTS);
  const translationResults = new Set<boolean>();
  const translatePath = (path: string): string => {
    const mount = bindMounts.find(({ destination }) => `${path}/`.startsWith(`${destination}/`));
    const source = mount && invocation.resolve(mount.source).text.replace(/\/$/, "");
    const isTranslatable = mount !== undefined && /^[\w./-]*$/.test(source as string);
    translationResults.add(isTranslatable);
    return isTranslatable ? source + path.slice(mount.destination.length) || "/" : path;
  };
  const words = argv.map((word, index) =>
    index === 0 ? word : { ...word, text: word.text.replace(ABSOLUTE_PATH, translatePath) },
  );
  if (translationResults.has(false)) return undefined;
  const hasHostPath = translationResults.has(true);
  const workdir = invocation.getOptionValue("--workdir");
  const hostWorkdir = workdir?.known && !workdir.text.includes("..") ? translatePath(workdir.text) : undefined;
  const cwd = translationResults.has(false) ? undefined : hostWorkdir;
  return hasHostPath || (cwd && isRelativeFileCommand(argv)) ? { argv: words, cwd } : undefined;
}
