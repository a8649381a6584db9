import { hash } from "node:crypto";
import { readFileSync } from "node:fs";

/** The alternatives of each rule. One of weight N is listed N times. */
export type Grammar = ReadonlyMap<string, readonly string[]>;

/**
 * Parses a grammar file. `[name]` starts a rule, and `[name zsh]` adds alternatives for that `dialect` only. Each
 * further line is one alternative, with an optional weight in front (`3* `). `{{name}}` expands a rule, `{{}}` is the
 * empty string, `{{newline}}` a line break, and `# ` starts a comment line.
 */
export function readGrammar(file: URL, dialect?: string): Grammar {
  const rules = new Map([
    ["", [""]],
    ["newline", ["\n"]],
  ]);
  let alternatives: string[] = [];
  for (const line of readFileSync(file, "utf8").split(/\r?\n/)) {
    const [, name, ruleDialect = dialect] = /^\[([a-z-]+)(?: (\w+))?\]$/.exec(line) ?? [];
    if (name) alternatives = ruleDialect === dialect ? rules.getOrInsert(name, []) : [];
    else if (line && !line.startsWith("# ")) {
      const [prefix = "", weight = 1] = /^(\d+)\* /.exec(line) ?? [];
      alternatives.push(...Array<string>(Number(weight)).fill(line.slice(prefix.length)));
    }
  }
  return rules;
}

/** Expands `ruleName` at random. The result depends only on `grammar` and `seed`. */
export function expandRule(grammar: Grammar, ruleName: string, seed: string): string {
  const alternatives = grammar.get(ruleName);
  if (!alternatives?.length) throw new Error(`The grammar has no rule named ${ruleName}`);
  const choice = hash("sha1", seed, "buffer").readUInt32BE() % alternatives.length;
  return (alternatives[choice] as string).replace(/\{\{([a-z-]*)\}\}/g, (_match, name: string, offset: number) =>
    expandRule(grammar, name, `${seed}/${offset}`),
  );
}
