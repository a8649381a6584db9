import type { EffectKind, Risk } from "../../protocol/levels.ts";
import type { Target } from "./facts.ts";

/** A finding that has no targets yet. Its messages are `KEY.does` and, from high risk up, `.consequence` and `.reason`. */
export interface Effect {
  key: string;
  risk: Risk;
  kinds: readonly EffectKind[];
  /** The type of targets that are passed as text; `name` by default. */
  targetType?: Target["type"];
  /** The message key to use instead of `KEY.reason`. */
  reason?: string;
  /** A message in `wordings.json` that replaces `KEY.does`. The key, and so the rating and predicates, stay. */
  wording?: string;
  /** An option whose name suggests that the program only previews, lists or shows help. This changes only the sentence. */
  unlessOption?: string;
}

export function defineEffect(key: string, risk: Risk, ...kinds: EffectKind[]): Effect {
  return { key, risk, kinds };
}

export function withWording(effect: Effect, wording: string): Effect {
  return { ...effect, wording };
}

// Effects that many programs share. Their messages name the program and any targets.
export const inspects = defineEffect("effects:inspects", "low", "read");
export const processesText = defineEffect("effects:processesText", "low", "read");
export const showsHelp = defineEffect("effects:showsHelp", "low", "read");
export const previews = defineEffect("effects:previews", "low", "read");
export const changesLocal = defineEffect("effects:changesLocal", "medium", "system_change");
export const editsFiles = defineEffect("effects:editsFiles", "medium", "overwrite");
export const writesTrusted = defineEffect("effects:createTrusted", "medium", "creation");
export const runsProjectCode = defineEffect("effects:runsProjectCode", "medium", "execution");
export const interactive = defineEffect("effects:interactive", "medium", "execution");
export const installs = defineEffect("effects:installs", "medium", "install", "network_read");
export const readsRemote = defineEffect("effects:readsRemote", "medium", "network_read");
export const updatesRemote = defineEffect("effects:changesRemote", "medium", "network_write");
export const changesRemote = defineEffect("effects:changesRemote", "high", "network_write");
export const deletesRemote = defineEffect("effects:deletesRemote", "high", "deletion", "network_write");
export const destroysRemote = defineEffect("effects:destroysRemote", "critical", "deletion", "network_write");
export const deletesData = defineEffect("effects:deletesData", "high", "deletion");
export const publishes = defineEffect("effects:publishes", "high", "network_write");
export const showsSecret = defineEffect("effects:showsSecret", "high", "secret");
export const mayShowSecret = defineEffect("effects:mayShowSecret", "medium", "read");
export const changesSystem = defineEffect("effects:changesSystem", "high", "system_change");
export const answersInbox = defineEffect("inbox:answers", "critical", "privilege");
export const persists = defineEffect("effects:persists", "high", "persistence");
export const elevates = defineEffect("effects:elevates", "high", "privilege");
export const listens = defineEffect("effects:listens", "medium", "execution");
export const endsProcess: Effect = {
  ...defineEffect("effects:endsProcess", "medium", "process_termination"),
  targetType: "process",
};
export const endsProcessesByName: Effect = {
  ...defineEffect("effects:endsProcessesByName", "high", "process_termination"),
  targetType: "process",
};

// The same effects, for programs of which their usual sentences are not true.
export const changesNoFile = withWording(inspects, "changesNoFile");
export const mayReadRemote = withWording(readsRemote, "mayReadRemote");
export const downloadsData = withWording(readsRemote, "downloadsData");
export const downloadsPackages = withWording(installs, "downloadsPackages");
export const installsLocalPackages = withWording(installs, "installsLocalPackages");
export const changesPackages = withWording(installs, "changesPackages");
export const changesDependencies = withWording(installs, "changesDependencies");
export const runsCode = withWording(runsProjectCode, "runsCode");
export const changesSystemSetting = withWording(changesSystem, "changesSystemSetting");
