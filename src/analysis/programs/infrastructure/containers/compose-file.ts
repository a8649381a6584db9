import { posix } from "node:path";
import { isWithin } from "../../../../platform/path-containment.ts";
import { enforceLimit } from "../../../model/limits.ts";
import { createLiteral, createUnknownValue, joinValues, type Value } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { getKnownVariable } from "../execution-host.ts";
import {
  getInputText,
  parseYaml,
  recordUnreadFile,
  toList,
  toMapping,
  toStrings,
  type YamlMapping,
} from "../yaml-file.ts";

const DEFAULT_NAMES = ["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"];
const OVERRIDE_NAMES = DEFAULT_NAMES.map((name) => name.replace(".", ".override."));
const MAX_FILE_COUNT = 32;

/** One file's part of a service. Overrides and `extends` add further parts under the same `name`. */
export interface ServiceDefinition {
  name: string;
  settings: YamlMapping;
  /** The base of its relative paths. */
  directory: string;
}

export interface ComposeProject {
  services: ServiceDefinition[];
  volumes: Map<string, YamlMapping>;
  /** Every file was found and parsed. */
  isComplete: boolean;
}

/** Expands `$NAME`, `${NAME}` and `${NAME:-default}`. A variable that the command does not set takes its default. */
export function interpolate(invocation: ProgramInvocation, text: string): Value {
  const parts = text.split(/(\$\{\w+[^{}]{0,200}\}|\$\w+)/).map((part, index) => {
    if (index % 2 === 0) return createLiteral(part);
    const [, name = "", fallback] = /^\$\{?(\w+)(?::?-(.*)\})?/.exec(part) ?? [];
    return (
      getKnownVariable(invocation, name) ??
      (fallback === undefined ? createUnknownValue(`$${name}`) : createLiteral(fallback))
    );
  });
  return joinValues(parts);
}

/** Compose searches the working directory and then its ancestors; this search stops at the workspace. */
function findDefaultFiles(invocation: ProgramInvocation): Value[] {
  const start = invocation.resolve(invocation.getOptionValue("--project-directory") ?? ".");
  if (!start.known) return [];
  for (let directory = start.text; ; directory = posix.dirname(directory)) {
    // All candidates are requested at once, which takes one probe round.
    const [file, override] = [DEFAULT_NAMES, OVERRIDE_NAMES].map(
      (names) =>
        names
          .map((name) => createLiteral(`${directory}/${name}`))
          .filter((path) => invocation.getWrittenContent(path) ?? invocation.getFileText(path) !== undefined)[0],
    );
    if (file) return override ? [file, override] : [file];
    const parent = posix.dirname(directory);
    if (parent === directory || !isWithin(parent, invocation.frame.surroundings.workspace)) return [];
  }
}

function listFiles(invocation: ProgramInvocation): Value[] {
  const files = invocation.getOptionValues("--file");
  if (files.length > 0) return files;
  return (
    getKnownVariable(invocation, "COMPOSE_FILE")?.text.split(":").map(createLiteral) ?? findDefaultFiles(invocation)
  );
}

/** Reads the project's files, with those that they `include` or extend. */
export function readComposeProject(invocation: ProgramInvocation): ComposeProject {
  const files = listFiles(invocation);
  const project: ComposeProject = { services: [], volumes: new Map(), isComplete: files.length > 0 };
  const getDirectory = (path: Value): string => posix.dirname(invocation.resolve(path).text);
  const resolveFile = (directory: string, path: string): Value => createLiteral(posix.resolve(directory, path));
  const documentsByPath = new Map<string, YamlMapping[]>();

  const readDocuments = (path: Value): YamlMapping[] => {
    const cachedDocuments = documentsByPath.get(path.text);
    if (cachedDocuments) return cachedDocuments;
    const text = documentsByPath.size < MAX_FILE_COUNT ? getInputText(invocation, path) : undefined;
    const documents = text === undefined ? undefined : parseYaml(invocation, text);
    if (!documents) recordUnreadFile(invocation, path);
    project.isComplete &&= documents !== undefined;
    documentsByPath.set(path.text, documents ?? []);
    return documents ?? [];
  };

  const addService = (service: ServiceDefinition, document: YamlMapping, depth: number): void => {
    invocation.consumeBudget("words", 1);
    enforceLimit("nesting", depth);
    project.services.push(service);
    const base = service.settings.extends;
    const [baseName] = toStrings(toMapping(base).service ?? base);
    if (baseName === undefined) return;
    const file = toStrings(toMapping(base).file).map((path) => resolveFile(service.directory, path))[0];
    const baseDocument = file ? (readDocuments(file)[0] ?? {}) : document;
    const settings = toMapping(toMapping(baseDocument.services)[baseName]);
    addService(
      { ...service, settings, directory: file ? getDirectory(file) : service.directory },
      baseDocument,
      depth + 1,
    );
  };

  const addedPaths = new Set<string>();
  const addFile = (path: Value, directory: string): void => {
    if (addedPaths.has(path.text)) return;
    addedPaths.add(path.text);
    for (const document of readDocuments(path)) {
      for (const [name, settings] of Object.entries(toMapping(document.services)))
        addService({ name, settings: toMapping(settings), directory }, document, 0);
      for (const [name, settings] of Object.entries(toMapping(document.volumes)))
        project.volumes.set(name, { ...project.volumes.get(name), ...toMapping(settings) });
      for (const included of toList(document.include).flatMap((entry) => toStrings(toMapping(entry).path ?? entry))) {
        const file = resolveFile(directory, included);
        addFile(file, getDirectory(file));
      }
    }
  };

  const projectDirectory = invocation.getOptionValue("--project-directory");
  for (const file of files)
    addFile(file, projectDirectory ? invocation.resolve(projectDirectory).text : getDirectory(files[0] as Value));
  return project;
}
