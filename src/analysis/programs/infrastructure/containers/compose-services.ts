import { withWording } from "../../../model/effects.ts";
import { joinValues, type Value } from "../../../model/value.ts";
import { getHomeDirectory } from "../../../runtime/frame.ts";
import { reportOnHost } from "../../../runtime/report-on-host.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { getKnownVariable } from "../execution-host.ts";
import { isTrue, toList, toMapping, toStrings } from "../yaml-file.ts";
import { type ComposeProject, interpolate, readComposeProject, type ServiceDefinition } from "./compose-file.ts";
import { deletesNamedVolumes, deletesVolumes, escapesIsolation, getEngineHost } from "./effects.ts";
import { type ContainerMount, parseVolumeOption, reportMount } from "./mounts.ts";
import { ISOLATION_ESCAPES } from "./run.ts";

/** The services in `names` with their dependencies or, without `names`, all in the active profiles. */
function selectServices(
  invocation: ProgramInvocation,
  { services }: ComposeProject,
  names: readonly Value[],
): ServiceDefinition[] {
  if (names.some(({ known }) => !known)) return services;
  const profiles = [
    ...invocation.getOptionValues("--profile"),
    getKnownVariable(invocation, "COMPOSE_PROFILES"),
  ].flatMap((value) => (value ? (value.known ? value.text.split(",") : ["*"]) : []));
  const partsByName = Map.groupBy(services, ({ name }) => name);
  const isActive = (name: string): boolean => {
    const required = (partsByName.get(name) ?? []).flatMap(({ settings }) => toStrings(settings.profiles));
    return required.length === 0 || profiles.some((profile) => profile === "*" || required.includes(profile));
  };
  const selected = new Set(names.length > 0 ? names.map(({ text }) => text) : partsByName.keys().filter(isActive));
  for (const name of invocation.hasOption("--no-deps") ? [] : selected) {
    for (const { settings } of partsByName.get(name) ?? []) {
      const linked = [settings.depends_on, settings.links, settings.volumes_from].flatMap(toStrings);
      for (const dependency of [...linked, ...Object.keys(toMapping(settings.depends_on))])
        selected.add(dependency.split(":")[0] as string);
    }
  }
  return services.filter(({ name }) => selected.has(name));
}

function listMounts(invocation: ProgramInvocation, { settings }: ServiceDefinition): ContainerMount[] {
  const entries = toList(settings.volumes);
  invocation.consumeBudget("words", entries.length);
  return entries.flatMap((entry) => {
    if (typeof entry === "string") return parseVolumeOption(interpolate(invocation, entry));
    const { type, source, read_only: readOnly } = toMapping(entry);
    return toStrings(source).map((path) => ({
      source: interpolate(invocation, path),
      destination: "",
      bind: type === "bind",
      writable: !isTrue(readOnly),
    }));
  });
}

function resolveSource(invocation: ProgramInvocation, source: Value, directory: string): Value {
  if (/^~(?:\/|$)/.test(source.text))
    return { ...source, text: getHomeDirectory(invocation.frame) + source.text.slice(1) };
  return /^[/$]/.test(source.text) ? source : joinValues([directory, "/", source]);
}

function reportService(invocation: ProgramInvocation, project: ComposeProject, service: ServiceDefinition): void {
  const { name, settings, directory } = service;
  const getValues = (key: string): string[] =>
    toStrings(settings[key]).map((text) => interpolate(invocation, text).text);
  const escapes = ISOLATION_ESCAPES.flatMap(({ composeKey, pattern }) =>
    getValues(composeKey)
      .filter((text) => pattern.test(text))
      .map((text) => `${composeKey}=${text}`),
  );
  for (const setting of isTrue(getValues("privileged")) ? ["privileged", ...escapes] : escapes)
    reportOnHost(invocation, getEngineHost(invocation), escapesIsolation, [], { option: `${name}: ${setting}` });
  for (const mount of listMounts(invocation, service)) {
    // A named volume may be a bind mount through its driver's options.
    const { o: options, device } = toMapping(project.volumes.get(mount.source.text)?.driver_opts);
    const [boundPath] = toStrings(options).some((text) => text.includes("bind")) ? toStrings(device) : [];
    const source = boundPath === undefined ? mount.source : interpolate(invocation, boundPath);
    reportMount(invocation, {
      ...mount,
      bind: mount.bind || boundPath !== undefined,
      source: resolveSource(invocation, source, directory),
    });
  }
}

/** Reports what the services `names` get of the host. */
export function reportComposeServices(invocation: ProgramInvocation, names: readonly Value[]): void {
  const project = readComposeProject(invocation);
  for (const service of selectServices(invocation, project, names)) reportService(invocation, project, service);
}

/** `down --volumes` removes the declared volumes that are not external, and all anonymous ones. */
export function reportRemovedVolumes(invocation: ProgramInvocation): void {
  const project = readComposeProject(invocation);
  const { operands } = invocation;
  const mountedNames = new Set(
    project.services
      .filter(({ name }) => operands.some(({ text, known }) => !known || text === name))
      .flatMap((service) => listMounts(invocation, service).map(({ source }) => source.text)),
  );
  const names = [...project.volumes]
    .filter(([name]) => operands.length === 0 || mountedNames.has(name))
    .filter(([, { external }]) => !isTrue(external) && !toMapping(external).name)
    .map(([name, settings]) => interpolate(invocation, toStrings(settings.name)[0] ?? name));
  const engine = getEngineHost(invocation);
  if (names.length > 0) reportOnHost(invocation, engine, deletesNamedVolumes, names);
  if (names.length === 0 || !project.isComplete)
    reportOnHost(
      invocation,
      engine,
      operands.length > 0 ? deletesVolumes : withWording(deletesVolumes, "deletesProjectVolumes"),
      invocation.targets,
    );
}
