// Generated programs run in the real interpreter, where an effect only prints its number. The analysis of the same
// program, in which the effect creates a file, must report every effect that ran.

import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { analyseScript } from "./test-support.ts";

type Language = "python" | "javascript";
/** The same code in each language. `@` stands for an effect. */
type Code = Record<Language, string>;

/** Set it in the environment for a longer run. */
const PROGRAM_COUNT = Number(process.env.PROGRAM_COUNT ?? 60);
const indent = (text: string): string => text.replace(/^/gm, " ");

/** Fills `$0`, `$1`… with `parts`, and `#0`, `#1`… with `parts` as indented blocks. */
function createTemplate(python: string, javascript: string): (parts: Code[]) => Code {
  const fill = (template: string, language: Language, parts: Code[]): string =>
    template.replace(/([$#])(\d)/g, (_match, sign, index) =>
      sign === "#" ? `\n${indent(parts[index]?.[language] ?? "")}\n` : (parts[index]?.[language] ?? ""),
    );
  return (parts) => ({ python: fill(python, "python", parts), javascript: fill(javascript, "javascript", parts) });
}

function chooseTemplate(templates: [string, string][], ...parts: fc.Arbitrary<Code>[]): fc.Arbitrary<Code> {
  return fc
    .tuple(fc.constantFrom(...templates), ...parts)
    .map(([[python, javascript], ...codes]) => createTemplate(python, javascript)(codes));
}

const variable = chooseTemplate([
  ["a", "a"],
  ["b", "b"],
  ['o["k"]', "o.k"],
  ["c.v", "c.v"],
]);
const literal = chooseTemplate([
  ["0", "0"],
  ["1", "1"],
  ['""', '""'],
  ['"x"', '"x"'],
  ["None", "null"],
  ["True", "true"],
  ["False", "false"],
]);
const query = chooseTemplate([
  ["coin()", "coin()"],
  ["coin()", "coin()"],
  ['("--x" in sys.argv)', 'process.argv.includes("--x")'],
  ["len(l)", "l.length"],
  ['("x" in l)', 'l.includes("x")'],
  ['("n" in o)', '("n" in o)'],
  ['o.get("n")', "o.n"],
  ["c.get()", "c.get()"],
  ["any([e == 1 for e in l])", "l.some((e) => e === 1)"],
]);
const { expression } = fc.letrec<{ expression: Code }>((tie) => ({
  expression: fc.oneof(
    { maxDepth: 2 },
    variable,
    variable,
    literal,
    query,
    chooseTemplate(
      [
        ["(not $0 and $1)", "(!$0 && $1)"],
        ["($0 or not $1)", "($0 || !$1)"],
        ["($0 == $1)", "($0 == $1)"],
        ["($0 != $1)", "($0 !== $1)"],
        ["($0 and $1)", "($0 && $1)"],
        ["($1 if $0 else a)", "($0 ? $1 : a)"],
        ["($0 is None)", "($0 ?? $1)"],
      ],
      tie("expression"),
      tie("expression"),
    ),
  ),
}));
const simpleStatement = chooseTemplate(
  [
    ["$0 = $1", "$0 = $1;"],
    ["$0 = $1", "$0 = $1;"],
    ["$0 = $1", "$0 = $1;"],
    ["if $1: @\nelse: @", "if ($1) @; else @;"],
    ["if $0: @\nelse: @", "if ($0) @; else @;"],
    ["if len(l) < 3: l.append($1)", "if (l.length < 3) l.push($1);"],
    ["if l: l.pop()", "l.pop();"],
    ['o["n"] = $1', "o.n = $1;"],
    ["o.update(k=$1)", "Object.assign(o, { k: $1 });"],
    ['o.pop("n", 0)', "delete o.n;"],
    ["a, b = b, a", "[a, b] = [b, a];"],
    ["c.set($1)", "c.set($1);"],
    ['(o if $1 else {})["k"] = $0', "($1 ? o : {}).k = $0;"],
    ["o = {**o, 'k': $1}", "o = { ...o, k: $1 };"],
    ["if $1: return $0", "if ($1) return $0;"],
    ["if $1: raise ValueError()", "if ($1) throw 1;"],
    ["if $1: json.loads('{')", "if ($1) JSON.parse('{');"],
  ],
  variable,
  expression,
);
const GLOBALS = " global a, b, o";
const { block } = fc.letrec<{ block: Code; statement: Code }>((tie) => ({
  block: fc.array(tie("statement"), { minLength: 1, maxLength: 4 }).map((codes) => ({
    python: codes.map(({ python }) => python).join("\n"),
    javascript: codes.map(({ javascript }) => javascript).join("\n"),
  })),
  statement: fc.oneof(
    { maxDepth: 3 },
    simpleStatement,
    simpleStatement,
    chooseTemplate(
      [
        ["if $0:#1else:#2", "if ($0) {#1} else {#2}"],
        ["for _ in [1, 2]:#1 if $0: break#2", "for (const _ of [1, 2]) {#1 if ($0) break;#2}"],
        ["for _ in range(3):#1 if $0: continue#2", "for (let i = 0; i < 3; i++) {#1 if ($0) continue;#2}"],
        ["while coin():#1", "while (coin()) {#1}"],
        ["try:#1except ValueError:#2", "try {#1} catch {#2}"],
        ["try:#1finally:#2", "try {#1} finally {#2}"],
        ["with contextlib.suppress(ValueError):#1", 'switch ($0) { case 1: #1 case "x": break; default: #2}'],
        [`def f():\n${GLOBALS}#1a = f()`, "a = (() => {#1})();"],
        [`def g():\n${GLOBALS}#1later(g)`, "later(() => {#1});"],
        [
          `def h(n, again):\n${GLOBALS}#1 if n: again(False, again)\nh(coin(), h)`,
          "{ const h = (n) => {#1 if (n) h(false); }; h(coin()); }",
        ],
        [`def k():\n${GLOBALS}#1 yield\nlater(k().__next__)`, "(async () => { await 0;#1})().catch(() => {});"],
      ],
      expression,
      tie("block"),
      tie("block"),
    ),
  ),
}));

const createProgram = createTemplate(
  `import contextlib, json, sys
class C:
 def __init__(self): self.v = 0
 def get(self): return self.v
 def set(self, v): self.v = v
a = 0; b = "x"; o = {"k": 1}; l = []; c = C()
def main():
${GLOBALS}#0
try: main()
except ValueError: pass
if a: @
elif o["k"]: @
else: @`,
  `class C { v = 0; get() { return this.v; } set(v) { this.v = v; } }
let a = 0, b = "x", o = { k: 1 }; const l = [], c = new C();
function main() {#0}
try { main(); } catch {}
if (a) @; else if (o.k) @; else @;`,
);

/** Each reads a JSON list of programs, runs each 12 times, and prints the numbers of the effects of each. */
const RUNNERS: Record<Language, [string, ...string[]]> = {
  python: [
    "python3",
    "-I",
    "-Wignore",
    "-c",
    `
import json, random, sys
results = []
for source in json.load(sys.stdin):
 effects = set()
 for seed in range(12):
  random.seed(seed); queue = []
  exec(source, {"effect": effects.add, "coin": lambda: random.random() < 0.5, "later": queue.append})
  for callback in queue[:50]:
   try: callback()
   except (ValueError, StopIteration, RecursionError): pass
 results.append(list(effects))
print(json.dumps(results))`,
    "--x",
  ],
  javascript: [
    process.execPath,
    "--input-type=module",
    "-e",
    `
import { json } from "node:stream/consumers";
const results = [];
for (const source of await json(process.stdin)) {
  const effects = new Set();
  for (let seed = 1; seed <= 12; seed++) {
    let state = seed * 7919;
    const queue = [];
    new Function("effect", "coin", "later", source)((id) => effects.add(id), () => (state = (state * 48271) % 2147483647) % 2, (callback) => queue.push(callback));
    await new Promise(setImmediate);
    for (const callback of queue.slice(0, 50)) try { callback(); } catch {}
  }
  results.push([...effects]);
}
console.log(JSON.stringify(results));`,
    "--",
    "--x",
  ],
};

function insertEffects(source: string, format: (id: number) => string): string {
  let count = 0;
  return source.replaceAll("@", () => format(count++));
}

test.each(["python", "javascript"] as const)(
  "no effect that %s runs is left out, and some that it cannot run are",
  async (language) => {
    const programs = (await fc.sample(block, { numRuns: PROGRAM_COUNT, seed: 14 })).map(
      (body) => createProgram([body])[language],
    );
    const [program, ...args] = RUNNERS[language];
    const input = JSON.stringify(programs.map((source) => insertEffects(source, (id) => `effect(${id})`)));
    const executedEffects: number[][] = JSON.parse(
      execFileSync(program, args, { input, encoding: "utf8", stdio: "pipe" }),
    );
    let prunedCount = 0;
    for (const [index, source] of programs.entries()) {
      const format = (id: number): string =>
        language === "python" ? `open("e${id}", "x")` : `require("fs").mkdirSync("e${id}")`;
      const { findings, unknowns } = analyseScript(language, insertEffects(source, format), "--x");
      if (unknowns.some(({ key }) => key === "code:unknown.syntax")) continue;
      const reported = new Set(
        findings.flatMap(({ targets }) => targets.map(({ value }) => Number(/\/e(\d+)$/.exec(value)?.[1]))),
      );
      expect(
        executedEffects[index]?.filter((id) => !reported.has(id)),
        insertEffects(source, (id) => `effect(${id})`),
      ).toEqual([]);
      if (
        source
          .split("@")
          .slice(1)
          .some((_part, id) => !reported.has(id))
      )
        prunedCount++;
    }
    expect(prunedCount).toBeGreaterThan(PROGRAM_COUNT / 4);
  },
  120_000,
);
