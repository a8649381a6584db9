import { posix } from "node:path";
import { createLiteral, type Value } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import {
  getInputText,
  isTrue,
  parseYaml,
  recordUnreadFile,
  toList,
  toMapping,
  toStrings,
  type YamlMapping,
} from "../yaml-file.ts";

const KUSTOMIZATION_NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const MAX_FILE_COUNT = 64;

export interface ManifestObject {
  /** In lower case. */
  kind: string;
  /** `kind/name`, as kubectl writes it. */
  reference: string;
  namespace: string | undefined;
  /** Its pods are privileged, share the node's processes or mount its files. */
  controlsNode: boolean;
}

function controlsNode({ spec }: YamlMapping): boolean {
  const workload = toMapping(toMapping(toMapping(spec).jobTemplate).spec ?? spec);
  const pod = toMapping(toMapping(workload.template).spec ?? workload);
  const containers = [...toList(pod.containers), ...toList(pod.initContainers)];
  return (
    isTrue(pod.hostPID) ||
    toList(pod.volumes).some((volume) => toMapping(volume).hostPath !== undefined) ||
    containers.some((container) => isTrue(toMapping(toMapping(container).securityContext).privileged))
  );
}

function listObjects(document: YamlMapping, namespace: string | undefined): ManifestObject[] {
  const isList = toStrings(document.kind)[0]?.endsWith("List") && Array.isArray(document.items);
  return (isList ? toList(document.items).map(toMapping) : [document]).flatMap((object) => {
    const metadata = toMapping(object.metadata);
    const [name] = toStrings(metadata.name ?? metadata.generateName);
    return toStrings(object.kind).map((kind) => ({
      kind: kind.toLowerCase(),
      reference: [kind.toLowerCase(), name].filter(Boolean).join("/"),
      namespace: namespace ?? toStrings(metadata.namespace)[0],
      controlsNode: controlsNode(object),
    }));
  });
}

/** The objects that `--filename` and `--kustomize` define, and those of the two options' values that were not read in full. */
export function readManifests(invocation: ProgramInvocation): { objects: ManifestObject[]; unreadPaths: Value[] } {
  const objects: ManifestObject[] = [];
  let fileCount = 0;
  const readDocuments = (path: Value): YamlMapping[] | undefined => {
    const text = fileCount < MAX_FILE_COUNT && !path.text.includes("://") ? getInputText(invocation, path) : undefined;
    if (text === undefined) return undefined;
    fileCount++;
    return parseYaml(invocation, text);
  };
  const addFile = (path: Value, namespace?: string): boolean => {
    const definedObjects = (readDocuments(path) ?? []).flatMap((document) => listObjects(document, namespace));
    objects.push(...definedObjects);
    return definedObjects.length > 0;
  };
  const addDirectory = (directory: Value): boolean => {
    const path = invocation.resolve(directory);
    const isCandidate = path.known && !path.glob && !/^-$|:\/\/|\.(?:ya?ml|json)$/.test(directory.text);
    const names = (isCandidate && invocation.queryProbes("manifestNames", { path: path.text })) || [];
    const results = names.map((name) => addFile(createLiteral(posix.join(directory.text, name))));
    // Subdirectories and the files that earlier steps write are not in the listing.
    const isComplete = !invocation.hasOption("--recursive") && !invocation.hasWrittenFiles;
    return isComplete && results.length > 0 && !results.includes(false);
  };
  const addKustomization = (directory: Value, outerNamespace?: string): boolean => {
    const [kustomization] = KUSTOMIZATION_NAMES.flatMap(
      (name) => readDocuments({ ...directory, text: `${directory.text}/${name}` }) ?? [],
    );
    // A prefix or a suffix would make the names that the resources declare wrong.
    if (!kustomization || kustomization.namePrefix || kustomization.nameSuffix) return false;
    const namespace = outerNamespace ?? toStrings(kustomization.namespace)[0];
    const results = [kustomization.resources, kustomization.bases].flatMap(toStrings).map((entry) => {
      if (entry.includes("://")) return false;
      const path = createLiteral(posix.join(directory.text, entry));
      return /\.(?:ya?ml|json)$/.test(entry) ? addFile(path, namespace) : addKustomization(path, namespace);
    });
    const addsObjects = Object.keys(kustomization).some((key) => /generator|^components$|^helm|^patches/i.test(key));
    return !addsObjects && results.length > 0 && !results.includes(false);
  };
  const unreadPaths = [
    ...invocation.getOptionValues("--filename").filter((path) => !addFile(path) && !addDirectory(path)),
    ...invocation.getOptionValues("--kustomize").filter((path) => !addKustomization(path)),
  ];
  for (const path of unreadPaths) recordUnreadFile(invocation, path);
  return { objects, unreadPaths };
}
