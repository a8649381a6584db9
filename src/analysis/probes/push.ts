import type { Phrase, ProbeRequest } from "../model/facts.ts";
import { locateRepository } from "./git-config.ts";
import type { ProbeContext } from "./probe-context.ts";

/** The effective remote and refspecs of a push under git's configuration. */
export interface PushPlan {
  remote: string;
  isMirror: boolean;
  /** The refspecs that git uses in place of the command's own; empty if git refuses to push. */
  refspecs: string[];
}

interface PushRequest {
  path: string;
  remote?: string;
  refspecs: readonly string[];
  /** The branch that an earlier step switched to. */
  branch?: string;
}

/** All values of a key, in every scope. */
type GetValues = (key: string) => string[];

async function readEffectiveConfig({ git }: ProbeContext, path: string): Promise<[string, string][] | undefined> {
  const listing = await git(path, ["config", "--list", "-z"]);
  return listing?.split("\0").map((entry) => {
    const [key = "", ...lines] = entry.split("\n");
    return [key, lines.length > 0 ? lines.join("\n") : "true"];
  });
}

function createLookup(config: readonly [string, string][]): GetValues {
  return (requested) => config.filter(([key]) => key === requested).map(([, value]) => value);
}

function getBranchName(ref: string): string {
  return ref.replace(/^(?:refs\/)?heads\//, "");
}

/** A refspec without a destination takes one from `remote.NAME.push`, or from the upstream under `push.default`. */
function mapRefspec(getValues: GetValues, remote: string, refspec: string): string {
  if (/^\+|:|^(?:HEAD|@)$|^refs\/tags\//.test(refspec)) return refspec;
  const ref = `refs/heads/${getBranchName(refspec)}`;
  for (const configured of getValues(`remote.${remote}.push`)) {
    const [, force = "", source = "", destination] = /^(\+?)([^:]*)(?::(.+))?$/.exec(configured) ?? [];
    const match = new RegExp(`^${source.split("*", 2).map(RegExp.escape).join("(.*)")}$`).exec(ref);
    if (match && destination) return `${force}${ref}:${destination.replace("*", () => match[1] ?? "")}`;
  }
  const followsUpstream = /^(?:upstream|tracking)$/.test(getValues("push.default").at(-1) ?? "");
  const upstreams = getValues(`branch.${getBranchName(refspec)}.merge`);
  return followsUpstream && upstreams.length === 1 ? `${ref}:${upstreams[0]}` : refspec;
}

function getDefaultRefspecs(getValues: GetValues, remote: string, branch: string | undefined): string[] {
  const configured = getValues(`remote.${remote}.push`);
  const mode = getValues("push.default").at(-1) ?? "simple";
  if (configured.length > 0) return configured;
  if (mode === "matching") return [":"];
  if (mode === "nothing" || branch === undefined) return [];
  const ref = `refs/heads/${branch}`;
  const isFetchRemote = remote === (getValues(`branch.${branch}.remote`).at(-1) ?? "origin");
  if (mode === "current" || (mode === "simple" && !isFetchRemote)) return [ref];
  const upstream = getValues(`branch.${branch}.merge`).at(-1);
  if (upstream === undefined) return isEnabled(getValues("push.autosetupremote")) ? [ref] : [];
  return isFetchRemote && (mode !== "simple" || upstream === ref) ? [`${ref}:${upstream}`] : [];
}

function isEnabled(values: readonly string[]): boolean {
  return !/^(?:false|no|off|0|)$/i.test(values.at(-1) ?? "");
}

export async function probePush(
  probeContext: ProbeContext,
  request: PushRequest,
): Promise<PushPlan | null | undefined> {
  const location = await locateRepository(probeContext.disk, request.path);
  if (!location) return location;
  const [config, head] = await Promise.all([
    readEffectiveConfig(probeContext, request.path),
    probeContext.git(request.path, ["branch", "--show-current"]),
  ]);
  if (!config || head === undefined) return undefined;
  const getValues = createLookup(config);
  const branch = request.branch ?? (head.trim() || undefined);
  const remotes = new Set(config.flatMap(([key]) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []));
  const remote =
    request.remote ??
    [`branch.${branch}.remote`, "remote.pushdefault", `branch.${branch}.pushremote`].flatMap(getValues).at(-1) ??
    (remotes.size === 1 ? ([...remotes][0] as string) : "origin");
  const refspecs =
    request.refspecs.length > 0
      ? request.refspecs.map((refspec) => mapRefspec(getValues, remote, refspec))
      : getDefaultRefspecs(getValues, remote, branch);
  return { remote, isMirror: isEnabled(getValues(`remote.${remote}.mirror`)), refspecs };
}

/** Whether `refs/remotes/REMOTE/BRANCH` is a copy of the one branch that a push to `remote` updates. */
function tracksPushTarget(config: readonly [string, string][], remote: string, branch: string): boolean {
  const getValues = createLookup(config);
  const urls = new Set([...getValues(`remote.${remote}.url`), ...getValues(`remote.${remote}.pushurl`)]);
  const [url = ""] = urls;
  const isRewritten = config.some(([key, prefix]) => key.endsWith(".pushinsteadof") && url.startsWith(prefix));
  const isFetched = getValues(`remote.${remote}.fetch`).some((refspec) =>
    ["*", branch].some((name) => refspec.replace(/^\+/, "") === `refs/heads/${name}:refs/remotes/${remote}/${name}`),
  );
  return urls.size === 1 && !isRewritten && isFetched;
}

export async function isTrackingPushTarget(
  probeContext: ProbeContext,
  path: string,
  remote: string,
  branch: string,
): Promise<boolean> {
  return tracksPushTarget((await readEffectiveConfig(probeContext, path)) ?? [], remote, branch);
}

/** Counts dropped commits against the remote-tracking branch, without contacting the remote. */
export async function measureForcePush(
  probeContext: ProbeContext,
  { path, details = {} }: ProbeRequest,
): Promise<Phrase[] | undefined> {
  const { remote = "", branch = "", source = "" } = details;
  const range = [`refs/remotes/${remote}/${branch}`, `^${source}`];
  const [config, count] = await Promise.all([
    readEffectiveConfig(probeContext, path),
    probeContext.git(path, ["rev-list", "--count", "--end-of-options", ...range, "--"]),
  ]);
  if (!config || probeContext.disk.budget.isExhausted) return undefined;
  const values = { branch: `${remote}/${branch}` };
  if (count === undefined || !tracksPushTarget(config, remote, branch)) return [{ key: "probes:push.unknown", values }];
  return [
    Number(count) > 0
      ? { key: "probes:push.drops", values: { ...values, count: Number(count) } }
      : { key: "probes:push.dropsNone", values },
  ];
}
