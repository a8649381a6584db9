import {
  changesRemote,
  defineEffect,
  deletesRemote,
  destroysRemote,
  downloadsData,
  type Effect,
  readsRemote,
  withWording,
} from "../../../model/effects.ts";
import { createLiteral, sliceValue, type Value } from "../../../model/value.ts";
import type { ExecutionHost } from "../../../runtime/frame.ts";
import { reportOnHost } from "../../../runtime/report-on-host.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { copyFromHost, splitRemotePath } from "../containers/run.ts";
import {
  changesAccess,
  deploys,
  issuesKey,
  opensSession,
  readsSecret,
  runsRemotely,
  storesSecret,
  uploadsTo,
} from "../effects.ts";
import { createHostHandlerFactory, createRemoteHost } from "../execution-host.ts";
import { readManifests } from "./manifests.ts";

const deletesNamespace = defineEffect("infrastructure:deletesNamespace", "critical", "deletion", "network_write");
const deletesEvery = defineEffect("infrastructure:deletesEvery", "high", "deletion", "network_write");
export const drains = defineEffect("infrastructure:drains", "high", "process_termination", "network_write");

export const grantsNodeAccess = defineEffect("infrastructure:grantsNodeAccess", "high", "privilege");

/** The short names that a sentence would make unreadable. */
const KIND_ALIASES = new Map(
  Object.entries({
    po: "pods",
    no: "nodes",
    ns: "namespaces",
    deploy: "deployments",
    svc: "services",
    cm: "configmaps",
    ing: "ingresses",
  }),
);

const ACCESS_KIND = /role(?:binding)?$/;

function getClusterHost(invocation: ProgramInvocation, namespace?: string): ExecutionHost | undefined {
  return createRemoteHost(
    invocation.getOptionValue("--context --kube-context"),
    namespace === undefined ? invocation.getOptionValue("--namespace") : createLiteral(namespace),
  );
}

export const createClusterHandler = createHostHandlerFactory(getClusterHost);

/** The kinds in `pods,secrets NAME` or `pod/a secret/b`, in lower case and without their API group. */
function getResourceKinds({ operands }: ProgramInvocation): string[] {
  const kindOperands = operands.filter(({ text }, index) => index === 0 || text.includes("/"));
  return kindOperands
    .flatMap(({ text }) => text.toLowerCase().split(","))
    .map((kind) => kind.split(/[./]/)[0] as string);
}

/** `deployment api web` is `deployment/api` and `deployment/web`. */
function getResourceNames(invocation: ProgramInvocation): Value[] {
  const [kind, ...rest] = invocation.operands.filter(({ text }) => !/=|-$/.test(text));
  const files = invocation.getOptionValues("--filename --kustomize").filter(({ text }) => text !== "-");
  if (!kind) return files;
  // These take the names of nodes, with no kind in front.
  if (/^(?:cordon|uncordon|drain)$/.test(invocation.parsed.subcommands.at(-1) ?? "")) return [kind, ...rest];
  // In `create service nodeport NAME`, the second operand is a subtype.
  if (invocation.parsed.subcommands[0] === "create" && /^(?:svc|service)$/.test(kind.text) && rest.length > 1)
    rest.shift();
  if (kind.text.includes("/")) return [kind, ...rest];
  if (rest.length === 0) return kind.text.split(",").map((text) => ({ ...kind, text: KIND_ALIASES.get(text) ?? text }));
  return rest.map((name) => ({ ...name, text: `${KIND_ALIASES.get(kind.text) ?? kind.text}/${name.text}` }));
}

/** These create a service or an autoscaler for the selected resources, which do not change. */
function createsCompanion({ parsed }: ProgramInvocation): boolean {
  return /^(?:expose|autoscale)$/.test(parsed.subcommands[0] ?? "");
}

function reportManifestObjects(invocation: ProgramInvocation, effect: Effect): void {
  const { objects, unreadPaths } = readManifests(invocation);
  const isDeletion = effect.kinds.includes("deletion");
  // A selector leaves out some of the objects, so that naming them all would be wrong.
  const hasSelector = invocation.hasOption("--selector");
  for (const { kind, reference, namespace, controlsNode } of objects) {
    const host = getClusterHost(invocation, namespace);
    const targets = hasSelector ? [] : [reference];
    if (isDeletion && kind === "namespace") reportOnHost(invocation, host, deletesNamespace, [reference]);
    else reportOnHost(invocation, host, effect === deploys && ACCESS_KIND.test(kind) ? changesAccess : effect, targets);
    if (controlsNode && effect === deploys) reportOnHost(invocation, host, grantsNodeAccess, [reference]);
  }
  if (unreadPaths.length === 0) return;
  const files =
    effect === changesAccess || createsCompanion(invocation) ? [] : unreadPaths.filter(({ text }) => text !== "-");
  reportOnHost(invocation, getClusterHost(invocation), applyManifestWording(effect, files), files);
}

/** What changes is the objects in `files`, and not the files. */
function applyManifestWording(effect: Effect, files: readonly Value[]): Effect {
  if (effect === deletesRemote) return withWording(effect, "deletesResource");
  return effect.key === changesRemote.key && files.length > 0 ? withWording(effect, "changesDefined") : effect;
}

function reportNamedResources(invocation: ProgramInvocation, effect: Effect): void {
  const kinds = getResourceKinds(invocation);
  // `--namespace` does not restrict nodes and the like.
  const isClusterScoped = kinds.length > 0 && kinds.every((kind) => CLUSTER_SCOPED_KIND.test(kind));
  const host = getClusterHost(invocation, isClusterScoped ? "" : undefined);
  // A read is not about the manifest file, and `all` is not a name.
  const hasNoSubject = effect === readsRemote && /^(?:all)?$/.test(invocation.operands[0]?.text ?? "");
  const names = hasNoSubject ? [] : getResourceNames(invocation);
  const selector = invocation.getOptionValue("--selector --field-selector")?.text;
  const isWrite = effect.kinds.includes("network_write");
  if (createsCompanion(invocation)) reportOnHost(invocation, host, effect, names);
  else if (isWrite && invocation.hasOption("--filename --kustomize"))
    reportOnHost(invocation, host, applyManifestWording(effect, names), names);
  else if (isWrite && selector && names.length > 0 && effect !== drains) {
    const wording = effect.kinds.includes("deletion") ? "deletesSelected" : "changesSelected";
    reportOnHost(invocation, host, withWording(effect, wording), names, { selector: [selector] });
  } else reportOnHost(invocation, host, effect, selector && effect === readsSecret ? [] : names);
}

export function createResourceHandler(effect: Effect): (invocation: ProgramInvocation) => void {
  return (invocation) => {
    for (const file of invocation.getOptionValues("--filename --kustomize")) {
      if (/^https?:\/\//.test(file.text)) invocation.download(file);
      // `diff` prints what the manifest would change.
      else if (file.text !== "-") invocation[invocation.parsed.subcommands[0] === "diff" ? "read" : "use"](file);
    }
    const changesManifestObjects =
      effect.kinds.includes("network_write") &&
      invocation.hasOption("--filename --kustomize") &&
      invocation.operands.length === 0;
    if (changesManifestObjects) reportManifestObjects(invocation, effect);
    else reportNamedResources(invocation, effect);
  };
}

/** A plain listing of secrets shows their names only. */
export function analyseGet(invocation: ProgramInvocation): void {
  const format = invocation.getOptionValue("--output --template")?.text ?? "wide";
  const selectsSafeFields =
    /^(?:jsonpath|custom-columns)=/.test(format) && !/\.data|annotations|\{[.@]?\}|\]\}|\.\.|\.\*/.test(format);
  const showsValues = !/^(?:wide|name)$/.test(format) && !selectsSafeFields;
  const showsSecretValues = showsValues && getResourceKinds(invocation).some((kind) => /^secrets?$/.test(kind));
  const isRawSecretRequest = /\/secrets\b/.test(invocation.getOptionValue("--raw")?.text ?? "");
  createResourceHandler(showsSecretValues || isRawSecretRequest ? readsSecret : readsRemote)(invocation);
}

const NAMESPACE_KIND = /^(?:ns|namespaces?|projects?)$/;
const CLUSTER_SCOPED_KIND =
  /^(?:no|pv|sc|(?:node|persistentvolume|crd|customresourcedefinition|clusterrole(?:binding)?|\w+webhookconfiguration|csr)s?|\w+class(?:es)?)$/;
const EPHEMERAL_KIND = /^(?:po|pods?|jobs?|events?|rs|replicasets?)$/;

export function analyseDelete(invocation: ProgramInvocation): void {
  const kinds = getResourceKinds(invocation);
  const isAllNamespaces = invocation.hasOption("--all-namespaces");
  if (kinds.some((kind) => NAMESPACE_KIND.test(kind))) createResourceHandler(deletesNamespace)(invocation);
  else if (!invocation.hasOption("--all")) createResourceHandler(deletesRemote)(invocation);
  else if (isAllNamespaces || !kinds.every((kind) => EPHEMERAL_KIND.test(kind))) {
    const isClusterWide =
      kinds.length > 0 && (isAllNamespaces || kinds.every((kind) => CLUSTER_SCOPED_KIND.test(kind)));
    const effect = isClusterWide ? withWording(deletesEvery, "deletesClusterWide") : deletesEvery;
    createResourceHandler({ ...effect, risk: destroysRemote.risk })(invocation);
  } else createResourceHandler(deletesEvery)(invocation);
}

/** The files behind `--from-file=[KEY=]PATH` and the like. */
function getSourceFiles(invocation: ProgramInvocation): Value[] {
  return invocation
    .getOptionValues("--from-file --from-env-file --key")
    .map((source) => sliceValue(source, source.text.indexOf("=") + 1));
}

/** A dry run prints what it would have sent. */
export function readDryRunSources(invocation: ProgramInvocation): void {
  if (invocation.hasOption("--dry-run") && invocation.hasOption("--output"))
    for (const path of getSourceFiles(invocation)) invocation.read(path);
}

export function analyseCreate(invocation: ProgramInvocation): void {
  const [kind = ""] = getResourceKinds(invocation);
  const sources = getSourceFiles(invocation);
  for (const path of sources) invocation[kind === "secret" ? "use" : "read"](path);
  const secretEffectKinds = sources.length > 0 ? ["network_write" as const, "secret" as const] : storesSecret.kinds;
  if (kind === "secret")
    reportOnHost(
      invocation,
      getClusterHost(invocation),
      { ...storesSecret, kinds: secretEffectKinds },
      invocation.operands.slice(2),
    );
  else if (kind === "token") reportOnHost(invocation, getClusterHost(invocation), issuesKey, [invocation.operands[1]]);
  else createResourceHandler(ACCESS_KIND.test(kind) ? changesAccess : deploys)(invocation);
}

function getPodHost(invocation: ProgramInvocation, pod: string): ExecutionHost {
  return { name: [getClusterHost(invocation)?.name, pod].filter(Boolean).join("/"), type: "remote" };
}

export function analyseExec(invocation: ProgramInvocation): void {
  const [pod] = invocation.operands;
  const argv = invocation.operands.slice(invocation.parsed.separator ?? 1);
  reportOnHost(invocation, getClusterHost(invocation), argv.length > 0 ? runsRemotely : opensSession, [pod]);
  invocation.run(argv, { executionHost: getPodHost(invocation, pod?.text ?? invocation.name) });
}

export function analyseCopy(invocation: ProgramInvocation): void {
  const [source, destination] = invocation.operands;
  if (!source || !destination) return;
  const remoteSource = splitRemotePath(source);
  if (remoteSource) {
    reportOnHost(invocation, getClusterHost(invocation), downloadsData, [source]);
    copyFromHost(invocation, getPodHost(invocation, remoteSource[0]), remoteSource[1], destination);
  } else {
    invocation.read(source, { recursive: true });
    reportOnHost(invocation, getClusterHost(invocation), uploadsTo, [destination]);
  }
}
