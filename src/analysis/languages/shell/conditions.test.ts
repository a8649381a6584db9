import { spawnSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { analyseInProject } from "../evaluator/test-support.ts";

const DISPATCH = 'case "$1" in\n  test|-t) echo ok ;;\n  clean) rm -rf ~/data ;;\n  *) exit 2 ;;\nesac\n';
const VARIABLE_DISPATCH = `action="\${1:-test}"\n${DISPATCH.replace("$1", "$action")}`;
const FLAG_LOOP = `dry=0
run() { if (( dry )); then echo "$*"; else "$@"; fi; }
while [[ $# -gt 0 ]]; do case $1 in --dry-run) dry=1 ;; *) exit 2 ;; esac; shift; done
run rm -rf ~/data`;
const GETOPTS_LOOP = `out=~/data; dry=false
while getopts no: flag; do case $flag in n) dry=true ;; o) out=$OPTARG ;; esac; done
$dry && exit 0
rm -rf "$out"`;
const SECOND_PASS = "if [ $n = 0 ]; then n=1; else rm -rf ~/data; fi";
const GUARDED = `if [[ \${WIPE:-no} != yes ]]; then exit; fi\nrm -rf ~/data`;

test.each([
  ["bash run.sh test", DISPATCH, "medium"],
  ["bash run.sh", DISPATCH, "medium"],
  ["bash run.sh clean", DISPATCH, "high"],
  ["bash run.sh CLEAN", DISPATCH, "high"],
  ['bash run.sh "$ACTION"', DISPATCH, "high"],
  ["bash run.sh *", DISPATCH, "high"],
  ["bash run.sh", VARIABLE_DISPATCH, "medium"],
  ["bash run.sh clean", VARIABLE_DISPATCH, "high"],
  ["bash run.sh test", `main() {\n${DISPATCH}}\nmain "$@"\n`, "medium"],
  ["bash run.sh test", `source absent.sh\n${DISPATCH}`, "high"],
  ["bash run.sh test", `eval set -- "$(getopt a "$@")"\n${DISPATCH}`, "high"],
  ["bash run.sh test", DISPATCH.replace("ok ;;", "ok ;&"), "high"],
  ["bash run.sh --keep", 'if [ "$1" != --keep ]; then rm -rf ~/data; fi', "medium"],
  ["bash run.sh", 'if [[ "$1" == --keep ]]; then :; else rm -rf ~/data; fi', "high"],
  ["bash run.sh --dry-run", FLAG_LOOP, "medium"],
  ["bash run.sh", FLAG_LOOP, "high"],
  ["bash run.sh -n", GETOPTS_LOOP, "medium"],
  ["bash run.sh -o build", GETOPTS_LOOP, "medium"],
  ["bash run.sh -o /srv/site", GETOPTS_LOOP, "high"],
  ["WIPE=no bash run.sh", GUARDED, "medium"],
  ["bash run.sh", GUARDED, "high"],
  ["sh run.sh a", 'if [ "$1" == a ]; then :; else rm -rf ~/data; fi', "high"],
  ["bash run.sh all", DISPATCH.replace("test|-t) echo ok", 'all) bash "$0" clean'), "high"],
  ["bash run.sh all", `main() {\n${DISPATCH.replace("test|-t) echo ok", "all) main clean")}}\nmain "$@"`, "high"],
  ["bash run.sh", `n=0; for f in *; do ${SECOND_PASS}; done`, "high"],
  ["bash run.sh", `n=0; for f in $(ls); do ${SECOND_PASS}; done`, "high"],
  ["bash run.sh", `n=0; while read f; do while read g; do ${SECOND_PASS}; done; done`, "high"],
  [`set -- test; ${DISPATCH}`, "", "high"],
])("%s with the script %j is %s", (command, script, expectedRisk) => {
  expect(analyseInProject(command, { "run.sh": script }).risk).toBe(expectedRisk);
});

const word = fc.constantFrom("a", "b", "A", "ab", '""');
const parameter = fc.constantFrom('"$1"', "$1", '"$2"', `"\${1:-a}"`, `"\${2-}"`, '"$v"', "$v");
const condition = fc.constantFrom(
  ...[
    '[ -z "$1" ]',
    "[[ -n $v ]]",
    "[ $# -eq 1 ]",
    "(( v ))",
    "(( $# ))",
    '! [ "$v" = a ]',
    "[[ $w == a || $1 != b ]]",
  ],
  ...['test "$OPTARG" = a', "[ -d / ]", "[ ! -d / ]", '[ "$v" -ge 1 ]', "false"],
);
const { statements } = fc.letrec((tie) => ({
  statement: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      "MARK",
      "MARK",
      "shift",
      "v=$1",
      "v=b",
      "set -- b a",
      "break",
      "continue",
      "break 2",
      "return",
      "return 1",
      "exit",
      "shopt -s nocasematch",
      "v=0",
      "v=1",
      "v=true",
      "v=false",
      "unset v",
      "local v",
      "((v=1))",
      "read -r v <<<a",
      ": ${v:=a}",
      "w=$v",
      "v=$w",
    ),
    fc
      .tuple(parameter, fc.oneof(word, fc.constantFrom("a*", "b|a", "?")), tie("statements"), tie("statements"))
      .map(([subject, pattern, first, second]) => `case ${subject} in ${pattern}) ${first};; *) ${second};; esac`),
    fc
      .tuple(fc.constantFrom("[ X ]", "[[ X ]]"), parameter, fc.constantFrom("=", "!="), word, tie("statements"))
      .map(([form, left, operator, right, body]) => {
        return `if ${form.replace("X", () => `${left} ${operator} ${right}`)}; then ${body}; else MARK; fi`;
      }),
    fc
      .tuple(condition, fc.constantFrom("&&", "||"), tie("statements"))
      .map(([test, operator, body]) => `${test} ${operator} { ${body}; }`),
    fc.tuple(condition, tie("statements")).map(([test, body]) => `if ${test}; then ${body}; fi`),
    tie("statements").map((body) => `while [ $# -gt 0 ]; do ((n++ > 20)) && exit; ${body}; shift; done`),
    tie("statements").map((body) => `while getopts ab: v; do ((n++ > 20)) && exit; ${body}; done`),
    tie("statements").map((body) => `for w in a b; do ${body}; done`),
    tie("statements").map((body) => `for w in $(echo $1 $2 | sort); do ${body}; done`),
    tie("statements").map((body) => `(${body}) | cat`),
    tie("statements").map((body) => `for v in "$@"; do ${body}; done`),
    tie("statements").map((body) => `while [ $# -gt 0 ] && ((n++ < 4)); do ${body}; shift; done`),
    tie("statements").map((body) => `f() { ${body}; }; f "$@"`),
  ),
  statements: fc.array(tie("statement"), { minLength: 1, maxLength: 3 }).map((items) => items.join("; ")),
}));

test("no branch that bash runs is left out, and some that it does not run are", async () => {
  let omittedCount = 0;
  const property = fc.property(
    statements,
    fc.array(fc.constantFrom("a", "b", "A", "-a", "-ab", "-ba", "--"), { maxLength: 3 }),
    (body, args) => {
      let markCount = 0;
      const script = `v=0; w=b; ${body}; MARK`.replaceAll("MARK", () => `touch mark${markCount++}`);
      // The generated script holds only builtins, and `touch` is one that prints.
      const source = `FUNCNEST=9; touch() { echo "$1"; }; ${script}; :`;
      const { stdout: output } = spawnSync("bash", ["-c", source, "run.sh", ...args], {
        encoding: "utf8",
        stdio: "pipe",
      });
      const { findings, failure } = analyseInProject(`bash run.sh ${args.join(" ")}`, { "run.sh": script });
      fc.pre(!failure);
      const reported = new Set(
        findings.flatMap(({ targets }) => targets.flatMap(({ value }) => value.match(/mark\d+/) ?? [])),
      );
      expect(new Set(output.split("\n").filter(Boolean)).difference(reported)).toEqual(new Set());
      omittedCount += markCount - reported.size;
    },
  );
  await fc.assert(property, { seed: 14, numRuns: 100 });
  expect(omittedCount).toBeGreaterThan(20);
});
