import {
  changesRemote,
  deletesRemote,
  downloadsData,
  type Effect,
  readsRemote,
  showsHelp,
  updatesRemote,
  withWording,
} from "../../../model/effects.ts";
import type { Value } from "../../../model/value.ts";
import { createWordSet } from "../../../paths/names.ts";
import { reportOnHost } from "../../../runtime/report-on-host.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { RuleHandler } from "../../../spec/spec.ts";
import { reportHeuristicEffects } from "../../../spec/unknown-program.ts";
import {
  changesAccess,
  changesSettings,
  deploys,
  makesPublic,
  opensSession,
  revokesAccess,
  signsIn,
  stopsRemote,
} from "../effects.ts";
import { createRemoteHost } from "../execution-host.ts";
import { applyEndpointWording } from "./endpoint.ts";
import { selectTargets } from "./targets.ts";

// Cloud tools have thousands of commands, but each has the form `NOUN... VERB NAME...`.

/** A pattern over the command's words, such as `sql instances delete`, and what such a command does. */
export type CloudRule = readonly [
  path: RegExp,
  effects: Effect | ((invocation: ProgramInvocation, names: readonly Value[]) => void),
];

interface CloudGrammar {
  /** Tried in order, before the verb's default effect. */
  rules?: readonly CloudRule[];
  /** The verb's fixed operand index. If absent, `findVerbIndex` searches for it. */
  verbIndex?: number;
  /** Resources are named by options, and by an operand only if no option names one. */
  namesAreOptions?: boolean;
  /** The profile, project or subscription that the invocation names. */
  getAccount?: (invocation: ProgramInvocation) => Value | undefined;
  /** The account is named by a local profile, which is not a location. */
  isAccountProfile?: boolean;
}

const VERB_EFFECTS: readonly [ReadonlySet<string>, Effect][] = [
  [
    createWordSet(`list ls describe get show view read info status search lookup query scan select head tail filter wait check
      validate verify test estimate simulate preview diff history logs log events exists top tree print stream version whoami inspect analyze lint plan what members stats trace manifests resources ps`),
    readsRemote,
  ],
  [
    createWordSet(`delete del rm remove destroy terminate purge deregister release drop erase wipe prune uninstall undeploy
      empty expire gc flush truncate reimage rebuild`),
    deletesRemote,
  ],
  [createWordSet("stop reboot restart reset shutdown poweroff power deallocate kill suspend pause drain"), stopsRemote],
  [createWordSet("cancel abort"), { ...changesRemote, kinds: stopsRemote.kinds }],
  [createWordSet("download export"), downloadsData],
  [createWordSet("deploy up sync rollout redeploy"), deploys],
  [createWordSet("ssh connect console shell"), opensSession],
  [createWordSet("login signin"), signsIn],
  [createWordSet("logout"), changesSettings],
  [createWordSet("tag untag label annotate"), updatesRemote],
  [
    createWordSet(`create add put set unset update modify patch edit change replace write insert import upload copy move rename
      clone restore undelete start resume run invoke call execute exec trigger publish send push enable disable attach
      detach associate disassociate assign unassign register allocate authorize revoke grant resize scale rotate renew
      regenerate generate reconcile failover switchover swap migrate request accept reject approve schedule activate
      deactivate configure open close lock unlock snapshot backup mount unmount init link unlink load boot dispatch
      receive pull ack apply install bootstrap rollback upgrade promote submit subscribe unsubscribe mark revert transact sign encrypt decrypt`),
    changesRemote,
  ],
];

/** These also name services and kinds of resource, as in `gcloud run services list` and `az lock delete`. */
const AMBIGUOUS_VERBS = createWordSet(
  "run tag lock snapshot backup log logs release console link events resources trigger schedule",
);
const UNAMBIGUOUS_VERBS = createWordSet("delete destroy purge remove create update list describe show");
const MAX_PATH_WORDS = 7;
const MAX_WORD_LENGTH = 80;

function getVerbEffect(word: string): Effect | undefined {
  const verb = word.replace(/^(?:batch|admin|force)-/, "").split("-")[0] as string;
  return VERB_EFFECTS.find(([verbs]) => verbs.has(verb))?.[1];
}

function findVerbIndex(operands: readonly Value[]): number {
  const path = operands.slice(0, MAX_PATH_WORDS).map(({ text }) => text);
  const isNoun = (word: string, index: number): boolean =>
    AMBIGUOUS_VERBS.has(word) ||
    /^(?:ssh-key|log-|load-|import-|restore-|release-|connect-|backup-|sync-|power-?bi)/.test(word) ||
    (index === 0 && /^(?:deploy|trace)$/.test(word));
  // Any other verb may also be a noun, as in `az appservice plan delete`.
  const unambiguousIndex = path.findIndex((word) => UNAMBIGUOUS_VERBS.has(word));
  const candidateIndex = path.findIndex((word, index) => getVerbEffect(word) && !isNoun(word, index));
  const candidateDeletes = getVerbEffect(path[candidateIndex] ?? "") === deletesRemote;
  if (unambiguousIndex >= 0 && !candidateDeletes) return unambiguousIndex;
  return candidateIndex >= 0 ? candidateIndex : path.findLastIndex((word) => getVerbEffect(word));
}

/** In a verb-first grammar, such as `eksctl create cluster`, these follow the verb. */
const RESOURCE_KIND =
  /^(?:all|cluster|nodegroup|instancegroup|addon|fargateprofile|iamserviceaccount|kubecfg|sshpublickey|gitlab|kustomization|helmrelease|source|secret|git|github)$/;

const ACCESS_CONTROL_PATH =
  /\b(?:iam|sso-admin|acl|roles?|policy|permissions?|grant|firewall(?:-rules?)?|security-group|nsg|open-port|ssh-keys?|public-access-block|access-keys?|ad)\b/;
/** These policies control something other than access. */
const OTHER_POLICY_PATH = /\b(?:repos|scaling|lifecycle|retention|backup)[ -]policy\b/;
const IDENTITY_CREATION_PATH =
  /\b(?:(?:service-accounts|roles|ad (?:user|group|sp)) create|create-(?:user|group|role))$/;
const PUBLIC_PRINCIPAL =
  /\ball(?:Authenticated)?Users\b|AllUsers|\bpublic-?read|0\.0\.0\.0\/0|::\/0|"(?:Principal|AWS)"\s*:\s*"\*"/i;

export function isPublicAccessGrant(invocation: ProgramInvocation): boolean {
  const access = invocation.getOptionValue("--public-access")?.text ?? "off";
  return (
    !/^(?:off|none|disabled)$/i.test(access) ||
    invocation.hasOption("--allow-unauthenticated --publicly-accessible") ||
    invocation.args.some(({ text }) => PUBLIC_PRINCIPAL.test(text))
  );
}

/** These delete something in or about the resource that they name. */
const PARTIAL_DELETION_PATH = /(?:^| )(?:purge|deregister|remove|release|empty|flush)-|repository delete$/;

function refineEffect(invocation: ProgramInvocation, path: string, verbEffect: Effect): Effect {
  const isWrite = verbEffect.kinds.includes("network_write");
  const controlsAccess = ACCESS_CONTROL_PATH.test(path) && !OTHER_POLICY_PATH.test(path);
  if (verbEffect === deletesRemote) return controlsAccess ? revokesAccess : verbEffect;
  if (isWrite && !/revoke/.test(path) && isPublicAccessGrant(invocation)) return makesPublic;
  if (controlsAccess && IDENTITY_CREATION_PATH.test(path)) return withWording(changesAccess, "createsIdentity");
  return isWrite && controlsAccess ? changesAccess : verbEffect;
}

/** `file://PATH` and `@PATH` stand for a file's content. */
function readFileValues(invocation: ProgramInvocation): void {
  for (const { values } of invocation.parsed.parsedOptions) {
    for (const value of values) {
      const path = /^(?:fileb?:\/\/|@(?=[\w./~])(?!every ))(.+)/.exec(value.text)?.[1];
      if (path) invocation.read({ ...value, text: path });
    }
  }
}

/** The words of `path` up to the last that `pattern` matches. Those after it are operands. */
function getMatchedWords(path: string, pattern: RegExp): string {
  const match = pattern.exec(path) as RegExpExecArray;
  const end = path.indexOf(" ", match.index + match[0].length);
  return end < 0 ? path : path.slice(0, end);
}

/** Words after `NAME --` are a command to run, but names may also follow a `--` that only ends the options. */
function getNamesEnd({ parsed: { separator } }: ProgramInvocation, pathLength: number): number | undefined {
  return separator !== undefined && separator > pathLength ? separator : undefined;
}

export function createVerbHandler({
  rules = [],
  verbIndex,
  getAccount,
  isAccountProfile,
  namesAreOptions = false,
}: CloudGrammar = {}): RuleHandler {
  return (invocation) => {
    const { operands } = invocation;
    const resolvedVerbIndex = verbIndex ?? findVerbIndex(operands);
    const pathLength = resolvedVerbIndex < 0 ? Math.min(operands.length, MAX_PATH_WORDS) : resolvedVerbIndex + 1;
    const path = [
      ...invocation.parsed.subcommands,
      ...operands.slice(0, pathLength).map(({ text }) => text.slice(0, MAX_WORD_LENGTH)),
    ].join(" ");
    const verbEffect = getVerbEffect(operands[resolvedVerbIndex]?.text ?? "");
    const rule = rules.find(([pattern]) => pattern.test(path));
    const effects = rule?.[1] ?? (verbEffect && refineEffect(invocation, path, verbEffect));
    // Some of these programs read commands from stdin if they get none.
    if (operands.length === 0 ? !invocation.stdin : operands[0]?.text === "help") {
      invocation.report(showsHelp);
      return;
    }
    if (!effects) {
      invocation.recordUnknown("shell:unknown.subcommand", { subcommand: path });
      reportHeuristicEffects(invocation, operands);
      return;
    }
    const commandPath = rule && resolvedVerbIndex < 0 ? getMatchedWords(path, rule[0]) : path;
    const trailingWordCount = path.split(" ").length - commandPath.split(" ").length;
    invocation.name = `${invocation.program} ${commandPath}`;
    readFileValues(invocation);
    const { names, parents, isExact } = selectTargets(invocation, {
      path: commandPath,
      // `KEY=VALUE` operands are settings, and may be secret.
      operands: operands
        .slice(Math.max(0, pathLength - trailingWordCount), getNamesEnd(invocation, pathLength))
        .filter(({ text }) => !text.includes("=") && text !== "-" && !(pathLength === 1 && RESOURCE_KIND.test(text))),
      isDeletion: verbEffect === deletesRemote || (typeof effects !== "function" && effects.kinds.includes("deletion")),
      namesAreOptions,
    });
    if (typeof effects === "function") effects(invocation, names);
    // The settings are on this machine, and not in the account or group that the command names.
    else if (effects === changesSettings) invocation.report(effects, names);
    else {
      // A listing with no other name is about the bucket or group itself.
      const isParentRead = effects === readsRemote && names.length === 0 && parents.length === 1;
      const scopes = isParentRead ? [] : parents;
      const host = createRemoteHost(getAccount?.(invocation), ...scopes);
      const executionHost = host && { ...host, isProfile: isAccountProfile && scopes.length === 0 };
      const reportedEffects = effects === makesPublic && verbEffect === deploys ? [effects, verbEffect] : [effects];
      // A deletion's sentence calls its targets deleted.
      const isUncertainDeletion =
        effects.kinds.includes("deletion") &&
        (effects.key === deletesRemote.key || names.length > 1) &&
        (!isExact || PARTIAL_DELETION_PATH.test(path));
      for (const effect of reportedEffects)
        reportOnHost(
          invocation,
          executionHost,
          applyEndpointWording(invocation, isUncertainDeletion ? withWording(effect, "deletesResource") : effect),
          isParentRead ? parents : names,
        );
    }
  };
}
