import { expect, test } from "vitest";
import { CodeSyntaxError } from "../../syntax-tree.ts";
import { parsePython } from "./parse.ts";

function countCalls(source: string) {
  return JSON.stringify(parsePython(source)).split('"type":"call"').length - 1;
}

test.each([
  ['print "é", run()', 2],
  ["match a, b:\n  case x, *rest if run(): pass", 1],
  ["try: pass\nexcept A, B: run()", 1],
  ["\frun()", 1],
  ["x = 1 # comment\rrun()", 1],
  ["x: run() = 1\ndef f(a: run()) -> run(): pass", 3],
  ["for table[run()] in rows: pass", 1],
  [String.raw`f"{run()!r:>{run()}} {row['#']:#x} {"\n".join(f"{x}" for x in rows)}"`, 3],
])("the syntax tree of %j has all its calls", (source, expectedCount) => {
  expect(countCalls(source)).toBe(expectedCount);
});

test.each([
  `f'{"{"}'; run(); f'{"}"}'`,
  `f"{x #}"; """\n+ run()}" # """`,
  `f"{x:{{run()}}}"`,
  String.raw`f"\\N{run()}"`,
])("%j is rejected, because the parser would take a call for text", (source) => {
  expect(() => parsePython(source)).toThrow(CodeSyntaxError);
});
