import { type Effect, inspects, previews, readsRemote, showsHelp, withWording } from "../model/effects.ts";
import type { Phrase, Target } from "../model/facts.ts";
import type { Value } from "../model/value.ts";
import { createWordSet } from "../paths/names.ts";
import { Context } from "../runtime/context.ts";
import type { Frame } from "../runtime/frame.ts";
import { reportOnHost } from "../runtime/report-on-host.ts";
import type { ParsedArguments, ParsedOption } from "./options.ts";

const PREVIEW_OPTION = /^--(?:dry-?run|help(?:-\w+)?|\w+-help|list(?:-\w+)?|print-defaults|dump)$/;
/** These may come with part of the program's action, so the sentence still names it. */
const PARTIAL_RUN_OPTION = /^--(?:dry-?run|dump)$/;
/** These have other meanings too, so they count only as the sole argument. */
const HELP_OPTION = /^(?:-[hV]|-help|--version)$/;

/** In these, `-h` halts the machine or formats the output. */
export const H_IS_NOT_HELP = createWordSet("shutdown halt poweroff reboot env printenv");

/** Rules query the same few option lists on every invocation. */
const spellingsCache = new Map<string, ReadonlySet<string>>();

function parseSpellings(options: string): ReadonlySet<string> {
  const spellings = spellingsCache.get(options) ?? new Set(options.split(" "));
  spellingsCache.set(options, spellings);
  return spellings;
}

/** One invocation of a program, with its arguments parsed. Options are queried by any spelling, separated by spaces. */
export class ProgramInvocation extends Context {
  /** The operands and option values whose role is a kind of target. */
  readonly targets: Target[] = [];
  /** The app or repository that an option selects. An effect is on something in it, and not on the whole. */
  owner: Target | undefined;
  /** Whether the operands have roles or a handler has read them, which accounts for them. */
  operandsWereRead = false;
  /** Whether it was reported to inspect or preview, which says nothing of what its arguments name. */
  hasGenericRead = false;
  private readonly matchCache = new Map<string, ParsedOption[]>();
  /** The program's name without its directory. */
  readonly program: string;
  readonly parsed: ParsedArguments;

  constructor(frame: Frame, program: string, parsed: ParsedArguments) {
    super(frame, [program, ...parsed.subcommands].join(" "));
    this.program = program;
    this.parsed = parsed;
  }

  get operands(): readonly Value[] {
    this.operandsWereRead = true;
    return this.parsed.operands;
  }

  /** The words after the last subcommand, unparsed. */
  get args(): readonly Value[] {
    this.operandsWereRead = true;
    return this.parsed.args;
  }

  override report(...[baseEffect, targets = [], baseValues]: Parameters<Context["report"]>): void {
    const [effect, values] = this.refineWording(baseEffect, baseValues);
    this.hasGenericRead ||= effect.key === inspects.key || effect === previews;
    const ownedTargets = targets.filter((target) => target !== this.owner);
    const isOwnerRead = effect === readsRemote && ownedTargets.length === 0;
    const hasLocalPath = targets.some(
      (target) => typeof target === "object" && "type" in target && target.type === "path",
    );
    const isRemote = effect.kinds.some((kind) => /^(?:network_|secret)/.test(kind));
    if (!this.owner || ownedTargets.length === targets.length || !isRemote || isOwnerRead || hasLocalPath) {
      super.report(effect, targets, values);
      return;
    }
    reportOnHost(this, { name: this.owner.value, type: "remote" }, effect, ownedTargets, values);
  }

  /** Selects the sentence for a help subcommand or an unmodelled option such as `--help`. The rating stays. */
  private refineWording(effect: Effect, values: Phrase["values"]): [Effect, Phrase["values"]] {
    if (effect === showsHelp) {
      if (/ (?:help|options)$/.test(this.name)) return [withWording(effect, "showsDocumentation"), values];
      return [effect, { program: this.name.replace(/ version$/, ""), ...values }];
    }
    const option = this.findPreviewOption(effect);
    if (!option) return [effect, values];
    // With operands, the program may ignore a made-up option, or pass `--help` on to the code that it runs.
    const isLikely =
      this.parsed.operands.length === 0
        ? !PARTIAL_RUN_OPTION.test(option)
        : option === "--help" && !effect.kinds.includes("execution");
    return effect.risk === "medium" && isLikely
      ? [withWording(effect, "probablyShowsInformation"), { ...values, option: this.formatOption(option) }]
      : [{ ...effect, unlessOption: this.formatOption(option) }, values];
  }

  override recordUnknown(...[key, values]: Parameters<Context["recordUnknown"]>): void {
    const option = values?.option;
    super.recordUnknown(key, typeof option === "string" ? { ...values, option: this.formatOption(option) } : values);
  }

  private formatOption(spelling: string): string {
    return this.parsed.specs[0]?.slashOptions ? spelling.replace(/^--/, "/") : spelling;
  }

  /** An option that no rule models, and that by its name may keep the program from having `effect`. */
  private findPreviewOption({ risk, kinds, key }: Effect): string | undefined {
    const { parsedOptions, operands } = this.parsed;
    if (risk === "low" || key === "shell:runsUnknown" || kinds.every((kind) => /read$|^secret$/.test(kind)))
      return undefined;
    const isPreview = (spelling: string): boolean =>
      PREVIEW_OPTION.test(spelling) ||
      (parsedOptions.length === 1 &&
        operands.length === 0 &&
        HELP_OPTION.test(spelling) &&
        !(spelling === "-h" && H_IS_NOT_HELP.has(this.program)));
    return parsedOptions
      .flatMap(({ option, values }) => (values.length === 0 ? option.spellings : []))
      .find((spelling) => isPreview(spelling) && !this.wasQueried(spelling));
  }

  /** Whether a rule or handler has queried the option `spelling`, and so accounts for it. */
  wasQueried(spelling: string): boolean {
    return this.matchCache.keys().some((options) => parseSpellings(options).has(spelling));
  }

  /** Whether any of the options is present, and not as `--option=false`. */
  hasOption(options: string): boolean {
    return this.findMatchingOptions(options).some(
      ({ option, values }) => option.arity !== "none" || values[0]?.text !== "false",
    );
  }

  /** The last value of any of `options`. */
  getOptionValue(options: string): Value | undefined {
    return this.findMatchingOptions(options)
      .findLast((parsedOption) => parsedOption.values.length > 0)
      ?.values.at(-1);
  }

  getOptionValues(options: string): Value[] {
    return this.findMatchingOptions(options).flatMap((parsedOption) => parsedOption.values);
  }

  private findMatchingOptions(options: string): ParsedOption[] {
    if (this.parsed.parsedOptions.length === 0) return [];
    const cachedMatches = this.matchCache.get(options);
    if (cachedMatches) return cachedMatches;
    const requestedSpellings = parseSpellings(options);
    const matches = this.parsed.parsedOptions.filter(({ option }) =>
      option.spellings.some((spelling) => requestedSpellings.has(spelling)),
    );
    this.matchCache.set(options, matches);
    return matches;
  }
}
