import { execFileSync } from "node:child_process";
import { Monty } from "@pydantic/monty/wasm";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findSubsetViolation, METHODS } from "./subset.ts";

const createReturningCode = (expression) => `def predicate(request):\n    return ${expression}`;

describe("refuses Python that Monty and CPython may read differently", () => {
  test.each([
    "{1} <= {1, 2}",
    "[1] < [2]",
    'not ("a" < 1)',
    "1 < 2 < request",
    "request < 2 < 3",
    "request == 1 < 2 < request",
    "bool(x for x in [])",
    "(x for x in [1]) == [1]",
    "zip([1], [2]) == [(1, 2)]",
    "1 in zip([1], [2])",
    '"a\\x1cb".split("b")',
    '"a b".split()',
    '"a b".split(None)',
    '"a".startswith("", 5)',
    '"a" is "a"',
    "9 ** 9 ** 9",
    '"a" * 999999999',
    'open("/etc/passwd")',
    '__import__("os")',
    "request.__class__",
    'f"{request}"',
    "(lambda: True)()",
    "[len][0]([])",
    "True  # \u202e",
    "True and",
  ])("%s", (expression) => expect(findSubsetViolation(createReturningCode(expression))).toBeDefined());

  test.each([
    ["import os\ndef predicate(request):\n    return True", /line 1: `import os`/],
    ["def predicate(request):\n    try:\n        return True\n    except:\n        return True", /line 2: `try:`/],
    ["def other(request):\n    return True", /no `def predicate/],
    ["def len(x):\n    return [1]\ndef predicate(request):\n    return len(1) < 2", /line 1: len as a value/],
  ])("names the line: %j", (code, message) => expect(findSubsetViolation(code)).toMatch(message));
});

test("accepts predicates as people and models write them", () => {
  const code = `ALLOWED = {"-v", "-q"}\r
def is_test(argv: list[str]) -> bool:
    """Only pytest."""
    return argv[:1] == ["pytest"] and 0 < len(argv) - 1 <= 3  # not too many

def predicate(request: dict) -> bool:
    for index, command in enumerate(request["commands"]):
        first, rest = command["argv"][0], command["argv"][1:]
        if not is_test(command["argv"]) or command.get("x") is not None:
            return False
    return all(a in ALLOWED or a.split("::")[0].endswith((".py", "\\\\")) for a in rest) and isinstance(rest, list)`;
  expect(findSubsetViolation(code)).toBeUndefined();
});

const text = fc.constantFrom("", "a", "b", "a b", "a/b", " a ", "ab=a", "É😀ΑΣ", "İ", "a\n", "-r").map(JSON.stringify);
const generateTuple = (...parts) => fc.tuple(...parts);
const { expression } = fc.letrec((tie) => {
  const any = tie("expression");
  const items = fc.array(any, { maxLength: 3 });
  const number = fc.oneof(
    fc.integer({ min: -3, max: 4 }).map(String),
    any.map((value) => `len(${value})`),
  );
  const source = fc.oneof(
    any,
    generateTuple(fc.constantFrom("enumerate", "reversed", "range"), any).map(([name, value]) => `${name}(${value})`),
    generateTuple(any, any).map(([first, second]) => `zip(${first}, ${second})`),
  );
  const element = fc.oneof(fc.constantFrom("x", "x[0]", 'x == "a"', "not x"), any);
  const loop = generateTuple(element, source, element).map(
    ([value, from, test]) => `${value} for x in ${from} if ${test}`,
  );
  const leaf = fc.oneof(text, text, fc.constantFrom("None", "True", "False", "0", "1", "-1", "words", "odd", "table"));
  const operators = ["==", "!=", "in", "not in", "and", "or", "+", "-"];
  return {
    expression: fc.oneof(
      { maxDepth: 3, depthSize: "small" },
      leaf,
      items.map((list) => `[${list}]`),
      items.map((list) => `(${list.map((item) => `${item},`).join("")})`),
      generateTuple(any, any).map(([key, value]) => `{${key}: ${value}}`),
      generateTuple(any, fc.constantFrom(...operators), any).map((parts) => `(${parts.join(" ")})`),
      generateTuple(number, fc.constantFrom("<", "<=", ">", ">="), number).map((parts) => `(${parts.join(" ")})`),
      generateTuple(any, fc.constantFrom("is None", "is True", "is not False")).map((parts) => `(${parts.join(" ")})`),
      generateTuple(fc.constantFrom("not ", "-", "+"), any).map(([operator, value]) => `(${operator}${value})`),
      generateTuple(any, any, any).map(([yes, test, no]) => `(${yes} if ${test} else ${no})`),
      generateTuple(any, fc.oneof(number, any)).map(([value, index]) => `(${value})[${index}]`),
      generateTuple(any, fc.array(fc.oneof(number, fc.constant("")), { minLength: 2, maxLength: 3 })).map(
        ([value, bounds]) => `(${value})[${bounds.join(":")}]`,
      ),
      generateTuple(fc.constantFrom("all", "any", "len", "bool", "list", "tuple"), any).map(
        ([name, value]) => `${name}(${value})`,
      ),
      generateTuple(any, fc.constantFrom("str", "int", "list", "dict", "tuple")).map((parts) => `isinstance(${parts})`),
      generateTuple(fc.constantFrom("all", "any", "list", '"/".join'), loop).map(([name, body]) => `${name}(${body})`),
      loop.map((body) => `[${body}]`),
      // The order of a set is not defined, so none is iterated.
      generateTuple(any, fc.constantFrom(".issubset", ".isdisjoint", " == set", " != list"), any).map(
        ([first, operation, second]) => `(set(${first})${operation}(${second}))`,
      ),
      generateTuple(any, any).map(([item, list]) => `(${item} in set(${list}))`),
      {
        weight: 6,
        arbitrary: generateTuple(
          fc.oneof(text, any),
          fc.constantFrom(...METHODS),
          fc.oneof(text, any),
          fc.oneof(number, any),
        ).map(
          ([value, [name, counts], ...rest]) =>
            `(${value}).${name}(${rest.slice(0, counts.at(-(rest[1].length % 2)))})`,
        ),
      },
    ),
  };
});

const CPYTHON = `
import json, sys
job = json.load(sys.stdin)
def outcome(source):
    scope = {}
    try:
        exec(source, scope)
        return scope["shown"]
    except Exception:
        return None
print(json.dumps([outcome(source) for source in job]))`;

// Values are compared as nested lists, because the two escape strings differently in repr().
const createProgram = (source) => `
words = ["a", "b", "a b"]
odd = ${JSON.stringify("\u001ca\u00a0ǅ")}
table = {"a": ["b"], "": None, 1: "a"}
def show(v):
    if isinstance(v, dict):
        return ["dict", show(list(v.items()))]
    if isinstance(v, (list, tuple)):
        return [str(isinstance(v, list)), [show(item) for item in v]]
    return ["str", v] if isinstance(v, str) else repr(v)
shown = show(${source})
shown`;

test("whenever Monty gives accepted code a value, python3 gives the same", async () => {
  const numRuns = Number(process.env.DIFFERENTIAL_RUNS ?? 4000);
  const accepted = [...new Set(await fc.sample(expression, { seed: 4, numRuns }))].filter(
    (source) => !findSubsetViolation(createReturningCode(source)),
  );
  const input = JSON.stringify(accepted.map(createProgram));
  const expected = JSON.parse(execFileSync("python3", ["-W", "ignore", "-c", CPYTHON], { input, maxBuffer: 2 ** 28 }));
  await using pool = await Monty.create({ maxProcesses: 1 });
  const values = [];
  for (const [index, source] of accepted.entries()) {
    await using session = await pool.checkout();
    const monty = await session.feedRun(createProgram(source)).then(JSON.stringify, () => undefined);
    if (monty !== undefined) values.push({ source, monty, python: JSON.stringify(expected[index]) });
  }
  expect(values.filter(({ monty, python }) => monty !== python).slice(0, 15)).toEqual([]);
  expect(values.length).toBeGreaterThan(700);
  // An error only withholds a grant, but it should be rare where CPython has an answer.
  expect(values.length / expected.filter((value) => value !== null).length).toBeGreaterThan(0.95);
});
