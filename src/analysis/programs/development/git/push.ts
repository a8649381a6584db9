import { type Effect, readsRemote, withWording } from "../../../model/effects.ts";
import { createLiteral, joinValues, mergeTaint, sliceValue, type Value } from "../../../model/value.ts";
import type { PushPlan } from "../../../probes/push.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { Spec } from "../../../spec/spec.ts";
import { deploys } from "../services/effects.ts";
import * as git from "./effects.ts";
import { isRelocated, mayHaveChangedSettings, requestDropCount } from "./measurements.ts";
import { VERBOSITY_OPTIONS } from "./options.ts";
import {
  createRemoteTarget,
  getCurrentBranch,
  getNewRemoteAddress,
  getStagedSecrets,
  getSwitchedBranch,
  isAddress,
  isMainBranch,
} from "./repository.ts";

/** What happens to one branch or tag of the remote. Without a `branch`, git picks it. */
interface RefUpdate {
  source: string;
  branch?: Value;
  effect: Effect;
}

function getDefaultEffect(invocation: ProgramInvocation): Effect {
  if (invocation.hasOption("--delete")) return git.deletesRemoteRef;
  if (invocation.hasOption("--force")) return git.forcePushes;
  return invocation.hasOption("--force-with-lease") ? git.forcePushesWithLease : git.pushes;
}

const TAG_PREFIX = "refs/tags/";
const CURRENT_BRANCH = /^(?:HEAD|@|\$\(git (?:branch --show-current|rev-parse|symbolic-ref)\))$/;

function parseRefspec(invocation: ProgramInvocation, refspec: Value, defaultEffect: Effect): RefUpdate {
  const isForced = refspec.text.startsWith("+");
  const unprefixed = sliceValue(refspec, Number(isForced));
  const colonIndex = unprefixed.text.lastIndexOf(":");
  const source = colonIndex < 0 ? unprefixed.text : unprefixed.text.slice(0, colonIndex);
  const name = unprefixed.text.slice(colonIndex + 1).replace(/^(?:refs\/)?heads\//, "");
  const isDeletion = colonIndex === 0 && name !== "";
  const effect = isDeletion ? git.deletesRemoteRef : isForced ? git.forcePushes : defaultEffect;
  if (!CURRENT_BRANCH.test(name)) return { source, effect, branch: { ...unprefixed, text: name || "*" } };
  const currentBranch = getCurrentBranch(invocation);
  return { source: "HEAD", effect, branch: currentBranch === undefined ? undefined : createLiteral(currentBranch) };
}

function reportUpdate(invocation: ProgramInvocation, remote: Value | undefined, { branch, effect }: RefUpdate): void {
  const destination = remote && createRemoteTarget(invocation, remote);
  const isForced = effect.kinds.includes("force");
  if (isForced && branch?.text.includes("*") && !branch.text.startsWith(TAG_PREFIX)) {
    invocation.report(git.forcePushesAll, [destination]);
    return;
  }
  const isDestructiveOnMain = effect !== git.pushes && branch !== undefined && isMainBranch(branch.text);
  const name = remote && !isAddress(remote) ? `${remote.text}/${branch?.text}` : (branch?.text ?? "");
  const targets = [branch && invocation.toTarget(branch, "branch"), destination];
  const isNamed = branch !== undefined && !(effect === git.pushes && branch.text.endsWith("*"));
  if (effect === git.pushes && branch?.text.startsWith(TAG_PREFIX)) {
    const values = { branch: branch.text.slice(TAG_PREFIX.length), count: Number(isNamed) };
    invocation.report(withWording(effect, "pushesTags"), targets, values);
    return;
  }
  invocation.report(isDestructiveOnMain ? git.escalateForMainBranch(effect) : effect, targets, {
    branch: name,
    count: Number(isNamed),
  });
  if (isForced && !branch) invocation.recordUnknown("git:unknown.branch");
}

/** Resolves the remote and refspecs from git's configuration, unless the command may have changed it. */
function queryPushPlan(
  invocation: ProgramInvocation,
  remote: Value | undefined,
  refspecs: readonly Value[],
): PushPlan | undefined {
  const branch = getSwitchedBranch(invocation);
  const isKnown = [invocation.cwd, remote, branch].every((value) => value?.known !== false);
  if (!isKnown || isRelocated(invocation) || mayHaveChangedSettings(invocation)) return undefined;
  const texts = refspecs.map(({ text }) => text);
  return invocation.queryProbes("push", {
    path: invocation.cwd.text,
    remote: remote?.text,
    refspecs: texts,
    branch: branch?.text,
  });
}

function listRefspecs(
  invocation: ProgramInvocation,
  explicitRefspecs: readonly Value[],
  plan: PushPlan | undefined,
): Value[] {
  const wildcardRefspecs = [
    ...(invocation.hasOption("--all") ? ["*"] : []),
    ...(invocation.hasOption("--tags") ? ["refs/tags/*"] : []),
  ].map(createLiteral);
  const usesPlan =
    plan && !invocation.hasOption("--delete") && (explicitRefspecs.length > 0 || wildcardRefspecs.length === 0);
  const refspecs = usesPlan
    ? plan.refspecs.map((text, index) => ({ ...(explicitRefspecs[index] ?? createLiteral(text)), text }))
    : explicitRefspecs;
  return [...refspecs, ...wildcardRefspecs];
}

function analysePush(invocation: ProgramInvocation): void {
  const [explicitRemote = invocation.getOptionValue("--repo"), ...operands] = invocation.operands;
  const explicitRefspecs = operands
    .map((operand, index) => (operands[index - 1]?.text === "tag" ? joinValues([TAG_PREFIX, operand]) : operand))
    .filter(({ text }) => text !== "tag");
  const plan = queryPushPlan(invocation, explicitRemote, explicitRefspecs);
  // A configured remote may be a URL with a token in it.
  const remote = explicitRemote ?? (plan && /^[\w.-]+$/.test(plan.remote) ? createLiteral(plan.remote) : undefined);
  const isMirror = invocation.hasOption("--mirror") || plan?.isMirror === true;
  const refspecs = isMirror && explicitRefspecs.length === 0 ? [] : listRefspecs(invocation, explicitRefspecs, plan);
  const isImplicit = refspecs.length === 0 && !isMirror;
  const defaultEffect = getDefaultEffect(invocation);
  const updates = (isImplicit ? [createLiteral("HEAD")] : refspecs).map((refspec) =>
    parseRefspec(invocation, refspec, defaultEffect),
  );
  for (const { source, branch, effect } of updates) {
    if (!effect.kinds.includes("force")) continue;
    const isPlanned =
      plan && !isImplicit && remote && !isAddress(remote) && branch?.known && !branch.text.includes("*");
    requestDropCount(invocation, isPlanned ? { remote: remote.text, branch: branch.text, source } : undefined);
  }
  if (isImplicit && defaultEffect !== git.pushes && (isRelocated(invocation) || mayHaveChangedSettings(invocation)))
    invocation.recordUnknown("git:unknown.branch");
  invocation.taint = mergeTaint(invocation.taint, getStagedSecrets(invocation));
  const address = getNewRemoteAddress(invocation, remote ?? createLiteral("origin"));
  if (address) invocation.upload(address);
  if (remote?.text === "heroku" || remote?.text === "dokku") invocation.report(deploys, [remote]);
  if (isMirror) invocation.report(git.forcePushesAll, [remote && createRemoteTarget(invocation, remote)]);
  if (isMirror || invocation.hasOption("--prune"))
    invocation.report(git.prunesRemote, [remote && createRemoteTarget(invocation, remote)]);
  for (const update of updates) reportUpdate(invocation, remote, update);
}

/** A dry run still connects to the remote, starts its `--receive-pack` program and runs the pre-push hook. */
function analysePushDryRun(invocation: ProgramInvocation): void {
  const [remote = invocation.getOptionValue("--repo")] = invocation.operands;
  invocation.report(readsRemote, [remote && createRemoteTarget(invocation, remote)]);
}

export const pushSpec: Spec = {
  options: `${VERBOSITY_OPTIONS} --all|--branches --prune --mirror -n|--dry-run --porcelain -d|--delete --tags --follow-tags -[46]
    --no-follow-tags --signed=? --atomic -o|--push-option= --receive-pack|--exec=shell --force-with-lease=? -f|--force
    --force-if-includes --repo= -u|--set-upstream --thin --no-thin --recurse-submodules= --verify --no-verify`,
  // An unknown option could undo the dry run, or take it as its value.
  effects: (invocation) =>
    invocation.hasOption("--dry-run") && invocation.parsed.unknownOptions.length === 0
      ? analysePushDryRun(invocation)
      : analysePush(invocation),
  also: { "--no-verify": git.skipsHooks },
};
