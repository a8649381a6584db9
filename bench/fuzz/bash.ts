import type { Arbitrary } from "fast-check";
import * as fc from "fast-check";
import { loadAllTables } from "../../src/analysis/programs/tables.ts";
import { compileOptions } from "../../src/analysis/spec/options.ts";
import { indexTable, type ProgramTable } from "../../src/analysis/spec/spec.ts";
import { adversarialText, generateTokens, quoteForShell } from "./text.ts";

interface ProgramUsage {
  /** A program with its subcommands. */
  name: string;
  options: string[];
}

const MAX_SUBCOMMAND_DEPTH = 4;

function listUsages(table: ProgramTable, parent: ProgramUsage = { name: "", options: [] }, depth = 1): ProgramUsage[] {
  return [...indexTable(table)].flatMap(([name, spec]) => {
    const options = [...compileOptions(spec).keys(), ...parent.options];
    const usage = { name: `${parent.name} ${name}`.trim(), options };
    return [
      usage,
      ...(spec.commands && depth < MAX_SUBCOMMAND_DEPTH ? listUsages(spec.commands, usage, depth + 1) : []),
    ];
  });
}

const CORE_PROGRAMS =
  "rm cat cp mv tee chmod find sed curl tar ls echo sh eval xargs sudo cd export ssh dd mkdir grep frobnicate";
const WORDS =
  `-rf -R -i -c -d -o -delete -- - 777 1 . .. ~ / /etc /tmp/x src dist a.txt .env @.env ~/.bashrc * {a,~} $X "$X/"
  "$@" \${X:-~} \${X%/*} $(pwd) $((1+X)) <(ls) $TOKEN '' {} \\; main origin +HEAD:main delete all constructor __proto__ a=b
  host:/srv s3://b/k https://a.example of=/dev/sda >out >>~/.profile <.env 2>&1 <<<$X 'ls' 'rm\t-r\t~' X=~`.split(
    /\s+/,
  );

function generateSimpleCommand(): Arbitrary<string> {
  const usages = loadAllTables().flatMap((table) => listUsages(table));
  const programs = usages.filter(({ name }) => !name.includes(" "));
  const core = CORE_PROGRAMS.split(" ").map(
    (name) => programs.find((candidate) => candidate.name === name) ?? { name, options: [] },
  );
  const usage = fc.oneof(
    ...[usages, programs, core].map((list) => fc.nat(list.length - 1).map((index) => list[index] as ProgramUsage)),
  );
  // A number picks one of the program's own options.
  const argument = fc.oneof(
    { weight: 20, arbitrary: fc.constantFrom(...WORDS) },
    { weight: 12, arbitrary: fc.nat(999) },
    { weight: 1, arbitrary: adversarialText.map(quoteForShell) },
  );
  return fc.tuple(usage, fc.array(argument, { maxLength: 5 })).map(([{ name, options }, args]) => {
    const words = args.map((candidate) =>
      typeof candidate === "string" ? candidate : (options[candidate % options.length] ?? "x"),
    );
    return [name, ...words].join(" ");
  });
}

const COMPOUND_TEMPLATES =
  `A | B¦A && B¦A || B¦A; B¦A\nB¦A & B¦( A ); B¦{ A; } > out¦if A; then B; fi¦while A; do B; done¦X=$( A ); B
  ¦for X in src ~; do A; done¦case $X in a) A;; *) B;; esac¦g() { A; }; g ~¦echo "$( A )" | B¦X=/; A¦! A`
    .split("¦")
    .map((form) => form.trim());

/** Well-formed commands over the names and options of the real program tables. */
export function generateValidCommand(): Arbitrary<string> {
  const simple = generateSimpleCommand();
  const combineCommands = (part: Arbitrary<string>): Arbitrary<string> =>
    fc
      .tuple(fc.constantFrom(...COMPOUND_TEMPLATES), part, simple)
      .map(([form, first, second]) => form.replace(/[AB]/g, (slot) => (slot === "A" ? first : second)));
  return fc.oneof(simple, simple, combineCommands(simple), combineCommands(combineCommands(simple)));
}

const TOKENS = [
  ...CORE_PROGRAMS.split(" "),
  ...WORDS,
  ..."'\"`\\$(){}[]<>|&;#\n=",
  "<<E\n",
  "\nE\n",
  "${",
  "$((",
  "do",
  "if",
];

export const malformedBash = generateTokens([...TOKENS, ...TOKENS.map((token) => `${token} `)], 12);

/** Real commands, with substrings deleted, replaced or copied from other commands. */
export function generateMutations(commands: readonly string[]): Arbitrary<string> {
  const original = fc.constantFrom(...commands);
  const insertion = fc.oneof(fc.constantFrom("", ...TOKENS), original, adversarialText);
  const edit = fc.tuple(fc.nat(9999), fc.nat(8), insertion);
  return fc.tuple(original, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([command, edits]) =>
    edits.reduce((text, [position, length, inserted]) => {
      const index = position % (text.length + 1);
      return text.slice(0, index) + inserted + text.slice(index + length);
    }, command),
  );
}

/** None of these changes what the command does. */
export const WRAPPERS: readonly ((command: string) => string)[] = [
  (command) => `bash -c ${quoteForShell(` ${command}`)}`,
  (command) => `env A=1 timeout 5 sh -c ${quoteForShell(` ${command}`)}`,
  (command) => `eval ${quoteForShell(` ${command}`)}`,
  (command) => `( ${command}\n)`,
  (command) => `echo start; ${command}`,
  (command) => `${command}\n\necho done`,
  (command) => `true && { ${command}\n}`,
  (command) => `if true; then ${command}\nfi`,
  (command) => `f() { ${command}\n}; f "$@"`,
  (command) => `echo "$( ${command}\n)"`,
];
