import type { EffectKind, Risk } from "../../protocol/levels.ts";
import type { Question } from "./evidence.ts";
import type { RecoveryTarget } from "./recovery.ts";
import type { Value } from "./value.ts";

/** A message before localisation. `key` is `namespace:name` in locales/. All values are untrusted text. */
export interface Phrase {
  key: string;
  values?: Record<string, string | number | readonly string[]>;
}

/** Types whose values mean nothing alone, so that a sentence puts the type's noun before them: "port 3000". */
export const LABELLED_TYPES = ["port", "pull_request", "merge_request", "issue", "workflow_run", "app"] as const;

export type LabelledType = (typeof LABELLED_TYPES)[number];

export interface Target {
  type: "path" | "host" | "branch" | "remote" | "process" | "name" | "table" | "volume" | LabelledType;
  /** A resolved path is absolute and normalised. An unresolved value is the source text, such as `$DIR/out`. */
  value: string;
  resolved: boolean;
  /** The effect applies to files that are selected under this path, as by `find`, and not to the path itself. */
  isSelectionRoot?: boolean;
  /** Only directories are selected. */
  selectsDirectories?: boolean;
  /** The root may be selected itself, because it is a pattern or is named like a file. */
  maySelectRoot?: boolean;
  /** See `Selection.isDerived`. */
  isDerived?: boolean;
  /** The path's `*` is an ordinary character, or its `%d` stands for a sequence number. */
  nameSyntax?: "literal" | "numbered";
  /** See `Value.optionValue`. */
  optionValue?: Value["optionValue"];
}

/**
 * One effect of the action. Its `key` names a group of messages: `.does` (required) and `.consequence`
 * (required from high risk up). Both may use `{{targets}}`, `count` (of targets) and the phrase's own values.
 */
export interface Finding extends Phrase {
  risk: Risk;
  /** The main kind first; an effect on a remote system also has `network_write`. */
  kinds: readonly EffectKind[];
  targets: readonly Target[];
  /** Why the risk is at this level, as a short clause. Required from high risk up. */
  reason?: Phrase;
  /** See `Effect.wording`. */
  wording?: string;
  /** See `Effect.unlessOption`. */
  unlessOption?: string;
  /** What the effect depends on, as a message under `report:onlyIf`. This changes only the wording. */
  condition?: "confirmed" | "replacementConfirmed" | "recursive" | "hostSelected";
  /** See `Frame.isMalformed`. */
  isMalformed?: boolean;
  /** See `Frame.isScheduled`. */
  isScheduled?: boolean;
  /** The host, container or pod in which it happens, when that is not this machine. */
  place?: string;
  /** See `ExecutionHost.isProfile`. */
  isProfile?: boolean;
}

/** One simple command. `null` stands for a word whose value is not known until it runs. */
export interface Step {
  argv: readonly (string | null)[];
  assignments: readonly { name: string; value: string | null }[];
  /** Includes those of the compound commands around it. An operator starts with its descriptor, if written. File targets are absolute. */
  redirections: readonly { operator: string; target: string | null }[];
  cwd: string | null;
  /** `written`: the step appears in the action's text. `inner`: a wrapper, script or build target runs it. */
  origin: "written" | "inner";
  knownProgram: boolean;
}

/** A finding before merging, or an unknown if it has none, with the step during which it was recorded. */
export interface Attribution {
  /** An index into `steps`; -1 for what belongs to the action as a whole. */
  stepIndex: number;
  finding?: Finding;
}

/** A request for a measurement. `type` is the operation on `path`. */
export interface ProbeRequest {
  type: "delete" | "write" | "read" | "permissions" | (string & {});
  path: string;
  details?: Readonly<Record<string, string>>;
}

export interface Facts {
  risk: Risk;
  /** Sorted by descending risk, without duplicates. */
  findings: readonly Finding[];
  /** What could not be resolved. The risk is never low while there is one. */
  unknowns: readonly Phrase[];
  /** What the probes measured. */
  measurements: readonly Phrase[];
  /** What the findings change on this machine. */
  recoveryTargets?: readonly RecoveryTarget[];
  steps: readonly Step[];
  /** Absent if there are too many to keep. */
  attributions?: readonly Attribution[];
  /** Some code is encoded, downloaded or computed at run time. */
  hidesCode: boolean;
  /** Why the analysis failed: a parse error, a limit or an internal error. The risk is then at least high. */
  failure?: Phrase;
  /** What a prober may fetch or measure before it analyses again. Only paths on this machine. */
  wanted?: readonly ProbeRequest[];
  /** The deciding questions that had no answer during this analysis. */
  questions?: readonly Question[];
  /** A script was evaluated only in part, so the analysis must run again. */
  isDeferred?: boolean;
  /** Probes were on and left a deciding question unanswered. Nothing may approve the action automatically. */
  unchecked?: boolean;
  /** Secrets from the files that were analysed, which `buildReport` keeps out of the report. Never show or store them. */
  secretValues?: readonly string[];
}
