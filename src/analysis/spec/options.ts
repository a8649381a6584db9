import { sliceValue, type Value } from "../model/value.ts";
import { estimateOptionValue } from "./option-value.ts";
import { type ArgumentRole, indexTable, type Spec } from "./spec.ts";

interface OptionDefinition {
  spellings: readonly string[];
  arity: "none" | "optional" | "one" | "two" | "many";
  role?: ArgumentRole;
}

export interface ParsedOption {
  option: OptionDefinition;
  values: Value[];
}

export interface ParsedArguments {
  /** The program's spec, then each subcommand's. */
  specs: Spec[];
  subcommands: string[];
  parsedOptions: ParsedOption[];
  operands: Value[];
  /** How many operands came before `--`, if there was one. */
  separator?: number;
  /** The words after the last subcommand, unparsed. */
  args: readonly Value[];
  unknownOptions: string[];
  /** Options that only `otherOptions` accepts. */
  unlistedOptions: string[];
  /** For those that came from a cluster of letters, the whole word, which may be one long option. */
  clusterByOption: Map<string, string>;
  /** Abbreviations, which may be unlisted options, and switches with a value that may turn them off. */
  ambiguousOptions: string[];
}

const ARITIES = new Map<string, OptionDefinition["arity"]>([
  ["?", "optional"],
  ["=", "two"],
  ["...", "many"],
]);
const compiledOptions = new WeakMap<Spec, ReadonlyMap<string, OptionDefinition>>();

export function compileOptions(spec: Spec): ReadonlyMap<string, OptionDefinition> {
  const cachedOptions = compiledOptions.get(spec);
  if (cachedOptions) return cachedOptions;
  const options = new Map<string, OptionDefinition>();
  for (const entry of spec.options?.trim().split(/\s+/) ?? []) {
    const [, names = "", equals, aritySuffix = "", role] = /^([^=]*)(=(\?|=|\.\.\.)?(\w+)?)?$/.exec(entry) ?? [];
    const arity = equals ? (ARITIES.get(aritySuffix) ?? "one") : "none";
    const groups = names.startsWith("-[")
      ? [...names.slice(2, -1)].map((letter) => [`-${letter}`])
      : [names.split("|")];
    for (const spellings of groups) {
      for (const spelling of spellings)
        options.set(spelling, { spellings, arity, role: role as ArgumentRole | undefined });
    }
  }
  compiledOptions.set(spec, options);
  return options;
}

function isOption({ text }: Value): boolean {
  return text.length > 1 && text.startsWith("-");
}

class ArgumentParser {
  readonly parsed: ParsedArguments;
  private wordIndex = 0;
  /** The unlisted option that the next word may be the value of, with the index of that word. */
  private unlistedOption: { name: string; valueIndex: number } | undefined;
  private readonly words: readonly Value[];

  constructor(spec: Spec, words: readonly Value[]) {
    this.words = words;
    this.parsed = {
      specs: [spec],
      subcommands: [],
      parsedOptions: [],
      operands: [],
      args: words,
      unknownOptions: [],
      unlistedOptions: [],
      clusterByOption: new Map(),
      ambiguousOptions: [],
    };
  }

  parse(): ParsedArguments {
    const { parsed, words } = this;
    while (this.wordIndex < words.length) {
      const spec = parsed.specs.at(-1) as Spec;
      const word = words[this.wordIndex++] as Value;
      const hasOptionsEnded = spec.raw || (spec.stopAtOperand && parsed.operands.length >= Number(spec.stopAtOperand));
      if (hasOptionsEnded || parsed.separator !== undefined) parsed.operands.push(word);
      else if (word.text === "--") parsed.separator = parsed.operands.length;
      else if (this.enterSubcommand(spec, word)) continue;
      else if (isOption(word)) this.readOption(word);
      else parsed.operands.push(this.classifyOperand(word));
    }
    return parsed;
  }

  private classifyOperand(word: Value): Value {
    if (this.unlistedOption?.valueIndex !== this.wordIndex - 1) return word;
    const optionValue = estimateOptionValue(this.unlistedOption.name, word.text);
    return optionValue ? { ...word, optionValue } : word;
  }

  private enterSubcommand(spec: Spec, word: Value): boolean {
    const { parsed } = this;
    if (!spec.commands || parsed.operands.length > 0) return false;
    const commands = indexTable(spec.commands);
    const namedSpec = word.known && word.text !== "*" ? commands.get(word.text) : undefined;
    const subcommandSpec = namedSpec ?? (isOption(word) ? undefined : commands.get("*"));
    if (!subcommandSpec) return false;
    parsed.specs.push(subcommandSpec);
    if (namedSpec) parsed.subcommands.push(word.text);
    else this.wordIndex--;
    parsed.args = this.words.slice(this.wordIndex);
    return true;
  }

  private findOption(spelling: string): OptionDefinition | undefined {
    return compileOptions(this.parsed.specs.findLast((spec) => compileOptions(spec).has(spelling)) ?? {}).get(spelling);
  }

  /** GNU programs and git accept any unambiguous prefix of a long option. */
  private findAbbreviatedOption(prefix: string): OptionDefinition | undefined {
    if (!prefix.startsWith("--") || prefix.length < 4 || this.otherOptions) return undefined;
    const matches = [...compileOptions(this.parsed.specs.at(-1) as Spec)].filter(([spelling]) =>
      spelling.startsWith(prefix),
    );
    return matches.length === 1 ? matches[0]?.[1] : undefined;
  }

  private get otherOptions(): Spec["otherOptions"] {
    return this.parsed.specs.findLast((spec) => spec.otherOptions)?.otherOptions;
  }

  /** Where the listed options are whole words after one dash, an unlisted one is a word too, not a cluster. */
  private get hasWordOptions(): boolean {
    return this.parsed.specs.at(-1)?.wordOptions === true;
  }

  private readOption(word: Value): void {
    const equals = word.text.indexOf("=");
    const name = equals < 0 ? word.text : word.text.slice(0, equals);
    const attached = equals < 0 ? undefined : sliceValue(word, equals + 1);
    // In `-d=` or `-F=`, the equals sign is the value.
    const option =
      name.length === 2 && attached?.text === ""
        ? undefined
        : (this.findOption(name) ?? this.findAbbreviatedOption(name));
    const numericOption = /^-\d+[a-z]?$/.test(name) ? this.findOption("-#") : undefined;
    if (option && this.isAmbiguous(option, name, attached)) this.parsed.ambiguousOptions.push(word.text);
    if (option) this.consumeOption(option, attached);
    else if (numericOption) this.consumeOption(numericOption, sliceValue(word, 1));
    else if (name.startsWith("--") || this.hasWordOptions) this.consumeUnlistedOption(name, attached);
    else this.readCluster(word);
  }

  private isAmbiguous(option: OptionDefinition, name: string, attached: Value | undefined): boolean {
    if (!option.spellings.includes(name)) return true;
    if (option.arity !== "none" || !attached || attached.text === "true") return false;
    return attached.text !== "false" || this.parsed.parsedOptions.some((earlier) => earlier.option === option);
  }

  private readCluster(word: Value): void {
    for (let index = 1; index < word.text.length; index++) {
      const letter = word.text[index] as string;
      const option = this.findOption(`-${letter}`) ?? (/\d/.test(letter) ? this.findOption("-#") : undefined);
      const isLastLetter = index + 1 === word.text.length;
      if (option && option.arity !== "none") {
        // In `-WhatIf`, the letters after `t` are the rest of an unlisted option's name, and not a value.
        if (
          !isLastLetter &&
          this.parsed.unknownOptions.at(-1) === word.text &&
          /^-[A-Z][a-z]{2}[A-Za-z]+$/.test(word.text)
        )
          return;
        this.consumeOption(option, isLastLetter ? undefined : sliceValue(word, index + 1));
        return;
      }
      if (option) this.consumeOption(option);
      else if (this.otherOptions) this.consumeUnlistedOption(`-${letter}`, undefined, word.text.length === 2);
      else if (this.parsed.unknownOptions.at(-1) !== word.text) this.parsed.unknownOptions.push(word.text);
      if (!option && word.text.length > 3) this.parsed.clusterByOption.set(`-${letter}`, word.text);
      if (!option && isLastLetter) this.unlistedOption = { name: `-${letter}`, valueIndex: this.wordIndex };
    }
  }

  private consumeUnlistedOption(name: string, attached?: Value, mayTakeValue = true): void {
    const next = this.words[this.wordIndex];
    const spec = this.parsed.specs.at(-1) as Spec;
    const nextIsValue = next && !isOption(next) && !(spec.commands && indexTable(spec.commands).has(next.text));
    const takesValue = mayTakeValue && this.otherOptions === "value" && nextIsValue;
    if (!attached && !takesValue) this.unlistedOption = { name, valueIndex: this.wordIndex };
    (this.otherOptions ? this.parsed.unlistedOptions : this.parsed.unknownOptions).push(name);
    this.consumeOption({ spellings: [name], arity: takesValue ? "one" : "none" }, attached);
  }

  private consumeOption(option: OptionDefinition, attached?: Value): void {
    const values = attached ? [attached] : [];
    const expectedCount = { none: 0, optional: 0, one: 1, two: 2, many: Number.POSITIVE_INFINITY }[option.arity];
    while (values.length < expectedCount && this.wordIndex < this.words.length) {
      const next = this.words[this.wordIndex] as Value;
      if (option.arity === "many" && isOption(next)) break;
      values.push(next);
      this.wordIndex++;
    }
    this.parsed.parsedOptions.push({ option, values });
  }
}

export function parseArguments(spec: Spec, words: readonly Value[]): ParsedArguments {
  return new ArgumentParser(spec, words).parse();
}
