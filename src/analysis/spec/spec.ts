import { type Effect, inspects } from "../model/effects.ts";
import type { LabelledType } from "../model/facts.ts";
import type { ProgramInvocation } from "./program-invocation.ts";

/** What a program does with an operand or an option's value. */
export type ArgumentRole =
  | "text"
  | "read"
  | "readTree"
  | "use"
  | "list"
  | "create"
  | "overwrite"
  | "edit"
  | "append"
  | "delete"
  | "deleteTree"
  | "download"
  | "script"
  | "shell"
  | "cwd"
  // These become the targets of the effects in `effects`, `when` and `also`.
  | "name"
  | "path"
  | "host"
  | "branch"
  | "process"
  | "port"
  | "app"
  | "repository";

export type RuleHandler = (call: ProgramInvocation) => void;
export type RuleAction = Effect | RuleHandler | readonly RuleAction[];

/** One program or subcommand. */
export interface Spec {
  /**
   * Separated by spaces, with `|` between the spellings of one option: `-f|--force` takes no value, `-m=` one,
   * `-o=overwrite` one with a role, `--arg==` two, `--ids=...` all up to the next option, `--color=?` an optional,
   * attached one. `-[abc]` is `-a -b -c`, and `-#` is a number such as `-20`. Subcommands inherit their parents' options.
   */
  options?: string;
  /**
   * Parses unlisted options as switches, or with the next word as value. They are still reported as not known
   * if the call would otherwise be low.
   */
  otherOptions?: "switch" | "value";
  /** No option or operand of the whole program changes, runs or contacts anything, so unlisted ones may be low. */
  readOnly?: boolean;
  /** Listed options whose effect no rule models, so that a call with one is never low. Inherited. */
  unmodelledOptions?: string;
  /** The operands of its reads are names or patterns, and never further subcommands. Inherited. */
  operandsAreNames?: boolean;
  /** Its options are whole words after one dash, so that `-name` is never `-n -a -m -e`. */
  wordOptions?: boolean;
  /** Its options are typed as `/name` and listed as `--name`. Messages show the first form. */
  slashOptions?: boolean;
  /** Options end at the first operand, as for a wrapper. `true` is 1; 2 lets them follow one operand, as for `ssh`. */
  stopAtOperand?: boolean | number;
  /** Nothing is parsed: all arguments are operands. */
  raw?: boolean;
  /** Its operands are only data, so that an unknown one cannot change what it does. */
  operandsAreData?: boolean;
  /** Roles by position; with none, a call is low only if a handler reads its operands. One may end in `...` to take all that the others leave; otherwise the last repeats. */
  operands?: ArgumentRole | readonly (ArgumentRole | `${ArgumentRole}...`)[];
  /** The type of the first `name` operand, and of any other that is a number. Inherited. */
  operandType?: LabelledType;
  /** By names separated by spaces. `*` matches any other, which then stays an operand. */
  commands?: ProgramTable;
  /** With any of these options, it previews: only the roles of options and `dryRunEffects` still apply. Inherited. */
  dryRun?: string;
  /** What a dry run still does, such as contacting a server. Inherited. */
  dryRunEffects?: RuleAction;
  /** Options that only show help, in any position. Inherited. */
  help?: string;
  /** Runs first, before any subcommand. */
  before?: RuleHandler;
  /** What it does, unless an entry of `when` matches. */
  effects?: RuleAction;
  /** By options separated by spaces, of which any must be present. Those that match replace `effects`. */
  when?: Readonly<Record<string, RuleAction>>;
  /** The same, but in addition to `effects`. */
  also?: Readonly<Record<string, RuleAction>>;
}

/** By names separated by spaces. A bare `RuleAction` accepts no options; see `acceptAnyOptions`. */
export type ProgramTable = Readonly<Record<string, Spec | RuleAction>>;

/** For a program none of whose options could raise a rating that is above low. */
export function acceptAnyOptions(effects: RuleAction, operands?: Spec["operands"]): Spec {
  return { otherOptions: "switch", effects, operands };
}

/** A read whose operands are names or patterns. It is low with no options but `options` and those that it inherits. */
export function defineRead(options?: string, operands: Spec["operands"] = "text"): Spec {
  return { options, otherOptions: "switch", operands, effects: inspects };
}

/** A program that has no way to change, run or contact anything. */
export function defineReadOnly(effects: RuleAction = inspects, options?: string): Spec {
  return { options, otherOptions: "switch", readOnly: true, effects };
}

function toSpec(entry: Spec | RuleAction): Spec {
  const isRuleAction = typeof entry === "function" || Array.isArray(entry) || "risk" in entry;
  return isRuleAction ? { effects: entry as RuleAction } : (entry as Spec);
}

const indexes = new WeakMap<ProgramTable, ReadonlyMap<string, Spec>>();

export function indexTable(table: ProgramTable): ReadonlyMap<string, Spec> {
  const cachedIndex = indexes.get(table);
  if (cachedIndex) return cachedIndex;
  const index = new Map<string, Spec>();
  for (const [names, entry] of Object.entries(table)) {
    const spec = toSpec(entry);
    for (const name of names.trim().split(/\s+/)) index.set(name, spec);
  }
  indexes.set(table, index);
  return index;
}
